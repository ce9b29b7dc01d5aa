"""Turns the bytes of a file that a person saved into text, and that text back into the same bytes.

This is the only place that works out an encoding. A format that is UTF-8 by definition does not need it.
"""

import codecs
import errno
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from curator.errors import SourceError
from curator.text.patterns import lazy

MAX_FILE_BYTES = 16 * 1024 * 1024

# Python's codecs for marked files always write this machine's byte order, so we keep the mark ourselves.
_CODECS_BY_MARK = {
    "utf-8-sig": {codecs.BOM_UTF8: "utf-8"},
    "utf-16": {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"},
    "utf-32": {codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be"},
}
_LINE = lazy(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_SURROGATE = lazy(r"[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Decoded:
    """A file's text with its own line ends, and what it takes to write it back unchanged."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""
    is_reversible: bool = True
    """False where the encoding spells a character in two ways, so that a write would change other lines."""

    @property
    def newline(self) -> str:
        found = re.search(r"\r\n|\r|\n", self.text)
        return found.group() if found else "\n"

    def notice(self, name: str) -> str | None:
        """Tell the person that the encoding is a guess. A file in Unicode needs no notice."""
        if self.encoding.startswith("utf"):
            return None
        return f"{name} is not UTF-8, and was read as {self.encoding}. If its text looks wrong, save it as UTF-8."

    def encode(self, text: str) -> bytes:
        """Return `text` in this file's form. Raises UnicodeEncodeError if that form cannot be kept."""
        if not self.is_reversible:
            raise UnicodeEncodeError(self.encoding, text, 0, 0, "the file's other bytes would change")
        return self.mark + text.encode(self.encoding)


def is_unicode(name: str) -> bool:
    """False for a path or an argument that holds bytes of another encoding, which no database will take."""
    return name.isascii() or _SURROGATE.search(name) is None


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike str.splitlines, only CR and LF end a line, as in editors and git."""
    return _LINE.findall(text)


def each_line(text: str) -> Iterator[str]:
    """Like `split_lines`, for a text too large to hold twice."""
    return (found.group() for found in _LINE.finditer(text))


def encoding_of(data: bytes) -> str | None:
    """Return Python's name for the encoding of `data`, or None if it is not text."""
    import chardet  # Imported late: its first call takes 0.1 s, which the commit hook avoids with a cache.

    # Mainframe, DOS and old Mac code pages are left out: a short Windows file is often mistaken for one.
    era = chardet.EncodingEra.MODERN_WEB
    name = chardet.detect(data, max_bytes=len(data) or 1, encoding_era=era, prefer_superset=False)["encoding"]
    if name is None:
        return None
    # An ASCII file is also UTF-8, and as that it can take any new text.
    return "utf-8" if name == "ascii" else codecs.lookup(name).name


def decode(data: bytes, name: str = "the file") -> Decoded:
    """Read `data` in whichever encoding it was saved. Raises SourceError if it is not text."""
    return decode_as(encoding_of(data), data, name)


def decode_as(encoding: str | None, data: bytes, name: str) -> Decoded:
    """Like `decode`, for a caller who remembers what `encoding_of` said of the same bytes."""
    if encoding is None:
        raise SourceError(f"{name} is not a text file", "Save it as UTF-8 text.")
    marks = _CODECS_BY_MARK.get(encoding, {})
    mark = next(filter(data.startswith, marks), b"")
    encoding = marks.get(mark, encoding)
    try:
        text = data.removeprefix(mark).decode(encoding)
    except UnicodeDecodeError as error:
        cause = f"{name} is damaged: byte {len(mark) + error.start + 1:,} is not valid in {encoding}"
        raise SourceError(cause, "Save it as UTF-8 text.") from None
    if "\0" in text:
        raise SourceError(f"{name} is not a text file: it holds a NUL character", "Save it as UTF-8 text.")
    is_reversible = encoding.startswith("utf") or text.encode(encoding, errors="replace") == data
    return Decoded(text, encoding, mark, is_reversible)


def skim(data: bytes) -> str:
    """Read `data` as UTF-8, only to look for names and markers. ASCII comes through from any encoding."""
    return data.replace(b"\0", b"").decode("utf-8-sig", errors="replace").lstrip("\ufffd")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A regular file's bytes. Raises SourceError, with the reason, for anything else."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise SourceError(f"{path} is not a regular file", "Name a file instead.")
        if status.st_size > limit:
            raise SourceError(
                f"{path} is over the limit of {limit >> 20} MiB", "Split it into smaller files."
            )
        return path.read_bytes()
    except FileNotFoundError:
        if path.is_symlink():
            raise SourceError(f"{path} is a link to nothing", "Mend or remove the link.") from None
        raise SourceError(f"{path} does not exist", "Check the path.") from None
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise SourceError(f"{path} is a link that leads in a circle", "Mend or remove it.") from None
        raise SourceError(f"Cannot read {path}: {error.strerror}", "Check its permissions.") from None


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> Decoded:
    return decode(read_bytes(path, limit), str(path))
