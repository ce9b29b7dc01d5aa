"""Stores and files for the tests of sources and apply, and short ways to judge what they hold."""

import gzip
import json
import sqlite3
from contextlib import closing

from curator import apply
from curator.ingest.scan import scan, scan_named
from curator.model.memory import Status
from curator.review import secrets, verdicts
from curator.sources.discovery import open_source
from tests.support import SHARED

SAMPLES = SHARED / "samples" / "stores"
SQLITE_SAMPLES = [
    "claude-mem",
    "engram",
    "kimi-mneme",
    "mcp-local-memory",
    "mcp-memory-service",
    "mnemo",
    "mnemon",
    "rekal",
    "rekal-1",
]
SECRET = "Vq7xLm29" + "RtzPw4Kd"

REKAL_SCHEMA = """
CREATE TABLE memories (
    id TEXT PRIMARY KEY, content TEXT NOT NULL, project TEXT, tags TEXT,
    created_at TEXT DEFAULT (datetime('now')), updated_at TEXT DEFAULT (datetime('now'))
);
CREATE TABLE memory_vec_rowids (rowid INTEGER PRIMARY KEY, id TEXT);
CREATE VIRTUAL TABLE memories_fts USING fts5 (content, content = 'memories');
CREATE TRIGGER added AFTER INSERT ON memories BEGIN
    INSERT INTO memories_fts (rowid, content) VALUES (new.rowid, new.content);
END;
CREATE TRIGGER deleted AFTER DELETE ON memories BEGIN
    INSERT INTO memories_fts (memories_fts, rowid, content) VALUES ('delete', old.rowid, old.content);
END;
CREATE TRIGGER updated AFTER UPDATE ON memories BEGIN
    INSERT INTO memories_fts (memories_fts, rowid, content) VALUES ('delete', old.rowid, old.content);
    INSERT INTO memories_fts (rowid, content) VALUES (new.rowid, new.content);
END;
"""


def make_database(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
    return path


def sql(path, statement, *parameters):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, parameters).fetchall()


def make_rekal(home, *texts):
    """A store with rekal's columns, in rekal's place."""
    path = make_database(home / ".rekal" / "memory.db", REKAL_SCHEMA)
    with closing(sqlite3.connect(path)) as db, db:
        rows = [(f"{number:016x}", text) for number, text in enumerate(texts)]
        db.executemany("INSERT INTO memories (id, content, project) VALUES (?, ?, 'shop')", rows)
    return path


def unpack_sample(name, folder):
    """The sample's file, and what it is known to hold."""
    (packed,) = (SAMPLES / name).glob("*.gz")
    path = folder / "sample" / packed.stem
    path.parent.mkdir()
    path.write_bytes(gzip.decompress(packed.read_bytes()))
    return path, json.loads((SAMPLES / name / "expected.json").read_text())


def all_rows(path):
    """Every ordinary table's rows, apart from the full-text indexes' own pages."""
    indexes = full_text_tables(path)
    tables = sql(path, "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0")
    return {
        name: sql(path, f"SELECT * FROM {name}")
        for (name,) in tables
        if not any(name in (f"{index}_data", f"{index}_idx") for index in indexes)
    }


def full_text_tables(path):
    return [name for (name,) in sql(path, "SELECT name FROM sqlite_master WHERE sql LIKE '%USING fts5%'")]


def assert_sound(path):
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    for index in full_text_tables(path):
        sql(path, f"INSERT INTO {index} ({index}, rank) VALUES ('integrity-check', 1)")


def texts_of(location, **options):
    return [entry.content for entry in open_source(str(location), options).read()]


class Reviewer:
    """A person at work in one repository, who names memories by a part of their text."""

    def __init__(self, workspace):
        self.workspace = workspace

    def scan(self, *locations):
        if locations:
            return scan_named(self.workspace, list(map(str, locations)), {})
        return scan(self.workspace)

    def memory(self, part):
        store = self.workspace.store
        memories = store.memories.get_many(store.memories.keys(self.workspace.view, list(Status)))
        exact = [memory for memory in memories if memory.content == part]
        return (exact or [memory for memory in memories if part in memory.content])[0]

    def approve(self, *parts):
        verdicts.approve(self.workspace, self._keys(parts))

    def bury(self, *parts):
        verdicts.bury(self.workspace, self._keys(parts))

    def restore(self, *parts):
        assert not verdicts.restore(self.workspace, self._keys(parts)).refused

    def supersede(self, part, text):
        verdicts.supersede(self.workspace, self._keys([part]), text)

    def answer(self, part, *, is_secret):
        """Say of each value that is masked in a memory whether it is a secret."""
        memory = self.memory(part)
        for value in secrets.masked_values(self.workspace, memory):
            secrets.answer(self.workspace, memory.key, value, is_secret=is_secret)

    def try_to_apply(self):
        return apply.carry_out(self.workspace, apply.plan(self.workspace))

    def apply(self):
        """Also checks that the job is then finished, and that a scan finds none of it new."""
        applied = self.try_to_apply()
        assert applied.done and applied.is_complete, [change.problem for change in applied.refused]
        assert apply.pending_count(self.workspace) == 0
        last_change = self.workspace.store.log.last_id()
        assert [one for one in self.scan() if one.new or one.edited or one.vanished or one.error] == []
        assert self.workspace.store.log.last_id() == last_change
        return applied

    def _keys(self, parts):
        return [self.memory(part).key for part in parts]
