"""The SQLite stores that memcurate knows. To add one, describe it here and list it in LAYOUTS."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import platformdirs

from curator.clients.places import at_home, children, from_setting, named_path, within
from curator.sources.base import Trial
from curator.sources.fields import as_list, as_text, project_in_tags
from curator.sources.sqlite import qdrant_folder
from curator.sources.sqlite.ai_memory import AI_MEMORY
from curator.sources.sqlite.expressions import NOW, in_metadata, not_past, same_columns
from curator.sources.sqlite.layout import Delete, Flag, Guard, Layout


def _project_from_tags(record: dict[str, Any]) -> None:
    record["project"] = project_in_tags(record["tags"])


def _add_facts(record: dict[str, Any]) -> None:
    """The agent is given an observation's facts along with its narrative."""
    text = as_text(record["content"]) or ""
    facts = [f"- {fact}" for fact in as_list(record["facts"]) if fact not in text]
    record["content"] = "\n".join([text, *facts])


def _trim_go_times(record: dict[str, Any]) -> None:
    """Go writes a time as `2026-08-20 08:46:44.1 +0200 CEST m=+0.1`."""
    for name in "created_at", "updated_at", "expires_at":
        if isinstance(record[name], str) and len(words := record[name].split()) > 3:
            record[name] = f"{words[0]}T{words[1]}{words[2]}"


def _vestige_records(event: str, deleted_at: str) -> tuple[str, ...]:
    """Vestige dates each change of status, and logs it under an id that is shaped like a ULID."""
    return (
        f"UPDATE memories SET deleted_at = {deleted_at}, updated_at = {NOW} WHERE rowid = :rowid",
        f"""INSERT INTO memory_events (id, project_id, event_type, payload_json, memory_id, created_at)
            SELECT 'evt_00' || hex(randomblob(12)), project_id, '{event}', json_object('memory_id', id), id,
            updated_at FROM memories WHERE rowid = :rowid""",
    )


QDRANT = Layout(
    kind="qdrant",
    name="mem0 and mcp-server-qdrant, on local Qdrant",
    tried=Trial("program", "mem0 2.2.1, mcp-server-qdrant 0.8.1"),
    signature={"points": "id point"},
    table="points",
    fields=same_columns("point"),
    refine=qdrant_folder.read_point,
    places=lambda root: qdrant_folder.mem0_storage(),
    usual_place="`/tmp/qdrant`, if it is yours and you have run mem0",
    named_by={"QDRANT_LOCAL_PATH": "collection/*/storage.sqlite"},
    burial=Delete(),
    lock=qdrant_folder.holding_lock,
    mask_blob=qdrant_folder.mask_point,
    caution="mem0's history.db and its collection of entities are not changed.",
)

REKAL = Layout(
    kind="rekal",
    name="rekal 3",
    tried=Trial("program", "3.4.0"),
    signature={"memories": "id content project tags created_at updated_at", "memory_vec_rowids": ""},
    fields=same_columns("content project tags created_at updated_at"),
    places=lambda root: [at_home(".rekal/memory.db")],
    usual_place="`~/.rekal/memory.db`",
    named_by={"REKAL_DB_PATH": ""},
    burial=Delete(),
    rewritable="content",
)

REKAL_1 = replace(
    REKAL,
    name="rekal 1 and 2",
    tried=Trial("sample", "1.16.0"),
    signature={**REKAL.signature, "memories": "id content memory_type project", "memory_links": "to_id"},
    fields={**REKAL.fields, **same_columns("expires_at access_count"), "type": "m.memory_type"},
    optional="expires_at access_count",
    live=f"""{not_past("expires_at")}
        AND m.id NOT IN (SELECT to_id FROM memory_links WHERE relation = 'supersedes')""",
)

MCP_MEMORY_SERVICE = Layout(
    kind="mcp-memory-service",
    tried=Trial("program", "12.4.0"),
    signature={"memories": "content_hash content tags memory_type metadata created_at_iso"},
    key="content_hash",
    fields={
        **same_columns("content tags created_at updated_at"),
        "type": "m.memory_type",
        "access_count": f"coalesce({in_metadata('access_count')}, 0)",
    },
    optional="deleted_at superseded_by",
    live="m.deleted_at IS NULL AND coalesce(m.superseded_by, '') = ''",
    refine=_project_from_tags,
    places=lambda root: [
        platformdirs.user_data_path("mcp-memory", appauthor=False) / "sqlite_vec.db",
        at_home(".local/share/mcp-memory/sqlite_vec.db"),
    ],
    usual_place="`mcp-memory/sqlite_vec.db` in the user's data folder",
    named_by={
        "MCP_MEMORY_SQLITE_PATH": "",
        "MCP_MEMORY_SQLITEVEC_PATH": "",
        "MCP_MEMORY_BASE_DIR": "sqlite_vec.db",
    },
    # Its triggers leave the full-text index damaged after a DELETE, or an UPDATE of the text.
    burial=Flag("deleted_at", "(julianday('now') - julianday('1970-01-01')) * 86400"),
    version=("SELECT value FROM metadata WHERE key = 'schema_version'", 19),
)

