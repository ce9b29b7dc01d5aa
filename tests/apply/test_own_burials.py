"""Three stores in which a burial is more than one row, as their programs make it."""

import pytest

from curator import apply
from tests.sources.kit import sql, texts_of
from tests.sources.small_stores import LIVE, STORES


@pytest.fixture
def path(request, home, reviewer):
    path = STORES[request.param].build(home / "memory.db")
    reviewer.scan(path)
    apply.allow_untried(reviewer.workspace, request.param)
    return path


def in_store(name):
    return pytest.mark.parametrize("path", [name], indirect=True)


@in_store("ai-memory")
def test_ai_memory_archives_the_row_and_gets_no_link_back_to_a_memory_that_is_gone(path, reviewer):
    reviewer.bury(LIVE[0])
    reviewer.apply()
    archived = sql(path, "SELECT id, content, substr(original_expires_at, 1, 4) FROM archived_memories")
    assert archived == [("a", LIVE[0], "2999")]
    assert sql(path, "SELECT * FROM memory_links UNION SELECT * FROM namespace_meta") == []

    sql(path, "DELETE FROM memories WHERE id = 'b'")
    reviewer.restore(LIVE[0])
    assert reviewer.try_to_apply().is_complete
    assert sql(path, "SELECT * FROM memory_links UNION SELECT * FROM namespace_meta") == [("shop", "a")]


@in_store("ai-memory")
def test_ai_memory_keeps_a_row_that_others_rest_on_and_any_row_of_a_later_schema(path, reviewer):
    sql(path, "UPDATE memories SET atom_of = 'a' WHERE id = 'b'")
    reviewer.bury(LIVE[0])
    assert "refer to it" in reviewer.try_to_apply().refused[0].problem
    sql(path, "INSERT INTO schema_version VALUES (55)")
    assert "schema version 55" in reviewer.try_to_apply().origins[0].problem
    assert texts_of(path) == LIVE


@in_store("vestige")
def test_vestige_dates_and_logs_both_changes(path, reviewer):
    state = "SELECT status, deleted_at IS NOT NULL, updated_at IS NOT NULL FROM memories WHERE id = 'a'"
    reviewer.bury(LIVE[0])
    reviewer.apply()
    assert sql(path, state) == [("deleted", 1, 1)]
    reviewer.restore(LIVE[0])
    reviewer.apply()
    assert sql(path, state) == [("active", 0, 1)]
    events = sql(path, "SELECT event_type, memory_id FROM memory_events ORDER BY rowid")
    assert events == [("memory.forgotten", "a"), ("memory.restored", "a")]


@in_store("agent-memory-mcp")
def test_agent_memory_mcp_loses_the_earlier_versions_and_the_triples_too(path, reviewer):
    reviewer.bury(LIVE[0])
    reviewer.apply()
    assert sql(path, "SELECT id FROM memories UNION SELECT memory_id FROM memory_triples") == [("b",)]
