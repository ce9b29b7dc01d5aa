"""Sorts findings by what caused them, since one refactoring often explains most of a report."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from curator.errors import CuratorError
from curator.model.finding import Commit, Finding, Severity

UNCOMMITTED = "uncommitted"
_SHORTEST_COMMIT_ID = 4


class CauseGroup(NamedTuple):
    name: str
    """This is a commit's short id, `uncommitted`, or the rule's name for what no change is known to have caused."""
    commit: Commit | None
    findings: list[Finding]
    """The errors come first."""


def by_cause(findings: Iterable[Finding]) -> list[CauseGroup]:
    """Return the uncommitted change, then the commits with the most errors and warnings, then the rest."""
    listed: dict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: finding.severity):
        listed[_name_of_cause(finding)].append(finding)
    return sorted((CauseGroup(name, found[0].broken_by, found) for name, found in listed.items()), key=_rank)


def caused_by(findings: Iterable[Finding], name: str) -> list[Finding]:
    """Return the findings of one cause. A commit may be named by any start of its id."""

    def fits(group: CauseGroup) -> bool:
        if group.commit and len(name) >= _SHORTEST_COMMIT_ID:
            return group.commit.id.startswith(name.lower())
        return group.name == name

    chosen = [finding for group in by_cause(findings) if fits(group) for finding in group.findings]
    if not chosen:
        raise CuratorError(f"No finding has the cause {name}", "Run the audit without --cause to see them.")
    return chosen


def errors_among(findings: Iterable[Finding]) -> int:
    return sum(finding.severity is Severity.ERROR for finding in findings)


def _name_of_cause(finding: Finding) -> str:
    if finding.broken_by:
        return finding.broken_by.short
    return UNCOMMITTED if finding.changed_path else finding.rule


def _rank(group: CauseGroup) -> tuple[bool, bool, int, int, float]:
    date = group.commit.date.timestamp() if group.commit else 0
    errors = errors_among(group.findings)
    return group.name != UNCOMMITTED, group.commit is None, -errors, -len(group.findings), -date
