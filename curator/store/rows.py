"""Converts between a Memory and its row."""

import json
from collections.abc import Callable, Sequence
from dataclasses import fields
from datetime import datetime
from functools import lru_cache
from operator import attrgetter
from typing import Any

from curator.model.memory import Attention, Confidence, Memory, MemoryType, Status
from curator.model.times import format_time

NAMES = tuple(field.name for field in fields(Memory))
COLUMNS = ", ".join(f"m.{name}" for name in NAMES)
"""Select these from `memories m` to get a row for `to_memory`."""

_TIMES = ("created_at", "updated_at", "approved_at", "expires_at")
_LISTS = ("tags", "paths", "review_when", "accepted", "confirmed_secrets", "not_secrets")
_FLAGS = (
    *("revision_inferred", "pinned", "tracked", "put_back", "withdrawn", "purged", "stays_in_origin"),
    "expiry_chosen",
)


def _dump_list(items: tuple[str, ...]) -> str:
    return json.dumps(items, ensure_ascii=False)


@lru_cache(maxsize=1024)  # Most rows share their lists.
def _load_list(text: str) -> tuple[str, ...]:
    return tuple(json.loads(text))


_ENCODERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(_TIMES, format_time),
    **dict.fromkeys(_LISTS, _dump_list),
    **dict.fromkeys(_FLAGS, int),
    **dict.fromkeys(("type", "status", "confidence", "attention"), str),
}
_DECODERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(_TIMES, datetime.fromisoformat),
    **dict.fromkeys(_LISTS, _load_list),
    **dict.fromkeys(_FLAGS, bool),
    "type": MemoryType,
    "status": Status,
    "confidence": Confidence,
    "attention": Attention,
}
_values_of = attrgetter(*NAMES)


def encode(name: str, value: Any) -> Any:
    """Return one field's value as its column and the log hold it."""
    return _ENCODERS[name](value) if value is not None and name in _ENCODERS else value


def decode(name: str, value: Any) -> Any:
    return _DECODERS[name](value) if value is not None and name in _DECODERS else value


def to_columns(memories: Sequence[Memory]) -> dict[str, Sequence[Any]]:
    """Encode many memories by column, which is quicker than by row. A column that none of them fills is left out."""
    columns: dict[str, Sequence[Any]] = {}
    for name, values in zip(NAMES, zip(*map(_values_of, memories), strict=True), strict=True):
        if name in _ENCODERS:
            encoded = {value: encode(name, value) for value in set(values)}
            values = tuple(map(encoded.__getitem__, values))
        if values[0] is not None or values.count(None) < len(values):
            columns[name] = values
    return columns


def to_memory(row: Sequence[Any]) -> Memory:
    values = dict(zip(NAMES, row, strict=True))
    for name, decoder in _DECODERS.items():
        if values[name] is not None:
            values[name] = decoder(values[name])
    return Memory(**values)
