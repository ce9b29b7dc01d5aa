"""Text files as people save them, and the way back to the same bytes."""

import codecs
import errno
import re
import stat
from dataclasses import dataclass
from pathlib import Path

from curator.errors import SourceError

MAX_FILE_BYTES = 16 * 1024 * 1024

# UTF-32's mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_WESTERN = ["cp1252", "latin-1"]
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")


@dataclass(frozen=True, slots=True)
class Decoded:
    """A file's text with its own line ends, and what it takes to write it back unchanged."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""

    @property
    def newline(self) -> str:
        found = re.search(r"\r\n|\r|\n", self.text)
        return found.group() if found else "\n"

    def encode(self, text: str) -> bytes:
        """`text` in this file's form. Raises UnicodeEncodeError where the encoding lacks a character."""
        return self.mark + text.encode(self.encoding)


def is_unicode(name: str) -> bool:
    """False for a path or an argument that holds bytes of another encoding, which no database will take."""
    return name.isascii() or _SURROGATE.search(name) is None


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike str.splitlines, only CR and LF end a line, as in editors and git."""
    return _LINE.findall(text)


def decode(data: bytes, name: str = "the file") -> Decoded:
    """Decode UTF-8, UTF-16, UTF-32, GBK or a Western code page. Raises SourceError for binary data."""
    for mark, encoding in _MARKS:
        if data.startswith(mark) and (text := _round_trip(data[len(mark) :], encoding)) is not None:
            return Decoded(text, encoding, mark)
    for encoding in _likely_encodings(data):
        if (text := _round_trip(data, encoding)) is not None and not _is_binary(text, encoding):
            return Decoded(text, encoding)
    raise SourceError(f"{name} is not a text file", "Save it as UTF-8 text.")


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


def _round_trip(data: bytes, encoding: str) -> str | None:
    try:
        text = data.decode(encoding)
        return text if encoding.startswith("utf") or text.encode(encoding) == data else None
    except UnicodeError:
        return None


def _is_binary(text: str, encoding: str) -> bool:
    """Nearly any bytes decode as UTF-16, so without a mark it takes more to count as text."""
    return "\0" in text or (encoding.startswith("utf-16") and _CONTROL.search(text) is not None)


def _likely_encodings(data: bytes) -> list[str]:
    if b"\0" in data:
        even, odd = data[0::2].count(0), data[1::2].count(0)
        return ["utf-16-le" if odd > even else "utf-16-be"] if abs(odd - even) > len(data) // 16 else []
    if data.isascii() or _round_trip(data, "utf-8") is not None:
        return ["utf-8"]
    # Chinese comes in runs of high bytes; Western accents stand alone among ASCII letters.
    runs = [len(run) for run in _HIGH_BYTES.findall(data)]
    chinese = sum(length for length in runs if length >= 4) * 2 > sum(runs)
    return ["gb18030", *_WESTERN] if chinese else _WESTERN
