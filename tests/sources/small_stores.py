"""A small database for every store in the catalog, with the columns that memcurate reads or writes.

To cover a new store, add it to STORES. Each holds the two LIVE texts, in that order, and where the program can
hide a memory, a hidden one as well.
"""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from curator.sources.sqlite import catalog
from curator.sources.sqlite.layout import Layout
from tests.sources.kit import make_database

LIVE = ["Prices are in cents.", "Tests run on SQLite, née ‘db’."]


@dataclass(frozen=True)
class SmallStore:
    layout: Layout
    script: str
    """Builds the database. `{0}` and `{1}` stand for the live texts."""
    first: dict
    """What the first entry must hold besides its text."""
    without_traces: str = ""
    """This script clears what the program itself records of a burial and a restore, so that rows can be compared."""
    encode: Callable = str
    """This gives a text as the script needs it."""

    def build(self, path, texts=LIVE):
        return make_database(path, self.script.format(*map(self.encode, texts)))


def pickled_point(payload, vector=(0.25, 1 / 3)):
    """Return a point as qdrant-client pickles it."""
    state = pickle.dumps({"__dict__": {"id": 1, "vector": list(vector), "payload": payload}}, protocol=4)
    new_point = b"cqdrant_client.http.models.models\nPointStruct\n)\x81"
    return state[:2] + new_point + state[2:-1] + pickle.BUILD + pickle.STOP


def mem0_point(text, **fields):
    return pickled_point({"data": text, "hash": "0", "text_lemmatized": text.lower(), **fields}).hex()


def indexed(table, column):
    """A full-text index that triggers keep up, so that a careless write shows as damage."""
    add = f"INSERT INTO {table}_index (rowid, {column}) VALUES (new.rowid, new.{column});"
    drop = f"""INSERT INTO {table}_index ({table}_index, rowid, {column})
        VALUES ('delete', old.rowid, old.{column});"""
    return f"""
    CREATE VIRTUAL TABLE {table}_index USING fts5 ({column}, content = '{table}');
    CREATE TRIGGER {table}_added AFTER INSERT ON {table} BEGIN {add} END;
    CREATE TRIGGER {table}_dropped AFTER DELETE ON {table} BEGIN {drop} END;
    CREATE TRIGGER {table}_changed AFTER UPDATE ON {table} BEGIN {drop} {add} END;
    """


MEMORIES_INDEX = indexed("memories", "content")

