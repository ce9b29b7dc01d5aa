"""Verdicts written back to other programs' SQLite stores."""

import subprocess
import sys

import pytest

from curator import apply
from curator.review.undo import undo
from tests.sources.kit import (
    SECRET,
    SQLITE_SAMPLES,
    all_rows,
    assert_sound,
    make_rekal,
    sql,
    texts_of,
    unpack_sample,
)
from tests.support import needs_samples


def scan_sample(name, home, reviewer):
    """The sample's file, and the texts that this repository sees in it."""
    path, expected = unpack_sample(name, home)
    if name == "mnemo":
        sql(path, "UPDATE memories SET project_hash = NULL")
    reviewer.scan(path)
    return path, [one["text"] for one in expected["live"] if one["project"] != "blog"]


@needs_samples
@pytest.mark.parametrize("name", [*SQLITE_SAMPLES, "server-memory"])
def test_bury_and_restore_give_back_the_same_rows(home, reviewer, name):
    path, texts = scan_sample(name, home, reviewer)
    contents = all_rows if name in SQLITE_SAMPLES else type(path).read_bytes
    before, served = contents(path), texts_of(path)
    buried = texts[:-1] if name == "mcp-local-memory" else texts
    for step, left in (reviewer.bury, set(served) - set(buried)), (reviewer.restore, set(served)):
        step(*buried)
        reviewer.apply()
        assert set(texts_of(path)) == left
        if name in SQLITE_SAMPLES:
            assert_sound(path)
    assert contents(path) == before
    assert list(path.parent.iterdir()) == [path]


@needs_samples
def test_kimi_mneme_loses_the_raw_event_too(home, reviewer):
    path, texts = scan_sample("kimi-mneme", home, reviewer)
    reviewer.bury(texts[0])
    reviewer.apply()
    assert sql(path, "SELECT id FROM observations WHERE prompt = ?", texts[0]) == []


@needs_samples
@pytest.mark.parametrize(
    ("name", "setup", "reason"),
    [
        ("mcp-local-memory", "SELECT 1", "newest memory"),
        (
            "claude-mem",
            "INSERT INTO sync_entity_heads VALUES ('e', 'observation', 'd', '10', '1', '', 0, 0)",
            "synced",
        ),
    ],
)
def test_a_row_that_is_unsafe_to_delete_is_refused_alone(home, reviewer, name, setup, reason):
    path, texts = scan_sample(name, home, reviewer)
    sql(path, setup)
    reviewer.bury(texts[0], texts[-1])
    (refused,) = reviewer.try_to_apply().refused
    assert reason in refused.problem
    assert texts[0] not in texts_of(path) and texts[-1] in texts_of(path)


@needs_samples
@pytest.mark.parametrize(
    ("name", "upgrade"),
    [
        ("mcp-memory-service", "UPDATE metadata SET value = '20' WHERE key = 'schema_version'"),
        ("kimi-mneme", "INSERT INTO schema_versions (version) VALUES (19)"),
        ("claude-mem", "DROP TABLE schema_versions"),
    ],
)
def test_a_newer_schema_is_read_but_not_written(home, reviewer, name, upgrade):
    path, texts = scan_sample(name, home, reviewer)
    sql(path, upgrade)
    before = path.read_bytes()
    reviewer.bury(texts[0])
    assert "schema version" in reviewer.try_to_apply().origins[0].problem
    assert path.read_bytes() == before and texts[0] in texts_of(path)


@needs_samples
def test_mnemo_is_written_only_while_its_server_is_stopped(home, reviewer):
    path, texts = scan_sample("mnemo", home, reviewer)
    reviewer.bury(texts[0])
    (home / "mnemo-mcp").write_text("input()")
    with subprocess.Popen([sys.executable, home / "mnemo-mcp"], stdin=subprocess.PIPE) as server:
        assert f"process {server.pid}" in reviewer.try_to_apply().origins[0].problem
        server.communicate(b"\n")
    reviewer.apply()
    assert texts[0] not in texts_of(path)


