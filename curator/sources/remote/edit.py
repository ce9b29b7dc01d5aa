"""Changes to a server. It has no transactions: each change is sent alone, and a later run sends what is left."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

from curator.errors import RefusedError
from curator.model.entry import Entry
from curator.model.memory import text_hash
from curator.sources.base import SourceEdit, Stash
from curator.sources.remote.http import RejectedError
from curator.sources.stash_masking import mask_record
from curator.text.masking import NO_ANSWERS, Masking

Record = dict[str, Any]
"""A record as its server gives it."""


class RecordWriter(ABC):
    """The calls of one program. A write raises RefusedError or RejectedError if only its record is at fault.

    A program that is only read needs `entry` alone, so the calls that raise NotImplementedError are not abstract.
    """

    text_field: ClassVar[str] = "content"
    hiding_fields: ClassVar[tuple[str, ...] | None] = None
    """If a burial only sets these fields, the rest of the record stays on the server and is not copied."""

    @abstractmethod
    def entry(self, key: str, record: Record) -> Entry | None:
        """Return None for a record that is hidden, superseded or no memory."""

    def record(self, key: str) -> Record | None:
        """Return the whole record as it is now, even if it is hidden."""
        raise NotImplementedError

    def take_out(self, key: str, record: Record) -> None:
        raise NotImplementedError

    def put_back(self, key: str, record: Record) -> None:
        raise NotImplementedError

    def overwrite(self, key: str, record: Record) -> None:
        """Give a live record the text of this one. Only a source that `can_rewrite` needs it."""
        raise NotImplementedError

    def overwrite_at_once(self, key: str, record: Record) -> None:
        """Overwrite a record of which we keep no copy, and which must therefore never be absent."""
        self.overwrite(key, record)

    def with_text(self, record: Record, text: str) -> Record:
        return record | {self.text_field: text}

    def masked(self, record: Record, masking: Masking) -> Record:
        return mask_record(record, masking)

    def check_changeable(self, record: Record) -> None:  # noqa: B027
        """Raise RefusedError for a record that the program lets nobody change."""


class ServerEdit(SourceEdit):
    def __init__(self, server: RecordWriter) -> None:
        self.server = server
        self._records: dict[str, Record | None] = {}
        """Each record that was asked for, as the writes so far will leave it."""
        self._writes: list[tuple[Callable[[str, Record], None], str, Record]] = []
        self._refusals: dict[str, str] = {}

    def find(self, key: str) -> Entry | None:
        record = self._record(key)
        return self.server.entry(key, record) if record else None

    def remove(self, key: str, masking: Masking = NO_ANSWERS) -> Stash:
        record = self._changeable(key)
        stash = self._stash(key, record, masking)
        self._writes.append((self.server.take_out, key, record))
        self._records[key] = None
        return stash

    def replace(self, key: str, text: str, masking: Masking = NO_ANSWERS) -> Stash:
        record = self._changeable(key)
        stash = self._stash(key, record, masking)
        old = str(record[self.server.text_field])
        kept = masking.for_stash(old)
        self._write(self.server.overwrite, key, self.server.with_text(record, text))
        masked = stash["masked"] or kept != old
        return stash | {"text": kept, "masked": masked, "replacement": text_hash(text), "unwritten": text}

    def mask(self, key: str, masking: Masking = NO_ANSWERS) -> None:
        record = self._changeable(key)
        text = masking.for_origin(str(record[self.server.text_field]))
        self._write(self.server.overwrite_at_once, key, self.server.with_text(record, text))

    def restore(self, stash: Stash) -> None:
        key, current = stash["key"], self.find(stash["key"])
        if current and current.raw_hash != stash.get("replacement"):
            raise RefusedError("The server holds another text in its place now", "Scan, and review that one.")
        record = self._former_record(stash)
        if current is None:
            self._write(self.server.put_back, key, record)
        if "text" in stash and (current or self.server.hiding_fields is not None):
            self._write(self.server.overwrite, key, record)

    def resume(self, stash: Stash) -> None:
        """A server that replaces by removing and adding may have been left between the two."""
        if "unwritten" in stash and self.server.hiding_fields is None:
            record = self.server.with_text(stash["record"], stash["unwritten"])
            self._write(self.server.put_back, stash["key"], record)

    def commit(self) -> None:
        for write, key, record in self._writes:
            try:
                if key not in self._refusals:
                    write(key, record)
            except (RefusedError, RejectedError) as error:
                self._refusals[key] = str(error)

    def refusal(self, key: str) -> str | None:
        return self._refusals.get(key)

    def _record(self, key: str) -> Record | None:
        if key not in self._records:
            self._records[key] = self.server.record(key)
        return self._records[key]

    def _changeable(self, key: str) -> Record:
        record = self._record(key) or {}
        self.server.check_changeable(record)
        return record

    def _stash(self, key: str, record: Record, masking: Masking) -> Stash:
        if self.server.hiding_fields is not None:
            record = {name: record.get(name) for name in self.server.hiding_fields}
        clean = self.server.masked(record, masking)
        return {"key": key, "record": clean, "masked": clean != record}

    def _former_record(self, stash: Stash) -> Record:
        if self.server.hiding_fields is None:
            return dict(stash["record"])
        standing = self._record(stash["key"])
        if standing is None:
            raise RefusedError("The server has since erased it", "Have the agent save it again.")
        # Release 0.1.0 kept none of the fields.
        record: Record = standing | stash.get("record", dict.fromkeys(self.server.hiding_fields))
        return self.server.with_text(record, stash["text"]) if "text" in stash else record

    def _write(self, write: Callable[[str, Record], None], key: str, record: Record) -> None:
        self._writes.append((write, key, record))
        self._records[key] = record
