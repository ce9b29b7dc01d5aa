"""Decides which findings are errors. It is a closed list, and each condition is read from structure or history.

An error needs all four of these:

1. The text stands: it is no record, no dated section, no code sample and no unreviewed memory.
2. The reference names exactly one thing.
3. It was true when its line was written, and the line has not been reworded since the break.
4. A named change broke it. For a stored memory, it is enough that a manifest says otherwise.
"""

from dataclasses import replace
from enum import StrEnum

from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import folder_of, upwards
from curator.audit.facts.words import has_word
from curator.audit.model import Claim, ClaimLocation, Problem
from curator.audit.suppressions import Dropped
from curator.clients.documents import role_of, skill_of
from curator.language.passage import Form
from curator.language.paths import has_extension
from curator.language.stance import Stance
from curator.model.finding import Finding, Severity
from curator.text.patterns import lazy

MAY_BLOCK = frozenset(
    {
        *("moved-path", "deleted-path", "removed-task", "renamed-task", "removed-subcommand"),
        *("wrong-version", "wrong-package-manager", "removed-dependency"),
        *("removed-symbol", "renamed-symbol", "removed-variable"),
    }
)
"""The rules about stale references that can give an error."""
_DATE = lazy(r"(?<!\d)20\d\d(?:[-/.]|年\s?)[01]?\d(?:[-/.]|月\s?)[0-3]?\d(?!\d)")
_DATED_HEADING = lazy(rf"(?m)^#.*{_DATE.pattern}")


class Doubt(StrEnum):
    """The reasons for which a finding is only a warning."""

    NOT_LISTED = "This rule finds probable faults, and proves none."
    RECORD = "The document is a record of past work, and no standing instruction."
    DATED = "The line stands under a heading with a date, so it may tell of that day."
    SAMPLE = "The reference stands in a code sample."
    TEACHES = "A skill, sub-agent or command often teaches by example, so only its files and tasks can block."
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
    if _may_teach(location, facts) and not _is_a_file_or_a_task(problem, claim, location):
        return Doubt.TEACHES
    return None


def doubt_about_its_section(text: str, file: str, line: int) -> Doubt | None:
    """A standing file may keep a log of its own, with a dated heading for each entry. `line` counts from 1."""
    if len(_DATED_HEADING.findall(text)) < 2:
        return None  # One date alone says when the text was last brought up to date.
    from curator.text.markdown import parse_markdown  # Imported late: few files have such a heading.

    above = [block for block in parse_markdown(text, file).blocks if block.line <= line]
    return Doubt.DATED if above and any(map(_DATE.search, above[-1].headings)) else None


def lowered(finding: Finding | Dropped, doubt: Doubt) -> Finding | Dropped:
    """Return an error as a warning. Only an unreviewed memory keeps its fix."""
    if isinstance(finding, Dropped) or finding.severity is not Severity.ERROR:
        return finding
    fix = finding.fix if doubt is Doubt.UNREVIEWED else None
    return replace(finding, severity=Severity.WARNING, doubt=doubt.value, fix=fix)


def _may_teach(location: ClaimLocation, facts: RepoFacts) -> bool:
    """A document that the settings include is read on request too, but it is the project's own."""
    if location.file is None or not location.is_on_request:
        return False
    return bool(role_of(location.file) or skill_of(location.file, facts.snapshot.files.__contains__))


def _is_a_file_or_a_task(problem: Problem, claim: Claim[object], location: ClaimLocation) -> bool:
    if problem.rule in ("moved-path", "deleted-path"):
        return has_extension(claim.name) or claim.form is Form.LINK
    if problem.rule in ("removed-task", "renamed-task") and problem.broken_by:
        # A task file further down may be that of a template, whose tasks are run in what is made from it.
        return folder_of(problem.broken_by.path) in upwards(location.folder)
    return problem.rule == "removed-subcommand"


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
