"""Auditing everything against the work tree: instruction files, shared memories and stored ones."""

from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from curator.audit import changed_code, project_fit, tiers
from curator.audit.cache import AuditCache
from curator.audit.extraction import LocatedClaim, in_memory
from curator.audit.facts.history import History
from curator.audit.judging import AuditedText, ClaimJudge, location_of
from curator.audit.model import ClaimLocation
from curator.audit.suppressions import Dropped
from curator.clients import CLAUDE_CODE
from curator.config import SHARED_MEMORIES, Settings, store_path
from curator.errors import SourceError
from curator.findings.audited_files import InstructionFiles
from curator.findings.damaged import DamageFinder
from curator.findings.exported_block import behind_findings, with_export_advice
from curator.findings.screen import Screen
from curator.model.finding import Finding
from curator.model.memory import Memory, Status
from curator.repo import history
from curator.repo.repository import Repository
from curator.repo.snapshot import WorkTree
from curator.text.decoding import read_text

if TYPE_CHECKING:
    from curator.findings.opinions.warnings import OpinionChecker
    from curator.findings.stored import StoredMemories
    from curator.findings.triggers import Triggers
    from curator.sources.shared.files import SharedFile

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
    dropped: list[Dropped] = field(default_factory=list)
    """What was suspected and is not reported, each with its reason."""
    owners: dict[str, str] = field(default_factory=dict)
    """Who answers for each stored and shared memory, by its id."""
    repo: Repository | None = None
    base: str | None = None
    """The audited change began at this commit. A full audit has none."""

    def dropped_at(self, file: str, line: int) -> list[Dropped]:
        return [one for one in self.dropped if one.file == file and one.line == line]


