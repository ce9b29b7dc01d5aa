"""Turns the values that other programs store into the fields of an entry."""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from curator.model.entry import Entry
from curator.model.memory import Confidence, MemoryType
from curator.model.times import parse_time
from curator.text.frontmatter import split_commas

Record = Mapping[str, Any]
"""Values as their origin stores them, under the names of an entry's fields."""

_TYPE_WORDS = {
    MemoryType.DECISION: "decision adr architecture choice 决策 决定",
    MemoryType.CONSTRAINT: "constraint rule convention antipattern requirement policy 约束 规则 规范",
    MemoryType.BUG: "bug bugfix gotcha issue pitfall error 问题",
    MemoryType.PROCEDURE: "procedure procedural workflow command howto runbook pattern 流程 命令",
    MemoryType.SUMMARY: "summary summaries handoff episode episodic progress session 总结",
    MemoryType.OBSERVATION: "observation discovery discoveries outcome experience working todo change",
    MemoryType.PREFERENCE: "preference feedback user 偏好",
    MemoryType.FACT: "fact",
}
_TYPES = {word: kind for kind, words in _TYPE_WORDS.items() for word in words.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_a-z]+")
_HIGH_CONFIDENCE, _LOW_CONFIDENCE = 0.9, 0.35
_LARGEST_COUNT = 2**53


def entry_from(record: Record, key: str) -> Entry | None:
    """Return the record as an entry, or None if it has no text."""
    fields = {
        name: _DECODERS[name](value)
        for name, value in record.items()
        if value is not None and name in _DECODERS
    }
    content, title = fields.get("content"), fields.get("title")
    if content is None:
        return None
    if title and content.startswith(title.rstrip(".…")):
        del fields["title"]  # Many stores fill it with the first words of the text.
    return Entry(key=key, **fields)


def as_text(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, str):
        # JSON can spell half a surrogate pair, which no database takes, and a NUL, which no command does.
        text = value if value.isascii() else value.encode(errors="replace").decode()
        return text.replace("\0", "").strip() or None
    if isinstance(value, bytes):
        return as_text(value.decode(errors="replace"))
    return str(value) if type(value) in (int, float) else None


def as_type(name: object) -> MemoryType:
    return named_type(as_text(name)) or MemoryType.FACT


@lru_cache(maxsize=1024)
def named_type(name: str | None) -> MemoryType | None:
    """Return the type that a store's label, a heading or a JSON key hints at."""
    plain = unicodedata.normalize("NFKC", name or "").replace("anti-", "anti")
    for word in _WORD.findall(plain):
        folded = word.lower()
        if found := _TYPES.get(folded) or _TYPES.get(folded.removesuffix("s")):
            return found
    return None


def as_confidence(value: object) -> Confidence:
    """Read a word, a share of one or a percentage. Anything else counts as medium."""
    text = str(value).strip().lower()
    try:
        share = float(text)
    except ValueError:
        return Confidence(text) if text in tuple(Confidence) else Confidence.MEDIUM
    if not 0 <= share <= 100:
        return Confidence.MEDIUM
    if share > 1:
        share /= 100
    if share >= _HIGH_CONFIDENCE:
        return Confidence.HIGH
    return Confidence.LOW if share < _LOW_CONFIDENCE else Confidence.MEDIUM


def as_list(value: object) -> tuple[str, ...]:
    """Read a list, a JSON array in a text, or a comma-separated text."""
    if isinstance(value, str):
        return _split(value)
    return tuple(filter(None, map(as_text, value))) if isinstance(value, list | tuple) else ()


@lru_cache(maxsize=4096)
def _split(text: str) -> tuple[str, ...]:
    if text.lstrip().startswith("["):
        try:
            return as_list(json.loads(text))
        except (ValueError, RecursionError):
            return as_list([item.strip("[]'\" ") for item in split_commas(text)])
    return as_list(split_commas(text))


def project_in_tags(tags: object) -> str | None:
    """Stores without projects are commonly tagged `project:NAME`."""
    for tag in as_list(tags):
        prefix, _, name = tag.partition(":")
        if prefix in ("proj", "project") and name:
            return name
    return None


def as_count(value: object) -> int | None:
    if isinstance(value, str) and value.isdecimal() and len(value) < 16:
        return int(value)
    return int(value) if isinstance(value, int | float) and 0 <= value < _LARGEST_COUNT else None


_DECODERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("content", "title", "project", "branch", "scope", "owner", "revision"), as_text),
    **dict.fromkeys(("tags", "paths", "review_when"), as_list),
    **dict.fromkeys(("created_at", "updated_at", "expires_at"), parse_time),
    "type": as_type,
    "confidence": as_confidence,
    "access_count": as_count,
    "is_global": lambda value: str(value).lower() in ("true", "1"),
}