STORES = {
    "qdrant": SmallStore(
        catalog.QDRANT,
        f"""CREATE TABLE points (id TEXT PRIMARY KEY, point BLOB);
        INSERT INTO points VALUES ('a', x'{{0}}'), ('b', x'{{1}}'),
            ('c', x'{mem0_point("Expired.", expiration_date="2020-01-01")}'),
            ('d', x'{pickled_point({"data": "An entity", "linked_memory_ids": []}).hex()}');""",
        {"key": "a", "project": "shop"},
        encode=lambda text: mem0_point(text, project="shop"),
    ),
    "rekal": SmallStore(
        catalog.REKAL,
        "CREATE TABLE memories (id TEXT PRIMARY KEY, content, project, tags, created_at, updated_at);"
        + MEMORIES_INDEX
        + """CREATE TABLE memory_vec_rowids (id);
        INSERT INTO memories (id, content, project, tags)
            VALUES ('a', '{0}', 'shop', '["money"]'), ('b', '{1}', NULL, NULL);""",
        {"key": "a", "project": "shop", "tags": ("money",)},
    ),
    "rekal-1": SmallStore(
        catalog.REKAL_1,
        """CREATE TABLE memories (id TEXT PRIMARY KEY, content, memory_type, project, tags, created_at,
            updated_at, expires_at, access_count);"""
        + MEMORIES_INDEX
        + """CREATE TABLE memory_vec_rowids (id);
        CREATE TABLE memory_links (from_id, to_id, relation);
        INSERT INTO memories (id, content, memory_type, expires_at, access_count) VALUES
            ('a', '{0}', 'preference', NULL, 3), ('b', '{1}', 'fact', '2999-01-01 00:00:00', 0),
            ('c', 'Superseded.', 'fact', NULL, 0), ('d', 'Expired.', 'fact', '2020-01-01 00:00:00', 0);
        INSERT INTO memory_links VALUES ('a', 'c', 'supersedes'), ('a', 'b', 'related_to');""",
        {"key": "a", "type": "preference", "access_count": 3},
    ),
    "ai-memory": SmallStore(
        catalog.AI_MEMORY,
        """CREATE TABLE memories (id TEXT PRIMARY KEY, tier, namespace, title, content, tags, priority,
            access_count, created_at, updated_at, expires_at, atom_of, atomised_into, metadata,
            scope AS (json_extract(metadata, '$.scope')));"""
        + MEMORIES_INDEX
        + """CREATE TABLE archived_memories (id, title, content, archived_at NOT NULL, original_expires_at);
        CREATE TABLE memory_links (source_id REFERENCES memories (id), target_id REFERENCES memories (id));
        CREATE TABLE namespace_meta (namespace, standard_id);
        CREATE TABLE schema_version (version);
        INSERT INTO schema_version VALUES (54);
        INSERT INTO memory_links VALUES ('b', 'a');
        INSERT INTO namespace_meta VALUES ('shop', 'a');
        INSERT INTO memories (id, namespace, title, content, access_count, expires_at) VALUES
            ('a', 'shop', 'Money', '{0}', 3, '2999-01-01T00:00:00.123456789+00:00'),
            ('b', 'global', NULL, '{1}', 0, NULL),
            ('c', 'global', NULL, 'Expired.', 0, '2020-01-01T00:00:00.5+00:00');
        INSERT INTO memories (id, content, atomised_into, metadata)
            VALUES ('d', 'Split.', 2, json_object('atomisation_archived_at', 1));""",
        {"title": "Money", "project": "shop", "access_count": 3},
    ),
    "mcp-memory-service": SmallStore(
        catalog.MCP_MEMORY_SERVICE,
        """CREATE TABLE memories (id INTEGER PRIMARY KEY, content_hash, content, tags, memory_type, metadata,
            created_at, updated_at, created_at_iso, deleted_at, superseded_by);
        CREATE TABLE metadata (key, value);
        INSERT INTO metadata VALUES ('schema_version', '19');
        INSERT INTO memories (content_hash, content, tags, metadata, deleted_at, superseded_by) VALUES
            ('a', '{0}', 'project:shop,money', json_object('access_count', 3), NULL, ''),
            ('b', '{1}', '', 'not JSON', NULL, NULL),
            ('c', 'Deleted.', '', NULL, 1767225600.5, NULL), ('d', 'Superseded.', '', NULL, NULL, 'a');""",
        {"key": "a", "project": "shop", "access_count": 3},
    ),
    "mnemon": SmallStore(
        catalog.MNEMON,
        """CREATE TABLE content (hash TEXT PRIMARY KEY, doc);
        CREATE TABLE documents (id INTEGER PRIMARY KEY, collection, title, hash, content_type, confidence,
            access_count, invalidated_at, created_at, updated_at);
        INSERT INTO content VALUES ('x', '{0}'), ('y', '{1}'), ('z', 'Invalidated.');
        INSERT INTO documents (collection, hash, content_type, confidence, invalidated_at) VALUES
            ('shop', 'x', 'decision', 0.95, NULL), ('default', 'y', 'note', 0.5, NULL),
            ('default', 'z', 'note', 0.5, '2026-01-01 00:00:00');""",
        {"key": "1", "project": "shop", "type": "decision", "confidence": "high"},
    ),
    "engram": SmallStore(
        catalog.ENGRAM,
        """CREATE TABLE memories (id TEXT PRIMARY KEY, content, entity, category, confidence, embedding BLOB,
            namespace, tags, created_at, updated_at, access_count, decay_rate);"""
        + MEMORIES_INDEX
        + """INSERT INTO memories (id, content, category, namespace, embedding, decay_rate) VALUES
            ('a', '{0}', 'decision', 'shop', x'00ff803f', 0.01), ('b', '{1}', 'fact', 'default', NULL, 0);""",
        {"key": "a", "project": "shop", "type": "decision"},
    ),
    "kimi-mneme": SmallStore(
        catalog.KIMI_MNEME,
        """CREATE TABLE observations (id INTEGER PRIMARY KEY, prompt);
        CREATE TABLE structured_observations (id INTEGER PRIMARY KEY, project, type, title, facts, narrative,
            concepts, files_modified, raw_observation_id, created_at);"""
        + indexed("observations", "prompt")
        + indexed("structured_observations", "narrative")
        + """CREATE TABLE schema_versions (version);
        INSERT INTO schema_versions VALUES (17), (18);
        INSERT INTO observations VALUES (5, '{0}'), (6, '{1}');
        INSERT INTO structured_observations (project, title, narrative, files_modified, raw_observation_id)
            VALUES ('shop', 'Money', '{0}', '["cart.py"]', 5), ('shop', '{1}', '', '[]', 6);""",
        {"project": "shop", "title": "Money", "paths": ("cart.py",)},
    ),
    "mnemo": SmallStore(
        catalog.MNEMO,
        """CREATE TABLE memories (id TEXT PRIMARY KEY, scope, project_hash, content, tags, created_at,
            updated_at, access_count, expires_at, channel);
        INSERT INTO memories (id, scope, content, channel, expires_at) VALUES
            ('a', 'global', '{0}', 'convention', NULL), ('b', 'project', '{1}', NULL, 32503680000000),
            ('c', 'project', 'Expired.', NULL, 1577836800000);""",
        {"key": "a", "is_global": True, "type": "constraint"},
    ),
    "vestige": SmallStore(
        catalog.VESTIGE,
        """CREATE TABLE projects (id, root_path, git_remote);
        CREATE TABLE memories (id, project_id, type, status, confidence, created_at, updated_at, deleted_at);
        CREATE TABLE memory_events (id PRIMARY KEY, project_id, event_type, payload_json, memory_id, created_at);
        PRAGMA user_version = 6;
        CREATE TABLE memory_representations (memory_id, representation_type, content);
        INSERT INTO projects VALUES ('p', NULL, 'shop');
        INSERT INTO memories (id, project_id, type, status) VALUES
            ('a', 'p', 'decision', 'active'), ('b', 'p', 'note', 'active'), ('c', 'p', 'note', 'deleted');
        INSERT INTO memory_representations VALUES
            ('a', 'one_liner', 'Cents'), ('a', 'full', '{0}'), ('b', 'full', '{1}'), ('c', 'full', 'Gone.');""",
        {"key": "a", "project": "shop", "type": "decision"},
        without_traces="DELETE FROM memory_events; UPDATE memories SET updated_at = NULL;",
    ),
    "mcp-local-memory": SmallStore(
        catalog.MCP_LOCAL_MEMORY,
        """CREATE TABLE memories (id TEXT PRIMARY KEY, content, created_at, tags, importance, last_accessed,
            access_count);"""
        + MEMORIES_INDEX
        + """CREATE TABLE entities (id);
        CREATE TABLE todos (id);
        INSERT INTO memories (id, content, access_count) VALUES ('a', '{0}', 3), ('b', '{1}', 0);""",
        {"key": "a", "access_count": 3},
    ),
    "agent-memory-mcp": SmallStore(
        catalog.AGENT_MEMORY_MCP,
        """CREATE TABLE memories (id, content, title, type, context, tags, access_count, created_at,
            updated_at, superseded_by, sediment_layer);
        CREATE TABLE memory_triples (memory_id REFERENCES memories (id));
        INSERT INTO memory_triples VALUES ('a'), ('b'), ('c');
        PRAGMA user_version = 1;
        -- A row is hidden only while its successor exists.
        INSERT INTO memories (id, content, type, superseded_by) VALUES
            ('a', '{0}', 'procedural', ''), ('b', '{1}', 'working', 'gone'), ('c', 'Old.', 'semantic', 'a');
        UPDATE memories SET created_at = '2026-08-20 08:46:44.123456789 +0200 CEST m=+0.1';""",
        {"key": "a", "type": "procedure", "created_at": datetime(2026, 8, 20, 6, 46, 44, 123456, UTC)},
    ),
    "claude-mem": SmallStore(
        catalog.CLAUDE_MEM,
        """CREATE TABLE observations (id INTEGER PRIMARY KEY, memory_session_id, project, text, type, title,
            facts, narrative, concepts, files_modified, created_at, merged_into_project, origin_local_id);"""
        + indexed("observations", "narrative")
        + """CREATE TABLE sdk_sessions (id);
        CREATE TABLE sync_entity_heads (kind, origin_local_id);
        CREATE TABLE schema_versions (version);
        INSERT INTO schema_versions VALUES (52);
        INSERT INTO observations (project, merged_into_project, type, narrative, text) VALUES
            ('shop-fix', 'shop', 'bugfix', '{0}', NULL), ('shop', NULL, 'change', '', '{1}');""",
        {"key": "1", "project": "shop", "type": "bug"},
    ),
}

JSON_STORES = {
    "server-memory": (
        "memory.jsonl",
        '{{"type":"entity","name":"shop","entityType":"project","observations":["{0}","{1}"]}}\n'
        '{{"type":"relation","from":"shop","to":"blog","relationType":"links"}}',
    ),
    "agentmemory": (
        "standalone.json",
        '{{"mem:memories":{{"a":{{"id":"a","content":"{0}"}},"b":{{"id":"b","content":"{1}"}}}}}}',
    ),
    "kimimemory": (".kimimemory.json", '{{\n  "facts": [\n    "{0}",\n    "{1}"\n  ]\n}}\n'),
}
"""The name and the text of each store that is a JSON file."""
