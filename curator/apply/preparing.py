"""Turning one origin's changes into an edit that is ready to commit. The preview and the write both use it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from curator.apply.changes import CHANGED, Change, ChangeKind, Origin
from curator.errors import RefusedError
from curator.model.entry import Entry
from curator.model.memory import text_hash
from curator.sources.base import AlreadyThereError, DependentEntriesError, Source, SourceEdit, Stash
from curator.store.apply_journal import HELD, JournalRow
from curator.text.file_changes import FileWrite, StagedFiles
from curator.text.masking import Masking


@dataclass(frozen=True, slots=True)
class PreparedEdit:
    edit: SourceEdit
    rows: list[JournalRow]
    """What the journal must hold before the edit is committed."""
    files: list[FileWrite]


class _RefusedChangesError(Exception):
    """Some changes have been given their `problem`, and the edit must begin again without them."""


class _UnsafeWholeError(RefusedError):
    """The changes were each accepted, but not as a whole."""


class EditPreparer:
    def __init__(
        self, origin: Origin, source: Source, held: Sequence[JournalRow], staged: StagedFiles | None = None
    ) -> None:
        """`held` has the journal's rows for this source. With `staged`, the edit is only a rehearsal."""
        self.origin = origin
        self.source = source
        self.held = held
        self.staged = staged
        self._stashes: dict[int, Stash] = {}

    @contextmanager
    def prepare(self, changes: Sequence[Change]) -> Iterator[PreparedEdit]:
        """Give each change that cannot be made its `problem`, and yield the edit that makes the others."""
        while True:
            wanted = self._without_refused(changes)
            with self._begin(wanted) as edit:
                try:
                    prepared = self._make_all(edit, wanted)
                    prepared.edit.check_meaning()
                except _RefusedChangesError:
                    continue
                except DependentEntriesError as error:
                    for change in wanted:
                        change.problem = error.problems.get(change.key)
                    failure: RefusedError = error
                except _UnsafeWholeError as error:
                    failure = error
                else:
                    yield prepared
                    return
            if isinstance(failure, _UnsafeWholeError):
                self._isolate_failures(wanted)
            if not any(change.problem for change in wanted):
                raise failure

    @contextmanager
    def _begin(self, changes: Sequence[Change]) -> Iterator[SourceEdit]:
        # The plan may know more of a row than the journal does, or have taken it over from another branch.
        rows = {row.id: row for row in self.held}
        rows |= {change.saved.id: change.saved for change in changes if change.saved}
        self._stashes = {row_id: rows[row_id].stash for row_id in sorted(rows)}
        with self.source.edit(list(self._stashes.values()), self.staged) as edit:
            yield edit

    def _without_refused(self, changes: Sequence[Change]) -> list[Change]:
        """In a file, a memory's lines change together: each copy's key depends on the copies above it."""
        problems = {change.memory.key: change.problem for change in changes if change.problem}
        for change in changes if self.source.keyed_by_text else ():
            change.problem = change.problem or problems.get(change.memory.key)
        return [change for change in changes if not change.problem]

    def _isolate_failures(self, changes: Sequence[Change]) -> None:
        """Find by halving the changes that garble the origin, so that the others can still be made."""
        try:
            with self._begin(changes) as edit:
                self._make_all(edit, changes)
        except _RefusedChangesError:
            return
        except _UnsafeWholeError as error:
            if len(changes) == 1:
                changes[0].problem = str(error)
            elif changes:
                self._isolate_failures(changes[: len(changes) // 2])
                self._isolate_failures(changes[len(changes) // 2 :])

    def _make_all(self, edit: SourceEdit, changes: Sequence[Change]) -> PreparedEdit:
        returning = [change for change in changes if change.saved]
        # The newest goes first, as in any undo.
        for change in sorted(returning, key=lambda one: one.saved.id if one.saved else 0, reverse=True):
            with _noting_refusal(change):
                if change.saved and _standing_entry(edit, change) is None:
                    edit.restore(change.saved.stash)
        if any(change.kind is not ChangeKind.RESTORE for change in returning):
            _check(edit, changes)
            edit.check_meaning()
            closed = {row.id for change in returning for row in change.rows_undone}
            edit = edit.reread([stash for row_id, stash in self._stashes.items() if row_id not in closed])
        rows = []
        for change in changes:
            with _noting_refusal(change):
                rows.append(self._make(edit, change))
        _check(edit, changes)
        return PreparedEdit(edit, rows, edit.file_changes())

    def _make(self, edit: SourceEdit, change: Change) -> JournalRow:
        memory = change.memory
        if change.kind is ChangeKind.RESTORE and change.saved:
            return replace(change.saved, state=change.kind, expected_hash=text_hash(memory.content))
        stash: Stash = {}
        entry, written = _standing_entry(edit, change), memory.content
        if change.kind is ChangeKind.PUT_BACK:
            if entry is None:
                edit.add(Entry(key=change.key, content=memory.content, title=memory.title))
        elif entry is None:
            raise RefusedError(CHANGED)
        elif change.kind is ChangeKind.MASK:
            masking = Masking.of(entry, memory)
            edit.mask(change.key, masking)
            written = masking.for_origin(entry.content)
        else:
            stash = _take_out(edit, change, Masking.of(entry, memory))
        successor = change.successor if change.kind is ChangeKind.REPLACE else None
        return JournalRow(
            memory_key=memory.key,
            location=self.origin.location,
            key=change.key,
            state=change.kind,
            raw_hash=change.raw_hash,
            expected_hash=text_hash(successor.content if successor else written),
            successor_key=successor.key if successor else None,
            tracked_file=self.origin.tracked_file,
            branch=self.origin.branch,
            lacked_successor=change.successor is None,
            supplants=change.saved.id if change.saved else None,
            stash=stash,
        )


def resume(edit: SourceEdit, origin: Origin, held: Sequence[JournalRow]) -> None:
    """Finish the removals and replacements that an earlier run made in only one of their files."""
    for row in held:
        is_under_way = row.location == origin.location and row.state not in (HELD, ChangeKind.RESTORE)
        if is_under_way and edit.find(row.key) is None:
            edit.resume(row.stash)


def _standing_entry(edit: SourceEdit, change: Change) -> Entry | None:
    """Return the change's entry, if the origin holds it as it was read."""
    current = edit.find(change.key)
    return current if current and current.raw_hash == change.raw_hash else None


def _take_out(edit: SourceEdit, change: Change, masking: Masking) -> Stash:
    if change.kind is ChangeKind.REPLACE and change.successor:
        old, new = change.memory, change.successor
        edit.keeps_summaries = (new.file, new.title) == (old.file, old.title)
        try:
            return edit.replace(change.key, change.successor.content, masking)
        except AlreadyThereError:
            change.kind = ChangeKind.REMOVE
    return edit.remove(change.key, masking)


def _check(edit: SourceEdit, changes: Sequence[Change]) -> None:
    if any(change.problem for change in changes):
        raise _RefusedChangesError
    try:
        edit.check()
    except RefusedError as error:
        raise _UnsafeWholeError(error.cause, error.remedy) from None


@contextmanager
def _noting_refusal(change: Change) -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        change.problem = str(error)
