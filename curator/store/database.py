"""The connection to the store's file: opening it safely, and transactions."""

import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from curator.errors import StoreError
from curator.store.migrations import add_stand_ins, migrate
from curator.store.schema import APPLICATION_ID, FORMAT_VERSION

BUSY_SECONDS = 60.0
_CACHE_KIB = 16_000

Parameters = Sequence[Any] | Mapping[str, Any]

EACH = "(SELECT value FROM json_each(?))"
"""For `IN`, with `each(values)` as its parameter: any number of values in one statement."""


def each(values: Iterable[object]) -> str:
    return json.dumps(list(values))


class Database:
    """One thread uses it at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.connection = _connect(path, "rw")
        self._opened = path.stat()
        # Temporary files would be slow, and could hold a text that is later scrubbed.
        self.execute("PRAGMA temp_store = MEMORY")
        self.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")

    @classmethod
    def open(cls, path: Path) -> "Database":
        """Create or migrate the store as needed. Any other file is refused untouched."""
        with _explained(path):
            _create_private(path)
            version = _format_of(path)
            database = cls(path)
            if version < FORMAT_VERSION:
                database._upgrade()
        return database

    @classmethod
    def open_to_read(cls, path: Path) -> "Database | None":
        """Open the store without creating or migrating it. Return None if there is none yet."""
        with _explained(path):
            version = _format_of(path) if path.exists() else 0
            if version == 0:
                return None
            database = cls(path)
            if version < FORMAT_VERSION:
                add_stand_ins(database.connection)
            database.execute("PRAGMA query_only = ON")
        return database

    def close(self) -> None:
        self.connection.close()

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        try:
            return self.connection.execute(sql, parameters)
        except (sqlite3.DatabaseError, UnicodeEncodeError):
            with _explained(self.path):
                raise

    def execute_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        with _explained(self.path):
            self.connection.executemany(sql, rows)

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with _explained(self.path):
            return self.connection.execute(sql, parameters).fetchall()

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def insert(self, sql: str, parameters: Parameters = ()) -> int:
        """Run an INSERT and return the new row's id."""
        return self.execute(sql, parameters).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Every write goes inside one. A nested call joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        with self._write_lock():
            self.execute("INSERT INTO own_write VALUES (1)")
            yield
            self.execute("DELETE FROM own_write")

    def require_present(self) -> None:
        """SQLite goes on writing to a file that was deleted, and all of it is lost when the file is closed."""
        with suppress(FileNotFoundError):
            if os.path.samestat(self._opened, self.path.stat()):
                return
        cause = f"The store {self.path} was deleted or replaced while memcurate had it open"
        raise StoreError(cause, "Nothing more is saved or applied. Quit, and start memcurate again.")

    def get_meta(self, name: str) -> str | None:
        value: str | None = self.value("SELECT value FROM meta WHERE name = ?", (name,))
        return value

    def set_meta(self, name: str, value: str | None) -> None:
        with self.transaction():
            self.execute("DELETE FROM meta WHERE name = ?", (name,))
            if value is not None:
                self.execute("INSERT INTO meta VALUES (?, ?)", (name, value))

    def outside_version(self) -> int:
        """Changes whenever another connection has written."""
        return int(self.value("PRAGMA data_version"))

    def integrity_problems(self) -> list[str]:
        return [problem for problem in self.column("PRAGMA integrity_check(5)") if problem != "ok"]

    @contextmanager
    def _write_lock(self) -> Iterator[None]:
        self.require_present()
        # A deferred transaction that reads first would fail at once, without waiting for other writers.
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        finally:
            self.connection.rollback()

    def _upgrade(self) -> None:
        with suppress(PermissionError):
            self.path.chmod(0o600)
        self._switch_to_wal()
        with self._write_lock():
            if self.value("PRAGMA user_version") < FORMAT_VERSION:
                migrate(self.connection)

    def _switch_to_wal(self) -> None:
        # This one statement does not wait for other connections by itself.
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self.connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)


def missing_features() -> list[str]:
    """What the store needs and this Python's SQLite lacks."""
    probes = {"FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (body)", "JSON": "SELECT json('1')"}
    missing = []
    with closing(sqlite3.connect(":memory:")) as connection:
        for name, sql in probes.items():
            try:
                connection.execute(sql)
            except sqlite3.OperationalError:
                missing.append(name)
    return missing


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode={mode}"
    return sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)


def _create_private(path: Path) -> None:
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


def _format_of(path: Path) -> int:
    """The store's format version, or 0 for an empty file."""
    if not path.is_file():
        raise StoreError(f"{path} is not a file", "Give --db the path of a memcurate store.")
    # A writable connection would fold another program's WAL into its file on closing;
    # a read-only one would leave a new, empty WAL behind.
    has_wal = Path(f"{path}-wal").exists()
    with closing(_connect(path, "ro" if has_wal else "rw")) as connection:
        owner, version, tables = connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    if owner != APPLICATION_ID and tables:
        remedy = f"To review its memories, run `memcurate scan {path}`."
        raise StoreError(f"{path} is another program's database, not a memcurate store", remedy)
    if tables and version > FORMAT_VERSION:
        cause = f"{path} has format {version}, and this memcurate reads up to format {FORMAT_VERSION}"
        raise StoreError(cause, "Upgrade memcurate.")
    return int(version) if tables else 0


_REMEDIES = {
    "BUSY": "Close the program that holds it, then try again.",
    "FULL": "Free some disk space, then try again. Nothing was lost.",
    "IOERR": "Check the disk and its free space, then try again.",
    "READONLY": "Check the permissions of the file and its folder.",
    "CANTOPEN": "Check the permissions of the file and its folder.",
    "CORRUPT": "Restore it from a backup, or move it aside and scan again.",
    "NOTADB": "Give --db a memcurate store; to review a file of memories, run `memcurate scan PATH`.",
}


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Turn what the world did to the file into an error for the user. Our own mistakes stay tracebacks."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        kind = getattr(error, "sqlite_errorname", "_").split("_")[1]
        if kind not in _REMEDIES:
            raise
        raise StoreError(f"Cannot use the store {path}: {error}", _REMEDIES[kind]) from None
    except UnicodeEncodeError as error:
        cause = f"An argument or a path holds the byte {ord(error.object[error.start]) & 0xFF:#x}, which is not UTF-8"
        raise StoreError(cause, "Set the terminal to UTF-8, or rename the file.") from None
    except OSError as error:
        raise StoreError(f"Cannot use the store {path}: {error.strerror}", _REMEDIES["CANTOPEN"]) from None
