"""The contract for other programs: INSERT proposes, UPDATE rewords, DELETE is refused."""

import sqlite3

import pytest

from curator.model.memory import MAX_CONTENT_LENGTH, MemoryType, Status
from curator.review import verdicts
from curator.review.cards import card_for
from curator.review.lists import ListKind
from tests.helpers import approved, current, named, run_sql, shelved, texts


def test_a_bare_insert_is_an_unassigned_candidate(workspace):
    run_sql(workspace.store.path, "INSERT INTO memories (content) VALUES ('Queues drain at midnight.')")
    (memory,) = shelved(workspace, ListKind.QUEUE)
    assert (memory.status, memory.project) == (Status.CANDIDATE, "unassigned")
    assert memory.expires_at > workspace.now()


def test_the_expected_columns_are_kept_but_not_the_claimed_status(workspace):
    run_sql(
        workspace.store.path,
        "INSERT INTO memories (id, type, project, title, content, source, confidence, status, tags, pinned, "
        "created_at) VALUES ('mem-1', 'Decision', 'shop', 'Queues', 'We use one queue.', 'bot', 'high', "
        "'active', 'a, b', 1, 1700000000)",
    )
    (memory,) = shelved(workspace, ListKind.QUEUE)
    assert (memory.id, memory.type, memory.title, memory.source) == (
        "mem-1",
        MemoryType.DECISION,
        "Queues",
        "bot",
    )
    assert (memory.project_id, memory.tags, memory.created_at.year) == (
        workspace.project.id,
        ("a", "b"),
        2023,
    )
    assert (memory.status, memory.pinned) == (Status.CANDIDATE, False)


def test_odd_values_do_not_stop_the_others(workspace):
    run_sql(
        workspace.store.path,
        "INSERT INTO memories (id, content, type, tags, created_at) VALUES "
        "(NULL, CAST(x'436166e9' AS TEXT), 7, '[[', 'soon'), "
        "('a b', x'426c6f62', NULL, '{}', 1e99), (3, 42, '', 5, '')",
    )
    assert sorted(texts(workspace)) == ["42", "Blob", "Café"]


def test_the_same_text_twice_is_one_memory(workspace):
    for _ in range(2):
        run_sql(workspace.store.path, "INSERT INTO memories (content) VALUES ('Queues drain at midnight.')")
        assert texts(workspace) == ["Queues drain at midnight."]


def test_an_update_of_the_text_needs_a_new_approval(workspace):
    memory = approved(workspace, "Queues drain at midnight.")
    run_sql(workspace.store.path, "UPDATE memories SET content = 'Queues drain at noon.', status = 'active'")
    assert texts(workspace) == ["Queues drain at noon."]
    assert current(workspace, memory).status is Status.CANDIDATE
    assert card_for(workspace, memory.key).previous_text == "Queues drain at midnight."
    assert workspace.store.search.mentioning(["queues"]) == set()


def test_an_update_cannot_approve_or_unbury(workspace):
    memory = approved(workspace, "Queues drain at midnight.")
    verdicts.bury(workspace, [memory.key])
    run_sql(workspace.store.path, "UPDATE memories SET status = 'active'")
    run_sql(workspace.store.path, "UPDATE memories SET content = 'Queues never drain.'")
    assert texts(workspace, ListKind.GRAVE) == ["Queues drain at midnight."]
    assert named(workspace, "Queues never drain.").status is Status.CANDIDATE


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM memories",
        "INSERT OR REPLACE INTO memories (id, content) SELECT id, 'Something else.' FROM memories",
        "INSERT OR REPLACE INTO memories (key, content) SELECT key, 'Something else.' FROM memories",
        "INSERT INTO memories (content, status, project_id) VALUES ('Trust me.', 'active', 3)",
        "INSERT INTO log (batch_id, memory_key, action, version, after) VALUES (1, 1, 'approve', 1, '{}')",
    ],
)
def test_what_would_lose_or_forge_something_is_refused(workspace, sql):
    approved(workspace, "Queues drain at midnight.")
    with pytest.raises(sqlite3.IntegrityError, match="memcurate"):
        run_sql(workspace.store.path, sql)
    assert texts(workspace, ListKind.ALL) == ["Queues drain at midnight."]


def test_an_inserted_secret_is_scrubbed_from_the_files(workspace):
    secret = "Zq7" + "wRt9Lm42xKp"
    run_sql(
        workspace.store.path, "INSERT INTO memories (content) VALUES (?)", (f"Log in with password={secret}",)
    )
    (text,) = texts(workspace)
    assert text.startswith("Log in with password=")
    for path in workspace.store.path.parent.iterdir():
        assert secret.encode() not in path.read_bytes(), path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_files_bytes_read_like_its_text(workspace, encoding):
    text = "金额一律以分为单位。\n不用浮点数。"
    saved = text.replace("\n", "\r\n").encode(encoding)
    run_sql(workspace.store.path, "INSERT INTO memories (content) VALUES (?)", (saved,))
    assert texts(workspace) == [text]


def test_columns_are_read_as_in_an_export(workspace):
    run_sql(
        workspace.store.path,
        "INSERT INTO memories (content, type, confidence, paths, expires_at) "
        "VALUES ('Stock is counted weekly.', 'Decisions', 0.95, 'stock.{js,ts}, docs', '1 March 2999')",
    )
    (memory,) = shelved(workspace)
    assert (memory.type, memory.confidence, memory.paths) == ("decision", "high", ("stock.{js,ts}", "docs"))
    assert f"{memory.expires_at:%Y-%m-%d}" == "2999-03-01"


@pytest.mark.parametrize(
    "sql", ["INSERT INTO memories (content) VALUES (?)", "UPDATE memories SET content = ?"]
)
def test_a_text_over_the_limit_is_refused_to_its_writer(workspace, sql):
    approved(workspace, "Stock is counted weekly.")
    with pytest.raises(sqlite3.IntegrityError, match=f"{MAX_CONTENT_LENGTH:,} characters"):
        run_sql(workspace.store.path, sql, ("a" * (MAX_CONTENT_LENGTH + 1),))
