"""Where a code host should show each finding, whom it concerns, and how it is known again in a later run."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from curator.clients import is_instruction_file
from curator.ecosystems.owners import CodeOwners
from curator.findings.full import Report
from curator.language.paths import paths_in
from curator.model.finding import Finding
from curator.model.memory import text_hash
from curator.repo.hunks import ChangedLines


class ReviewPlace(NamedTuple):
    path: str
    """This is relative to the repository."""
    line: int


class PlacedFinding(NamedTuple):
    finding: Finding
    statement: ReviewPlace | None
    """The statement stands here. This is None for a memory outside the repository."""
    cause: ReviewPlace | None
    """The audited change did it here. This is None in a full audit."""
    fallback: ReviewPlace
    """A host that needs a place for everything is given this one where the others are None."""
    owner: str | None
    identity: str
    """This stays the same when lines move and commits are squashed, and differs within a report."""


def placed(report: Report) -> list[PlacedFinding]:
    """Return the findings with the most important first, since a host may show only a few."""
    return sorted(_in_order_of_files(report), key=lambda one: (one.finding.severity, one.finding.harm))


def _in_order_of_files(report: Report) -> Iterator[PlacedFinding]:
    repo = report.repo
    owners = CodeOwners(repo.root, repo.remote()) if repo else None
    usual_file = _usual_file(report)
    seen: Counter[str] = Counter()
    changed = ChangedLines(repo, report.base, staged=report.is_staged) if repo and report.base else None
    for finding in report.findings:
        path, statement, cause = finding.changed_path, _statement_of(finding), None
        if changed and path:
            is_damaged_there = path == finding.file and finding.line and not finding.ref
            cause = statement if is_damaged_there else ReviewPlace(*changed.place_of(path, finding.ref))
        owner = report.owners.get(finding.memory or "")
        if owner is None and owners:
            # As for an entry in the store, the code that it speaks of comes before its own file.
            owner = owners.of_any([*paths_in(finding.excerpt or ""), statement and statement.path, path])
        subject = statement.path if statement else finding.memory
        detail = finding.ref or finding.fingerprint or finding.other or finding.memory
        name = text_hash(f"{finding.rule} {subject} {detail}")
        seen[name] += 1
        yield PlacedFinding(
            finding, statement, cause, ReviewPlace(usual_file, 1), owner, f"{name}:{seen[name]}"
        )


def _statement_of(finding: Finding) -> ReviewPlace | None:
    if finding.file is None or Path(finding.file).is_absolute() or finding.file.startswith("~"):
        return None
    return ReviewPlace(finding.file, finding.line or 1)


def _usual_file(report: Report) -> str:
    """Return the instruction file nearest the root, or else any file there."""
    if report.repo is None or all(map(_statement_of, report.findings)):
        return "AGENTS.md"
    files = report.repo.tracked_files() or ["AGENTS.md"]
    return min(files, key=lambda path: (not is_instruction_file(path), path.count("/"), path))
