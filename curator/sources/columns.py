"""Reads the records of an unknown program: it tells which column holds what, and which records still count."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from curator.errors import SourceError
from curator.model.entry import Entry
from curator.model.memory import LIVING, text_hash
from curator.model.times import now, parse_time
from curator.sources.base import Keys
from curator.sources.fields import Record, as_text, entry_from

Row = dict[str, Any]
"""A record under the names that its origin gives the columns."""

SYNONYMS = {
    "id": "id uuid memory_id key",
    "content": "content memory text fact document body data note observation statement value description",
    "title": "title subject heading",
    "type": "type memory_type fact_type kind category",
    "confidence": "confidence",
    "project": "project repo_root repo repository project_name project_id namespace workspace group_id",
    "is_global": "is_global",
    "branch": "branch",
    "scope": "scope",
    "tags": "tags labels categories concepts keywords",
    "owner": "owner author",
    "revision": "revision commit",
    "paths": "paths files",
    "review_when": "review_when",
    "created_at": "created_at created timestamp date",
    "updated_at": "updated_at updated modified_at modified",
    "expires_at": "expires_at expiration_date expires expired_at valid_until forget_after",
    "access_count": "access_count hits",
    "status": "status state",
    "superseded_by": "superseded_by replaced_by",
    "deleted_at": "deleted_at invalid_at invalidated_at archived_at deleted is_deleted",
    "is_latest": "is_latest is_current is_active",
}
"""For each field, the column names that stand for it, best first."""

_DEAD_STATES = {"superseded", "buried", "expired", "deleted", "archived", "paused", "invalidated", "rejected"}
_STANDING = ("status", "superseded_by", "deleted_at", "expires_at")
_NO = ("false", "0", "0.0", "f", "no", "n")
_UNSET = {
    "",
    "0",
    "0.0",
    "false",
    "f",
    "no",
    "n",
    "null",
    "none",
    "nan",
    "nat",
    "na",
    "n/a",
    "#n/a",
    "-",
    "\\n",
}
"""How databases, data frames and spreadsheets write that a field has no value, in lower case."""


def check_map(mapping: Mapping[str, str]) -> None:
    if unknown := sorted(mapping.keys() - SYNONYMS.keys()):
        raise SourceError(f"--map knows no field {unknown[0]!r}", f"Use one of {', '.join(SYNONYMS)}.")


def match_columns(columns: Iterable[str], mapping: Mapping[str, str]) -> Mapping[str, list[str]]:
    """Return the columns that may hold each field. Letter case, spaces and underscores do not count."""
    return _match(tuple(columns), tuple(mapping.items()))


@lru_cache(maxsize=256)
def _match(columns: tuple[str, ...], pairs: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    mapping = dict(pairs)
    spelled = {fold_name(column): column for column in reversed(columns)}
    taken = set(map(fold_name, mapping.values()))
    matched = {}
    for field, synonyms in SYNONYMS.items():
        if field in mapping:
            names = [fold_name(mapping[field])]
        else:
            names = [name for name in map(fold_name, synonyms.split()) if name not in taken]
        if found := [spelled[name] for name in names if name in spelled]:
            matched[field] = found
    return matched


def no_text_error(name: str, columns: Iterable[str], mapping: Mapping[str, str]) -> SourceError:
    listed = ", ".join(list(columns)[:12]) or "none"
    if "content" in mapping:
        return SourceError(f"{name} has no column {mapping['content']!r}", f"Give --map one of: {listed}.")
    cause = f"{name} has no column that looks like a memory's text"
    return SourceError(cause, f"Name it with --map content=COLUMN; its columns are: {listed}.")


def live_entries(
    rows: Iterable[Mapping[str, Any]], mapping: Mapping[str, str], name: str, notices: set[str] | None = None
) -> Iterator[Entry]:
    """Rows need not all have the same columns. Raises SourceError if there are rows and none has a text."""
    keys = Keys()
    first_columns: list[str] | None = None
    has_text_column = False
    without_text = 0
    for row in rows:
        first_columns = first_columns or list(row)
        record = record_of(row, match_columns(row, mapping))
        has_text_column = has_text_column or "content" in record
        if not is_live(record) or str(record.get("is_latest")).strip().lower() in _NO:
            continue
        if entry := entry_from(record, ""):
            own_id = as_text(record.get("id"))
            entry.key = keys.distinct(own_id or text_hash(f"{entry.project or ''}\0{entry.content}"))
            yield entry
        else:
            without_text += 1
    if first_columns and not has_text_column:
        raise no_text_error(name, first_columns, mapping)
    if without_text and notices is not None:
        notices.add(
            f"Found no text in {without_text:,} of its records. --map content=COLUMN says where it is."
        )


def record_of(row: Mapping[str, Any], matched: Mapping[str, list[str]]) -> Record:
    return {field: _first_value(row, names) for field, names in matched.items()}


def is_live(record: Record) -> bool:
    if record.keys().isdisjoint(_STANDING):
        return True
    status, successor, deleted, end = map(record.get, _STANDING)
    status = str(status).strip().lower()
    if status in _DEAD_STATES or not is_unset(successor):
        return False
    if not is_unset(deleted) and not _is_ahead(deleted):
        return False
    # A record that calls itself alive past its lease is due for review, not gone.
    return status in LIVING or parse_time(end) is None or _is_ahead(end)


def is_unset(value: object) -> bool:
    return str(value).strip().lower() in _UNSET


def _is_ahead(value: object) -> bool:
    moment = parse_time(value)
    return moment is not None and moment > now()


def _first_value(row: Mapping[str, Any], names: list[str]) -> Any:
    for name in names:
        if (value := row[name]) is not None and value != "":
            return value
    return None


@lru_cache(maxsize=4096)
def fold_name(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()
