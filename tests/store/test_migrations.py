import gzip
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from curator.store import migrations
from curator.store.schema import FORMAT_VERSION
from curator.store.store import Store
from tests.helpers import run_sql
from tests.support import PROJECT

SCHEMA = "SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_%' ORDER BY name"


@pytest.fixture
def old_store(home):
    path = home / "old.db"
    path.write_bytes(gzip.decompress((PROJECT / "tests/fixtures/stores/format-1.db.gz").read_bytes()))
    return path


@pytest.fixture
def additions(monkeypatch):
    """Adds one change of each kind to those that format 2 has."""
    column = migrations.NewColumn("memories", "trial", "INTEGER", "7")
    monkeypatch.setattr(migrations, "FORMAT_2_COLUMNS", [*migrations.FORMAT_2_COLUMNS, column])
    monkeypatch.setitem(migrations.FORMAT_2_TABLES, "trials", "(name TEXT)")


def test_a_migrated_store_has_the_tables_and_triggers_of_a_new_one(old_store, home):
    for path in old_store, home / "new.db":
        Store.open(path).close()
    assert run_sql(old_store, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    assert run_sql(old_store, SCHEMA) == run_sql(home / "new.db", SCHEMA)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        run_sql(old_store, "DELETE FROM log")


def test_a_migration_that_fails_leaves_the_old_format(old_store, additions, monkeypatch):
    before = run_sql(old_store, SCHEMA)
    monkeypatch.setattr(migrations, "FORMAT_2_STATEMENTS", ["DELETE FROM log"])
    with pytest.raises(sqlite3.IntegrityError):
        Store.open(old_store)
    assert run_sql(old_store, SCHEMA) == before
    assert run_sql(old_store, "PRAGMA user_version") == [(1,)]


def test_an_old_store_is_read_like_a_migrated_one_and_stays_untouched(old_store, additions):
    def contents(store):
        with closing(store):
            added = store.db.rows("SELECT DISTINCT trial, (SELECT count(*) FROM trials) FROM memories")
            return [memory.content for memory in store.memories.where("project_id IS NOT NULL")], added

    before = old_store.read_bytes()
    texts, added = contents(Store.open_to_read(old_store))
    assert old_store.read_bytes() == before
    assert texts and added == [(7, 0)]
    assert contents(Store.open(old_store)) == (texts, added)


def test_the_audit_says_the_same_before_and_after_a_migration(old_store, shop):
    shop.commit({"README.md": "# Shop\n"})
    shop.git("remote", "add", "origin", "https://example.com/team/shop.git")
    unmigrated = shop.run("audit", "--db", old_store, expect=None)
    assert run_sql(old_store, "PRAGMA user_version") == [(1,)]
    Store.open(old_store).close()
    assert shop.run("audit", "--db", old_store, expect=unmigrated.returncode).stdout == unmigrated.stdout
    assert "memories" in unmigrated.stdout + unmigrated.stderr


def test_only_a_migration_imports_sqlite_utils(old_store, home):
    Store.open(home / "new.db").close()
    code = (
        "import sys; from pathlib import Path; from curator.store.store import Store; "
        "Store.open_to_read(Path(sys.argv[1])); Store.open(Path(sys.argv[2])); "
        "print('sqlite_utils' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, old_store, home / "new.db"], text=True)
    assert printed.strip() == "False"


def test_a_hindsight_server_need_not_be_asked_again_what_it_is(old_store):
    run_sql(old_store, "UPDATE sources SET kind = 'hindsight', options = '{}'")
    Store.open(old_store).close()
    assert run_sql(old_store, "SELECT DISTINCT options FROM sources") == [('{"server": "hindsight"}',)]
