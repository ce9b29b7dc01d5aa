"""What apply has to change in each origin to bring it into line with the verdicts."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from curator.apply.changes import CHANGED, Change, ChangeKind, Origin
from curator.apply.held import Chains, Checkout
from curator.apply.summaries import summary_origins
from curator.config import SHARED_MEMORIES
from curator.errors import SourceError
from curator.exports.written import outdated_exports
from curator.model.entry import Entry
from curator.model.memory import Memory, Presence, Status
from curator.sharing.share import pending_tombstones
from curator.sources.base import replacement_keys
from curator.sources.discovery import open_source
from curator.sources.files.markdown import markdown_source
from curator.sources.files.source import FileScope
from curator.sources.places import is_gone
from curator.store.apply_journal import HELD, ApplyJournal, JournalRow
from curator.store.origins import OccurrenceRow
from curator.store.view import View
from curator.text.entry_ids import tracked_id
from curator.text.masking import Masking
from curator.text.redaction import MASK
from curator.workspace import Workspace


def find_changes(workspace: Workspace, *, mask_secrets: bool = True) -> list[Origin]:
    """Goes by the store, and reads no origin but the tracked files that have verdicts."""
    # Exports come last: a file with a managed block may also be an origin of its own.
    entries = _Planner(workspace, mask_secrets).run()
    return [*entries, *summary_origins(workspace), *_shared_folder(workspace), *_exports(workspace)]


def waiting_changes(workspace: Workspace) -> list[str]:
    """Return a sentence for each restore that can be made only on another branch."""
    return _Planner(workspace, mask_secrets=False).waiting()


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


def _with_rootless_projects(workspace: Workspace) -> View:
    """A project known only by another store's label has no repository in which to apply its verdicts."""
    rootless = tuple(project.id for project in workspace.store.projects.all() if project.root is None)
    return replace(workspace.view, undecided_projects=rootless)


