"""What apply has to change in each origin to bring it into line with the verdicts."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from curator.apply.changes import CHANGED, Change, ChangeKind, Origin
from curator.config import SHARED_MEMORIES
from curator.errors import SourceError
from curator.exports.written import outdated_exports
from curator.model.entry import Entry
from curator.model.memory import Memory, Presence, Status, entry_id
from curator.sharing.share import pending_tombstones
from curator.sources.discovery import open_source
from curator.sources.files.markdown import markdown_source
from curator.sources.files.source import FileScope
from curator.sources.places import is_gone
from curator.store.apply_journal import HELD, ApplyJournal, JournalRow
from curator.store.origins import OccurrenceRow
from curator.store.view import View
from curator.text.redaction import MASK, redact
from curator.workspace import Workspace


def find_changes(workspace: Workspace, *, mask_secrets: bool = True) -> list[Origin]:
    """Goes by the store, and reads no origin but the tracked files that have verdicts."""
    # Exports come last: a file with a managed block may also be an origin of its own.
    return [*_Planner(workspace, mask_secrets).run(), *_shared_folder(workspace), *_exports(workspace)]


def _shared_folder(workspace: Workspace) -> Iterator[Origin]:
    location = str(workspace.repo.root / SHARED_MEMORIES)
    origin = Origin(location=location, label=SHARED_MEMORIES, source=None, tracked_file=SHARED_MEMORIES)
    for memory in pending_tombstones(workspace):
        origin.changes.append(Change(kind=ChangeKind.SHARE, memory=memory, key=memory.status, raw_hash=""))
    if origin.changes:
        yield origin


def _exports(workspace: Workspace) -> Iterator[Origin]:
    for export in outdated_exports(workspace):
        changes = [Change(kind=ChangeKind.EXPORT, memory=one, key="", raw_hash="") for one in export.memories]
        yield Origin(location=str(export.place), label=f"{export.name} export", source=None, changes=changes)


def _with_homeless_projects(workspace: Workspace) -> View:
    """A project known only by another store's label has no repository in which to apply its verdicts."""
    homeless = tuple(project.id for project in workspace.store.projects.all() if project.root is None)
    return replace(workspace.view, undecided_projects=homeless)


