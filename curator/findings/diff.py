"""Auditing one change: only what it breaks, and what it adds to the memories."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from curator.audit import project_fit
from curator.audit.cache import AuditCache
from curator.audit.checkers import CHECKS, LAST_RESORT
from curator.audit.extraction import ARRIVALS, LocatedClaim, trigger_of
from curator.audit.facts.change import CodeChange
from curator.audit.facts.history import History
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.texts import earlier_text
from curator.audit.facts.words import has_word
from curator.audit.judging import AuditedText, ClaimJudge
from curator.audit.suppressions import Dropped
from curator.clients import is_instruction_file
from curator.config import (
    CITATIONS_FILE,
    REPO_SETTINGS,
    SHARED_MEMORIES,
    Settings,
    load_settings,
    merge_settings,
    store_path,
    user_settings,
)
from curator.errors import CuratorError
from curator.findings.audited_files import InstructionFiles
from curator.findings.damaged import DamageFinder
from curator.findings.exported_block import behind_findings, with_export_advice
from curator.findings.full import (
    Report,
    audited_text_of,
    file_text_of,
    history_notes,
    not_yet_among,
    open_store,
    owners_of,
    shared_memories,
    sources_of,
)
from curator.findings.screen import Screen
from curator.model.finding import Finding
from curator.model.memory import Memory
from curator.repo import history as git_history
from curator.repo.diffs import empty_tree
from curator.repo.repository import Repository
from curator.repo.snapshot import Snapshot, WorkTree
from curator.text.decoding import split_lines
from curator.text.own_block import shared_ids_in

_DENIALS = ("no {}", "{} does", "{} doesn", "{} is not")


def audit_staged(repo: Repository, db: Path | None, *, pedantic: bool = False) -> Report:
    """Memory files, code and the repository's settings are all read from the index."""
    with closing(Snapshot(repo)) as snapshot:
        settings_file = snapshot.read(snapshot.real_path(REPO_SETTINGS) or "")
        settings = merge_settings(user_settings(), settings_file or b"", f"the staged {REPO_SETTINGS}")
        settings, head = replace(settings, pedantic=pedantic), repo.head()
        audits = [_ChangeAudit(snapshot, settings, head, head or empty_tree(repo.git))]
        audits += [_ChangeAudit(snapshot, settings, other, other) for other in git_history.merged_heads(repo)]
        report, *against_others = (audit.run("the staged change", db) for audit in audits)
    for other in against_others:
        report.findings = _new_to_both(report.findings, other.findings)
    report.is_staged = True
    return report


def audit_since(repo: Repository, revision: str, db: Path | None, *, pedantic: bool = False) -> Report:
    """Audit the work tree against the point where HEAD left `revision`."""
    if (head := repo.head()) is None:
        raise CuratorError("This repository has no commit yet", "Leave out --since.")
    base = git_history.fork_point(repo, revision)
    settings = replace(load_settings(repo.root), pedantic=pedantic)
    with closing(WorkTree(repo)) as snapshot:
        report = _ChangeAudit(snapshot, settings, head, base).run(f"the changes since {base[:8]}", db)
    report.notes = list(dict.fromkeys([*history_notes(repo), *report.notes]))
    return report


def _new_to_both(ours: list[Finding], theirs: list[Finding]) -> list[Finding]:
    """A merge answers only for what neither parent had.

    If one side deletes a file that the other begins to cite, only the citing side's history proves the break.
    """

    def subject(finding: Finding) -> object:
        return finding.file, finding.line, finding.memory, finding.ref or finding.rule

    others = {subject(finding): finding for finding in theirs}
    both = ((finding, others[subject(finding)]) for finding in ours if subject(finding) in others)
    return [min(pair, key=lambda finding: (finding.harm, not finding.changed_path)) for pair in both]


