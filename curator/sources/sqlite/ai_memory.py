"""ai-memory's store. A burial moves the row to its archive, and removes the rows that refer to it."""

from curator.clients.places import at_home, from_setting, within
from curator.sources.base import Trial
from curator.sources.sqlite.expressions import NOW, in_metadata, not_past, same_columns
from curator.sources.sqlite.layout import Archive, Delete, Guard, Layout


def _rows_naming_it(table: str, *columns: str) -> dict[str, str]:
    """Return a companion: the rows of a table that hold the memory's id in one of these columns."""
    own_id = "(SELECT id FROM memories WHERE rowid = :rowid)"
    return {table: f"SELECT rowid FROM {table} WHERE {' OR '.join(f'{name} = {own_id}' for name in columns)}"}


AI_MEMORY = Layout(
    kind="ai-memory",
    tried=Trial("schema", "0.7.0, schema 54"),
    signature={"memories": "id tier namespace title content priority"},
    fields={
        **same_columns("content title tags confidence access_count created_at updated_at expires_at"),
        "type": "m.memory_kind",
        "project": "nullif(m.namespace, 'global')",
    },
    optional="memory_kind confidence atomised_into metadata",
    # The loser of a resolved conflict is only ranked lower, so it is still served and still read.
    # A memory that it has split into smaller ones is not.
    live=f"""{not_past("expires_at")}
        AND (coalesce(m.atomised_into, 0) = 0 OR {in_metadata("atomisation_archived_at")} IS NULL)""",
    places=lambda root: [
        from_setting(at_home(".config/ai-memory/config.toml"), "db"),
        at_home(".claude/ai-memory.db"),
        at_home(".local/share/ai-memory/memories.db"),
        within(root, "ai-memory.db"),
    ],
    usual_place=(
        "`ai-memory.db` in the repository or `~/.claude`; `~/.local/share/ai-memory/memories.db`; "
        "`db` in its `config.toml`"
    ),
    named_by={"AI_MEMORY_DB": "", "--db": ""},
    burial=Delete(
        companions={
            **_rows_naming_it("namespace_meta", "standard_id"),
            **_rows_naming_it("memory_links", "source_id", "target_id"),
            **_rows_naming_it("memory_transcript_links", "memory_id"),
            **_rows_naming_it("recall_observations", "memory_id", "consumed_by_memory_id"),
            **_rows_naming_it("confidence_shadow_observations", "memory_id"),
        },
        archive=Archive(
            "archived_memories",
            {
                "archived_at": NOW,
                "archive_reason": "'Retired with memcurate'",
                "original_tier": "tier",
                "original_expires_at": "expires_at",
            },
        ),
    ),
    version=("SELECT max(version) FROM schema_version", 54),
    guards=(
        Guard(
            "memories",
            "SELECT 1 FROM memories WHERE atom_of = (SELECT id FROM memories WHERE rowid = :rowid)",
            "Smaller memories that ai-memory drew from it refer to it",
            "Bury those and apply, then apply again.",
            column="atom_of",
        ),
        Guard(
            "memories",
            "SELECT 1 FROM memories WHERE rowid = :rowid AND encrypted_envelope IS NOT NULL",
            "ai-memory has encrypted it",
            "Archive it with ai-memory itself.",
            column="encrypted_envelope",
        ),
    ),
    caution="ai-memory keeps a buried memory in its archive, until it purges that.",
)
