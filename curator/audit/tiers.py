"""Decides which findings are errors. It is a closed list, and each condition is read from structure or history.

An error needs all four of these:

1. The text stands: it is no record, no code sample and no unreviewed memory.
2. The reference names exactly one thing.
3. It was true when its line was written, and the line has not been reworded since the break.
4. A named change broke it. For a stored memory, it is enough that a manifest says otherwise.
"""

from dataclasses import replace
from enum import StrEnum

from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.words import has_word
from curator.audit.model import Claim, ClaimLocation, Problem
from curator.audit.suppressions import Dropped
from curator.language.passage import Form
from curator.language.stance import Stance
from curator.model.finding import Finding, Severity

MAY_BLOCK = frozenset(
    {
        *("moved-path", "deleted-path", "removed-task", "renamed-task", "removed-subcommand"),
        *("wrong-version", "wrong-package-manager", "removed-dependency"),
        *("removed-symbol", "renamed-symbol", "removed-variable"),
    }
)
"""The rules about stale references that can give an error."""


class Doubt(StrEnum):
    """The reasons for which a finding is only a warning."""

    NOT_LISTED = "This rule finds probable faults, and proves none."
    RECORD = "The document is a record of past work, and no standing instruction."
    SAMPLE = "The reference stands in a code sample."
    UNREVIEWED = "Nobody has approved the memory."
    NO_PROJECT = "The memory is global or unassigned, and may be about another project."
    AMBIGUOUS = "The reference does not name exactly one thing of this project."
    UNEXPLAINED = "No commit is known to have broken the reference."
    REWORDED = "The line was written or reworded with the break, or after it."
    NEVER_TRUE = "The reference was not true when its line was written."
    NAMES_SUCCESSOR = "The line names the successor too, so it may describe the change."


UNPROVEN = frozenset({Doubt.UNEXPLAINED, Doubt.REWORDED, Doubt.NEVER_TRUE})
"""With these, history does not show that the line relied on what it names."""


def doubt_about(
    problem: Problem, claim: Claim[object], line: str, location: ClaimLocation, facts: RepoFacts
) -> Doubt | None:
    """Return a condition of an error that a problem fails. `line` is the text that holds the claim."""
    if location.is_record:
        return Doubt.RECORD
    if location.file is None:
        doubt = _doubt_about_a_memory(problem, claim, location)
    else:
        doubt = _doubt_about_a_line(problem, line, location.file, facts)
    if doubt:
        return doubt
    if problem.rule not in MAY_BLOCK:
        return Doubt.NOT_LISTED
    if claim.form is Form.SNIPPET:
        return Doubt.SAMPLE
    if problem.severity is not Severity.ERROR:
        return Doubt.AMBIGUOUS
    if problem.fix and has_word(line.replace(claim.ref, " "), problem.fix):
        return Doubt.NAMES_SUCCESSOR
    return None


def lowered(finding: Finding | Dropped, doubt: Doubt) -> Finding | Dropped:
    """Return an error as a warning. Only an unreviewed memory keeps its fix."""
    if isinstance(finding, Dropped) or finding.severity is not Severity.ERROR:
        return finding
    fix = finding.fix if doubt is Doubt.UNREVIEWED else None
    return replace(finding, severity=Severity.WARNING, doubt=doubt.value, fix=fix)


def _doubt_about_a_line(problem: Problem, line: str, file: str, facts: RepoFacts) -> Doubt | None:
    if problem.broken_by is None:
        return Doubt.UNEXPLAINED
    written_in = facts.references.line_written_in(line, file, problem.broken_by)
    if written_in is None:
        return Doubt.REWORDED
    return None if problem.held_at(written_in) else Doubt.NEVER_TRUE


def _doubt_about_a_memory(problem: Problem, claim: Claim[object], location: ClaimLocation) -> Doubt | None:
    """A stored memory has no history of its own. What it asserts is taken to have been true."""
    if claim.stance is not Stance.NONE:
        return None
    was_true = problem.broken_by and location.revision and problem.held_at(location.revision)
    return None if was_true else Doubt.NEVER_TRUE
