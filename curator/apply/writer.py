"""Writing one origin's changes: save what they remove, write, and believe only what reads back.

Each change is a row in the journal before the origin is touched. `settle` then closes those rows by what the
origin holds, whether the write came a moment ago or was cut short by a crash.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from curator.apply.changes import Change, ChangeKind, Mark, Origin
from curator.apply.held import Chains, Checkout, rows_to_edit_with
from curator.apply.preparing import EditPreparer, resume
from curator.apply.preview import require_as_previewed
from curator.ingest.source_reading import shown_path
from curator.model.entry import Entry
from curator.model.history import Action
from curator.model.memory import Memory, Presence, text_hash
from curator.sources.base import Source
from curator.store.apply_journal import HELD, ApplyJournal, JournalRow
from curator.store.origins import OccurrenceRow
from curator.text.file_changes import FileWrite
from curator.text.masking import Masking, summary_of_secrets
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


class OriginWriter:
    def __init__(self, workspace: Workspace, origin: Origin, source: Source) -> None:
        self.workspace = workspace
        self.store = workspace.store
        self.journal = ApplyJournal(workspace.store.db)
        self.origin = origin
        self.source = source
        self.checkout = Checkout(workspace.repo)

    def finish_interrupted(self) -> set[Mark]:
        self.source.check_writable()
        held = self._held()
        with self.source.edit([row.stash for row in held]) as edit:
            resume(edit, self.origin, held)
            edit.commit()
        return self.settle()

    def write(self, changes: Sequence[Change], previewed: Sequence[FileWrite] | None = None) -> None:
        """Give each change that was not made its `problem`, and raise for what stops them all."""
        self.source.check_writable()
        with EditPreparer(self.origin, self.source, self._held()).prepare(changes) as prepared:
            if previewed is not None:
                require_as_previewed(prepared.files, previewed)
            if prepared.rows:
                self._save(prepared.rows, changes)
                prepared.edit.commit()
        done = self.settle()
        for change in changes:
            if not change.problem and change.mark not in done:
                change.problem = prepared.edit.refusal(change.key) or _NOT_READ_BACK

    def settle(self) -> set[Mark]:
        """Returns the writes that took effect."""
        rows = self._open_rows()
        if not rows:
            return set()
        contents = _Contents(self.source, {row.key for row in rows})
        earlier = {row.id: row for row in self._rows() if self.checkout.is_on_this_branch(row)}
        self._earlier, self._chains = earlier, Chains(earlier.values())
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

    def _held(self) -> list[JournalRow]:
        return rows_to_edit_with(self.journal, self.checkout, self.source)

    def _rows(self) -> list[JournalRow]:
        return self.journal.at(self.origin.location)

    def _open_rows(self) -> list[JournalRow]:
        return [row for row in self._rows() if row.state != HELD and self.checkout.is_on_this_branch(row)]

    def _save(self, rows: list[JournalRow], changes: Sequence[Change]) -> None:
        purged = {change.memory.key for change in changes if change.memory.purged}
        with self.store.transaction():
            for saved in rows:
                kept = replace(saved, stash={}) if saved.memory_key in purged else saved
                self.journal.save(replace(kept, branch=self.origin.branch), self.workspace.now())
        self.store.db.require_present()

    def _close(self, saved: JournalRow, contents: "_Contents") -> bool:
        if saved.state in (ChangeKind.REMOVE, ChangeKind.REPLACE):
            return self._close_removal(saved, contents)
        entry = contents.claim(saved.key, saved.expected_hash)
        if entry is None and saved.state == ChangeKind.RESTORE:
            entry = contents.claim(saved.key, saved.raw_hash)
        is_done = entry is not None
        if entry and saved.state == ChangeKind.MASK:
            is_done = not Masking.of(entry, self.store.memories.get(saved.memory_key)).changes(entry)
        if entry and is_done:
            self._forget_replacements(saved)
            self._place(saved, saved.memory_key, entry)
        if saved.state == ChangeKind.RESTORE and not is_done:
            self.journal.hold(saved)
        else:
            self.journal.drop(saved)
        return is_done

    def _close_removal(self, saved: JournalRow, contents: "_Contents") -> bool:
        hashes = saved.stash.get("parts", [saved.expected_hash]) if saved.successor_key else []
        written = list(filter(None, (contents.claim(saved.key, one) for one in hashes)))
        supplanted = self._earlier.get(saved.supplants or 0)
        old_keys = {saved.key, *(self._chains.keys_in_place_of(supplanted) if supplanted else ())}
        remains = any(key in contents.by_key for key in old_keys - {entry.key for entry in written})
        if remains or (supplanted and hashes and not written):
            self.journal.drop(saved)
            return False
        if supplanted:
            self._forget_replacements(supplanted)
            self.journal.drop(supplanted)
        if saved.stash:
            self.journal.hold(saved)
        else:
            self.journal.drop(saved)
        if self.origin.source_id:
            self.journal.mark_removed(saved, self.origin.source_id)
        for entry in written:
            self._place(saved, saved.successor_key or 0, entry)
        return True

    def _forget_replacements(self, undone: JournalRow) -> None:
        """Another text stands where this row's replacements did, so they have no place here to return to."""
        later = list(self._chains.after(undone))
        for row in later:
            self.journal.drop(row)
        successors = {row.successor_key for row in (undone, *later) if row.successor_key}
        for key in self._chains.keys_in_place_of(undone) if self.origin.source_id else ():
            for successor in successors:
                self.journal.forget_place(successor, self.origin.source_id or 0, key)

    def _place(self, saved: JournalRow, memory_key: int, entry: Entry) -> None:
        """Record what apply wrote as a scan would, so that the next scan finds nothing new."""
        source_id, root = self.origin.source_id, self.workspace.repo.root
        if source_id is None:
            return
        file = shown_path(self.origin.location, root) if entry.line else None
        secrets = summary_of_secrets(entry)
        place = (entry.project, file, entry.line, entry.access_count, int(bool(secrets)), secrets)
        if entry.key != saved.key:
            self.journal.forget_place(memory_key, source_id, saved.key)
        self.store.origins.save_rows(
            [OccurrenceRow(source_id, entry.key, memory_key, entry.raw_hash, str(Presence.PRESENT), *place)]
        )
        if file:
            self.store.memories.set_positions([(memory_key, file, entry.line)])

    def _log(self, kind: ChangeKind, closed: list[JournalRow]) -> None:
        keys = list({saved.memory_key for saved in closed})
        with self.workspace.system_batch(Action.APPLY, f"{_LOGGED_AS[kind]} {self.origin.label}") as batch:
            for memory in self.store.memories.get_many(keys):
                batch.change(memory, event=f"apply:{kind}", put_back=self._waits_elsewhere(memory))
        self.store.memories.recount_sightings(keys)

    def _waits_elsewhere(self, memory: Memory) -> bool:
        places = self.store.origins.occurrences([memory.key])[memory.key] if memory.put_back else []
        return any(place.presence is Presence.VANISHED for place in places)


class _Contents:
    """An origin's entries as they read back."""

    def __init__(self, source: Source, keys: set[str]) -> None:
        self.by_key = {entry.key: entry for entry in source.read_back(keys)}
        self._unclaimed: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
        for entry in self.by_key.values() if source.keyed_by_text else ():
            self._unclaimed[entry.raw_hash][entry.key] = entry

    def claim(self, key: str, expected_hash: str | None) -> Entry | None:
        """The entry that has the expected text: under the old key, or a new one where keys follow the text."""
        entry = self.by_key.get(key)
        if entry and expected_hash in (entry.raw_hash, text_hash(redact(entry.content))):
            self._unclaimed[entry.raw_hash].pop(key, None)
            return entry
        candidates = self._unclaimed[expected_hash or ""]
        return candidates.pop(next(iter(candidates))) if candidates else None