class _Planner:
    def __init__(self, workspace: Workspace, mask_secrets: bool) -> None:
        self.workspace = workspace
        self.memories = workspace.store.memories
        self.journal = ApplyJournal(workspace.store.db)
        self.mask_secrets = mask_secrets
        self.origins: dict[str, Origin] = {}
        self.view = _with_rootless_projects(workspace)
        self.checkout = Checkout(workspace.repo)
        self.rows_of_all_branches = self.checkout.rows_here(self.journal.of_view(self.view))
        self.rows = list(filter(self._applies_here, self.rows_of_all_branches))
        self._chains: dict[str, Chains] = {}
        self._overwritten: set[tuple[str, str]] = set()
        """The location and key of each replacement that an earlier text is about to take the place of."""

    def run(self) -> list[Origin]:
        self._reopen_places()
        for origin, change in self._each(ChangeKind.REMOVE, self.journal.still_served(self.view)):
            if origin.interrupted or not is_gone(origin.location):
                origin.changes.append(change)
        stashed = {(saved.location, saved.memory_key) for saved in self.rows if saved.stash}
        for origin, change in self._each(ChangeKind.PUT_BACK, self.journal.to_put_back(self.view)):
            if origin.can_add and (origin.location, change.memory.key) not in stashed:
                origin.changes.append(change)
        with_secrets = self.journal.with_secrets(self.workspace.view) if self.mask_secrets else []
        certain = [(location, row) for location, row in with_secrets if self._holds_certain_secret(row)]
        for origin, change in self._each(ChangeKind.MASK, certain):
            if origin.can_rewrite:
                origin.changes.append(change)
        self._tracked()
        for origin in self.origins.values():
            self._follow_successors(origin)
        return [origin for origin in self.origins.values() if origin.changes or origin.interrupted]

    def waiting(self) -> list[str]:
        here = {row.id for row in self.rows}
        sentences = [
            f"{memory.id[:8]} was taken out of {row.tracked_file} on the branch {row.branch}. "
            "Run apply there to put it back."
            for row in self.rows_of_all_branches
            if row.id not in here and row.stash and self.checkout.has_branch_of(row)
            if _is_wanted(memory := self.memories.get(row.memory_key))
        ]
        return list(dict.fromkeys(sentences))

    def _each(
        self, kind: ChangeKind, rows: list[tuple[str, OccurrenceRow]]
    ) -> Iterator[tuple[Origin, Change]]:
        memories = {one.key: one for one in self.memories.get_many([row.memory_key for _, row in rows])}
        for location, row in rows:
            memory = memories[row.memory_key]
            change = Change(kind=kind, memory=memory, key=row.key, raw_hash=row.raw_hash, line=row.line)
            yield self._origin(location), change

    def _holds_certain_secret(self, row: OccurrenceRow) -> bool:
        """Whether the entry holds a secret that is proven, or that the person has confirmed."""
        memory = self.memories.get(row.memory_key)
        return any(
            name in memory.confirmed_secrets or (is_proven and name not in memory.not_secrets)
            for name, is_proven in json.loads(row.secrets or "{}").items()
        )

    def _applies_here(self, row: JournalRow) -> bool:
        """A change that was made on another branch waits for that branch, unless it has come over."""
        if self.checkout.is_on_this_branch(row):
            return True
        if not row.stash or not _is_wanted(self.memories.get(row.memory_key)):
            return False
        entries = _tracked_entries(self._origin(row.location, row.tracked_file)).values()
        stands = any(entry.key == row.key for copies in entries for entry in copies)
        return not stands and self.checkout.has_inherited(row)

    def _reopen_places(self) -> None:
        """Find the places where an earlier write no longer agrees with the verdicts."""
        memories = self.memories.get_many([row.memory_key for row in self.rows])
        undone: set[int] = set()
        for row, memory in zip(self.rows, memories, strict=True):
            if row.state != HELD:
                self._origin(row.location, row.tracked_file).interrupted = True
            if not row.stash or row.id in undone:
                continue
            if _is_wanted(memory):
                kind = ChangeKind.RESTORE
            elif memory.is_condemned and self._has_wrong_successor(row, memory):
                kind = ChangeKind.REMOVE
            else:
                continue
            origin = self._origin(row.location, row.tracked_file)
            change = self._undoing(
                origin, row, Change(kind=kind, memory=memory, key=row.key, raw_hash=row.raw_hash)
            )
            origin.changes.append(change)
            undone.update(one.id for one in change.later_rows)

    def _has_wrong_successor(self, row: JournalRow, memory: Memory) -> bool:
        """Whether the entry's place shows a text that no longer supersedes it, or lacks one that now does."""
        if row.successor_key is not None:
            return row.successor_key not in [one.key for one in self._successors(memory)]
        return row.lacked_successor and self._last_successor(memory) is not None

    def _undoing(self, origin: Origin, row: JournalRow, change: Change) -> Change:
        """Complete a change that begins by bringing a row's text back, over whatever has its place by now."""
        if row.location not in self._chains:
            rows = [*filter(self.checkout.is_on_this_branch, self.journal.at(row.location)), *self.rows]
            self._chains[row.location] = Chains({one.id: one for one in rows}.values())
        chains = self._chains[row.location]
        change.later_rows = tuple(chains.after(row))
        self._overwritten.update((row.location, key) for key in chains.keys_in_place_of(row))
        replaced = [one for one in (row, *change.later_rows) if one.successor_key]
        if replaced and change.kind is ChangeKind.RESTORE:
            change.successor = self.memories.get(replaced[-1].successor_key or 0)
        if replaced and origin.source and not origin.source.keyed_by_text:
            # A store is not given the chain. It needs only to recognise the text that stands there now.
            row = replace(row, stash=row.stash | {"replacement": replaced[-1].stash.get("replacement")})
        change.saved = row
        return change

    def _tracked(self) -> None:
        checked_out = dict(self.journal.tracked_to_check(self.workspace.view, MASK))
        taken: set[tuple[str, str]] = set()
        stashed = {row.memory_key for row in self.rows}
        for memory, origin, found in self._tracked_targets(list(checked_out)):
            for entry in found:
                if (origin.location, entry.key) not in taken and (
                    change := self._tracked_change(memory, entry)
                ):
                    taken.add((origin.location, entry.key))
                    origin.changes.append(change)
            is_missing = not found and checked_out.get(memory.key) and memory.key not in stashed
            if is_missing and memory.is_condemned:
                origin.changes.append(
                    Change(kind=ChangeKind.REMOVE, memory=memory, key="", raw_hash="", problem=CHANGED)
                )

    def _tracked_targets(self, keys: list[int]) -> Iterator[tuple[Memory, Origin, list[Entry]]]:
        """Yield each memory with its tracked file, and the entries that it has there now."""
        for memory in self.memories.get_many(keys):
            origin = self._origin(str(self.workspace.repo.root / (memory.file or "")), memory.file)
            yield memory, origin, _tracked_entries(origin).get(memory.id, [])
        # A replacement that apply wrote into a tracked file answers to the verdicts on its stored memory too.
        for row in self.rows_of_all_branches:
            if not row.tracked_file or not row.successor_key:
                continue
            origin, written = self._origin(row.location, row.tracked_file), replacement_keys(row.stash)
            entries = [entry for copies in _tracked_entries(origin).values() for entry in copies]
            successor = self.memories.get(row.successor_key)
            yield successor, origin, [entry for entry in entries if entry.key in written]

    def _tracked_change(self, memory: Memory, entry: Entry) -> Change | None:
        if memory.is_condemned:
            kind = ChangeKind.REMOVE
        elif self.mask_secrets and Masking.of(entry, memory).changes(entry):
            kind = ChangeKind.MASK
        else:
            return None
        return Change(kind=kind, memory=memory, key=entry.key, raw_hash=entry.raw_hash, line=entry.line)

    def _follow_successors(self, origin: Origin) -> None:
        """A replacement is written once to each origin that can take it and does not have it yet."""
        origin.changes = [
            change
            for change in origin.changes
            if change.saved or (origin.location, change.key) not in self._overwritten
        ]
        considered = {change.memory.key for change in origin.changes if change.kind is ChangeKind.RESTORE}
        # A place that holds an entry now has the first claim to its successor.
        for change in sorted(origin.changes, key=lambda one: one.saved is not None):
            if change.kind is ChangeKind.REMOVE and (successor := self._last_successor(change.memory)):
                change.successor = successor
                if (
                    origin.can_rewrite
                    and successor.key not in considered
                    and not self._has(origin, successor)
                ):
                    change.kind = ChangeKind.REPLACE
                considered.add(successor.key)
        origin.changes = [change for change in origin.changes if not _leaves_place_empty(change)]

    def _successors(self, memory: Memory) -> list[Memory]:
        return self.memories.successors(self.workspace.view, memory.superseded_by)

    def _last_successor(self, memory: Memory) -> Memory | None:
        last = [memory, *self._successors(memory)][-1]
        # `audit --fix` mends a candidate with a candidate. One that was edited outside is nobody's verdict.
        is_mended = last.status is Status.CANDIDATE and last.previous_version is None
        return last if last.status is Status.ACTIVE or last.is_on_another_branch or is_mended else None

    def _has(self, origin: Origin, memory: Memory) -> bool:
        """Whether the origin holds this memory, in a place where it is going to stay."""
        if origin.tracked_file:
            entries = _tracked_entries(origin).get(tracked_id(origin.tracked_file, memory.content), [])
            keys = [entry.key for entry in entries]
        else:
            places = self.workspace.store.origins.occurrences([memory.key])[memory.key]
            here = [place for place in places if place.source_id == origin.source_id]
            keys = [place.key for place in here if place.presence is Presence.PRESENT]
        return any((origin.location, key) not in self._overwritten for key in keys)

    def _origin(self, location: str, tracked_file: str | None = None) -> Origin:
        if location not in self.origins:
            self.origins[location] = self._open(location, tracked_file)
        return self.origins[location]

    def _open(self, location: str, tracked_file: str | None) -> Origin:
        record = None if tracked_file else self.workspace.store.origins.source(location)
        if record is None:
            file = markdown_source(Path(location), FileScope(str(self.workspace.repo.root), confined=True))
            branch = self.checkout.branch if tracked_file else None
            return Origin(
                location=location, label=file.label, source=file, tracked_file=tracked_file, branch=branch
            )
        try:
            source = open_source(location, record.options)
        except SourceError as error:
            return Origin(location=location, label=record.kind, source=None, problem=str(error))
        source.header = record.header
        return Origin(location=location, label=source.label, source=source, source_id=record.id)


def _is_wanted(memory: Memory) -> bool:
    """Whether the verdicts want the memory in its origins."""
    return memory.is_on_another_branch or not (memory.is_condemned or memory.withdrawn)


def _leaves_place_empty(change: Change) -> bool:
    """Whether the change would only remove again what has been removed."""
    return change.kind is ChangeKind.REMOVE and change.saved is not None and not change.saved.successor_key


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
        entries.setdefault(tracked_id(file, entry.content), []).append(entry)
    return entries
