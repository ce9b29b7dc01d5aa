"""What memory files have in common: whom they belong to, and how they are read."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from curator.clients import places
from curator.errors import SourceError
from curator.model import times
from curator.model.entry import Entry
from curator.sources.base import FILE_LOCKS, Source
from curator.text.decoding import MAX_FILE_BYTES, Decoded, decode, read_bytes, skim
from curator.text.files import is_inside
from curator.text.own_block import is_only_export


@dataclass(frozen=True, slots=True)
class FileScope:
    """Whose memories a file holds. With neither a project nor `is_global` they are unassigned."""

    project: str | None = None
    is_global: bool = False
    confined: bool = False
    """The file is the repository's own, and may not lead out of it."""

    @property
    def is_filed_by_client(self) -> bool:
        """Whether a client keeps the file for one project, outside its repository."""
        return self.project is not None and not self.confined

    def options(self) -> dict[str, str]:
        values = {"@project": self.project, "@global": self.is_global, "@confined": self.confined}
        return {name: str(value) for name, value in values.items() if value}

    @classmethod
    def from_options(cls, options: dict[str, str]) -> "FileScope":
        return cls(options.get("@project"), "@global" in options, "@confined" in options)


class FileSource(Source):
    keyed_by_text = True
    can_rewrite = True
    limit = MAX_FILE_BYTES
    notice: str | None = None
    in_memory_folder = False
    """Agents delete such files one by one. While the folder remains, a missing file's entries are gone."""

    def __init__(self, path: Path, belonging: FileScope) -> None:
        root = belonging.project if belonging.confined else None
        label = path.relative_to(root).as_posix() if root and path.is_relative_to(root) else path.name
        super().__init__(str(path), label, {"@kind": self.kind, **belonging.options()})
        self.path = path
        self.belonging = belonging

    def read(self) -> Iterator[Entry]:
        decoded = self.decode(self.load())
        self.encoding, self.notice = decoded.encoding, decoded.notice("It")
        text = decoded.text
        if is_only_export(text):
            return
        saved = saved_at(self.path)
        for entry in self.parse(text):
            # An entry is no newer than its file.
            entry.created_at = min(filter(None, [entry.created_at, saved]), default=None)
            entry.project = entry.project or self.belonging.project
            entry.is_global = entry.is_global or self.belonging.is_global
            yield entry

    @abstractmethod
    def parse(self, text: str) -> Iterator[Entry]: ...

    def load(self) -> bytes | None:
        """None for a file that its agent deleted."""
        if self.belonging.confined and not self._stays_in_work_tree():
            raise SourceError(f"{self.path} links outside the repository", "Replace the link with a file.")
        if self.in_memory_folder and places.is_folder(self.path.parent) and _is_missing(self.path):
            return None
        return read_bytes(self.path, self.limit)

    def _stays_in_work_tree(self) -> bool:
        root = Path(self.belonging.project or "")
        return is_inside(self.path, root) and not is_inside(self.path, root / ".git")

    def decode(self, data: bytes | None) -> Decoded:
        return decode(data or b"", self.location)


def saved_at(path: Path) -> datetime | None:
    """Return when a file was last written, or None if it is gone. A wrong clock cannot put that in the future."""
    try:
        return min(datetime.fromtimestamp(int(path.stat().st_mtime), UTC), times.now())
    except (OSError, ValueError, OverflowError):
        return None


def read_head(path: Path, size: int = 8192) -> bytes:
    """Empty for a file that cannot be read, whose reader will say why."""
    with FILE_LOCKS:
        return places.read_head(path, size)


def head_text(head: bytes) -> str:
    """Return a file's first bytes as text in which to look for a marker."""
    return skim(head).lstrip()


def _is_missing(path: Path) -> bool:
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False
