"""A text file that is about to be changed: the bytes it had, and the way back to its form."""

import glob
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from curator.errors import RefusedError
from curator.sources.base import Stash
from curator.text.decoding import decode
from curator.text.files import write_atomically


class TextFile:
    def __init__(self, path: Path, data: bytes | None, stashes: Iterable[Stash] = ()) -> None:
        """`data` is None for a file that does not exist."""
        self.path = path
        self.data = data
        self.decoded = decode(data or b"", str(path))
        if not self.decoded.mark and (data or b"").isascii() and b"\0" not in (data or b""):
            # What was cut may have been all that showed the encoding.
            for stash in stashes:
                if stash["file"] == path.name and (not data or not stash["encoding"].startswith("utf")):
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

    def require_unchanged(self) -> None:
        if (self.path.read_bytes() if self.path.exists() else None) != self.data:
            raise RefusedError(f"{self.path} was changed by another program just now", "Run apply again.")

    def write(self, text: str, mode: int = 0o666) -> None:
        data = self.encode(text)
        if data == (self.data or b""):
            return
        target = self.path.resolve()
        for leftover in target.parent.glob(f".{glob.escape(target.name)}.*.memcurate-tmp"):
            leftover.unlink(missing_ok=True)
        self.require_unchanged()
        write_atomically(self.path, data, mode)
