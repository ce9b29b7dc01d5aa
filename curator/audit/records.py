"""Journals, plans and reports say what was true on their day, so each gets one warning in place of many."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from curator.audit.rules import Example, Rule
from curator.audit.suppressions import Dropped, Suppression
from curator.audit.tiers import Doubt
from curator.model.finding import Finding, Severity
from curator.text.display import count

_JOURNAL = Example(
    "Added `src/cart.py`.", {"src/cart.py": "a"}, {"src/cart.py": None}, file="memory-bank/progress.md"
)
RULES = [
    Rule(
        "outdated-record",
        Severity.WARNING,
        "A journal, plan or report names things that have changed since. It gets this one warning.",
        reports=_JOURNAL,
        spares="Added the cart.",
    ),
]
COUNTED_FOR_ITS_RECORD = Suppression(
    "counted-for-its-record",
    "It is out of date, but its document gets only the one warning `outdated-record`.",
    _JOURNAL,
)


def summed_up(found: Iterable[Finding | Dropped], text: str) -> Iterator[Finding | Dropped]:
    """Yield the one warning in place of what was found in a record with this text."""
    listed = []
    for one in found:
        if isinstance(one, Finding):
            listed.append(one)
        else:
            yield one
    yield from (Dropped.of(finding, COUNTED_FOR_ITS_RECORD) for finding in listed)
    # A plan names what does not exist yet, so only what a change took away counts.
    broken = [finding for finding in listed if finding.changed_path]
    if not broken:
        return
    lines = count(sum(1 for line in text.splitlines() if line.strip()), "line")
    outdated = len({finding.line for finding in broken})
    yield replace(
        broken[0],
        rule="outdated-record",
        severity=Severity.WARNING,
        message=f"These notes are out of date in {outdated} of their {lines}, first at `{broken[0].ref}`",
        ref=None,
        replacement=None,
        fix=None,
        doubt=Doubt.RECORD.value,
    )
