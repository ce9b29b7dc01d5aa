"""Where things stand in a JSON text, so that one member can change and every other byte stay."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from curator.text.redaction import redact

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[ \t\r\n]*")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')


@dataclass(frozen=True, slots=True)
class Member:
    name: str | None
    """None in an array."""
    value: Any
    start: int
    """Just after the comma or bracket before it."""
    value_start: int
    value_end: int
    end: int
    """At the comma after it; for the last member, at the end of its value."""


def skip_space(text: str, position: int) -> int:
    found = _SPACE.match(text, position)
    return found.end() if found else position


def members(text: str, opening: int) -> list[Member]:
    """Those of the array or object whose bracket stands at `opening`. The text must be valid JSON."""
    found: list[Member] = []
    start = opening + 1
    while text[position := skip_space(text, start)] not in "]}":
        name = None
        if text[opening] == "{":
            name, position = _DECODER.raw_decode(text, position)
            position = skip_space(text, skip_space(text, position) + 1)
        value, value_end = _DECODER.raw_decode(text, position)
        comma = skip_space(text, value_end)
        is_last = text[comma] != ","
        found.append(Member(name, value, start, position, value_end, value_end if is_last else comma))
        if is_last:
            break
        start = comma + 1
    return found


def mask_strings(text: str, masked: Callable[[str], str] = redact) -> str:
    """JSON with the secrets in its strings masked, and still valid."""

    def mask(found: re.Match[str]) -> str:
        value = json.loads(found.group())
        clean = masked(value)
        return found.group() if clean == value else json.dumps(clean, ensure_ascii=found.group().isascii())

    return _STRING.sub(mask, text)
