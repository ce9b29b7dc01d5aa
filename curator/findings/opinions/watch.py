"""Finds the citations that one change breaks. The hook runs this, so it reads only the files that change."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from curator.audit.facts.words import words_in
from curator.config import CITATIONS_FILE, store_path
from curator.findings.audited_files import InstructionFiles
from curator.findings.opinions.citations import CitableFiles, cited_text, share_of
from curator.findings.opinions.committed import CommittedOpinions, latest
from curator.model.finding import Finding
from curator.model.memory import Memory, Status
from curator.model.opinion import Citation, CitedCount, CitedQuote, Opinion
from curator.repo.diffs import FileChange
from curator.repo.snapshot import Snapshot, parents_of


class _Edit:
    """One changed file. A side is None where the file is absent."""

    def __init__(self, path: str, before: str | None, after: str | None) -> None:
        self.path, self.before, self.after = path, before, after

    def gain(self, citation: Citation) -> int:
        return share_of(citation, self.after) - share_of(citation, self.before)

    def plainly_keeps(self, quote: str) -> bool:
        """Tell, without reducing the file, that the quote stands on lines that did not change."""
        ends = quote.partition("\n")[0], quote.rpartition("\n")[2]
        return quote in (self.after or "") and not any(end in self._removed_lines for end in ends)

    @cached_property
    def old_names(self) -> set[str]:
        """These are the file's own name and the words that it held."""
        return {posixpath.basename(self.path), *words_in((self.before or "").encode())}

    @cached_property
    def _removed_lines(self) -> str:
        return "\n".join(set((self.before or "").split("\n")).difference((self.after or "").split("\n")))


class ChangedEvidence:
    """One change, as the citations see it."""

    def __init__(self, files: CitableFiles, changes: Sequence[FileChange]) -> None:
        self._files = files
        self._changes = changes

    @cached_property
    def touched(self) -> set[str]:
        """Every citation that the change can break watches one of these."""
        paths = {change.path for change in self._changes}
        old_names = (edit.old_names for edit in self._code_edits.values())
        return {"", *paths, *parents_of(paths)}.union(*old_names) if paths else set()

    def breaking_path(self, citation: Citation) -> str | None:
        """Return the file whose change breaks a citation that checked before."""
        if isinstance(citation, CitedCount):
            return self._breaking_count(citation)
        return self._breaking_quote(citation)

    def _breaking_quote(self, cited: CitedQuote) -> str | None:
        own, edits = self._code_edits.get(cited.path), self._code_edits.values()
        if (own and own.plainly_keeps(cited.quote)) or self._files.is_in_place(cited):
            return None
        # It may have moved to another file before this change, or it may be moving now.
        held_it = (edit for edit in edits if edit is own or cited.watch in edit.old_names)
        lost = [edit.path for edit in held_it if edit.gain(cited) < 0]
        if not lost or any(edit.gain(cited) > 0 for edit in edits):
            return None
        return cited.path if cited.path in lost else lost[0]

    def _breaking_count(self, cited: CitedCount) -> str | None:
        near = (edit for edit in self._edits if edit.path.startswith(cited.watch))
        gains = {
            one.path: gain
            for one in near
            if (gain := one.gain(cited)) and self._files.is_cited(cited, one.path)
        }
        gain = sum(gains.values())
        if gain == 0 or self._files.count(cited.glob, cited.of) - gain != cited.count:
            return None
        return next(iter(gains))

    @cached_property
    def _edits(self) -> list[_Edit]:
        snapshot = self._files.snapshot
        return [
            _Edit(
                change.path,
                cited_text(snapshot.objects.read(change.old)) if change.old else None,
                self._files.text(change.path) if change.new else None,
            )
            for change in self._changes
        ]

    @cached_property
    def _code_edits(self) -> dict[str, _Edit]:
        return {edit.path: edit for edit in self._edits if not self._files.is_memory(edit.path)}


def broken_evidence(
    snapshot: Snapshot,
    files: InstructionFiles,
    changes: Sequence[FileChange],
    shared: Sequence[Memory],
    db: Path | None,
) -> Iterator[Finding]:
    """Yield `evidence-changed` for each statement that still stands, and whose citation the change breaks."""
    change = ChangedEvidence(CitableFiles(snapshot, files.paths), changes)
    committed = CommittedOpinions.of(snapshot)
    watching = committed.watching(change.touched) if CITATIONS_FILE in snapshot.files else []
    suspects = [
        one
        for one in (*watching, *_stored_watching(change, db))
        if any(map(change.breaking_path, one.citations))
    ]
    if not suspects:
        return
    # Imported late: most commits break no citation.
    from curator.findings.opinions.warnings import entries_judged, evidence_changed

    ids = {opinion.memory for opinion in suspects}
    own, stored = _in_store(snapshot, ids, db)
    opinions = latest(committed.about(ids), own)
    memories = {one.id: one for one in (*stored, *shared, *entries_judged(snapshot, files, opinions))}
    for opinion in opinions:
        memory = memories.get(opinion.memory)
        if memory and opinion.is_about(memory) and opinion in suspects:
            broken = [one for one in opinion.citations if change.breaking_path(one)]
            warning = evidence_changed(opinion, memory, broken)
            yield replace(warning, changed_path=change.breaking_path(broken[0]))


def _stored_watching(change: ChangedEvidence, db: Path | None) -> list[Opinion]:
    """These are of any project. Finding out which project this is takes longer than checking them."""
    if not store_path(db).exists():
        return []
    from curator.store.database import Database  # Imported late, here and below: CI has no store.
    from curator.store.opinions import OpinionRows

    database = Database.open_to_read(store_path(db))
    if database is None:
        return []
    with closing(database):
        rows = OpinionRows(database)
        return rows.watching(change.touched) if rows.has_watches() else []


def _in_store(snapshot: Snapshot, ids: set[str], db: Path | None) -> tuple[list[Opinion], list[Memory]]:
    """Return this project's opinions on these memories, and the active stored ones among them."""
    if not store_path(db).exists():
        return [], []
    from curator.findings.stored import StoredMemories

    stored = StoredMemories.open(snapshot.repo, db)
    if stored is None:
        return [], []
    with closing(stored):
        found = (stored.store.memories.by_id(stored.view, memory_id) for memory_id in ids)
        active = [one for one in found if one and one.status is Status.ACTIVE and not one.tracked]
        return stored.opinions(ids), active