MNEMON = Layout(
    kind="mnemon",
    tried=Trial("sample", "0.7.9"),
    signature={"documents": "collection hash content_type invalidated_at", "content": "hash doc"},
    table="documents",
    fields={
        **same_columns("title confidence access_count created_at updated_at"),
        "content": "content.doc",
        "type": "m.content_type",
        "project": "nullif(m.collection, 'default')",
    },
    joins="JOIN content ON content.hash = m.hash",
    live="m.invalidated_at IS NULL",
    places=lambda root: [at_home(".mnemon/default.sqlite")],
    usual_place="`~/.mnemon/default.sqlite`",
    named_by={"MNEMON_VAULT_DIR": "default.sqlite"},
    burial=Flag("invalidated_at", "datetime('now')"),
)

ENGRAM = Layout(
    kind="engram",
    name="Engram",
    tried=Trial("sample", "1.4.2"),
    signature={"memories": "id content entity category decay_rate"},
    fields={
        **same_columns("content tags confidence access_count created_at updated_at"),
        "type": "m.category",
        "project": "nullif(m.namespace, 'default')",
    },
    places=lambda root: [
        from_setting(at_home(".engram/config.json"), "dataDir", below="memory.db"),
        at_home(".engram/memory.db"),
    ],
    usual_place="`~/.engram/memory.db`; `dataDir` in its `config.json`",
    burial=Delete(),
)

KIMI_MNEME = Layout(
    kind="kimi-mneme",
    tried=Trial("sample", "2.0.24"),
    signature={"structured_observations": "project narrative raw_observation_id", "observations": "id"},
    table="structured_observations",
    fields={
        **same_columns("title type project facts created_at"),
        "content": "coalesce(nullif(m.narrative, ''), m.title)",
        "tags": "m.concepts",
        "paths": "m.files_modified",
    },
    refine=_add_facts,
    places=lambda root: [
        from_setting(at_home(".kimi/mneme/config.json"), "db", "path"),
        within(root, from_setting(within(root, ".mneme.json"), "db", "path")),
        at_home(".kimi/mneme/mneme.db"),
    ],
    usual_place="`~/.kimi/mneme/mneme.db`; `db.path` in its settings",
    named_by={"MNEME_DB_PATH": ""},
    # Its search falls back on the raw event, which goes when the last memory drawn from it does.
    burial=Delete(
        companions={
            "observations": """SELECT raw_observation_id FROM structured_observations AS m
                WHERE id = :rowid AND NOT EXISTS (SELECT 1 FROM structured_observations
                    WHERE raw_observation_id = m.raw_observation_id AND id != m.id)"""
        }
    ),
    version=("SELECT max(version) FROM schema_versions", 18),
    caution="kimi-mneme's copies in .kimi/AGENTS.md and PROJECT.md stay until it next writes them.",
)

MNEMO = Layout(
    kind="mnemo",
    name="Mnemo",
    tried=Trial("sample", "2.0.0"),
    signature={"memories": "id content scope project_hash"},
    fields={
        **same_columns("content tags access_count created_at updated_at expires_at"),
        "type": "m.channel",
        "project": "CASE WHEN m.scope != 'global' THEN m.project_hash END",
        "is_global": "m.scope = 'global'",
    },
    optional="channel expires_at",
    live="coalesce(m.expires_at > strftime('%s', 'now') * 1000, 1)",
    places=lambda root: [at_home(".mnemo/memory.db")],
    usual_place="`~/.mnemo/memory.db`",
    named_by={"MNEMO_DATA_DIR": "memory.db"},
    burial=Delete(),
    server="mnemo-mcp",
    caution="A running Mnemo server overwrites this file. Team memories come back from .mnemo/team.json.",
)

VESTIGE = Layout(
    kind="vestige",
    name="Vestige (conorluddy)",
    tried=Trial("schema", "0.5.0"),
    signature={
        "memories": "id project_id type status",
        "memory_representations": "memory_id representation_type content",
        "projects": "id root_path git_remote",
    },
    fields={
        **same_columns("type confidence created_at updated_at"),
        "content": "r.content",
        "project": "coalesce(p.root_path, p.git_remote)",
    },
    joins="""JOIN memory_representations AS r ON r.memory_id = m.id AND r.representation_type = 'full'
        LEFT JOIN projects AS p ON p.id = m.project_id""",
    live="m.status = 'active'",
    places=lambda root: [folder / "memory.sqlite" for folder in children(at_home(".vestige/projects"))],
    usual_place="`~/.vestige/projects/*/memory.sqlite`",
    burial=Flag(
        "status",
        "'deleted'",
        cleared="'active'",
        after_burial=_vestige_records("memory.forgotten", deleted_at=NOW),
        after_restore=_vestige_records("memory.restored", deleted_at="NULL"),
    ),
    user_version=6,
    caution="Vestige finds a restored memory by meaning only after `vestige embed`.",
)