class _Planner:
    def __init__(self, workspace: Workspace, mask_secrets: bool) -> None:
        self.workspace = workspace
        self.memories = workspace.store.memories
        self.ledger = ApplyJournal(workspace.store.db)
        self.mask_secrets = mask_secrets
        self.origins: dict[str, Origin] = {}
        self.view = _with_homeless_projects(workspace)
        root = workspace.repo.root
        self.stashes = [
            saved
            for saved in self.ledger.of_view(self.view)
            if not saved.tracked_file or saved.location == str(root / saved.tracked_file)
        ]
        self.replaced: dict[tuple[str, int | None], list[JournalRow]] = {}
        for saved in self.stashes:
            if saved.successor_key:
                self.replaced.setdefault((saved.location, saved.memory_key), []).append(saved)

    def run(self) -> list[Origin]:
        self._restores()
        for origin, change in self._each(ChangeKind.REMOVE, self.ledger.still_served(self.view)):
            if origin.interrupted or not is_gone(origin.location):
                origin.changes.append(change)
        stashed = {(saved.location, saved.memory_key) for saved in self.stashes if saved.stash}
        for origin, change in self._each(ChangeKind.PUT_BACK, self.ledger.to_put_back(self.view)):
            if origin.can_add and (origin.location, change.memory.key) not in stashed:
                origin.changes.append(change)
        for origin, change in self._each(ChangeKind.MASK, self.ledger.with_secrets(self.workspace.view)):
            if self.mask_secrets and origin.can_rewrite:
                origin.changes.append(change)
        self._tracked()
        for origin in self.origins.values():
            self._follow_successors(origin)
        return [origin for origin in self.origins.values() if origin.changes or origin.interrupted]

    def _each(
        self, kind: ChangeKind, rows: list[tuple[str, OccurrenceRow]]
    ) -> Iterator[tuple[Origin, Change]]:
        memories = {one.key: one for one in self.memories.get_many([row.memory_key for _, row in rows])}
        for location, row in rows:
            memory = memories[row.memory_key]
            change = Change(kind=kind, memory=memory, key=row.key, raw_hash=row.raw_hash, line=row.line)
            yield self._origin(location), change

    def _restores(self) -> None:
        memories = self.memories.get_many([saved.memory_key for saved in self.stashes])
        for saved, memory in zip(self.stashes, memories, strict=True):
            if saved.state != HELD:
                self._origin(saved.location, saved.tracked_file).interrupted = True
            if saved.stash and not memory.is_condemned and not memory.withdrawn:
                saved = self._with_last_replacement(saved)
                self._origin(saved.location, saved.tracked_file).changes.append(
                    Change(
                        kind=ChangeKind.RESTORE,
                        memory=memory,
                        key=saved.key,
                        raw_hash=saved.raw_hash,
                        successor=self.memories.get(saved.successor_key) if saved.successor_key else None,
                        saved=saved,
                    )
                )

    def _with_last_replacement(self, saved: JournalRow) -> JournalRow:
        """Its replacement may have been replaced in turn. It is the last of them that stands in its place."""
        last = saved
        while later := [
            one for one in self.replaced.get((saved.location, last.successor_key), ()) if one.id > last.id
        ]:
            last = later[0]
        if last is saved:
            return saved
        stash = saved.stash | {"replacement": last.stash.get("replacement")}
        return replace(saved, successor_key=last.successor_key, stash=stash)

    def _tracked(self) -> None:
        checked_out = dict(self.ledger.tracked_to_check(self.workspace.view, MASK))
        targets = [(memory, memory.file or "") for memory in self.memories.get_many(list(checked_out))]
        # A replacement that apply wrote into a tracked file answers to the verdicts on its stored memory too.
        for saved in self.stashes:
            if saved.tracked_file and saved.successor_key:
                targets.append((self.memories.get(saved.successor_key), saved.tracked_file))
        stashed = {saved.memory_key for saved in self.stashes}
        taken: set[tuple[str, str]] = set()
        for memory, file in targets:
            origin = self._origin(str(self.workspace.repo.root / file), file)
            wanted = memory.id if memory.tracked else entry_id(file, memory.content)
            found = _tracked_entries(origin).get(wanted, [])
            for entry in found:
                if (file, entry.key) not in taken and (change := self._tracked_change(memory, entry)):
                    taken.add((file, entry.key))
                    origin.changes.append(change)
            is_missing = not found and checked_out.get(memory.key) and memory.key not in stashed
            if is_missing and memory.is_condemned:
                origin.changes.append(
                    Change(kind=ChangeKind.REMOVE, memory=memory, key="", raw_hash="", problem=CHANGED)
                )

    def _tracked_change(self, memory: Memory, entry: Entry) -> Change | None:
        if memory.is_condemned:
            kind = ChangeKind.REMOVE
        elif self.mask_secrets and redact(entry.content) != entry.content:
            kind = ChangeKind.MASK
        else:
            return None
        return Change(kind=kind, memory=memory, key=entry.key, raw_hash=entry.raw_hash, line=entry.line)

    def _follow_successors(self, origin: Origin) -> None:
        """A replacement is written once to each origin that can take it and does not have it yet."""
        restores = [change for change in origin.changes if change.kind is ChangeKind.RESTORE]
        overwritten = {change.successor.key for change in restores if change.successor}
        origin.changes = [
            change
            for change in origin.changes
            if change.kind is ChangeKind.RESTORE or change.memory.key not in overwritten
        ]
        considered = {change.memory.key for change in restores}
        for change in origin.changes:
            if change.kind is ChangeKind.REMOVE and (successor := self._last_successor(change.memory)):
                change.successor = successor
                if (
                    origin.can_rewrite
                    and successor.key not in considered
                    and not self._has(origin, successor)
                ):
                    change.kind = ChangeKind.REPLACE
                considered.add(successor.key)

    def _last_successor(self, memory: Memory) -> Memory | None:
        seen = {memory.id}
        while memory.superseded_by and memory.superseded_by not in seen:
            seen.add(memory.superseded_by)
            memory = self.memories.by_id(self.workspace.view, memory.superseded_by) or memory
        # `audit --fix` mends a candidate with a candidate. One that was edited outside is nobody's verdict.
        is_mended = memory.status is Status.CANDIDATE and memory.previous_version is None
        return memory if memory.status is Status.ACTIVE or is_mended else None

    def _has(self, origin: Origin, memory: Memory) -> bool:
        if origin.tracked_file:
            return entry_id(origin.tracked_file, memory.content) in _tracked_entries(origin)
        places = self.workspace.store.origins.occurrences([memory.key])[memory.key]
        return any(one.source_id == origin.source_id and one.presence is Presence.PRESENT for one in places)

    def _origin(self, location: str, tracked_file: str | None = None) -> Origin:
        if location not in self.origins:
            self.origins[location] = self._open(location, tracked_file)
        return self.origins[location]

    def _open(self, location: str, tracked_file: str | None) -> Origin:
        record = None if tracked_file else self.workspace.store.origins.source(location)
        if record is None:
            file = markdown_source(Path(location), FileScope(str(self.workspace.repo.root), confined=True))
            return Origin(location=location, label=file.label, source=file, tracked_file=tracked_file)
        try:
            source = open_source(location, record.options)
        except SourceError as error:
            return Origin(location=location, label=record.kind, source=None, problem=str(error))
        return Origin(location=location, label=source.label, source=source, source_id=record.id)


def _tracked_entries(origin: Origin) -> dict[str, list[Entry]]:
    """By the id of their memory."""
    if origin.source is None or origin.tracked_file is None:
        return {}
    root = origin.source.options["@project"]
    try:
        return _read_tracked(root, origin.tracked_file, origin.source.fingerprint())
    except SourceError as error:
        origin.problem = str(error)
        return {}


@lru_cache(maxsize=64)
def _read_tracked(root: str, file: str, fingerprint: str | None) -> dict[str, list[Entry]]:
    """Cached, because the app asks for the pending count after every verdict."""
    entries: dict[str, list[Entry]] = {}
    for entry in markdown_source(Path(root, file), FileScope(root, confined=True)).read():
        entries.setdefault(entry_id(file, redact(entry.content)), []).append(entry)
    return entries