@needs_samples
def test_a_store_that_cannot_take_a_replacement_says_how_it_is_served(home, reviewer):
    path, texts = scan_sample("mcp-memory-service", home, reviewer)
    reviewer.supersede(texts[0], "Install with Bun.")
    assert "memcurate context" in reviewer.apply().notes[0]
    assert texts[0] not in texts_of(path)


@needs_samples
def test_a_secret_is_kept_out_of_every_saved_column(home, reviewer):
    path, _ = unpack_sample("claude-mem", home)
    text = f"Log in with password={SECRET} on staging."
    columns = "narrative = ?, title = ?, facts = ?"
    sql(path, f"UPDATE observations SET {columns} WHERE id = 1", text, text[:27], f'["It is {SECRET}"]')
    reviewer.scan(path)
    reviewer.answer("Log in", is_secret=True)
    reviewer.bury("Log in")
    reviewer.apply()
    assert SECRET[:6] not in reviewer.workspace.store.db.value("SELECT data FROM stashes")
    reviewer.restore("Log in")
    assert "secret masked" in reviewer.apply().notes[0]
    assert sql(path, "SELECT facts FROM observations WHERE id = 1") == [('["It is [REDACTED]"]',)]


def test_a_replacement_is_written_into_rekal_and_undone(home, reviewer):
    path = make_rekal(home, "We run PostgreSQL.", "Prices are in cents.")
    before = all_rows(path)
    reviewer.scan()
    reviewer.supersede("PostgreSQL", "We run MySQL.")
    reviewer.apply()
    assert sql(path, "SELECT content FROM memories_fts('run')") == [("We run MySQL.",)]
    undo(reviewer.workspace)
    reviewer.apply()
    assert all_rows(path) == before
    assert_sound(path)


def test_a_row_returns_to_a_store_that_has_moved_on(home, reviewer):
    path = make_rekal(home, "Prices are in cents.", "We run PostgreSQL.")
    reviewer.scan()
    reviewer.bury("PostgreSQL")
    reviewer.apply()
    sql(path, "INSERT INTO memories (id, content, project) VALUES ('new', 'It took the rowid.', 'shop')")
    sql(path, "ALTER TABLE memories ADD COLUMN added TEXT")
    reviewer.scan()
    reviewer.restore("PostgreSQL")
    reviewer.apply()
    assert texts_of(path) == ["Prices are in cents.", "It took the rowid.", "We run PostgreSQL."]
    assert_sound(path)


def test_a_row_that_changed_since_its_verdict_is_refused(home, reviewer):
    path = make_rekal(home, "Prices are in cents.", "We run PostgreSQL.")
    reviewer.scan()
    reviewer.bury("cents", "PostgreSQL")
    sql(path, "UPDATE memories SET content = 'Prices are in euros.' WHERE rowid = 1")
    assert [
        "changed" in (one.problem or "") for one in apply.plan(reviewer.workspace).origins[0].changes
    ] == [True, False]
    assert len(reviewer.try_to_apply().refused) == 1
    assert texts_of(path) == ["Prices are in euros."]


def test_a_secret_is_masked_in_rekal(home, reviewer):
    path = make_rekal(home, f"Log in with password={SECRET} on staging.")
    reviewer.scan()
    reviewer.answer("Log in", is_secret=True)
    reviewer.apply()
    assert texts_of(path) == ["Log in with password=[REDACTED] on staging."]
    assert SECRET.encode() not in path.read_bytes()
    assert_sound(path)


def test_another_projects_verdicts_wait_for_its_own_apply(home, reviewer):
    path = make_rekal(home, "Prices are in cents.")
    sql(path, "INSERT INTO memories (id, content, project) VALUES ('b', 'Prices are in cents.', 'blog')")
    reviewer.scan()
    reviewer.bury("cents")
    (copy,) = reviewer.apply().copies
    assert "blog" in copy.why
    assert sql(path, "SELECT project FROM memories") == [("blog",)]
