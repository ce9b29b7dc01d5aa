"""The SQLite stores that memcurate knows. To add one, describe it here and list it in LAYOUTS."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import platformdirs

from curator.clients.places import at_home, children, from_setting, from_variable, within
from curator.sources.fields import as_list, as_text, project_in_tags
from curator.sources.sqlite.layout import Delete, Flag, Guard, Layout

_UNTRIED = "writing to it has not been tried against the real program"


def _same(names: str) -> dict[str, str]:
    """Fields whose columns bear their own names."""
    return {name: f"m.{name}" for name in names.split()}


def _not_past(column: str) -> str:
    return f"coalesce(julianday(m.{column}) > julianday('now'), 1)"


def _in_metadata(name: str) -> str:
    return f"CASE WHEN json_valid(m.metadata) THEN json_extract(m.metadata, '$.{name}') END"


def _project_from_tags(record: dict[str, Any]) -> None:
    record["project"] = project_in_tags(record["tags"])


def _add_facts(record: dict[str, Any]) -> None:
    """The agent is given an observation's facts along with its narrative."""
    text = as_text(record["content"]) or ""
    facts = [f"- {fact}" for fact in as_list(record["facts"]) if fact not in text]
    record["content"] = "\n".join([text, *facts])


REKAL = Layout(
    kind="rekal",
    signature={"memories": "id content project tags created_at updated_at", "memory_vec_rowids": ""},
    fields=_same("content project tags created_at updated_at"),
    places=lambda root: [from_variable("REKAL_DB_PATH"), at_home(".rekal/memory.db")],
    burial=Delete(),
    rewritable="content",
)

REKAL_1 = replace(
    REKAL,
    signature={**REKAL.signature, "memories": "id content memory_type project", "memory_links": "to_id"},
    fields={**REKAL.fields, **_same("expires_at access_count"), "type": "m.memory_type"},
    optional="expires_at access_count",
    live=f"""{_not_past("expires_at")}
        AND m.id NOT IN (SELECT to_id FROM memory_links WHERE relation = 'supersedes')""",
)

AI_MEMORY = Layout(
    kind="ai-memory",
    signature={"memories": "id tier namespace title content priority"},
    fields={
        **_same("content title tags confidence access_count created_at updated_at expires_at"),
        "type": "m.memory_kind",
        "project": "nullif(m.namespace, 'global')",
    },
    optional="memory_kind confidence",
    # The loser of a resolved conflict is only ranked lower, so it is still served and still read.
    live=_not_past("expires_at"),
    places=lambda root: [
        from_variable("AI_MEMORY_DB"),
        from_setting(at_home(".config/ai-memory/config.toml"), "db"),
        at_home(".claude/ai-memory.db"),
        within(root, "ai-memory.db"),
    ],
    read_only=f"{_UNTRIED}; archive the memory with ai-memory itself",
)

MCP_MEMORY_SERVICE = Layout(
    kind="mcp-memory-service",
    signature={"memories": "content_hash content tags memory_type metadata created_at_iso"},
    key="content_hash",
    fields={
        **_same("content tags created_at updated_at"),
        "type": "m.memory_type",
        "access_count": f"coalesce({_in_metadata('access_count')}, 0)",
    },
    optional="deleted_at superseded_by",
    live="m.deleted_at IS NULL AND coalesce(m.superseded_by, '') = ''",
    refine=_project_from_tags,
    places=lambda root: [
        from_variable("MCP_MEMORY_SQLITE_PATH"),
        from_variable("MCP_MEMORY_SQLITEVEC_PATH"),
        from_variable("MCP_MEMORY_BASE_DIR", "sqlite_vec.db"),
        platformdirs.user_data_path("mcp-memory", appauthor=False) / "sqlite_vec.db",
        at_home(".local/share/mcp-memory/sqlite_vec.db"),
    ],
    # Its triggers leave the full-text index damaged after a DELETE, or an UPDATE of the text.
    burial=Flag("deleted_at", "(julianday('now') - julianday('1970-01-01')) * 86400"),
    version=("SELECT value FROM metadata WHERE key = 'schema_version'", 19),
)

MNEMON = Layout(
    kind="mnemon",
    signature={"documents": "collection hash content_type invalidated_at", "content": "hash doc"},
    table="documents",
    fields={
        **_same("title confidence access_count created_at updated_at"),
        "content": "content.doc",
        "type": "m.content_type",
        "project": "nullif(m.collection, 'default')",
    },
    joins="JOIN content ON content.hash = m.hash",
    live="m.invalidated_at IS NULL",
    places=lambda root: [
        from_variable("MNEMON_VAULT_DIR", "default.sqlite"),
        at_home(".mnemon/default.sqlite"),
    ],
    burial=Flag("invalidated_at", "datetime('now')"),
)

