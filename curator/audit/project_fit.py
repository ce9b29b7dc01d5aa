"""Whether a stored memory is about this repository at all."""

from collections.abc import Sequence

from curator.audit.extraction import LocatedClaim
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.model import Claim
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import (
    Dropped,
    Suppression,
)
from curator.audit.tiers import Doubt, lowered
from curator.language.paths import has_extension
from curator.language.stance import Stance, is_placeholder
from curator.model.finding import Concern, Finding, Severity
from curator.model.memory import GLOBAL_PROJECT, UNASSIGNED_PROJECT, Memory
from curator.text.display import one_line

_FILES = {"src/cart.py": "a"}
RULES = [
    Rule(
        "another-repository",
        Severity.WARNING,
        "A memory cites several paths, and none of them was ever here.",
        reports=Example("See `api/a.go`, `api/b.go` and `api/c.go`.", _FILES, memory={}),
        spares="See `src/cart.py`, `api/b.go` and `api/c.go`.",
    ),
    Rule(
        "belongs-to-project",
        Severity.WARNING,
        "A global memory cites paths, and all of them are this repository's.",
        reports=Example("See `src/cart.py`.", _FILES, memory={"project_id": GLOBAL_PROJECT}),
        spares="See `src/cart.py` and `api/b.go`.",
    ),
]
MAY_BE_TRUE_ELSEWHERE = Suppression(
    "may-be-true-elsewhere",
    "A global or unassigned memory may be true of another project, so only proof from history counts.",
    Example("See `src/tax.py`.", _FILES, memory={"project_id": GLOBAL_PROJECT}),
)
ABOUT_ANOTHER_REPOSITORY = Suppression(
    "about-another-repository",
    "The memory gets the one warning `another-repository` in place of its findings.",
    Example("See `src/a.py`, `src/b.py` and `src/c.py`.", _FILES, memory={}),
)

_SEVERAL = 3


def adjust_for_project(
    memory: Memory, claims: list[LocatedClaim], findings: Sequence[Finding | Dropped], facts: RepoFacts
) -> list[Finding | Dropped]:
    """Return the findings as they stand once it is asked which repository the memory speaks of."""
    paths = {one.claim.name for one in claims if one.check == "paths" and _is_specific(one.claim)}
    if memory.project_id in (GLOBAL_PROJECT, UNASSIGNED_PROJECT):
        adjusted = [_without_a_project(one) for one in findings]
        if memory.is_global and paths and all(path in facts.files for path in paths):
            message = f"Global, but `{min(paths)}` is a path of this repository: move it to this project?"
            adjusted.append(_notice(memory, "belongs-to-project", message, Concern.NOTICE))
        return adjusted
    if (
        len(paths) < _SEVERAL
        or any(_was_ever_here(path, facts) for path in paths)
        or facts.history.is_incomplete
    ):
        return list(findings)
    message = f"None of its {len(paths)} paths was ever here: is it about another repository?"
    dropped = [
        one if isinstance(one, Dropped) else Dropped.of(one, ABOUT_ANOTHER_REPOSITORY) for one in findings
    ]
    return [*dropped, _notice(memory, "another-repository", message, Concern.CONFLICT)]


def _without_a_project(finding: Finding | Dropped) -> Finding | Dropped:
    if isinstance(finding, Dropped):
        return finding
    if finding.changed_path:
        return lowered(finding, Doubt.NO_PROJECT)
    return Dropped.of(finding, MAY_BE_TRUE_ELSEWHERE)


def _was_ever_here(path: str, facts: RepoFacts) -> bool:
    return bool(facts.files.ending_in(path) or facts.history.gone.ending_in(path))


def _is_specific(claim: Claim[object]) -> bool:
    name = claim.name
    if "/" not in name or claim.ref.startswith("/"):
        return False
    if not has_extension(name) and not claim.ref.endswith("/"):
        return False
    return claim.stance in (Stance.STATES, Stance.EXAMPLE) and not is_placeholder(name)


def _notice(memory: Memory, rule: str, message: str, concern: Concern) -> Finding:
    return Finding(
        rule=rule,
        severity=Severity.WARNING,
        concern=concern,
        message=message,
        file=memory.file,
        line=memory.line,
        memory=memory.id,
        excerpt=one_line(memory.content, 160),
    )
