"""Exports of any memory system, as JSON, JSON Lines or CSV. They are copies, so they are only read."""

import gzip
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from curator.errors import SourceError
from curator.model.entry import Entry
from curator.sources.base import Source
from curator.sources.columns import live_entries, match_columns
from curator.sources.fields import named_type
from curator.sources.files.source import is_export
from curator.sources.places import within
from curator.sources.spreadsheet import read_csv
from curator.text.decoding import decode, read_bytes, read_text

MAX_EXPORT_BYTES = 256 * 1024 * 1024
GZIP_MAGIC, ZIP_MAGIC = b"\x1f\x8b", b"PK\3\4"

_LIST_KEYS = ("memories", "results", "result", "items", "points", "edges", "records", "rows", "data")
_INNER_KEYS = ("payload", "metadata", "metadata_", "attributes", "external_metadata")
_ZIP_MEMBER = "memories.json"

Row = dict[str, Any]


class ExportSource(Source):
    kind = "export"
    read_only = "an export is a copy; change the memory in the program that it came from"

    def __init__(self, path: Path, options: Mapping[str, str]) -> None:
        super().__init__(str(path), path.name, dict(options))
        self.path = path

    def read(self) -> Iterator[Entry]:
        return live_entries(map(self._flatten, self._rows()), self.options, self.location)

    def _rows(self) -> Iterator[Any]:
        text = decode(self._unpacked(), self.location).text
        if not text.strip():  # A failed export leaves this, and its memories have not vanished.
            raise SourceError(f"{self.path} is empty", "Export it again.")
        if text.lstrip().startswith(("{", "[")) or "json" in self.path.suffix.lower():
            return self._json_rows(text)
        return iter(() if is_export(text) else read_csv(text, self.options, self.location))

    def _unpacked(self) -> bytes:
        data = read_bytes(self.path, MAX_EXPORT_BYTES)
        try:
            if data.startswith(GZIP_MAGIC):
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_EXPORT_BYTES + 1)
            elif data.startswith(ZIP_MAGIC):
                with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open(_ZIP_MEMBER) as member:
                    data = member.read(MAX_EXPORT_BYTES + 1)
        except (OSError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error):
            cause = f"{self.path} is damaged, or an archive without {_ZIP_MEMBER}"
            raise SourceError(cause, "Unpack it, and scan the file that holds the memories.") from None
        if len(data) > MAX_EXPORT_BYTES:
            cause = f"{self.path} unpacks to over the limit of {MAX_EXPORT_BYTES >> 20} MiB"
            raise SourceError(cause, "Split it into smaller files.")
        return data

    def _json_rows(self, text: str) -> Iterator[Any]:
        for document in json_documents(text, self.location):
            if not is_export(text) or (isinstance(document, dict) and document.get("format") == "memcurate"):
                yield from self._records_in(document)

    def _records_in(self, document: Any) -> list[Any]:
        """The list that a document wraps, or the document itself if it is one record."""
        while isinstance(document, dict):
            inner = [document[key] for key in _LIST_KEYS if isinstance(document.get(key), list | dict)]
            # A wrapper often has a description of itself, which makes it no record.
            texts = [name for name in self._text_columns(document) if not inner or name != "description"]
            if any(isinstance(document[name], str) for name in texts):
                return [document]
            if not inner:
                return _records_by_key(document)
            document = inner[0]
        return document if isinstance(document, list) else []

    def _text_columns(self, row: Row) -> list[str]:
        return match_columns(row, self.options).get("content", [])

    def _flatten(self, record: Any) -> Row:
        """Fields nested in a payload or in metadata count as the record's own, also as `payload.data`."""
        row: Row = dict(record) if isinstance(record, dict) else {"content": record}
        for key in _INNER_KEYS:
            if isinstance(inner := row.get(key), dict):
                row = inner | {f"{key}.{name}": value for name, value in inner.items()} | row
        if not self.keyed_by_text and "id" not in match_columns(row, self.options):
            self.keyed_by_text = True
        document = row.get("raw_data_location") or row.get("rawDataLocation")
        if isinstance(document, str) and not self._text_columns(row):
            row["content"] = self._document(document)
        return row

    def _document(self, location: str) -> str:
        """Cognee lists where each text is kept. An export must not lead us to any file it likes."""
        named = unquote(urlsplit(location).path) if location.startswith("file:") else location
        path = None if "\0" in named else within(self.path.parent, named)
        if path is None:
            cause = f"{self.path} keeps a text in {named}, outside its own folder"
            raise SourceError(cause, "Move the export to a folder above its documents.")
        return read_text(path).text


def json_documents(text: str, name: str) -> Iterator[Any]:
    """One JSON value, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder()
    position = 0
    while True:
        while position < len(text) and text[position].isspace():
            position += 1
        if position == len(text):
            return
        try:
            document, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            cause = f"Line {error.lineno} of {name} is not valid JSON: {error.msg}"
            raise SourceError(cause, "Correct that line.") from None
        except (RecursionError, ValueError):
            cause = f"{name} is nested too deeply, or holds a number that is too long"
            raise SourceError(cause, "Export it in a flatter form.") from None
        yield document


def _records_by_key(document: Row) -> list[Any]:
    """For `{"decisions": [record, ...]}` and `{id: record}`; anything else is itself a record."""
    if "payload" in document or "id" in document:
        return [document]
    listed = [
        {"type": key, **(item if isinstance(item, dict) else {"content": item})}
        for key, value in document.items()
        if isinstance(value, list)
        for item in value
        if isinstance(item, dict) or named_type(key) or key == "notes"
    ]
    if document and all(isinstance(value, dict) for value in document.values()):
        return [{"id": key} | value for key, value in document.items()]
    return listed or [document]
