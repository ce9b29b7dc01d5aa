"""Between a Memory and its row."""

import json
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import lru_cache
from operator import attrgetter
from typing import Any

from curator.model.memory import Attention, Confidence, Memory, MemoryType, Status
from curator.model.times import format_time, parse_time

NAMES = tuple(field.name for field in fields(Memory))
COLUMNS = ", ".join(f"m.{name}" for name in NAMES)
"""What to select from `memories m` for `to_memory`."""

_TIMES = ("created_at", "updated_at", "approved_at", "expires_at")
_LISTS = ("tags", "paths", "review_when", "accepted")
_FLAGS = ("revision_inferred", "pinned", "tracked", "put_back", "withdrawn", "purged")


# Rows of one scan share most of these values, so each conversion is remembered.
@lru_cache(maxsize=1024)
def _dump_list(items: tuple[str, ...]) -> str:
    return json.dumps(items, ensure_ascii=False)


@lru_cache(maxsize=1024)
def _load_list(text: str) -> tuple[str, ...]:
    return tuple(json.loads(text))


_ENCODERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(_TIMES, lru_cache(maxsize=1024)(format_time)),
    **dict.fromkeys(_LISTS, _dump_list),
    **dict.fromkeys(_FLAGS, int),
    **dict.fromkeys(("type", "status", "confidence", "attention"), str),
}
_DECODERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(_TIMES, lru_cache(maxsize=1024)(parse_time)),
    **dict.fromkeys(_LISTS, _load_list),
    **dict.fromkeys(_FLAGS, bool),
    "type": MemoryType,
    "status": Status,
    "confidence": Confidence,
    "attention": Attention,
}
_ENCODER_AT = [(NAMES.index(name), encoder) for name, encoder in _ENCODERS.items()]
_values_of = attrgetter(*NAMES)


def encode(name: str, value: Any) -> Any:
    """One field's value as its column and the log hold it."""
    return _ENCODERS[name](value) if value is not None and name in _ENCODERS else value


def decode(name: str, value: Any) -> Any:
    return _DECODERS[name](value) if value is not None and name in _DECODERS else value


def to_row(memory: Memory) -> list[Any]:
    row = list(_values_of(memory))
    for index, encoder in _ENCODER_AT:
        if row[index] is not None:
            row[index] = encoder(row[index])
    return row


def to_memory(row: Sequence[Any]) -> Memory:
    values = dict(zip(NAMES, row, strict=True))
    for name, decoder in _DECODERS.items():
        if values[name] is not None:
            values[name] = decoder(values[name])
    return Memory(**values)
