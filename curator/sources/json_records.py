"""Finds the records in a JSON export, which may be a list, a single record, or a wrapper around lists."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from curator.errors import SourceError
from curator.sources.columns import Row, match_columns
from curator.sources.fields import named_type
from curator.sources.paging import Paging

_LIST_KEYS = (
    "memories",
    "results",
    "result",
    "items",
    "points",
    "edges",
    "records",
    "rows",
    "data",
    "lessons",
)
_INNER_KEYS = ("payload", "metadata", "metadata_", "attributes", "external_metadata")
_MAIN_TEXT_KEYS = ("content", "memory", "text", "fact")
"""A wrapper often has a note or a description of itself, but seldom one of these."""
_MAX_DEPTH = 20


class JsonRecords:
    """What is unclear about an export's shape is added to `notices`, and never settled in silence."""

    def __init__(self, mapping: Mapping[str, str], name: str, notices: set[str]) -> None:
        self._mapping = mapping
        self._name = name
        self._notices = notices
        self.paging = Paging()

    def rows(self, documents: Iterator[Any]) -> Iterator[Row]:
        first = list(islice(documents, 2))
        for document in chain(first, documents):
            yield from map(_flatten, self._records(document, is_alone=len(first) == 1, depth=0))

    def _records(self, value: Any, *, is_alone: bool, depth: int) -> Iterator[Any]:
        """`is_alone` says that the value is not one of a series, and so is likely to be a wrapper."""
        if depth > _MAX_DEPTH:
            raise SourceError(f"{self._name} is nested too deeply", "Export it in a flatter form.")
        if isinstance(value, list):
            for item in value:
                yield from self._records(item, is_alone=False, depth=depth + 1)
            return
        if not isinstance(value, dict):
            yield value
            return

        wrapped = [key for key in _LIST_KEYS if isinstance(value.get(key), list | dict)]
        is_record = self._has_main_text(value) if is_alone else self._has_text(value)
        if is_record:
            yield value
            for key in wrapped:
                yield from self._records_inside_a_record(key, value[key], depth)
        elif wrapped:
            self._notice_other_lists(value)
            self.paging.note(value, value[wrapped[0]])
            for key in wrapped:
                yield from self._records(value[key], is_alone=is_alone, depth=depth + 1)
        elif is_alone or depth == 0:
            self.paging.note(value, next((one for one in value.values() if isinstance(one, list)), None))
            yield from self._records_by_key(value, depth) or [value]
        else:
            yield value

    def _records_inside_a_record(self, key: str, value: Any, depth: int) -> Iterator[Any]:
        for record in self._records(value, is_alone=False, depth=depth + 1):
            if key == "memories" or self._has_text(record):
                self._notices.add(f"A record has a text and also more texts in `{key}`. All were read.")
                yield record

    def _notice_other_lists(self, wrapper: Row) -> None:
        for key, value in wrapper.items():
            is_other_list = key not in _LIST_KEYS and isinstance(value, list) and len(value) > 0
            if is_other_list and (named_type(key) or self._has_main_text(value[0])):
                self._notices.add(f"The list `{key}` was not read. To scan it, save it in a file of its own.")

    def _records_by_key(self, document: Row, depth: int) -> list[Any]:
        """Return the records of `{"decisions": [record, ...]}` and of `{id: record}`."""
        records: list[Any] = []
        for key, value in document.items():
            if isinstance(value, list):
                is_list_of_texts = key == "notes" or named_type(key) is not None
                items = (item for item in value if is_list_of_texts or self._has_text(item))
                records += ({"type": key} | _flatten(item) for item in items)
            elif key in _INNER_KEYS or not isinstance(value, dict):
                continue
            elif self._has_main_text(value) or value.keys().isdisjoint(_LIST_KEYS):
                records += [{"id": key} | value] if self._has_text(value) else []
            else:
                records += self._records(value, is_alone=True, depth=depth + 1)
        return records

    def _has_text(self, record: Any) -> bool:
        return bool(self._text_keys(record))

    def _has_main_text(self, record: Any) -> bool:
        keys = self._text_keys(record)
        return any("content" in self._mapping or key.lower() in _MAIN_TEXT_KEYS for key in keys)

    def _text_keys(self, record: Any) -> list[str]:
        row = _flatten(record) if isinstance(record, dict) else {}
        keys = match_columns(row, self._mapping).get("content", [])
        return [key for key in keys if isinstance(row[key], str)]


def _flatten(record: Any) -> Row:
    """Fields nested in a payload or in metadata count as the record's own, also as `payload.data`."""
    row: Row = record if isinstance(record, dict) else {"content": record}
    for key in _INNER_KEYS:
        if isinstance(inner := row.get(key), dict):
            row = inner | {f"{key}.{name}": value for name, value in inner.items()} | row
    return row
