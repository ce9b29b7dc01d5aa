"""A text file that is about to be changed: the bytes it had, and the way back to its form."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from curator.errors import RefusedError
from curator.sources.base import Stash
from curator.text.decoding import decode
from curator.text.file_changes import FileWrite


class TextFile:
    def __init__(self, path: Path, data: bytes | None, stashes: Iterable[Stash] = ()) -> None:
        """`data` is None for a file that does not exist."""
        self.path = path
        self.data = data
        self.decoded = decode(data or b"", str(path))
        for stash in stashes:
            # What was cut may have been all that showed the encoding.
            if stash["file"] == path.name and self._may_be_in(stash["encoding"]):
                self.decoded = replace(self.decoded, encoding=stash["encoding"])

    @property
    def text(self) -> str:
        return self.decoded.text

    def stash(self, key: str) -> Stash:
        """What every stash of a file's entry begins with."""
        return {"key": key, "file": self.path.name, "encoding": self.decoded.encoding}

    def encode(self, text: str) -> bytes:
        try:
            return self.decoded.encode(text)
        except UnicodeEncodeError:
            cause = f"The encoding of {self.path.name}, {self.decoded.encoding}, cannot hold the new text"
            raise RefusedError(cause, "Save the file as UTF-8.") from None

    def changed_to(self, text: str, mode: int = 0o666) -> FileWrite:
        """Return the change that gives the file this text. A missing file is not created to hold nothing."""
        data = self.encode(text)
        is_unchanged = data == (self.data or b"")
        return FileWrite(self.path, self.data, self.data if is_unchanged else data, mode)

    def require_unchanged(self) -> None:
        FileWrite(self.path, self.data, None).require_current()

    def write(self, text: str, mode: int = 0o666) -> None:
        change = self.changed_to(text, mode)
        if change.after != change.before:
            change.write()

    def _may_be_in(self, encoding: str) -> bool:
        if self.decoded.mark or (self.data and encoding == "utf-8"):
            return False
        return self.text.encode(encoding, errors="replace") == (self.data or b"")
