"""Short ways to put memories into a workspace and to look at them."""

import sqlite3
from contextlib import closing
from datetime import timedelta

from curator.ingest import intake
from curator.ingest.refresh import refresh
from curator.model.entry import Entry
from curator.review import verdicts
from curator.review.lists import ListKind, browse


def propose(workspace, text, **fields):
    return intake.add(workspace, Entry(key="", content=text, **fields))


def approved(workspace, text, **fields):
    return verdicts.approve(workspace, [propose(workspace, text, **fields).key]).changed[0]


def current(workspace, memory):
    return workspace.store.memories.get(memory.key)


def shelved(workspace, shelf=ListKind.ALL, query="", **options):
    """The memories on a shelf, as a person would see them now."""
    refresh(workspace)
    return workspace.store.memories.get_many(browse(workspace, shelf, query, **options).keys)


def texts(workspace, shelf=ListKind.QUEUE, query="", **options):
    return [memory.content for memory in shelved(workspace, shelf, query, **options)]


def named(workspace, text):
    (memory,) = [memory for memory in shelved(workspace, all_projects=True) if memory.content == text]
    return memory


def let_days_pass(workspace, days):
    later = workspace.now() + timedelta(days=days)
    workspace.now = lambda: later


def run_sql(path, sql, parameters=()):
    """As another program would: plain SQLite, with nothing of ours loaded."""
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql, parameters).fetchall()


def write_store(path, rows):
    """Make `rows` of id, content and project the whole of a plain `memories` table."""
    run_sql(path, "CREATE TABLE IF NOT EXISTS memories (id TEXT PRIMARY KEY, content TEXT, project TEXT)")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("DELETE FROM memories")
        db.executemany("INSERT INTO memories VALUES (?, ?, ?)", rows)
    return path
