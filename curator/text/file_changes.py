"""Changes to files as values, so that what is previewed and what is written are the same thing."""

import os
import signal
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from curator.errors import RefusedError
from curator.text.decoding import read_bytes
from curator.text.files import require_replaceable, scratch_copy, write_atomically

WRITER_PATIENCE_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class FileWrite:
    """One file's bytes before and after a change. None stands for a file that does not exist."""

    path: Path
    before: bytes | None
    after: bytes | None
    mode: int = 0o666
    """The permissions that the file gets if it is new."""

    def check(self) -> None:
        """Raise RefusedError if the file could not be changed without harm."""
        try:
            require_replaceable(self.path.resolve())
        except PermissionError as error:
            raise RefusedError(f"Cannot write {self.path}: {error.strerror}") from None

    def require_current(self) -> None:
        """Raise RefusedError if the file has been edited in a way that `write` would refuse."""
        if self.path.exists() != (self.before is not None):
            raise self._changed()
        if self.before is not None:
            self._require_same(self.path.read_bytes())

    def write(self) -> None:
        """Make the change. What another program has appended meanwhile is kept; any other edit is refused."""
        target = self.path.resolve()
        with scratch_copy(target, self.after or b"", self.mode) as scratch:
            self.require_current()
            if self.before is not None and os.name == "posix":
                self._swap(target, scratch, self.before)
            else:  # Windows refuses to replace a file that anybody has open, us included.
                self._put_in_place(target, scratch)

    def _swap(self, target: Path, scratch: Path, before: bytes) -> None:
        """The old file stays open across the rename, so that a write which reached it late can be read."""
        with target.open("rb") as old:
            if not _writers_finish(old):
                cause = f"Another program has {self.path} open for writing"
                raise RefusedError(cause, "Try again when it has finished.")
            self._require_same(old.read())
            if not os.path.samestat(os.fstat(old.fileno()), target.stat()):
                raise self._changed()
            self._put_in_place(target, scratch)
            _writers_finish(old)
            old.seek(0)
            latest = old.read()
            mode = os.fstat(old.fileno()).st_mode
        if not self._can_take(latest):
            write_atomically(target, latest, mode)
            raise self._changed()
        if appended := latest[len(before) :]:
            with target.open("ab") as new:
                new.write(appended)

    def _put_in_place(self, target: Path, scratch: Path) -> None:
        if self.after is None:
            target.unlink()
        else:
            scratch.replace(target)

    def _require_same(self, current: bytes) -> None:
        if not self._can_take(current):
            raise self._changed()

    def _can_take(self, current: bytes) -> bool:
        """Whether the change still holds for a file that now has these bytes."""
        if self.after is None or os.name != "posix":
            return current == self.before
        return current.startswith(self.before or b"")

    def _changed(self) -> RefusedError:
        return RefusedError(f"{self.path} was changed by another program just now", "Try again.")


class StagedFiles:
    """Holds changes to files in memory. A later change sees the earlier ones, and the disk sees none."""

    def __init__(self) -> None:
        self._changes: dict[Path, FileWrite] = {}

    def __contains__(self, path: Path) -> bool:
        return path in self._changes

    @property
    def changes(self) -> list[FileWrite]:
        """One change for each file that ends up different, in the order in which they were first staged."""
        return [change for change in self._changes.values() if change.before != change.after]

    def read(self, path: Path) -> bytes | None:
        """Return the file's bytes as they will be, or None if it will not exist."""
        if path in self._changes:
            return self._changes[path].after
        return read_bytes(path) if path.exists() else None

    def stage(self, change: FileWrite) -> None:
        if earlier := self._changes.get(change.path):
            mode = change.mode if earlier.after is None else earlier.mode
            change = replace(change, before=earlier.before, mode=mode)
        self._changes[change.path] = change


def _writers_finish(file: BinaryIO) -> bool:
    """Wait a moment for other programs to close the file. Return False if one is still writing."""
    deadline = time.monotonic() + WRITER_PATIENCE_SECONDS
    while _is_open_for_writing(file):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


def _is_open_for_writing(file: BinaryIO) -> bool:
    """Only Linux can tell: it grants no read lease on a file that anybody has open for writing."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        # A broken lease sends a signal. The usual one ends the process, and this one is ignored.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except BlockingIOError:
        return True
    except OSError:  # This file system has no leases.
        return False
    return False