ENGRAM = Layout(
    kind="engram",
    signature={"memories": "id content entity category decay_rate"},
    fields={
        **_same("content tags confidence access_count created_at updated_at"),
        "type": "m.category",
        "project": "nullif(m.namespace, 'default')",
    },
    places=lambda root: [
        from_setting(at_home(".engram/config.json"), "dataDir", below="memory.db"),
        at_home(".engram/memory.db"),
    ],
    burial=Delete(),
)

KIMI_MNEME = Layout(
    kind="kimi-mneme",
    signature={"structured_observations": "project narrative raw_observation_id", "observations": "id"},
    table="structured_observations",
    fields={
        **_same("title type project facts created_at"),
        "content": "coalesce(nullif(m.narrative, ''), m.title)",
        "tags": "m.concepts",
        "paths": "m.files_modified",
    },
    refine=_add_facts,
    places=lambda root: [
        from_variable("MNEME_DB_PATH"),
        from_setting(at_home(".kimi/mneme/config.json"), "db", "path"),
        within(root, from_setting(within(root, ".mneme.json"), "db", "path")),
        at_home(".kimi/mneme/mneme.db"),
    ],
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
    signature={"memories": "id content scope project_hash"},
    fields={
        **_same("content tags access_count created_at updated_at expires_at"),
        "type": "m.channel",
        "project": "CASE WHEN m.scope != 'global' THEN m.project_hash END",
        "is_global": "m.scope = 'global'",
    },
    optional="channel expires_at",
    live="coalesce(m.expires_at > strftime('%s', 'now') * 1000, 1)",
    places=lambda root: [from_variable("MNEMO_DATA_DIR", "memory.db"), at_home(".mnemo/memory.db")],
    burial=Delete(),
    server="mnemo-mcp",
    caution="A running Mnemo server overwrites this file. Team memories come back from .mnemo/team.json.",
)

VESTIGE = Layout(
    kind="vestige",
    signature={
        "memories": "id project_id type status",
        "memory_representations": "memory_id representation_type content",
        "projects": "id root_path git_remote",
    },
    fields={
        **_same("type confidence created_at updated_at"),
        "content": "r.content",
        "project": "coalesce(p.root_path, p.git_remote)",
    },
    joins="""JOIN memory_representations AS r ON r.memory_id = m.id AND r.representation_type = 'full'
        LEFT JOIN projects AS p ON p.id = m.project_id""",
    live="m.status = 'active'",
    places=lambda root: [folder / "memory.sqlite" for folder in children(at_home(".vestige/projects"))],
    read_only=f"{_UNTRIED}; use `vestige forget ID`",
)

MCP_LOCAL_MEMORY = Layout(
    kind="mcp-local-memory",
    signature={"memories": "id content importance last_accessed", "entities": "", "todos": ""},
    fields=_same("content tags access_count created_at"),
    places=lambda root: [from_variable("MEMORY_DB_PATH"), at_home(".memory/memory.db")],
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

AGENT_MEMORY_MCP = Layout(
    kind="agent-memory-mcp",
    signature={"memories": "id content title type sediment_layer"},
    fields={
        **_same("content title type tags access_count created_at updated_at"),
        "scope": "m.context",
        "expires_at": "m.valid_until",
    },
    optional="valid_until superseded_by",
    live=f"""{_not_past("valid_until")} AND coalesce(m.superseded_by, '') NOT IN (SELECT id FROM memories)""",
    places=lambda root: [
        from_variable("MCP_MEMORY_DB_PATH"),
        from_variable("MCP_DATA_PATH", "memory-store/memories.db"),
        from_variable("MCP_ROOT", "data/memory-store/memories.db"),
        within(root, "data/memory-store/memories.db"),
    ],
    read_only=f"{_UNTRIED}; have the agent delete the memory",
)

CLAUDE_MEM = Layout(
    kind="claude-mem",
    signature={"observations": "memory_session_id project narrative", "sdk_sessions": ""},
    table="observations",
    fields={
        **_same("title type facts created_at"),
        "content": "coalesce(nullif(m.narrative, ''), nullif(m.text, ''), m.title)",
        "project": "coalesce(m.merged_into_project, m.project)",
        "tags": "m.concepts",
        "paths": "m.files_modified",
    },
    optional="merged_into_project",
    refine=_add_facts,
    places=lambda root: [
        from_variable("CLAUDE_MEM_DATA_DIR", "claude-mem.db"),
        at_home(".claude-mem/claude-mem.db"),
    ],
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
    return {root / path: layout.kind for layout in LAYOUTS for path in layout.places(root) if path}
