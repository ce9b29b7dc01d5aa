"""Writing one origin's changes: save what they remove, write, and believe only what reads back.

Each change is a row in the ledger before the origin is touched. `settle` then closes those rows by what the
origin holds, whether the write came a moment ago or was cut short by a crash.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from curator.apply.changes import CHANGED, Change, ChangeKind, Mark, Origin
from curator.errors import RefusedError
from curator.ingest.source_reading import shown_path
from curator.model.entry import Entry
from curator.model.history import Action
from curator.model.memory import Memory, Presence, text_hash
from curator.sources.base import Source, SourceEdit, Stash
from curator.store.apply_journal import HELD, ApplyJournal, JournalRow
from curator.store.origins import OccurrenceRow
from curator.text.redaction import redact
from curator.workspace import Workspace

_NOT_READ_BACK = "The origin does not show the change. Close the program that uses it, then run apply again."
_LOGGED_AS = {
    ChangeKind.REMOVE: "removed from",
    ChangeKind.REPLACE: "replaced in",
    ChangeKind.RESTORE: "restored to",
    ChangeKind.PUT_BACK: "put back into",
    ChangeKind.MASK: "masked in",
}


class _TangledError(RefusedError):
    """The changes were each accepted, but not as a whole."""


class OriginWriter:
    def __init__(self, workspace: Workspace, origin: Origin, source: Source) -> None:
        self.workspace = workspace
        self.store = workspace.store
        self.ledger = ApplyJournal(workspace.store.db)
        self.origin = origin
        self.source = source

    def finish_interrupted(self) -> set[Mark]:
        self.source.check_writable()
        with self._draft() as draft:
            for saved in self._open_rows():
                if saved.stash and saved.state != ChangeKind.RESTORE and draft.find(saved.key) is None:
                    draft.resume(saved.stash)
            draft.commit()
        return self.settle()

    def write(self, changes: Sequence[Change]) -> None:
        """Gives each change that was not made its `problem`. Raises for what stops them all."""
        self.source.check_writable()
        try:
            self._attempt(changes, commit=True)
        except _TangledError:
            self._untangle(changes)
            self._attempt(changes, commit=True)
        done = self.settle()
        for change in changes:
            if not change.problem and change.mark not in done:
                change.problem = _NOT_READ_BACK

    def settle(self) -> set[Mark]:
        """Returns the writes that took effect."""
        rows = self._open_rows()
        if not rows:
            return set()
        contents = _Contents(self.source)
        done: defaultdict[ChangeKind, list[JournalRow]] = defaultdict(list)
        with self.store.transaction():
            for saved in rows:
                if self._close(saved, contents):
                    done[ChangeKind(saved.state)].append(saved)
            for kind, closed in done.items():
                self._log(kind, closed)
        return {
            (saved.memory_key, saved.key, kind is ChangeKind.RESTORE) for kind in done for saved in done[kind]
        }

    def _draft(self, changes: Sequence[Change] = ()) -> AbstractContextManager[SourceEdit]:
        planned = {change.saved.id: change.saved for change in changes if change.saved}
        held = [planned.get(saved.id, saved) for saved in self.ledger.held_in(self.source.stash_scope)]
        return self.source.draft([saved.stash for saved in held])

    def _open_rows(self) -> list[JournalRow]:
        return [saved for saved in self.ledger.at(self.origin.location) if saved.state != HELD]

    def _attempt(self, changes: Sequence[Change], *, commit: bool) -> None:
        with self._draft(changes) as draft:
            rows = []
            for change in (change for change in changes if not change.problem):
                try:
                    rows.append(self._make(draft, change))
                except RefusedError as error:
                    change.problem = str(error)
            try:
                draft.check()
            except RefusedError as error:
                raise _TangledError(error.cause, error.remedy) from None
            if commit and rows:
                self._save(rows, changes)
                draft.commit()

    def _untangle(self, changes: Sequence[Change]) -> None:
        """Find by halving the changes that cannot be made, so that the others still are."""
        try:
            self._attempt(changes, commit=False)
        except _TangledError as error:
            if len(changes) == 1 and changes[0].kind is ChangeKind.REPLACE:
                changes[0].kind = ChangeKind.REMOVE
                self._untangle(changes)
            elif len(changes) == 1:
                changes[0].problem = str(error)
            elif changes:
                self._untangle(changes[: len(changes) // 2])
                self._untangle(changes[len(changes) // 2 :])

    def _make(self, draft: SourceEdit, change: Change) -> JournalRow:
        memory, current = change.memory, draft.find(change.key)
        stands = current is not None and current.raw_hash == change.raw_hash
        if change.saved:
            if not stands:
                draft.restore(change.saved.stash)
            return replace(change.saved, state=change.kind, expected_hash=text_hash(memory.content))
        stash: Stash = {}
        if change.kind is ChangeKind.PUT_BACK:
            if not stands:
                draft.add(Entry(key=change.key, content=memory.content, title=memory.title))
        elif not stands:
            raise RefusedError(CHANGED)
        elif change.kind is ChangeKind.MASK:
            draft.mask(change.key)
        else:
            stash = self._take_out(draft, change)
        successor = change.successor if change.kind is ChangeKind.REPLACE else None
        return JournalRow(
            memory_key=memory.key,
            location=self.origin.location,
            key=change.key,
            state=change.kind,
            raw_hash=change.raw_hash,
            expected_hash=text_hash((successor or memory).content),
            successor_key=successor.key if successor else None,
            tracked_file=self.origin.tracked_file,
            stash=stash,
        )

    @staticmethod
    def _take_out(draft: SourceEdit, change: Change) -> Stash:
        if change.kind is ChangeKind.REPLACE and change.successor:
            try:
                return draft.replace(change.key, change.successor.content)
            except RefusedError:  # The old text must still go. The outcome says how the new one is served.
                change.kind = ChangeKind.REMOVE
        return draft.remove(change.key)

    def _save(self, rows: list[JournalRow], changes: Sequence[Change]) -> None:
        purged = {change.memory.key for change in changes if change.memory.purged}
        with self.store.transaction():
            for saved in rows:
                kept = replace(saved, stash={}) if saved.memory_key in purged else saved
                self.ledger.save(kept, self.workspace.now())

    def _close(self, saved: JournalRow, contents: "_Contents") -> bool:
        if saved.state in (ChangeKind.REMOVE, ChangeKind.REPLACE):
            return self._close_removal(saved, contents)
        entry = contents.claim(saved.key, saved.expected_hash)
        is_done = entry is not None and not (saved.state == ChangeKind.MASK and _holds_secret(entry))
        if entry and is_done:
            if saved.successor_key:
                self._forget_replacements(saved)
            self._place(saved, saved.memory_key, entry)
        if saved.state == ChangeKind.RESTORE and not is_done:
            self.ledger.hold(saved)
        else:
            self.ledger.drop(saved)
        return is_done

    def _close_removal(self, saved: JournalRow, contents: "_Contents") -> bool:
        successor = contents.claim(saved.key, saved.expected_hash) if saved.successor_key else None
        remaining = contents.by_key.get(saved.key)
        if remaining is not None and remaining is not successor:
            self.ledger.drop(saved)
            return False
        if saved.stash:
            self.ledger.hold(saved)
        else:
            self.ledger.drop(saved)
        if self.origin.source_id:
            self.ledger.mark_removed(saved, self.origin.source_id)
        if successor and saved.successor_key:
            self._place(saved, saved.successor_key, successor)
        return True

    def _forget_replacements(self, restored: JournalRow) -> None:
        """The restored text stands where its replacements did, so they have no place here to return to."""
        for other in self.ledger.at(self.origin.location):
            if other.successor_key == restored.successor_key and other.id > restored.id:
                self.ledger.drop(other)
        successor_key = restored.successor_key or 0
        for place in self.store.origins.occurrences([successor_key])[successor_key]:
            if place.source_id == self.origin.source_id and place.presence is Presence.PRESENT:
                self.ledger.forget_place(successor_key, place.source_id, place.key)

    def _place(self, saved: JournalRow, memory_key: int, entry: Entry) -> None:
        """Record what apply wrote as a scan would, so that the next scan finds nothing new."""
        source_id, root = self.origin.source_id, self.workspace.repo.root
        if source_id is None:
            return
        file = shown_path(self.origin.location, root) if entry.line else None
        place = (entry.project, file, entry.line, entry.access_count, int(_holds_secret(entry)))
        self.ledger.forget_place(memory_key, source_id, saved.key)
        self.store.origins.save_rows(
            [OccurrenceRow(source_id, entry.key, memory_key, entry.raw_hash, str(Presence.PRESENT), *place)]
        )
        if file:
            self.store.memories.set_positions([(memory_key, file, entry.line)])

    def _log(self, kind: ChangeKind, closed: list[JournalRow]) -> None:
        keys = list({saved.memory_key for saved in closed})
        with self.workspace.observation(Action.APPLY, f"{_LOGGED_AS[kind]} {self.origin.label}") as batch:
            for memory in self.store.memories.get_many(keys):
                batch.change(memory, event=f"apply:{kind}", put_back=self._waits_elsewhere(memory))
        self.store.memories.recount_sightings(keys)

    def _waits_elsewhere(self, memory: Memory) -> bool:
        places = self.store.origins.occurrences([memory.key])[memory.key] if memory.put_back else []
        return any(place.presence is Presence.VANISHED for place in places)


class _Contents:
    """An origin's entries as they read back."""

    def __init__(self, source: Source) -> None:
        self.by_key = {entry.key: entry for entry in source.read()}
        self._unclaimed: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
        for entry in self.by_key.values() if source.keyed_by_text else ():
            self._unclaimed[entry.raw_hash][entry.key] = entry

    def claim(self, key: str, expected_hash: str | None) -> Entry | None:
        """The entry that has the expected text: under the old key, or a new one where keys follow the text."""
        entry = self.by_key.get(key)
        if entry and text_hash(redact(entry.content)) == expected_hash:
            self._unclaimed[entry.raw_hash].pop(key, None)
            return entry
        candidates = self._unclaimed[expected_hash or ""]
        return candidates.pop(next(iter(candidates))) if candidates else None


def _holds_secret(entry: Entry) -> bool:
    return any(redact(text) != text for text in (entry.content, entry.title or ""))
