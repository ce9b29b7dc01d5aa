"""Reading other programs' SQLite stores."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from curator.errors import SourceError
from curator.model.memory import Confidence, MemoryType
from curator.model.times import parse_time
from curator.sources.discovery import open_source
from curator.sources.sqlite import connection
from curator.store.store import Store
from tests.sources.kit import SQLITE_SAMPLES, make_database, make_rekal, sql, texts_of, unpack_sample
from tests.support import needs_samples


@needs_samples
@pytest.mark.parametrize("name", [*SQLITE_SAMPLES, "server-memory"])
def test_each_sample_yields_exactly_its_live_memories(tmp_path, name):
    path, expected = unpack_sample(name, tmp_path)
    path = path.rename(path.with_name("no hint é?#"))
    before = path.read_bytes()
    source = open_source(str(path))
    entries = {entry.content: entry for entry in source.read()}

    assert source.kind == name.removesuffix("-1") and source.read_only is None
    assert sorted(entry.content for entry in source.read()) == sorted(one["text"] for one in expected["live"])
    for one in expected["live"]:
        entry = entries[one["text"]]
        assert one["id"] is None or entry.key == str(one["id"])
        assert (entry.project, entry.access_count) == (one["project"], one["access_count"])
        assert one["created"] is None or entry.created_at == parse_time(one["created"])
        assert one["type"] not in tuple(MemoryType) or entry.type == one["type"]
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def read(path, **options):
    source = open_source(str(path), options)
    return source, list(source.read())


def test_a_table_with_the_expected_columns(tmp_path):
    script = """
    CREATE TABLE other (text);
    CREATE TABLE memories (id, type, project, repo_root, branch, scope, title, content, source, confidence,
        status, superseded_by, created_at, updated_at, tags);
    INSERT INTO memories VALUES (7, 'bug', NULL, '/src/shop', 'main', 'backend', 'Rounding', 'Totals drift.',
        'kimi', 'high', 'active', NULL, 1767225600, NULL, 'cart, money');
    INSERT INTO memories (id, content, status, superseded_by) VALUES
        (8, 'Buried.', 'buried', NULL), (9, 'Replaced.', NULL, 7), (10, '  ', NULL, NULL), (11, NULL, NULL, NULL);
    """
    source, (entry,) = read(make_database(tmp_path / "x.db", script))
    assert source.read_only and not source.keyed_by_text
    assert (entry.key, entry.project, entry.branch, entry.scope) == ("7", "/src/shop", "main", "backend")
    assert (entry.type, entry.confidence, entry.tags) == (MemoryType.BUG, Confidence.HIGH, ("cart", "money"))
    assert entry.created_at == datetime(2026, 1, 1, tzinfo=UTC)


def test_map_names_the_table_and_the_column(tmp_path):
    script = """CREATE TABLE "a""b" ("say ""so" TEXT); CREATE TABLE c (d); INSERT INTO "a""b" VALUES ('Use cents.');"""
    path = make_database(tmp_path / "x.db", script)
    with pytest.raises(SourceError, match="--map table=NAME"):
        open_source(str(path))
    with pytest.raises(SourceError, match="--map content=COLUMN"):
        open_source(str(path), {"table": 'a"b'})
    assert texts_of(path, content='say "so') == ["Use cents."]


def test_text_that_is_not_utf_8_is_still_read(home):
    path = make_rekal(home)
    sql(path, "INSERT INTO memories (id, content, tags) VALUES ('a', CAST(x'636166e9' AS TEXT), '[broken')")
    assert texts_of(path) == ["caf\ufffd"]


def test_a_write_that_is_only_in_the_log_is_seen(home, tmp_path):
    path = make_rekal(home, "First.")
    with closing(sqlite3.connect(path, isolation_level=None)) as owner:
        owner.execute("PRAGMA journal_mode = WAL")
        source = open_source(str(path))
        before = source.fingerprint()
        assert source.size() == 1 and source.fingerprint() == before
        owner.execute("INSERT INTO memories (id, content) VALUES ('b', 'Second.')")
        assert source.fingerprint() != before and texts_of(path) == ["First.", "Second."]

        copy = shutil.copytree(path.parent, tmp_path / "copy", ignore=shutil.ignore_patterns("*-shm"))
    assert texts_of(copy / path.name) == ["First.", "Second."]
    assert sorted(file.name for file in copy.iterdir()) == ["memory.db", "memory.db-wal"]


def test_the_owner_can_write_during_a_scan(home):
    path = make_rekal(home, "First.", "Second.", "Third.")
    entries = open_source(str(path)).read()
    next(entries)
    with closing(sqlite3.connect(path, timeout=0)) as owner, owner:
        owner.execute("DELETE FROM memories")
    assert [entry.content for entry in entries] == ["Second.", "Third."]


def test_a_locked_store_says_so(home, monkeypatch):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0.05)
    path = make_rekal(home, "First.")
    source = open_source(str(path))
    with closing(sqlite3.connect(path)) as owner, pytest.raises(SourceError, match="locked"):
        owner.execute("BEGIN EXCLUSIVE")
        list(source.read())


def test_a_truncated_store_says_so(home):
    path = make_rekal(home, *(f"Memory {number}." for number in range(500)))
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(SourceError, match="malformed"):
        texts_of(path)


def test_a_memcurate_store_is_no_source(tmp_path):
    Store.open(tmp_path / "copy.db").close()
    with pytest.raises(SourceError, match="is a memcurate store"):
        open_source(str(tmp_path / "copy.db"))


def test_a_store_whose_schema_is_damaged_is_named_as_unreadable(home):
    path = make_rekal(home, "Prices are in cents.")
    path.write_bytes(path.read_bytes().replace(b"CREATE TABLE memories", b"CREATE TA\xffLE memories"))
    with pytest.raises(SourceError, match="restore it from a backup"):
        texts_of(path)