MCP_LOCAL_MEMORY = Layout(
    kind="mcp-local-memory",
    tried=Trial("sample", "1.0.7"),
    signature={"memories": "id content importance last_accessed", "entities": "", "todos": ""},
    fields=same_columns("content tags access_count created_at"),
    places=lambda root: [at_home(".memory/memory.db")],
    usual_place="`~/.memory/memory.db`",
    named_by={"MEMORY_DB_PATH": ""},
    burial=Delete(needs_rowid=True),
    guards=(
        Guard(
            "memories",
            "SELECT 1 WHERE :rowid = (SELECT max(rowid) FROM memories)",
            "It is the store's newest memory, and the next one saved would inherit its vector",
            "Apply again once another is saved, or have the agent use its `forget` tool.",
        ),
    ),
    caution="Entities that mcp-local-memory drew from a memory remain.",
)

_VERSIONS = """WITH RECURSIVE versions (id) AS (SELECT id FROM memories WHERE rowid = :rowid
    UNION SELECT m.id FROM memories AS m JOIN versions ON m.superseded_by = versions.id)"""

AGENT_MEMORY_MCP = Layout(
    kind="agent-memory-mcp",
    name="agent-memory-mcp (ipiton)",
    tried=Trial("program", "0.13.2, built with another SQLite driver"),
    signature={"memories": "id content title type sediment_layer"},
    fields={
        **same_columns("content title type tags access_count created_at updated_at"),
        "scope": "m.context",
        "expires_at": "m.valid_until",
    },
    optional="valid_until superseded_by",
    refine=_trim_go_times,
    live=f"""{not_past("valid_until")} AND coalesce(m.superseded_by, '') NOT IN (SELECT id FROM memories)""",
    places=lambda root: [within(root, "data/memory-store/memories.db")],
    usual_place="`data/memory-store/memories.db` in the repository",
    named_by={
        "MCP_MEMORY_DB_PATH": "",
        "MCP_DATA_PATH": "memory-store/memories.db",
        "MCP_ROOT": "data/memory-store/memories.db",
    },
    # It hides a superseded row only while the successor exists, so the earlier versions go along.
    burial=Delete(
        companions={
            "memories": f"{_VERSIONS} SELECT rowid FROM memories WHERE id IN versions AND rowid != :rowid",
            "memory_triples": f"{_VERSIONS} SELECT rowid FROM memory_triples WHERE memory_id IN versions",
        }
    ),
    user_version=1,
    caution="A running agent-memory-mcp notices a change within two seconds. Older versions need a restart.",
)

CLAUDE_MEM = Layout(
    kind="claude-mem",
    tried=Trial("sample", "13.25.3"),
    signature={"observations": "memory_session_id project narrative", "sdk_sessions": ""},
    table="observations",
    fields={
        **same_columns("title type facts created_at"),
        "content": "coalesce(nullif(m.narrative, ''), nullif(m.text, ''), m.title)",
        "project": "coalesce(m.merged_into_project, m.project)",
        "tags": "m.concepts",
        "paths": "m.files_modified",
    },
    optional="merged_into_project",
    refine=_add_facts,
    places=lambda root: [at_home(".claude-mem/claude-mem.db")],
    usual_place="`~/.claude-mem/claude-mem.db`",
    named_by={"CLAUDE_MEM_DATA_DIR": "claude-mem.db"},
    burial=Delete(),
    version=("SELECT max(version) FROM schema_versions", 52),
    guards=(
        Guard(
            "sync_entity_heads",
            """SELECT 1 FROM sync_entity_heads AS head, observations AS m
                WHERE m.id = :rowid AND head.kind = 'observation'
                AND head.origin_local_id = coalesce(m.origin_local_id, CAST(m.id AS TEXT))""",
            "claude-mem has synced it to other devices",
            "Delete it in claude-mem's viewer.",
        ),
    ),
    caution="claude-mem's session summaries and its Chroma index may repeat a memory.",
)

LAYOUTS = (
    QDRANT,
    REKAL_1,
    REKAL,
    AI_MEMORY,
    MCP_MEMORY_SERVICE,
    MNEMON,
    ENGRAM,
    KIMI_MNEME,
    MNEMO,
    VESTIGE,
    MCP_LOCAL_MEMORY,
    AGENT_MEMORY_MCP,
    CLAUDE_MEM,
)
"""The first that fits is taken."""


def usual_places(root: Path) -> dict[Path, str]:
    """Where stores may lie, each with the program that would have put it there."""
    places = {}
    for layout in LAYOUTS:
        for path in [*named_places(layout.named_by, os.environ, root), *layout.places(root)]:
            if path:
                places[root / path] = layout.kind
    return places


def named_places(named_by: Mapping[str, str], values: Mapping[str, str], folder: Path) -> Iterator[Path]:
    """Yield the files that these variables and flags point to, for a program that runs in `folder`."""
    for name, below in named_by.items():
        if path := named_path(values.get(name)):
            with suppress(OSError):
                yield from sorted((folder / path).glob(below)) if "*" in below else [folder / path / below]
