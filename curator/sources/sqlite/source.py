"""A SQLite file as a source: a known program's store, or any table with a column of text."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from curator.errors import SourceError
from curator.model.entry import Entry
from curator.sources.base import Source, SourceEdit, Stash
from curator.sources.columns import live_entries, match_columns, no_text_error
from curator.sources.servers import require_stopped
from curator.sources.sqlite.catalog import LAYOUTS
from curator.sources.sqlite.connection import Schema, database_fingerprint, quote, read_schema, reading
from curator.sources.sqlite.layout import Layout
from curator.text.file_changes import StagedFiles

_ATTEMPTS = 3
_OUR_APPLICATION_ID = int.from_bytes(b"MCUR")


class _Database(Source):
    def __init__(self, path: Path, label: str, query: str, options: dict[str, str]) -> None:
        super().__init__(str(path), label, options)
        self.path = path
        self.query = query

    def fingerprint(self) -> str | None:
        return database_fingerprint(self.path)

    def size(self) -> int | None:
        try:
            with reading(self.path) as connection:
                return int(connection.execute(f"SELECT count(*) FROM ({self.query})").fetchone()[0])
        except SourceError:
            return None

    def rows(self) -> Iterator[Sequence[Any]]:
        """From a private copy of the result, so that a long scan never keeps the owner from writing."""
        for _ in range(_ATTEMPTS):
            before = database_fingerprint(self.path)
            with reading(self.path) as connection:
                connection.execute(f"CREATE TEMP TABLE memcurate_copy AS {self.query}")
                if _is_consistent(connection) or database_fingerprint(self.path) == before:
                    yield from connection.execute("SELECT * FROM temp.memcurate_copy")
                    return
        raise SourceError(f"{self.path} kept changing while it was read", "Scan again in a moment.")


class StoreSource(_Database):
    def __init__(self, path: Path, layout: Layout, schema: Schema) -> None:
        super().__init__(path, layout.kind, layout.query(schema), {})
        self.layout = layout
        self.kind = layout.kind
        self.read_only = layout.read_only
        self.caution = layout.caution
        self.can_rewrite = layout.rewritable is not None
        self.erases = layout.erases
        self.needs_consent = layout.tried is not None and not layout.tried.met_the_program

    def read(self) -> Iterator[Entry]:
        self.partial, unread = None, 0
        for row in self.rows():
            try:
                entry = self.layout.entry(row)
            except SourceError as error:
                unread += 1
                self.partial = f"{unread:,} of its rows could not be read, because {error}"
            else:
                if entry:
                    yield entry

    def check_writable(self) -> None:
        super().check_writable()
        if self.layout.server:
            require_stopped(self.kind, self.layout.server)
        with self.layout.lock(self.path):
            pass

    def edit(
        self, held: Sequence[Stash], staged: StagedFiles | None = None
    ) -> AbstractContextManager[SourceEdit]:
        from curator.sources.sqlite.edit import open_edit  # Imported late: a scan never writes.

        return open_edit(self.path, self.layout, on_copy=staged is not None)


class TableSource(_Database):
    kind = "sqlite"
    read_only = "memcurate does not know the program that owns it"

    def __init__(self, path: Path, table: str, schema: Schema, options: dict[str, str]) -> None:
        self.mapping = {field: column for field, column in options.items() if field != "table"}
        matched = match_columns(schema[table], self.mapping)
        if "content" not in matched:
            raise no_text_error(f"The table {table} of {path}", schema[table], self.mapping)
        self.columns = [column for columns in matched.values() for column in columns]
        self.keyed_by_text = "id" not in matched
        query = f"SELECT {', '.join(map(quote, self.columns))} FROM {quote(table)}"
        super().__init__(path, path.name, query, options)

    def read(self) -> Iterator[Entry]:
        records = (dict(zip(self.columns, row, strict=True)) for row in self.rows())
        return live_entries(records, self.mapping, self.location)


def open_database(path: Path, options: Mapping[str, str]) -> Source:
    """`options` are --map pairs; `table` among them chooses the table."""
    with reading(path) as connection:
        schema = read_schema(connection)
        (owner,) = connection.execute("PRAGMA application_id").fetchone()
    if owner == _OUR_APPLICATION_ID:
        raise SourceError(
            f"{path} is a memcurate store", f"See its memories with `memcurate list --db {path}`."
        )
    layout = next((layout for layout in LAYOUTS if layout.fits(schema)), None)
    if layout and not options:
        return StoreSource(path, layout, schema)
    return TableSource(path, _choose_table(path, schema, options), schema, dict(options))


def _choose_table(path: Path, schema: Schema, options: Mapping[str, str]) -> str:
    tables = [name for name in schema if not name.startswith("sqlite_")]
    for name in tables:
        if name.lower() == options.get("table", "memories").lower():
            return name
    with_text = [name for name in tables if "content" in match_columns(schema[name], options)]
    for choices in tables, with_text:
        if len(choices) == 1 and "table" not in options:
            return choices[0]
    remedy = f"Name one with --map table=NAME; its tables are: {', '.join(tables[:12]) or 'none'}."
    raise SourceError(f"{path} has no table {options.get('table', 'memories')!r}", remedy)


def _is_consistent(connection: sqlite3.Connection) -> bool:
    """Whether SQLite's own write-ahead log kept the read apart from writers."""
    return bool(connection.execute("PRAGMA main.journal_mode").fetchone()[0] == "wal")
