"""Holds what all readers share: finding transcripts, streaming their records, and resuming."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO, ClassVar

import msgspec

from curator.errors import SourceError
from curator.transcripts.events import Event, Prompt, Reply, Setting, ToolCall, derive_id
from curator.transcripts.folders import ProjectFolders
from curator.transcripts.lines import open_transcript, read_lines
from curator.transcripts.records import Record, parse_record

PLAIN_FIELDS = rb'\{(?:"(?!type")\w++": ?(?:"[^"\\]*+"|[\w.]++), ?)*+'
"""The start of an object, up to its `type` or to its first field that is not a plain value."""

_ANCHOR_BYTES = 512


@dataclass(frozen=True, slots=True)
class Transcript:
    """One session, found but not yet opened."""

    reader: type["TranscriptReader"]
    location: str
    fingerprint: str
    """The fingerprint changes whenever the session does."""

    def open(self) -> "TranscriptReader":
        return self.reader(self.location)


@dataclass(frozen=True, slots=True)
class Position:
    offset: int = 0
    line: int = 1
    anchor: str = ""
    """A hash of the bytes before the offset, which a rewritten file no longer has."""


class TranscriptReader(ABC):
    """Reads one session. `setting`, `line` and `offset` describe the event that it yielded last."""

    client: ClassVar[str]
    erases_undone_turns: ClassVar[bool] = False
    """Whether a prompt that has gone from the transcript was taken back."""

    def __init__(self, location: str) -> None:
        self.location = location
        self.setting = Setting()
        self.line = 0
        self.offset = 0
        self.damaged_line: int | None = None
        """The first whole line that could not be parsed, and was passed over."""

    @property
    def path(self) -> Path:
        return Path(self.location)

    @classmethod
    def find(cls, project: ProjectFolders) -> Iterable[Transcript]:
        """Return the sessions that may belong to a project, judging by names and indexes alone."""
        return ()

    @classmethod
    def working_folders(cls) -> Iterable[str]:
        """Return where the sessions ran that `find` passes over unopened, and perhaps the others too."""
        return ()

    @classmethod
    @abstractmethod
    def recognises(cls, head: bytes, records: list[Record]) -> bool:
        """Return whether a file is in this format, from its first bytes and the JSON lines among them."""

    @classmethod
    def sessions_in(cls, path: Path) -> Iterable[Transcript]:
        return cls.files([str(path)])

    @classmethod
    def files(cls, paths: Iterable[str]) -> Iterator[Transcript]:
        for path in paths:
            try:
                status = os.stat(path)  # noqa: PTH116 - A Path for each of thousands of files costs more than this.
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                yield Transcript(cls, path, "unreadable")
            else:
                yield Transcript(cls, path, f"{status.st_size}:{status.st_mtime_ns}")

    def belongs_to(self, project: ProjectFolders) -> bool:
        """Settle, by a look inside, what `find` could not."""
        return True

    @abstractmethod
    def events(self, start: Position | None = None) -> Iterator[Event]:
        """Yield the session's events. A transcript that cannot be read at all raises SourceError."""

    def position_at(self, offset: int, line: int) -> Position | None:
        """Return a place to resume from, or None for a format that is always read whole."""
        return None

    def name_of(self, event: Prompt | Reply | ToolCall) -> str:
        """Return a name that is unique among all transcripts, and the same in each copy of one."""
        if isinstance(event, Prompt):
            return f"{self.client}:{event.id}"
        # Some providers number their calls from one in every session.
        return f"{self.client}:{event.id}@{event.time or self.setting.session}"

    def note(self, **facts: object) -> None:
        """Take into the setting those facts that are texts."""
        changed: dict[str, Any] = {
            name: value
            for name, value in facts.items()
            if value != getattr(self.setting, name) and value and isinstance(value, str)
        }
        if changed:
            self.setting = replace(self.setting, **changed)


class LineReader(TranscriptReader):
    """Reads JSON Lines. Records that it cannot parse, such as a half-written last one, are passed over."""

    unwanted: re.Pattern[bytes]
    """This matches the start of lines that hold no event, which are then never parsed."""
    decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder()

    @abstractmethod
    def parse(self, record: Record) -> Iterable[Event]: ...

    def events(self, start: Position | None = None) -> Iterator[Event]:
        unwanted, decoder = self.unwanted.match, self.decoder.decode
        understood = False
        with open_transcript(self.path) as file:
            offset, first_line = (start.offset, start.line) if start else (0, 1)
            if offset:
                file.seek(offset, os.SEEK_CUR)
            for number, (line, size) in enumerate(read_lines(file), first_line):
                if unwanted(line):
                    understood = True
                elif (record := parse_record(line, decoder)) is not None:
                    understood, self.line, self.offset = True, number, offset
                    yield from self.parse(record)
                elif line.endswith((b"\n", b"\r")) and line.strip():
                    self.damaged_line = self.damaged_line or number
                offset += size
        if self.damaged_line and not understood:
            raise SourceError(f"{self.location} holds no JSON records", "Restore or remove it.")

    def position_at(self, offset: int, line: int) -> Position | None:
        with open_transcript(self.path, _ANCHOR_BYTES) as file:
            return Position(offset, line, _anchor(file, offset))


def _anchor(file: BinaryIO, offset: int) -> str:
    start, length = file.tell(), min(offset, _ANCHOR_BYTES)
    first = file.read(length)
    file.seek(start + offset - length)
    return derive_id(first, file.read(length))
