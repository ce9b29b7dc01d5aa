"""Changes to another program's SQLite store, all in one transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from curator.errors import RefusedError
from curator.model.entry import Entry
from curator.model.memory import text_hash
from curator.sources.base import FILE_LOCKS, SourceEdit, Stash
from curator.sources.sqlite import connection as database
from curator.sources.sqlite.connection import quote, read_schema
from curator.sources.sqlite.layout import Archive, Delete, Flag, Layout
from curator.sources.sqlite.rows import SavedRow, mask_rows, save_row, stored_values
from curator.text.masking import NO_ANSWERS, Masking


@contextmanager
def open_edit(path: Path, layout: Layout, on_copy: bool = False) -> Iterator[SourceEdit]:
    """Begin a transaction in the store or, for a preview, in a temporary copy that locks nobody out."""
    uri = "" if on_copy else f"{path.resolve().as_uri()}?mode=rw"
    try:
        connection = sqlite3.connect(uri, uri=True, timeout=database.BUSY_SECONDS, isolation_level=None)
        with FILE_LOCKS, closing(connection), nullcontext() if on_copy else layout.lock(path):
            if on_copy:
                _copy(path, connection)
            connection.text_factory = database.lenient_text
            # With foreign keys on, a deletion would take rows with it that we have not saved.
            connection.execute("PRAGMA foreign_keys = OFF")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE")
            check_version(connection, layout)
            yield StoreEdit(connection, layout)
    except sqlite3.Error as error:
        if database.is_busy(error):
            cause = f"{path} is locked by another program"
            raise RefusedError(cause, "Run apply again when it has finished.") from None
        raise RefusedError(f"Cannot write to {path}: {error}", "Nothing in it was changed.") from None


def _copy(path: Path, copy: sqlite3.Connection) -> None:
    with database.reading(path) as original:
        # A backup waits for a lock without end, so the read lock is taken first, by a query that gives up.
        original.execute("BEGIN")
        original.execute("SELECT count(*) FROM sqlite_master")
        original.backup(copy)


def check_version(connection: sqlite3.Connection, layout: Layout) -> None:
    for query, newest in filter(None, [("PRAGMA user_version", layout.user_version), layout.version]):
        try:
            (version,) = connection.execute(query).fetchone() or (None,)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_ERROR":
                raise
            version = None
        if not str(version).isdecimal() or int(str(version)) > newest:
            found = "no schema version" if version is None else f"schema version {version}"
            cause = f"This {layout.kind} store has {found}, which memcurate has not been tried with"
            raise RefusedError(cause, f"Upgrade memcurate, or remove the memory with {layout.kind} itself.")


class StoreEdit(SourceEdit):
    def __init__(self, connection: sqlite3.Connection, layout: Layout) -> None:
        self.connection = connection
        self.layout = layout
        self.schema = read_schema(connection)

    def find(self, key: str) -> Entry | None:
        query = self.layout.query(self.schema, f"m.{self.layout.key} = ?")
        row = self.connection.execute(query, (key,)).fetchone()
        return self.layout.entry(row) if row else None

    def remove(self, key: str, masking: Masking = NO_ANSWERS) -> Stash:
        rowid = self._rowid(key)
        for guard in self.layout.guards:
            columns = self.schema.get(guard.table)
            if columns and guard.column in (None, *columns) and self._column(guard.query, rowid):
                raise RefusedError(guard.cause, guard.remedy)
        burial = self.layout.burial
        if isinstance(burial, Flag):  # The row stays where it is, so no copy of it is needed.
            with self._step():
                self._update(rowid, f"{burial.column} = {burial.value}")
                self._run(burial.after_burial, rowid)
            return {"key": key}
        places = [(self.layout.table, rowid)]
        for table, query in burial.companions.items() if isinstance(burial, Delete) else ():
            if table in self.schema:
                places += [(table, companion) for companion in self._column(query, rowid)]
        rows = list(filter(None, (save_row(self.connection, *place) for place in places)))
        stash = self._stash(key, rows, masking)
        with self._step():
            if isinstance(burial, Delete) and burial.archive:
                self._copy_to(burial.archive, rowid)
            for row in rows:
                self.connection.execute(f"DELETE FROM {row['table']} WHERE rowid = ?", (row["rowid"],))
        return stash

    def replace(self, key: str, text: str, masking: Masking = NO_ANSWERS) -> Stash:
        rowid = self._rowid(key)
        rows = list(filter(None, [save_row(self.connection, self.layout.table, rowid)]))
        stash = self._stash(key, rows, masking)
        with self._step():
            self._update(rowid, f"{self.layout.rewritable} = ?", text)
        return stash | {"replacement": text_hash(text)}

    def mask(self, key: str, masking: Masking = NO_ANSWERS) -> None:
        rowid = self._rowid(key)
        (text,) = self._column(
            f"SELECT {self.layout.rewritable} FROM {self.layout.table} WHERE rowid = :rowid", rowid
        )
        with self._step():
            self._update(rowid, f"{self.layout.rewritable} = ?", masking.for_origin(text))

    def restore(self, stash: Stash) -> None:
        rowid, current, burial = self._rowid(stash["key"]), self.find(stash["key"]), self.layout.burial
        with self._step():
            if current and text_hash(current.content) == stash.get("replacement"):
                column = self.layout.rewritable
                self._update(rowid, f"{column} = ?", stash["rows"][0]["values"][column])
            elif isinstance(burial, Flag) and rowid is not None:
                self._update(rowid, f"{burial.column} = {burial.cleared}")
                self._run(burial.after_restore, rowid)
            elif isinstance(burial, Flag):
                cause = f"{self.layout.kind} has since erased it, with its vector"
                raise RefusedError(cause, "Have the agent save it again.")
            else:
                own, *companions = stash["rows"]
                self._insert(own)
                for row in filter(self._has_its_memories, companions):
                    self._insert(row)
                if isinstance(burial, Delete) and burial.archive:
                    sql = f"DELETE FROM {burial.archive.table} WHERE {self.layout.key} = ?"
                    self.connection.execute(sql, (stash["key"],))

    def commit(self) -> None:
        self.connection.execute("COMMIT")

    def _stash(self, key: str, rows: list[SavedRow], masking: Masking) -> Stash:
        clean = mask_rows(rows, masking, self.layout.mask_blob)
        return {"key": key, "rows": clean, "masked": clean != rows}

    def _copy_to(self, archive: Archive, rowid: int | None) -> None:
        columns = {name: quote(name) for name in self.schema[self.layout.table]} | {**archive.further_columns}
        shared = {
            name: value for name, value in columns.items() if name in self.schema.get(archive.table, ())
        }
        self.connection.execute(
            f"INSERT OR REPLACE INTO {archive.table} ({', '.join(map(quote, shared))}) "
            f"SELECT {', '.join(shared.values())} FROM {self.layout.table} WHERE rowid = ?",
            (rowid,),
        )

    def _has_its_memories(self, companion: SavedRow) -> bool:
        """A link to a memory that has gone since is not put back."""
        sql = 'SELECT "from" FROM pragma_foreign_key_list(?) WHERE "table" = ?'
        links = self.connection.execute(sql, (companion["table"], self.layout.table)).fetchall()
        keys = [companion["values"].get(column) for (column,) in links]
        return all(key is None or self._rowid(key) is not None for key in keys)

    def _insert(self, row: SavedRow) -> None:
        # The owner may have dropped columns since, in an upgrade.
        values = {
            name: value for name, value in stored_values(row).items() if name in self.schema[row["table"]]
        }
        if not self._column(f"SELECT 1 FROM {row['table']} WHERE rowid = :rowid", row["rowid"]):
            values["rowid"] = row["rowid"]
        elif isinstance(self.layout.burial, Delete) and self.layout.burial.needs_rowid:
            raise RefusedError("A newer memory has taken its place", "Have the agent save it again.")
        names, marks = ", ".join(map(quote, values)), ", ".join("?" * len(values))
        self.connection.execute(f"INSERT INTO {row['table']} ({names}) VALUES ({marks})", [*values.values()])

    def _update(self, rowid: int | None, assignment: str, *values: object) -> None:
        sql = f"UPDATE {self.layout.table} SET {assignment} WHERE rowid = ?"
        self.connection.execute(sql, (*values, rowid))

    def _run(self, statements: tuple[str, ...], rowid: int | None) -> None:
        for statement in statements:
            self.connection.execute(statement, {"rowid": rowid})

    def _rowid(self, key: str) -> int | None:
        sql = f"SELECT rowid FROM {self.layout.table} WHERE {self.layout.key} = ?"
        row = self.connection.execute(sql, (key,)).fetchone()
        return row[0] if row else None

    def _column(self, query: str, rowid: int | None) -> list[Any]:
        return [row[0] for row in self.connection.execute(query, {"rowid": rowid})]

    @contextmanager
    def _step(self) -> Iterator[None]:
        """One entry's statements, which take effect together or not at all."""
        self.connection.execute("SAVEPOINT step")
        try:
            yield
        except (sqlite3.IntegrityError, RefusedError) as error:
            self.connection.execute("ROLLBACK TO step")
            if isinstance(error, RefusedError):
                raise
            cause = f"{self.layout.kind} now holds a row that conflicts with it ({error})"
            raise RefusedError(cause, "Have the agent save it again.") from None
        self.connection.execute("RELEASE step")
