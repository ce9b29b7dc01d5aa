import sqlite3
import stat

import pytest

from curator.errors import StoreError
from curator.store.schema import FORMAT_VERSION
from curator.store.store import Store
from tests.helpers import approved, run_sql


def test_a_new_store_is_private_and_in_wal_mode(home):
    path = home / "data" / "memory.db"
    Store.open(path).close()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert run_sql(path, "PRAGMA journal_mode") == [("wal",)]
    assert run_sql(path, "PRAGMA user_version") == [(FORMAT_VERSION,)]


def test_an_empty_file_becomes_a_private_store(home):
    path = home / "memory.db"
    path.touch(0o644)
    Store.open(path).close()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert run_sql(path, "SELECT count(*) FROM memories") == [(0,)]


def test_a_newer_format_is_refused(home):
    path = home / "memory.db"
    Store.open(path).close()
    run_sql(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(StoreError, match="Upgrade memcurate"):
        Store.open(path)


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_another_programs_database_is_refused_untouched(home, journal):
    path = home / "theirs" / "memory.db"
    path.parent.mkdir()
    run_sql(path, f"PRAGMA journal_mode = {journal}")
    run_sql(path, "CREATE TABLE memories (content TEXT)")
    before = path.read_bytes()
    for opening in Store.open, Store.open_to_read:
        with pytest.raises(StoreError, match="memcurate scan"):
            opening(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_file_that_is_no_database_is_refused_untouched(home):
    path = home / "notes.md"
    path.write_text("- A note that someone passed to --db.\n" * 10)
    with pytest.raises(StoreError, match="not a database"):
        Store.open(path)
    assert path.read_text().startswith("- A note")


def test_reading_creates_nothing(home):
    assert Store.open_to_read(home / "data" / "memory.db") is None
    assert not (home / "data").exists()


def test_a_failed_transaction_leaves_nothing(workspace):
    with pytest.raises(KeyError), workspace.store.transaction():
        workspace.store.db.set_meta("half", "done")
        raise KeyError
    assert workspace.store.db.get_meta("half") is None
    assert run_sql(workspace.store.path, "SELECT * FROM own_write") == []


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE log SET action = 'bury'",
        "DELETE FROM log",
        "UPDATE batches SET actor = ''",
        "DELETE FROM batches",
    ],
)
def test_the_log_is_append_only_even_for_us(workspace, sql):
    approved(workspace, "Invoices are numbered without gaps.")
    with pytest.raises(sqlite3.IntegrityError, match="append-only"), workspace.store.transaction():
        workspace.store.db.execute(sql)


def test_the_log_holds_no_text(workspace):
    approved(workspace, "Invoices are numbered without gaps.")
    rows = run_sql(workspace.store.path, "SELECT * FROM log JOIN batches ON batches.id = log.batch_id")
    assert len(rows) == 2
    assert "Invoices" not in str(rows)
