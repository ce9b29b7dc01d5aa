"""Whatever stops apply leaves the origin whole, and the next run finishes the job."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from curator.clients import claude_slug
from curator.errors import RefusedError
from curator.review.undo import undo
from curator.store.apply_journal import ApplyJournal
from tests.sources.kit import all_rows, assert_sound, make_rekal, sql, texts_of
from tests.support import write_files

# Runs apply, and kills itself on the way into one call of a function.
KILLED_APPLY = """
import os, pkgutil, signal, sys
from curator import apply
from curator.workspace import Workspace

owner, name, calls_left = pkgutil.resolve_name(sys.argv[1]), sys.argv[2], int(sys.argv[3])
original = getattr(owner, name)

def fatal(*args):
    global calls_left
    calls_left -= 1
    if not calls_left:
        os.kill(os.getpid(), signal.SIGKILL)
    return original(*args)

setattr(owner, name, fatal)
workspace = Workspace.open()
apply.carry_out(workspace, apply.plan(workspace))
"""
BEFORE_COMMIT = ("curator.sources.sqlite.edit:StoreEdit", "commit", "1")
BEFORE_RENAME = ("pathlib:Path", "replace", "1")
BEFORE_SECOND_FILE = ("curator.text.file_changes:FileWrite", "write", "2")
BEFORE_READING_BACK = ("curator.apply.writer:OriginWriter", "settle", "1")


def kill_apply(shop, moment):
    done = subprocess.run([sys.executable, "-c", KILLED_APPLY, *moment], cwd=shop.root, capture_output=True)
    assert done.returncode == -signal.SIGKILL, done.stderr


@pytest.fixture
def rekal(home, reviewer):
    path = make_rekal(home, "We run PostgreSQL.", "Prices are in cents.")
    reviewer.scan()
    reviewer.bury("PostgreSQL")
    return path


def assert_refused(reviewer, path, reason):
    before = path.read_bytes()
    applied = reviewer.try_to_apply()
    assert not applied.is_complete and reason in applied.refused[0].problem
    assert path.read_bytes() == before


def test_a_locked_store(shop, rekal, reviewer):
    shop.write({"memory.md": "- We run PostgreSQL.\n- Kept.\n"})
    reviewer.scan()
    with closing(sqlite3.connect(rekal)) as owner:
        owner.execute("BEGIN IMMEDIATE")
        applied = reviewer.try_to_apply()
    assert "locked" in applied.refused[0].problem and "We run PostgreSQL." in texts_of(rekal)
    assert (shop.root / "memory.md").read_text() == "- Kept.\n"
    assert [copy.location for copy in applied.copies] == [str(rekal)]
    reviewer.apply()
    assert texts_of(rekal) == ["Prices are in cents."]


def test_a_reader_that_holds_up_the_commit(rekal, reviewer):
    with closing(sqlite3.connect(rekal)) as owner:
        owner.execute("BEGIN")
        owner.execute("SELECT * FROM memories").fetchall()
        assert "locked" in reviewer.try_to_apply().refused[0].problem
    reviewer.apply()
    assert texts_of(rekal) == ["Prices are in cents."]


def test_a_read_only_store(rekal, reviewer):
    rekal.chmod(0o444)
    assert_refused(reviewer, rekal, "read-only")
    rekal.chmod(0o644)
    reviewer.apply()


def test_a_read_only_file(shop, reviewer):
    shop.write({"memory.md": "- We run PostgreSQL.\n"})
    reviewer.scan()
    reviewer.bury("PostgreSQL")
    (shop.root / "memory.md").chmod(0o444)
    assert_refused(reviewer, shop.root / "memory.md", "read-only")
    (shop.root / "memory.md").chmod(0o644)
    reviewer.apply()


def test_an_unknown_schema_version(rekal, reviewer):
    sql(rekal, "PRAGMA user_version = 7")
    assert_refused(reviewer, rekal, "schema version 7")
    sql(rekal, "PRAGMA user_version = 0")
    reviewer.apply()


def test_a_store_that_is_corrupt_by_now(rekal, reviewer):
    rekal.write_bytes(b"not a database")
    assert_refused(reviewer, rekal, "not a database")


def test_a_second_apply_at_the_same_time(rekal, reviewer):
    with ApplyJournal(reviewer.workspace.store.db).lock(), pytest.raises(RefusedError, match="Another apply"):
        reviewer.try_to_apply()


@pytest.mark.parametrize("moment", [BEFORE_COMMIT, BEFORE_READING_BACK])
def test_a_kill_while_writing_a_store(shop, rekal, reviewer, moment):
    before = all_rows(rekal)
    kill_apply(shop, moment)
    reviewer.apply()
    assert texts_of(rekal) == ["Prices are in cents."]
    reviewer.restore("PostgreSQL")
    kill_apply(shop, moment)
    reviewer.apply()
    assert all_rows(rekal) == before
    assert_sound(rekal)


def test_a_scan_and_a_change_of_mind_after_a_kill_lose_nothing(shop, rekal, reviewer):
    before = all_rows(rekal)
    kill_apply(shop, BEFORE_READING_BACK)
    reviewer.scan()
    reviewer.restore("PostgreSQL")
    reviewer.apply()
    assert all_rows(rekal) == before


@pytest.mark.parametrize("moment", [BEFORE_RENAME, BEFORE_READING_BACK])
def test_a_kill_while_writing_a_file(shop, reviewer, moment):
    old, new = "- We run PostgreSQL.\n- Kept.\n", "- We run MySQL.\n- Kept.\n"
    shop.write({"memory.md": old})
    reviewer.scan()
    reviewer.supersede("PostgreSQL", "We run MySQL.")
    kill_apply(shop, moment)
    assert (shop.root / "memory.md").read_text() in (old, new)
    reviewer.apply()
    assert (shop.root / "memory.md").read_text() == new
    assert shop.git("status", "--porcelain") == "?? memory.md"
    undo(reviewer.workspace)
    reviewer.apply()
    assert (shop.root / "memory.md").read_text() == old


def test_a_kill_between_a_topic_and_its_index(home, shop, reviewer):
    folder = home / ".claude" / "projects" / claude_slug(shop.root) / "memory"
    files = {"MEMORY.md": "- [Database](db.md) — PostgreSQL\n- Kept.\n", "db.md": "We run PostgreSQL.\n"}
    write_files(folder, files)
    reviewer.scan()
    reviewer.bury("We run")
    kill_apply(shop, BEFORE_SECOND_FILE)
    reviewer.apply()
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"MEMORY.md": "- Kept.\n"}
    reviewer.restore("We run")
    kill_apply(shop, BEFORE_SECOND_FILE)
    reviewer.apply()
    assert {path.name: path.read_text() for path in folder.iterdir()} == files