class MemoryChecker:
    """Judges against the work tree as it was when this was made. Keep it only while that is unchanged."""

    def __init__(self, repo: Repository, settings: Settings) -> None:
        self._settings = settings
        self.screen = Screen(settings)
        self._cache = AuditCache(repo)
        self._snapshot = WorkTree(repo)
        self._judge = ClaimJudge(History(self._snapshot, repo.head(), self._cache), self._cache)
        self.facts = self._judge.facts
        self._last_checked: list[tuple[Memory, AuditedText]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cache.save()
        self._snapshot.close()

    @cached_property
    def files(self) -> InstructionFiles:
        return InstructionFiles(self._snapshot, self._settings, self._cache)

    @cached_property
    def opinions(self) -> "OpinionChecker":
        """Its warnings are kept out of `check`, since no agent's word may change what is served."""
        from curator.findings.opinions.warnings import (
            OpinionChecker,  # Imported late: serving has no use for it.
        )

        return OpinionChecker(self._snapshot, self.files)

    def check_files(self) -> list[Finding]:
        files = self.files
        cited = {path: claims for path in files.paths if (claims := files.claims(path))}
        texts = [file_text_of(files, path, cited[path]) for path in cited]
        self._judge.expect(texts)
        findings = [finding for audited in texts for finding in self._judge.file_findings(audited)]
        findings += files.hygiene_findings()
        findings += DamageFinder(files, self.facts.history, files.paths).findings()
        return with_export_advice(self.screen.keep(findings), files)

    def check(
        self, memories: Iterable[Memory], *, confirming: bool = True, as_if_approved: bool = True
    ) -> tuple[list[Finding], set[str]]:
        """Return the findings, and the ids of the memories of which the repository bears out a claim.

        A reviewer needs to see what is proven against a candidate. Without `as_if_approved` that is a warning.
        """
        from curator.hygiene import check_memory

        texts = [(memory, self._audited_text(memory)) for memory in memories]
        judge, self._last_checked = self._judge, texts
        judge.expect(audited for _, audited in texts)
        findings, confirmed = [], set()
        for memory, audited in texts:
            found = list(judge.findings_and_drops(audited))
            if not memory.tracked:
                if audited.claims:
                    found = project_fit.adjust_for_project(memory, audited.claims, found, judge.facts)
                found += self._due(memory, audited.claims)
            if memory.status is Status.CANDIDATE and not as_if_approved:
                found = [tiers.lowered(one, tiers.Doubt.UNREVIEWED) for one in found]
            found += check_memory(memory)
            findings += self.screen.keep(found, memory)
            if confirming and any(judge.confirms(located, audited.location) for located in audited.claims):
                confirmed.add(memory.id)
        return findings, confirmed

    def inputs_of_checked(self, findings: Iterable[Finding]) -> dict[int, set[int]]:
        """Return, by key, what could change the `findings` of the memories that were last given to `check`."""
        from curator.findings.inputs import inputs_of  # Imported late: only the store's upkeep asks.

        suspect = {finding.memory for finding in findings}
        inputs = {}
        for memory, audited in self._last_checked:
            holds = (self._judge.is_settled(located, audited.location) for located in audited.claims)
            is_settled = memory.id not in suspect and all(holds)
            inputs[memory.key] = inputs_of(memory, audited.claims, is_settled=is_settled)
        return inputs

    def shared_findings(self, found: list[Finding]) -> list[Finding]:
        """Return the ended leases of shared memories, and the exports that lag behind them. `found` is the rest."""
        holding = self.files.holding()
        ended = [one for file in holding.values() for one in self._triggers.ended_lease(file.memory)]
        return self.screen.keep([*ended, *behind_findings(self.files, holding, self._settings, found)])

    def _due(self, memory: Memory, claims: list[LocatedClaim]) -> Iterable[Finding]:
        if file := self._shared_by_text.get(memory.content):
            return self._triggers.due(file, memory, claims)
        return changed_code.due_findings(memory, claims, self.facts)

    @cached_property
    def _shared_by_text(self) -> dict[str, "SharedFile"]:
        if not (self._snapshot.repo.root / SHARED_MEMORIES).is_dir():
            return {}
        return {file.memory.content: file for file in self.files.shared.living.values()}

    @cached_property
    def _triggers(self) -> "Triggers":
        from curator.findings.triggers import Triggers  # Imported late: most repositories share nothing.

        return Triggers(self.facts)

    def personal_findings(self) -> list[Finding]:
        """Report the entries of Claude Code's own memory index for this repository that it never loads."""
        if not self._claudes_index:
            return []
        from curator.hygiene import check_load  # Imported late: most machines have no such file.

        path, text = self._claudes_index
        return self.screen.keep(check_load({str(path): text}, self._snapshot.repo.root))

    def shadowing_findings(self) -> list[Finding]:
        from curator.hygiene.shadowing import check_shadowing

        texts = self.files.texts(self.files.paths)
        return self.screen.keep(list(check_shadowing(texts, self._snapshot.repo.root)))

    def index_findings(self) -> list[Finding]:
        """Audit the lines of that index which point to topics. Every session loads them, but they are no memories."""
        if not self._claudes_index:
            return []
        from curator.sources.files.claude_index import pointer_texts
        from curator.text.entry_ids import tracked_id
        from curator.text.redaction import redact

        path, text = self._claudes_index
        lines = [
            Memory(
                id=tracked_id(path.name, words),
                content=redact(words),
                file=str(path),
                line=line,
                project_id=_THIS_PROJECT,
            )
            for line, words in pointer_texts(path, text)
        ]
        findings, _ = self.check(lines, confirming=False, as_if_approved=False)
        # The line is mended along with its topic.
        return [replace(finding, fix=None) for finding in findings]

    @cached_property
    def _claudes_index(self) -> tuple[Path, str] | None:
        repo = self._snapshot.repo
        index = CLAUDE_CODE.memory_index(repo.main_root, repo.root)
        try:
            return (index.path, read_text(index.path).text) if index else None
        except SourceError:
            return None  # `sources` says why it cannot be read.

    def _audited_text(self, memory: Memory) -> AuditedText:
        path = memory.file or ""
        if memory.tracked and path in self.files.paths:
            claims = [one for one in self.files.claims(path) if one.memory == memory.id]
            return file_text_of(self.files, path, claims)
        return audited_text_of(memory)


def file_text_of(files: InstructionFiles, path: str, claims: list[LocatedClaim]) -> AuditedText:
    location = location_of(path, files.role(path))
    return AuditedText(files.text(path) if claims else "", claims, location, path)


def audited_text_of(memory: Memory) -> AuditedText:
    file = memory.file or ""
    is_inside = not (Path(file).is_absolute() or file.startswith("~")) if file else False
    location = ClaimLocation(folder=location_of(file).folder if is_inside else "", revision=memory.revision)
    return AuditedText(memory.content, in_memory(memory), location, memory.file, memory.line)


def instruction_files(repo: Repository, settings: Settings) -> dict[str, str]:
    """Return the work tree's text of each tracked instruction file that can be read."""
    with MemoryChecker(repo, settings) as checker:
        return checker.files.texts(checker.files.paths)


def audit_memories(repo: Repository, settings: Settings, memories: Iterable[Memory]) -> list[Finding]:
    """Audit stored memories or drafts. Their leases and relations are the store's to judge."""
    if not (listed := list(memories)):
        return []
    with MemoryChecker(repo, settings) as checker:
        return checker.check(listed, confirming=False)[0]


def audit_everything(repo: Repository, settings: Settings, db: Path | None) -> Report:
    from curator.findings.topics import topic_findings  # Imported late: a staged audit has no use for it.

    with MemoryChecker(repo, settings) as checker:
        findings = checker.check_files() + checker.personal_findings() + checker.index_findings()
        findings += checker.shadowing_findings()
        findings += checker.screen.keep(topic_findings(repo))
        memories, about_shared = shared_memories(checker.files)
        findings += checker.screen.keep(about_shared)
        opinions = []
        if stored := open_store(repo, db):
            with closing(stored):
                opinions = stored.opinions()
                findings = stored.with_answers(findings)
                memories += not_yet_among(memories, stored.living(), checker.files)
                # A contradiction between stored memories waits in the queue, so it is never pedantic.
                findings += Screen(replace(settings, pedantic=True)).keep(stored.standing_findings(settings))
        if memories:
            findings += checker.check(memories, confirming=False, as_if_approved=False)[0]
        findings += checker.shared_findings(findings)
        findings += checker.opinions.unaccepted_warnings(opinions, memories, checker.screen)
        files = len(checker.files.paths)
        notes = [*history_notes(repo), *checker.files.encoding_notices.values(), *checker.opinions.notes]
        notes += [
            f"`include` in the settings fits no tracked document: {glob}" for glob in checker.files.unmatched
        ]
    return Report(
        "everything against the work tree",
        findings,
        files,
        len(memories),
        notes,
        sources_of(memories),
        dropped=checker.screen.dropped,
        owners=owners_of(memories),
        repo=repo,
    )


def sources_of(memories: list[Memory]) -> dict[str, str]:
    return {memory.id: memory.source for memory in memories if memory.source}


def owners_of(memories: list[Memory]) -> dict[str, str]:
    return {memory.id: memory.owner for memory in memories if memory.owner}


def shared_memories(
    files: InstructionFiles, edited: Collection[str] = ()
) -> tuple[list[Memory], list[Finding]]:
    """Return the memories kept in the repository, and what is wrong with their files."""
    if not files.shared_paths:
        return [], []
    # They are this project's by where they stand, whichever row a store gives it.
    memories = [replace(file.memory, project_id=_THIS_PROJECT) for file in files.holding(edited).values()]
    return memories, files.shared.findings


def not_yet_among(shared: list[Memory], stored: list[Memory], files: InstructionFiles) -> list[Memory]:
    """Return the stored memories that are not copies of what is audited in a file."""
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
