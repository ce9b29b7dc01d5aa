"""Reads decoded JSON leniently. The formats are private and drift, so any field may be of any type."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from curator.errors import SourceError
from curator.text.decoding import decode, read_bytes

Record = dict[str, Any]

_SURROGATE = re.compile("[\ud800-\udfff]")
_EXIT_CODE = re.compile(r"(?:exit code|exited with code):? (-?\d{1,10})", re.IGNORECASE)


def parse_record(
    data: bytes | str, decoder: Callable[[bytes | str], Any] = msgspec.json.decode
) -> Record | None:
    """Return a JSON object, or None for anything else."""
    value = _parse(data, decoder)
    return value if isinstance(value, dict) else None


def _parse(data: bytes | str, decoder: Callable[[bytes | str], Any]) -> object:
    try:
        return decoder(data)
    except (msgspec.MsgspecError, ValueError, RecursionError):
        return _parse_leniently(data)


def _parse_leniently(data: bytes | str) -> object:
    """Parse other encodings, and the half emoji that JavaScript leaves where it cuts a string."""
    try:
        value = json.loads(decode(data).text if isinstance(data, bytes) else data, strict=False)
        return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except (SourceError, ValueError, RecursionError):
        return None


def read_record(path: Path) -> Record:
    """Read a small JSON file beside a transcript. One that cannot be used is read as empty."""
    try:
        return parse_record(read_bytes(path)) or {}
    except SourceError:
        return {}


def as_record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def as_records(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_string(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_number(value: object) -> int | None:
    return value if type(value) is int else None


def as_arguments(value: object) -> Record:
    """Return a call's arguments, which some clients keep as JSON inside a string."""
    return (parse_record(value) or {}) if isinstance(value, str) else as_record(value)


def text_parts(content: object) -> list[str]:
    """Return the texts of a message's content, which is a string or a list of parts, perhaps not yet decoded."""
    if isinstance(content, msgspec.Raw):
        content = _parse(bytes(content), msgspec.json.decode)
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in as_records(content) if isinstance(part.get("text"), str)]


def text_of(content: object) -> str:
    return "\n".join(text_parts(content))


def stated_exit_code(notice: str) -> int | None:
    """Return the code in a client's own words about a command, such as `Process exited with code 1`."""
    codes = _EXIT_CODE.findall(notice)
    return int(codes[-1]) if codes else None
