"""Reads an export of any memory system, in JSON, JSON Lines or CSV. It is a copy, so it is never written."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from curator.clients.places import within
from curator.errors import SourceError
from curator.model.entry import Entry
from curator.sources.base import Source
from curator.sources.columns import Row, live_entries, match_columns
from curator.sources.json_documents import MAX_EXPORT_BYTES as MAX_EXPORT_BYTES
from curator.sources.json_documents import json_documents as json_documents
from curator.sources.json_documents import require_at_most
from curator.sources.json_records import JsonRecords
from curator.sources.local_values import with_plain_values
from curator.sources.spreadsheet import csv_rows
from curator.text.decoding import decode, read_bytes, read_text
from curator.text.own_block import has_export_mark

MAX_RECORDS = 1_000_000
GZIP_MAGIC, ZIP_MAGIC = b"\x1f\x8b", b"PK\3\4"

_ZIP_MEMBER = "memories.json"
_JSON_START = re.compile(r"\s*[{\[]")


class ExportSource(Source):
    kind = "export"
    read_only = "an export is a copy; change the memory in the program that it came from"

    def __init__(self, path: Path, options: Mapping[str, str]) -> None:
        super().__init__(str(path), path.name, dict(options))
        self.path = path

    def read(self) -> Iterator[Entry]:
        decoded = decode(self._unpacked(), self.location)
        if not decoded.text or decoded.text.isspace():
            # A failed export leaves this, and its memories have not vanished.
            raise SourceError(f"{self.path} is empty", "Export it again.")
        notices = set(filter(None, [decoded.notice("It")]))
        read_rows = partial(self._rows, decoded.text, notices)
        rows = with_plain_values(read_rows, self.options, self.location, notices)
        yield from live_entries(map(self._with_document, rows), self.options, self.location, notices)
        self.notice = " ".join(sorted(notices)) or None

    def _rows(self, text: str, notices: set[str]) -> Iterator[Row]:
        records = JsonRecords(self.options, self.location, notices)
        if _JSON_START.match(text) or "json" in self.path.suffix.lower():
            documents = json_documents(text, self.location)
            if has_export_mark(text):
                documents = (
                    one for one in documents if isinstance(one, dict) and one.get("format") == "memcurate"
                )
            rows = records.rows(documents)
        else:
            rows = iter(()) if has_export_mark(text) else csv_rows(text, self.options, self.location)
        count = 0
        for count, row in enumerate(rows, start=1):
            require_at_most(MAX_RECORDS, count, "records", self.location)
            if "id" not in match_columns(row, self.options):
                self.keyed_by_text = True
            yield row
        self.partial = records.paging.why_partial(count)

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

    def _with_document(self, row: Row) -> Row:
        """Cognee lists where each text is kept. An export must not lead us to any file it likes."""
        location = row.get("raw_data_location") or row.get("rawDataLocation")
        if not isinstance(location, str) or "content" in match_columns(row, self.options):
            return row
        named = unquote(urlsplit(location).path) if location.startswith("file:") else location
        path = within(self.path.parent, named)
        if path is None:
            cause = f"{self.path} keeps a text in {named}, outside its own folder"
            raise SourceError(cause, "Move the export to a folder above its documents.")
        return row | {"content": read_text(path).text}
