"""What every source of memories offers: its live entries and, where that is safe, a way to change them."""

import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from curator.errors import RefusedError, SourceError
from curator.model.entry import Entry
from curator.text.file_changes import FileWrite, StagedFiles
from curator.text.files import is_writable
from curator.text.masking import NO_ANSWERS, Masking

Stash = dict[str, Any]
"""What it takes to put an entry back, as JSON values and without secrets.

Only the source that made it can read it, apart from four keys. `masked` says that a secret was left out.
`replacement` is the source's name for the text that stands in the entry's place. `parts` has the hashes of
the entries as which that text reads back, if it does not read back as itself. `unwritten` is that text
itself, and is kept only until the write has been read back.
"""

FILE_LOCKS = threading.RLock()
"""Held while a database is written, and while one may be opened as a plain file.

Closing a file drops every lock that any thread of this process has on it, SQLite's included.
"""


class Trial(NamedTuple):
    """What the support for a store was tested against. The manual's page on stores explains the words."""

    against: Literal["program", "sample", "stand-in", "schema"]
    version: str

    @property
    def met_the_program(self) -> bool:
        return self.against in ("program", "sample")


class PlaceEditedError(RefusedError):
    """An entry cannot be put back, because nobody can tell where it belongs now."""

    def __init__(self) -> None:
        super().__init__(
            "The place where it stood has been edited since, and memcurate does not guess a position",
            "Copy its text from `memcurate show` to where it belongs, or take that edit back.",
        )


class AlreadyThereError(RefusedError):
    """A replacement is not needed, because the origin holds its text elsewhere."""

    def __init__(self) -> None:
        super().__init__("The new text already stands in the file")


class DependentEntriesError(RefusedError):
    """Some changes would leave an entry without the lead-in or parent that gives it its meaning."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(next(iter(problems.values())))
        self.problems = problems
        """The reason for refusing each change, by the key of its entry."""


class Source(ABC):
    kind: str
    """Such as `rekal`, `claude-memory` or `markdown`."""
    keyed_by_text = False
    """Keys are hashes of the text, so an edit shows as one key gone and another new."""
    read_only: str | None = None
    """Why apply leaves it alone."""
    note: str | None = None
    header: str | None = None
    """Reading sets this to the front matter that a deleted file should get back, if the source has any."""
    encoding = "utf-8"
    """Reading sets this to the encoding that was used."""
    notice: str | None = None
    """What the last read wants the person to know, such as the encoding that it assumed."""
    partial: str | None = None
    """Why the last read gave only some of the entries. Those that it missed have not vanished."""
    needs_consent = False
    """Its writes have never met the real program, so the person is asked before the first."""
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

    def read_back(self, keys: Collection[str]) -> Iterator[Entry]:
        """Yield at least the live entries that have these keys, after a write."""
        return self.read()

    @property
    def stash_scope(self) -> str:
        """An edit is given the stashes of this location or, if it ends in a separator, of all below it."""
        return self.location

    def check_writable(self) -> None:
        """Raises RefusedError for what would stop every change to this origin."""
        require_writable(Path(self.location))

    def edit(
        self, held: Sequence[Stash], staged: StagedFiles | None = None
    ) -> AbstractContextManager["SourceEdit"]:
        """Begin a change. `held` is what was taken from this origin before and is still out, oldest first.

        With `staged` the edit is a rehearsal: it reads files as they are staged there, takes no lock, and is
        never committed.
        """
        raise RefusedError(f"{self.label} is read-only: {self.read_only}")

    def draft(self, held: Sequence[Stash]) -> AbstractContextManager["SourceEdit"]:
        """This is the name that release 0.1.0 gave to `edit`."""
        return self.edit(held)


class SourceEdit(ABC):
    """Changes to one origin, which sees nothing of them before `commit`.

    A method that raises RefusedError leaves the edit as it was. Keys are those of the origin as it stood
    when the edit began. A store or server needs only the abstract methods; the others serve files.
    """

    keeps_summaries = False
    """While this is set, `replace` leaves alone what sums an entry up, such as its line in an index."""

    @abstractmethod
    def find(self, key: str) -> Entry | None:
        """Return the live entry that has this key."""

    @abstractmethod
    def remove(self, key: str, masking: Masking = NO_ANSWERS) -> Stash:
        """Take the entry out, and return what it takes to put it back, passed through `masking.for_stash`."""

    @abstractmethod
    def replace(self, key: str, text: str, masking: Masking = NO_ANSWERS) -> Stash:
        """Give the entry a new text. This is called only if the source `can_rewrite`."""

    @abstractmethod
    def mask(self, key: str, masking: Masking = NO_ANSWERS) -> None:
        """Write the entry as `masking.for_origin` gives it. This is called only if the source `can_rewrite`."""

    @abstractmethod
    def restore(self, stash: Stash) -> None:
        """Undo the `remove` or `replace` that gave this stash, which is one of those held."""

    @abstractmethod
    def commit(self) -> None:
        """Write the changes to the origin."""

    def refusal(self, key: str) -> str | None:
        """Say why the origin turned down the change to this entry during `commit`, if it did."""
        return None

    def add(self, entry: Entry) -> None:
        """Write an entry again that its owner dropped. This is called only if the source `can_add`."""
        raise RefusedError("Nothing can be added to this origin")

    def resume(self, stash: Stash) -> None:  # noqa: B027
        """Finish a `remove` or `replace` that was cut short. Only one of several steps needs this."""

    def reread(self, held: Sequence[Stash]) -> "SourceEdit":
        """Return an edit that continues this one, and in which the restored entries can be changed again."""
        return self

    def check(self) -> None:  # noqa: B027
        """Complete the stashes after the last change. Raise RefusedError if the whole would be garbled."""

    def check_meaning(self) -> None:  # noqa: B027
        """Raise DependentEntriesError if an entry would stay without one that it depends on."""

    def file_changes(self) -> list[FileWrite]:
        """Return the text files that `commit` will write, for the preview."""
        return []


def replacement_keys(stash: Stash) -> list[str]:
    """Return the source's names for the entries that were written in the stashed one's place."""
    if "parts" in stash:
        return list(stash["parts"])
    return [stash["replacement"]] if stash.get("replacement") else []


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
