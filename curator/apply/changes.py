"""The changes that apply makes, and the origins that it makes them in."""

from dataclasses import dataclass, field
from enum import StrEnum

from curator.model.memory import Memory
from curator.sources.base import Source
from curator.store.apply_journal import JournalRow
from curator.store.summaries import Correction
from curator.text.file_changes import FileWrite

CHANGED = "It has changed there since it was read. Run `memcurate scan` and review it again."

Mark = tuple[int, str, bool]
"""Pairs a change with its row in the journal: the memory, the entry's key, and whether it is a restore."""


class ChangeKind(StrEnum):
    REMOVE = "remove"
    REPLACE = "replace"
    RESTORE = "restore"
    PUT_BACK = "put back"
    """Of an entry that its agent dropped, so that there is only its text to go by."""
    MASK = "mask"
    SHARE = "share"
    """A verdict on a shared memory, or an edit of it, written into its file for teammates."""
    EXPORT = "export"
    """One of our own exports still holds the memory."""
    SUMMARY = "reword"
    """A topic's index line or description is corrected. The change's memory then has that line as its text."""


@dataclass(slots=True, kw_only=True)
class Change:
    kind: ChangeKind
    memory: Memory
    key: str
    raw_hash: str
    line: int | None = None
    successor: Memory | None = None
    """What superseded the memory. A REPLACE writes its text, and a RESTORE writes over it."""
    saved: JournalRow | None = None
    """The row of the earlier write that this change undoes first. A RESTORE does nothing more."""
    later_rows: tuple[JournalRow, ...] = ()
    """The rows of what has happened in that place since, which are undone with it."""
    correction: Correction | None = None
    problem: str | None = None
    """Why it cannot be done, or was not, and what to do about it."""

    @property
    def detail(self) -> str | None:
        """What a preview should say of it, beyond its kind and its memory's text."""
        if self.kind is ChangeKind.MASK:
            return "The secret is overwritten there. memcurate has no copy, so this cannot be undone."
        if self.kind is ChangeKind.EXPORT:
            return "The export is written again without it."
        if self.kind is ChangeKind.SHARE:
            return f"Teammates will see it as you do: {self.memory.status}."
        if self.correction:
            return f"as: {self.correction.lines[1]}"
        if self.successor is None:
            return None
        if self.kind is ChangeKind.RESTORE:
            return f"over: {self.successor.content}"
        return f"{'with' if self.kind is ChangeKind.REPLACE else 'superseded by'}: {self.successor.content}"

    @property
    def rows_undone(self) -> list[JournalRow]:
        return [self.saved, *self.later_rows] if self.saved else []

    @property
    def mark(self) -> Mark:
        return (self.memory.key, self.key, self.kind is ChangeKind.RESTORE)

    @property
    def identity(self) -> tuple[object, ...]:
        """What makes it the same change as a previewed one. A replacement may turn out to be a removal."""
        kind = ChangeKind.REMOVE if self.kind is ChangeKind.REPLACE else self.kind
        return (kind, self.memory.key, self.key, self.raw_hash, self.successor and self.successor.key)


@dataclass(slots=True, kw_only=True)
class Origin:
    """One file, store or server, and its changes."""

    location: str
    label: str
    source: Source | None
    """None if it cannot be opened, and for the shared memories and exports that memcurate writes."""
    source_id: int | None = None
    tracked_file: str | None = None
    branch: str | None = None
    """The branch that is checked out, for a tracked file."""
    changes: list[Change] = field(default_factory=list)
    files: list[FileWrite] = field(default_factory=list)
    """What the changes do to text files. The preview fills this in."""
    interrupted: bool = False
    """An earlier apply was cut short here."""
    problem: str | None = None
    """What stops all of its changes."""

    @property
    def read_only(self) -> str | None:
        return self.source.read_only if self.source else None

    @property
    def caution(self) -> str | None:
        return self.source.caution if self.source else None

    @property
    def can_rewrite(self) -> bool:
        return self.source is not None and self.source.can_rewrite and not self.read_only

    @property
    def can_add(self) -> bool:
        return self.source is not None and self.source.can_add and not self.read_only
