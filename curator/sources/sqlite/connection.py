"""Opening someone else's database: without a trace for reading, under a short lock for writing."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from curator.errors import SourceError
from curator.sources.base import FILE_LOCKS, file_fingerprint

MAGIC = b"SQLite format 3\0"
BUSY_SECONDS = 3.0

Schema = dict[str, list[str]]
"""The columns of each ordinary table."""

lenient_text = partial(str, encoding="utf-8", errors="replace")


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def sidecar(path: Path, suffix: str) -> Path:
    return Path(f"{os.path.realpath(path)}-{suffix}")


def database_fingerprint(path: Path) -> str | None:
    return file_fingerprint(path, sidecar(path, "wal"))


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Any failure, also inside the block, is raised as SourceError."""
    try:
        with ExitStack() as stack:
            connection = sqlite3.connect(_read_only_uri(path, stack), uri=True, timeout=BUSY_SECONDS)
            stack.enter_context(closing(connection))
            connection.text_factory = lenient_text
            # Earlier versions would then refuse a schema that calls a JSON function, as ai-memory's does.
            # The connection has no function or extension of ours that a schema could misuse.
            if sqlite3.sqlite_version_info >= (3, 42):
                connection.execute("PRAGMA trusted_schema = OFF")
            yield connection
    except FileNotFoundError:
        raise SourceError(f"{path} does not exist", "Check the path.") from None
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}", "Check its permissions.") from None
    except (sqlite3.Error, UnicodeDecodeError) as error:  # The second comes of a damaged schema.
        if is_busy(error):
            raise SourceError(f"{path} is locked by another program", "Try again in a moment.") from None
        remedy = "Open it with the program that owns it, or restore it from a backup."
        raise SourceError(f"Cannot read {path}: {error}", remedy) from None


def is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))


def read_schema(connection: sqlite3.Connection) -> Schema:
    import sqlite_utils  # Imported late: most repositories have no other program's database.

    database = sqlite_utils.Database(connection, recursive_triggers=False, execute_plugins=False)
    # Asking for the columns of a virtual table fails unless its extension is loaded.
    tables = [table for table in database.tables if not table.schema.upper().startswith("CREATE VIRTUAL")]
    return {table.name: [column.name for column in table.columns] for table in tables}


def _read_only_uri(path: Path, stack: ExitStack) -> str:
    """SQLite creates a WAL database's two side files even to read it, and a reader cannot remove them."""
    path = path.resolve()
    log = sidecar(path, "wal")
    if log.is_symlink():
        raise SourceError(f"{log} is a link, which SQLite never makes", "Remove it.")
    if not log.exists():
        with FILE_LOCKS, path.open("rb") as file:
            in_wal_mode = file.read(20)[18:] == b"\2\2"
        return path.as_uri() + ("?mode=ro&immutable=1" if in_wal_mode else "?mode=ro")
    if not sidecar(path, "shm").exists():
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "copy"
        shutil.copyfile(path, copy)
        shutil.copyfile(log, sidecar(copy, "wal"))
        path = copy
    return path.as_uri() + "?mode=ro"
