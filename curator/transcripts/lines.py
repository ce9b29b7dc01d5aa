"""Reads a transcript line by line, in memory that does not grow with the file or with a line."""

import codecs
import io
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from curator.errors import SourceError
from curator.text.decoding import encoding_of, read_text

LONG_LINE_BYTES = 4 * 1024 * 1024
"""In a longer line, the middle of each long string is left out."""
KEPT_STRING_BYTES = 32 * 1024
"""How much is kept at either end of such a string."""
MAX_DOCUMENT_BYTES = 256 * 1024 * 1024
"""This limits the formats that cannot be streamed."""

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_START_BYTES = 128
_BUFFER_BYTES = 256 * 1024


@contextmanager
def open_transcript(path: Path, buffer_bytes: int = _BUFFER_BYTES) -> Iterator[BinaryIO]:
    """Open the file as plain bytes, however it is compressed. An unreadable file raises SourceError."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise SourceError(f"{path} is not a regular file", "Name a file instead.")
        with path.open("rb", buffering=buffer_bytes) as file:
            start = file.read(_START_BYTES)
            file.seek(len(codecs.BOM_UTF8) if start.startswith(codecs.BOM_UTF8) else 0)
            if start.startswith(_ZSTD_MAGIC):
                with _decompressed(file, path, buffer_bytes) as stream:
                    yield stream
            elif (encoding_of(start) or "").startswith(("utf-16", "utf-32")):
                # A redirection in PowerShell writes these, and their lines cannot be split as bytes.
                yield io.BytesIO(read_text(path, MAX_DOCUMENT_BYTES).text.encode())
            else:
                yield file
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}", "Check the file.") from None


@contextmanager
def _decompressed(file: BinaryIO, path: Path, buffer_bytes: int) -> Iterator[BinaryIO]:
    # Imported late: compression is off by default.
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        yield io.BufferedReader(cast(io.RawIOBase, zstd.ZstdFile(file)), buffer_bytes)
    except (zstd.ZstdError, EOFError) as error:
        raise SourceError(f"{path} is damaged ({error})", "Restore or remove it.") from None


def read_lines(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Yield each line, shortened if need be, and how many bytes it takes in the file."""
    while line := file.readline(LONG_LINE_BYTES):
        size = len(line)
        yield (line, size) if size < LONG_LINE_BYTES or line.endswith(b"\n") else _shorten(line, file)


def _shorten(chunk: bytes, file: BinaryIO) -> tuple[bytes, int]:
    """Read a long JSON line to its end. One that is long for any other reason than its strings is dropped."""
    kept, string, in_string = bytearray(), b"", False
    size, unfinished_escape = 0, b""
    while chunk:
        size += len(chunk)
        if len(kept) < LONG_LINE_BYTES:
            # With these two spelled as numbers, every quote that is left opens or closes a string.
            plain = (unfinished_escape + chunk).replace(b"\\\\", b"\\u005c").replace(b'\\"', b"\\u0022")
            unfinished_escape = b"\\" if plain.endswith(b"\\") else b""
            for index, piece in enumerate(plain.removesuffix(b"\\").split(b'"')):
                if index:
                    kept += string + b'"'
                    string, in_string = b"", not in_string
                if in_string:
                    string = _without_middle(string + piece)
                else:
                    kept += piece
        chunk = b"" if chunk.endswith(b"\n") else file.readline(_BUFFER_BYTES)
    return (bytes(kept) if len(kept) < LONG_LINE_BYTES else b""), size


def _without_middle(string: bytes) -> bytes:
    """Cut at spaces, which are never inside an escape, a character or a key."""
    if len(string) <= 2 * KEPT_STRING_BYTES:
        return string
    head, tail = string[:KEPT_STRING_BYTES], string[-KEPT_STRING_BYTES:]
    return (
        head.rpartition(b" ")[0]
        + b" "
        + (tail.partition(b" ")[2] if b" " in tail else _last_characters(tail))
    )


def _last_characters(tail: bytes) -> bytes:
    """Only an escape that the next chunk may finish is worth keeping of a run without spaces."""
    escape = tail.rfind(b"\\", -6)
    return tail[escape:] if escape >= 0 else b""
