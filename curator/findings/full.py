"""Auditing everything against the work tree: instruction files, shared memories and stored ones."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from curator.audit import changed_code, project_fit
from curator.audit.cache import Cache
from curator.audit.claims import ClaimLocation
from curator.audit.extraction import in_memory
from curator.audit.facts.history import History
from curator.audit.judging import AuditedText, Judge, origin_of
from curator.clients import CLAUDE_CODE, claude_slug
from curator.config import Settings, store_path
from curator.errors import SourceError
from curator.findings.audited_files import InstructionFiles
from curator.findings.dismiss import undismissed
from curator.model.finding import Finding, Severity
from curator.model.memory import Memory
from curator.repo import history
from curator.repo.repository import Repository
from curator.repo.snapshot import WorkTree
from curator.text.decoding import read_text

if TYPE_CHECKING:
    from curator.findings.stored import StoredMemories

_THIS_PROJECT = 0


@dataclass(slots=True)
class Report:
    scope: str
    """What was audited against what, in words."""
    findings: list[Finding] = field(default_factory=list)
    files: int = 0
    memories: int | None = None
    """How many stored and shared memories were audited; None where they were not counted."""
    notes: list[str] = field(default_factory=list)
    """What kept the audit from seeing everything."""
    sources: dict[str, str] = field(default_factory=dict)
    """Where each stored memory came from, by its id."""
    is_staged: bool = False
    fixed: list[Finding] = field(default_factory=list)


class MemoryChecker:
    """Judges against the work tree as it was when this was made. Keep it only while that is unchanged."""

    def __init__(self, repo: Repository, settings: Settings) -> None:
        self._settings = settings
        self._cache = Cache(repo)
        self._now = WorkTree(repo)
        self._judge = Judge(History(self._now, repo.head(), self._cache), self._cache)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cache.save()
        self._now.close()

    @cached_property
    def files(self) -> InstructionFiles:
        return InstructionFiles(self._now, self._settings, self._cache)

    def check_files(self) -> list[Finding]:
        files = self.files
        cited = {path: citations for path in files.paths if (citations := files.citations(path))}
        subjects = [AuditedText(files.text(path), cited[path], origin_of(path), path) for path in cited]
        self._judge.expect(subjects)
        findings = [finding for subject in subjects for finding in self._judge.findings(subject)]
        return undismissed(findings + files.hygiene_findings() + files.failures(), self._settings)

    def check(self, memories: Iterable[Memory], *, confirming: bool = True) -> tuple[list[Finding], set[str]]:
        """The findings, and the ids of the memories of which the repository bears out at least one claim."""
        from curator.hygiene import check_memory

        subjects = [(memory, self._subject(memory)) for memory in memories]
        judge = self._judge
        judge.expect(subject for _, subject in subjects)
        findings, confirmed = [], set()
        for memory, subject in subjects:
            found = list(judge.findings(subject))
            if not memory.tracked:
                found = (
                    project_fit.adjust_for_project(memory, subject.citations, found, judge.scene)
                    if subject.citations
                    else []
                )
                found += changed_code.due_findings(memory, subject.citations, judge.scene)
            found += check_memory(memory)
            findings += [
                one for one in found if one.severity is Severity.ERROR or one.signature not in memory.accepted
            ]
            if confirming and any(judge.confirms(citation, subject.origin) for citation in subject.citations):
                confirmed.add(memory.id)
        return undismissed(findings, self._settings), confirmed

    def personal_findings(self) -> list[Finding]:
        """The entries of Claude Code's own memory index for this repository that it never loads."""
        index = CLAUDE_CODE.root / "projects" / claude_slug(self._now.repo.main_root) / "memory" / "MEMORY.md"
        try:
            text = read_text(index).text
            from curator.hygiene import check_load  # Imported late: most machines have no such file.

            return undismissed(check_load({str(index): text}), self._settings)
        except SourceError:
            return []  # `sources` says why it cannot be read.

    def _subject(self, memory: Memory) -> AuditedText:
        path = memory.file or ""
        if memory.tracked and path in self.files.paths:
            citations = [one for one in self.files.citations(path) if one.memory == memory.id]
            return AuditedText(self.files.text(path) if citations else "", citations, origin_of(path), path)
        return subject_of(memory)


def subject_of(memory: Memory) -> AuditedText:
    file = memory.file or ""
    is_inside = not (Path(file).is_absolute() or file.startswith("~")) if file else False
    origin = ClaimLocation(folder=origin_of(file).folder if is_inside else "", revision=memory.revision)
    return AuditedText(memory.content, in_memory(memory), origin, memory.file, memory.line)


def instruction_files(repo: Repository, settings: Settings) -> dict[str, str]:
    """The work tree's text of each tracked instruction file that can be read."""
    with MemoryChecker(repo, settings) as checker:
        return checker.files.texts(checker.files.paths)


def audit_memories(repo: Repository, settings: Settings, memories: Iterable[Memory]) -> list[Finding]:
    """For stored memories and drafts. Their leases and relations are the store's to judge."""
    if not (listed := list(memories)):
        return []
    with MemoryChecker(repo, settings) as checker:
        return checker.check(listed, confirming=False)[0]


def audit_everything(repo: Repository, settings: Settings, db: Path | None) -> Report:
    with MemoryChecker(repo, settings) as checker:
        findings = checker.check_files() + checker.personal_findings()
        memories, about_shared = shared_memories(checker.files)
        findings += undismissed(about_shared, settings)
        if stored := open_store(repo, db):
            with closing(stored):
                memories += not_yet_among(memories, stored.living(), checker.files)
                findings += undismissed(stored.standing_findings(settings), settings)
        if memories:
            findings += checker.check(memories, confirming=False)[0]
        files = len(checker.files.paths)
        notes = [*history_notes(repo), *checker.files.encoding_notices.values()]
    scope = "everything against the work tree"
    return Report(scope, findings, files, len(memories), notes, sources_of(memories))


def sources_of(memories: list[Memory]) -> dict[str, str]:
    return {memory.id: memory.source for memory in memories if memory.source}


def shared_memories(files: InstructionFiles) -> tuple[list[Memory], list[Finding]]:
    """The memories kept in the repository, and what is wrong with their files."""
    if not files.shared_paths:
        return [], []
    from curator.sources.shared.files import parse_shared

    shared = parse_shared(files.texts(files.shared_paths))
    # They are this project's by where they stand, whichever row a store gives it.
    return [replace(memory, project_id=_THIS_PROJECT) for memory in shared.memories], shared.findings


def not_yet_among(shared: list[Memory], stored: list[Memory], files: InstructionFiles) -> list[Memory]:
    """The stored memories that are not copies of what is audited in a file."""
    audited = {*files.paths, *files.real_paths, *files.shared_paths}
    known = {text for memory in shared for text in (memory.id, memory.content)}
    return [
        one for one in stored if one.file not in audited and one.id not in known and one.content not in known
    ]


def open_store(repo: Repository, db: Path | None) -> "StoredMemories | None":
    if not store_path(db).exists():
        return None
    from curator.findings.stored import StoredMemories  # Imported late: CI has no store.

    return StoredMemories.open(repo, db)


def history_notes(repo: Repository) -> list[str]:
    if history.shallow_boundary(repo):
        return [
            "This clone is shallow: what only older history could prove is a warning, or is missed. "
            "Run `git fetch --unshallow`."
        ]
    if history.is_partial(repo):
        return ["This clone is partial: renames and removals that need old file contents may be missed."]
    return []