class _ChangeAudit:
    def __init__(self, snapshot: Snapshot, settings: Settings, head: str | None, base: str) -> None:
        self._snapshot = snapshot
        self._settings = settings
        self._head = head
        self._base = base
        self._cache = AuditCache(snapshot.repo)
        self._files = InstructionFiles(snapshot, settings, self._cache)
        self._change = CodeChange(snapshot, base)
        self._edited = {one.path for one in self._change.files}
        self._history = History(snapshot, head, self._cache, since=self._base)
        self._notes: list[str] = []

    def run(self, scope: str, db: Path | None) -> Report:
        memories, watching = self._active_memories(db)
        screen = Screen(self._settings)
        findings = screen.keep(self._broken(memories), only_breaks=True) + screen.keep(self._added())
        edited = [path for path in self._files.paths if path in self._edited]
        findings += screen.keep(DamageFinder(self._files, self._history, edited).findings())
        findings += screen.keep(self._changed_evidence(db))
        findings += screen.keep(self._due(watching))
        findings += screen.keep(self._exports_behind(findings))
        self._notes += [note for path, note in self._files.encoding_notices.items() if path in self._edited]
        self._cache.save()
        return Report(
            scope,
            with_export_advice(findings, self._files),
            len(self._files.paths),
            notes=self._notes,
            sources=sources_of(memories),
            dropped=screen.dropped,
            owners=owners_of(memories),
            repo=self._snapshot.repo,
            base=self._base,
        )

    @cached_property
    def _touched(self) -> dict[str, set[str]]:
        touched = {name: check.touched(self._change) for name, check in CHECKS.items()}
        return touched | {ARRIVALS: self._change.arrivals}

    @cached_property
    def _triggers(self) -> set[str]:
        return {f"{check} {key}" for check, keys in self._touched.items() for key in keys}

    @cached_property
    def _shared(self) -> tuple[list[Memory], list[Finding]]:
        return shared_memories(self._files, self._edited)

    def _broken(self, active: list[Memory]) -> Iterator[Finding | Dropped]:
        """Find what held before the change and no longer does. Nothing older is looked at."""
        texts = [
            self._file_text(path, self._files.claims(path, self._triggers), new=False)
            for path in self._files.paths
        ]
        memories = [(memory, self._memory_text(memory, new=False)) for memory in active]
        return self._judge(self._history, texts, memories)

    def _added(self) -> Iterator[Finding | Dropped]:
        """Find what is wrong with the references and lines that the change writes."""
        paths = [path for path in self._files.paths if path in self._edited]
        standing = [path for path in paths if not self._files.is_record(path)]
        texts = [self._file_text(path, self._files.claims(path), new=True) for path in standing]
        shared, about_shared = self._shared
        memories = [(one, self._memory_text(one, new=True)) for one in shared if one.file in self._edited]
        found = list(self._judge(self._whole_history, texts, memories))
        if any(isinstance(one, Finding) for one in found):
            self._notes += history_notes(self._snapshot.repo)
        yield from found
        yield from (finding for finding in about_shared if finding.file in self._edited)
        edited = paths + [path for path in self._files.shared_paths if path in self._edited]
        for path, text in self._files.texts(edited).items():
            old = {line.strip() for line in split_lines(self._old_text)}
            if added := {
                number for number, line in enumerate(split_lines(text), 1) if line.strip() not in old
            }:
                yield from self._files.risks(path, added)

    def _due(self, watching: list[Memory]) -> Iterator[Finding]:
        """`watching` are the person's own memories that have a `review_when`."""
        holding = self._files.holding(self._edited)
        if not holding and not watching:
            return
        from curator.findings.triggers import Triggers  # Imported late: most repositories share nothing.

        triggers = Triggers(RepoFacts(self._history, self._cache))
        for file in holding.values():
            yield from triggers.set_off_by(file, self._edited)
            yield from triggers.ended_lease(file.memory)
        for memory in watching:
            yield from triggers.watched_change(memory, self._edited)

    def _exports_behind(self, found: list[Finding]) -> Iterator[Finding]:
        """A block falls behind when the shared files change, or when it is itself rewritten without a memory."""
        was_exported = shared_ids_in(split_lines(self._old_text))
        if not was_exported and not any(path.startswith(f"{SHARED_MEMORIES}/") for path in self._edited):
            return
        holding = self._files.holding(self._edited)
        concerned = was_exported | {key for key, file in holding.items() if file.path in self._edited}
        for finding in behind_findings(self._files, holding, self._settings, found, concerned):
            if finding.changed_path is None:
                yield finding
            elif not self._has_conflict(finding.ref):  # An export leaves that out.
                is_file_edited = finding.changed_path in self._edited
                yield finding if is_file_edited else replace(finding, changed_path=finding.file)

    def _has_conflict(self, shared_id: str | None) -> bool:
        memories = [(one, audited_text_of(one)) for one in self._shared[0] if one.id == shared_id]
        found = self._judge(self._whole_history, [], memories)
        return any(isinstance(one, Finding) and one.is_proven_conflict for one in found)

    @cached_property
    def _whole_history(self) -> History:
        return History(self._snapshot, self._head, self._cache)

    def _changed_evidence(self, db: Path | None) -> Iterator[Finding]:
        if CITATIONS_FILE in self._snapshot.files or store_path(db).exists():
            from curator.findings.opinions.watch import broken_evidence  # Imported late: few have citations.

            yield from broken_evidence(self._snapshot, self._files, self._change.files, self._shared[0], db)

    def _judge(
        self, history: History, files: list[AuditedText], memories: list[tuple[Memory, AuditedText]]
    ) -> Iterator[Finding | Dropped]:
        judge = ClaimJudge(history, self._cache)
        judge.expect([*files, *(audited for _, audited in memories)])
        for audited in files:
            yield from judge.file_findings(audited)
        for memory, audited in memories:
            found = list(judge.findings_and_drops(audited))
            if any(isinstance(one, Finding) for one in found):
                found = project_fit.adjust_for_project(memory, audited.claims, found, judge.facts)
            yield from found

    def _active_memories(self, db: Path | None) -> tuple[list[Memory], list[Memory]]:
        """Return the memories whose text the change may concern, and the stored ones that watch any paths.

        Unreviewed candidates never block a commit.
        """
        shared, _ = self._shared
        stored = open_store(self._snapshot.repo, db) if self._edited else None
        if stored is None:
            return shared, []
        # The last resort is set off by ordinary words, each of which is in thousands of memories.
        searched = (keys for check, keys in self._touched.items() if check not in (ARRIVALS, LAST_RESORT))
        keys = set().union(*searched)
        denials = {wording.format(name) for name in self._touched[ARRIVALS] for wording in _DENIALS}
        with closing(stored):
            mentioning, watching = stored.active_mentioning(keys | denials), stored.active_watching()
        return shared + not_yet_among(shared, mentioning, self._files), watching

    def _file_text(self, path: str, claims: list[LocatedClaim], *, new: bool) -> AuditedText:
        kept = [located for located in claims if self._is_new(located, path) == new]
        return file_text_of(self._files, path, kept)

    def _memory_text(self, memory: Memory, *, new: bool) -> AuditedText:
        audited = audited_text_of(memory)
        is_shared = memory.file in self._files.shared_paths
        kept = [
            one
            for one in audited.claims
            if (is_shared and self._is_new(one, memory.file or "")) == new
            and (new or trigger_of(one) in self._triggers)
        ]
        return audited._replace(claims=kept)

    def _is_new(self, located: LocatedClaim, path: str) -> bool:
        """A reference that was there before is old debt, however its line is edited."""
        return path in self._edited and not has_word(self._old_text, located.claim.ref)

    @cached_property
    def _old_text(self) -> str:
        """All changed memory files as the base has them, since text may move from one to another."""
        own = {*self._files.paths, *self._files.shared_paths}
        changes = self._change.files
        blobs = {one.old for one in changes if one.old and (one.path in own or is_instruction_file(one.path))}
        return "\n".join(earlier_text(self._cache, data) for data in self._snapshot.objects.read_each(blobs))
