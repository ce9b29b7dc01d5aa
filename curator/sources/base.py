"""What every source of memories offers: its live entries and, where that is safe, a way to change them."""

import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from curator.errors import RefusedError, SourceError
from curator.model.entry import Entry
from curator.text.files import is_writable

Stash = dict[str, Any]
"""What it takes to put an entry back, as JSON values and without secrets.

Only the source that made it can read it, apart from two keys: `masked` says that a secret was left out, and
`replacement` is the source's name for the text that stands in the entry's place.
"""

FILE_LOCKS = threading.RLock()
"""Held while a database is written, and while one may be opened as a plain file.

Closing a file drops every lock that any thread of this process has on it, SQLite's included.
"""


class Source(ABC):
    kind: str
    """Such as `rekal`, `claude-memory` or `markdown`."""
    keyed_by_text = False
    """Keys are hashes of the text, so an edit shows as one key gone and another new."""
    read_only: str | None = None
    """Why apply leaves it alone."""
    note: str | None = None
    caution: str | None = None
    """What a person should know before it is written to."""
    can_rewrite = False
    """Whether an entry's text can be changed where it stands."""
    can_add = False
    """Whether a text that its owner dropped can be written again."""
    erases = True
    """False where a removed entry's text stays in the origin, hidden from the agent."""

    def __init__(self, location: str, label: str, options: dict[str, str] | None = None) -> None:
        self.location = location
        self.label = label
        self.options = options or {}
        """With these, `open_source` gives this source again."""

    def fingerprint(self) -> str | None:
        """Changes whenever the entries may have. None means that they must always be read."""
        return file_fingerprint(Path(self.location))

    def size(self) -> int | None:
        """How many entries to expect, where that is cheap to tell."""
        return None

    @abstractmethod
    def read(self) -> Iterator[Entry]:
        """The entries that the origin still serves. Raises SourceError."""

    @property
    def stash_scope(self) -> str:
        """Drafts are given the stashes of this location or, if it ends in a separator, of all below it."""
        return self.location

    def check_writable(self) -> None:
        """Raises RefusedError for what would stop every change to this origin."""
        require_writable(Path(self.location))

    def draft(self, held: Sequence[Stash]) -> AbstractContextManager["SourceEdit"]:
        """Begin a change. `held` is what was taken from this origin before and is still out, oldest first."""
        raise RefusedError(f"{self.label} is read-only: {self.read_only}")


class SourceEdit(ABC):
    """Changes to one origin, which sees nothing of them before `commit`.

    A method that raises RefusedError leaves the draft as it was. Keys are those of the origin as it stood
    when the draft began.
    """

    @abstractmethod
    def find(self, key: str) -> Entry | None:
        """The live entry under this key."""

    @abstractmethod
    def remove(self, key: str) -> Stash: ...

    @abstractmethod
    def replace(self, key: str, text: str) -> Stash:
        """Only where the source `can_rewrite`, like `mask`."""

    @abstractmethod
    def mask(self, key: str) -> None: ...

    @abstractmethod
    def restore(self, stash: Stash) -> None:
        """Undo the `remove` or `replace` that gave this stash, which is one of those held."""

    def add(self, entry: Entry) -> None:
        raise RefusedError("Nothing can be added to this origin")

    def resume(self, stash: Stash) -> None:  # noqa: B027
        """Finish a `remove` or `replace` that was cut short. Only an origin of several files needs to."""

    def check(self) -> None:  # noqa: B027
        """Follows the last change and completes the stashes. Raises RefusedError for an unsafe whole."""

    @abstractmethod
    def commit(self) -> None: ...


class Unreadable(Source):
    """A file in a usual place that could not even be recognised."""

    read_only = "it cannot be read"

    def __init__(self, kind: str, path: Path, error: SourceError) -> None:
        super().__init__(str(path), kind)
        self.kind = kind
        self.error = error

    def fingerprint(self) -> None:
        return None

    def read(self) -> Iterator[Entry]:
        raise self.error


class Keys:
    """Tells equal keys apart by their order: `k`, `k#2`, `k#3`."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def distinct(self, key: str) -> str:
        self._seen[key] += 1
        return key if self._seen[key] == 1 else f"{key}#{self._seen[key]}"


def require_writable(path: Path) -> None:
    """Its folder counts too: a file is replaced by renaming, and SQLite keeps a journal beside it."""
    for place in path.resolve(), path.resolve().parent:
        if place.exists() and not is_writable(place):
            raise RefusedError(f"{place} is read-only", "Make it writable, then run apply again.")


def file_fingerprint(path: Path, *companions: Path) -> str | None:
    """None if `path` is missing. A companion that is missing or empty counts for nothing."""
    parts = []
    for file in path, *companions:
        try:
            status = file.stat()
        except OSError:
            if file is path:
                return None
            continue
        if status.st_size or file is path:
            parts.append(f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}")
    return " ".join(parts)
