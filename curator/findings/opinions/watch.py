"""Finds the citations that one change breaks. The hook runs this, so it reads only the files that change."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from curator.audit.facts.words import words_in
from curator.config import CITATIONS_FILE, store_path
from curator.findings.audited_files import InstructionFiles
from curator.findings.opinions.citations import CitableFiles, share_of
from curator.findings.opinions.committed import CommittedOpinions, latest
from curator.model.finding import Finding
from curator.model.memory import Memory, Status
from curator.model.opinion import Citation, CitedCount, CitedQuote, Opinion
from curator.repo.diffs import FileChange
from curator.repo.snapshot import Snapshot, parents_of
from curator.store.database import Database
from curator.store.opinions import OpinionRows
from curator.text.decoding import skim


class _Edit(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None


class ChangedEvidence:
    """One change, as the citations see it."""

    def __init__(self, files: CitableFiles, changes: Sequence[FileChange]) -> None:
        self._files = files
        self._changes = changes

    @cached_property
    def touched(self) -> set[str]:
        """Every citation that the change can break watches one of these."""
        paths = {change.path for change in self._changes}
        return {"", *paths, *parents_of(paths)}.union(*self._old_names.values()) if paths else set()

    def breaking_path(self, citation: Citation) -> str | None:
        """Return the file whose change breaks a citation that checked before."""
        if isinstance(citation, CitedCount):
            return self._breaking_count(citation)
        return self._breaking_quote(citation)

    def _breaking_quote(self, cited: CitedQuote) -> str | None:
        held_it = (
            edit
            for edit in self._code_edits
            if edit.path == cited.path or cited.watch in self._old_names[edit.path]
        )
        lost = [one.path for one in held_it if share_of(cited, one.before) > share_of(cited, one.after)]
        # Another file answers for the quote only once the quote has moved there.
        if not lost or self._files.is_in_place(cited):
            return None
        if any(share_of(cited, one.after) > share_of(cited, one.before) for one in self._code_edits):
            return None
        return cited.path if cited.path in lost else lost[0]

    def _breaking_count(self, cited: CitedCount) -> str | None:
        edits = [edit for edit in self._edits if self._files.is_cited(cited, edit.path)]
        gains = {one.path: share_of(cited, one.after) - share_of(cited, one.before) for one in edits}
        gain = sum(gains.values())
        if gain == 0 or self._files.count(cited.glob, cited.of) - gain != cited.count:
            return None
        return next(path for path in gains if gains[path])

    @cached_property
    def _edits(self) -> list[_Edit]:
        snapshot = self._files.snapshot
        # A file that is too large to read still counts as a file.
        return [
            _Edit(
                change.path,
                (snapshot.objects.read(change.old) or b"") if change.old else None,
                (snapshot.read(change.path) or b"") if change.new else None,
            )
            for change in self._changes
        ]

    @cached_property
    def _code_edits(self) -> list[_Edit]:
        return [edit for edit in self._edits if not self._files.is_memory(edit.path)]

    @cached_property
    def _old_names(self) -> dict[str, set[str]]:
        """This gives each changed file's own name, with the words that it held."""
        return {
            one.path: {posixpath.basename(one.path), *words_in(skim(one.before or b"").encode())}
            for one in self._code_edits
        }


def broken_evidence(
    snapshot: Snapshot,
    files: InstructionFiles,
    changes: Sequence[FileChange],
    shared: Sequence[Memory],
    db: Path | None,
) -> Iterator[Finding]:
    """Yield `evidence-changed` for each statement that still stands, and whose citation the change breaks."""
    change = ChangedEvidence(CitableFiles(snapshot, files.paths), changes)
    committed = (
        CommittedOpinions.of(snapshot).watching(change.touched) if CITATIONS_FILE in snapshot.files else []
    )
    suspects = [
        one
        for one in (*committed, *_stored_watching(change, db))
        if any(map(change.breaking_path, one.citations))
    ]
    if not suspects:
        return
    # Imported late: most commits break no citation.
    from curator.findings.opinions.warnings import entries_judged, evidence_changed

    opinions, stored = _current(snapshot, suspects, db)
    memories = {one.id: one for one in (*stored, *shared, *entries_judged(files, opinions))}
    for opinion in opinions:
        memory = memories.get(opinion.memory)
        if memory and opinion.is_about(memory) and opinion in suspects:
            broken = [one for one in opinion.citations if change.breaking_path(one)]
            warning = evidence_changed(opinion, memory, broken)
            yield replace(warning, changed_path=change.breaking_path(broken[0]))


def _stored_watching(change: ChangedEvidence, db: Path | None) -> list[Opinion]:
    """These are of any project. Finding out which project this is takes longer than checking them."""
    database = Database.open_to_read(store_path(db))
    if database is None:
        return []
    with closing(database):
        rows = OpinionRows(database)
        return rows.watching(change.touched) if rows.has_watches() else []


def _current(
    snapshot: Snapshot, suspects: list[Opinion], db: Path | None
) -> tuple[list[Opinion], list[Memory]]:
    """Return this project's newest opinions on the suspects' memories, and the active stored ones among those."""
    from curator.findings.stored import StoredMemories  # Imported late: most commits break no citation.

    ids = {opinion.memory for opinion in suspects}
    committed = CommittedOpinions.of(snapshot).about(ids)
    stored = StoredMemories.open(snapshot.repo, db)
    if stored is None:
        return latest(committed), []
    with closing(stored):
        found = (stored.store.memories.by_id(stored.view, memory_id) for memory_id in ids)
        active = [one for one in found if one and one.status is Status.ACTIVE and not one.tracked]
        return latest(committed, stored.opinions(ids)), active
