"""Brings an older store up to this version's format. A released migration is never changed.

Format 2 is written as data, because it is used in two ways. `migrate` changes the file. `add_stand_ins` lets the
audit, which must not write, read a store that nothing has migrated yet.
"""

import sqlite3
from typing import TYPE_CHECKING, NamedTuple

from curator.store.schema import APPLICATION_ID, FORMAT_1, FORMAT_VERSION

if TYPE_CHECKING:
    from sqlite_utils import Database


class NewColumn(NamedTuple):
    table: str
    name: str
    type: str
    default: str = "NULL"
    """The SQL value that rows of format 1 get."""


FORMAT_2_COLUMNS: list[NewColumn] = [
    NewColumn("memories", "stays_in_origin", "INTEGER", "0"),
    NewColumn("memories", "confirmed_secrets", "TEXT", "'[]'"),
    NewColumn("memories", "not_secrets", "TEXT", "'[]'"),
    NewColumn("memories", "expiry_chosen", "INTEGER", "0"),
    NewColumn("memories", "proposed_by", "TEXT"),
    NewColumn("occurrences", "secrets", "TEXT"),
    NewColumn("sources", "header", "TEXT"),
    NewColumn("links", "said_by", "TEXT"),
    NewColumn("shared_files", "standing", "TEXT", "''"),
    NewColumn("shared_files", "details", "TEXT", "'{}'"),
]

FORMAT_2_TABLES: dict[str, str] = {
    "audit_inputs": """(memory_key INTEGER NOT NULL, checkout_id INTEGER NOT NULL, input INTEGER NOT NULL,
                        PRIMARY KEY (memory_key, checkout_id, input)) WITHOUT ROWID""",
    "audited_states": "(checkout_id INTEGER PRIMARY KEY, version TEXT NOT NULL, state TEXT NOT NULL)",
    "jobs": """(project_id INTEGER NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL, ticket TEXT NOT NULL,
                at TEXT NOT NULL, PRIMARY KEY (project_id, id))""",
    "asked": """(project_id INTEGER NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL, agent TEXT NOT NULL,
                 model TEXT, revision TEXT, at TEXT NOT NULL, PRIMARY KEY (project_id, kind, subject)) WITHOUT ROWID""",
    "opinions": """(id INTEGER PRIMARY KEY, project_id INTEGER NOT NULL, memory_id TEXT NOT NULL, topic TEXT NOT NULL,
                    details TEXT NOT NULL, UNIQUE (project_id, memory_id, topic))""",
    "watches": """(watch TEXT NOT NULL, opinion_id INTEGER NOT NULL,
                   PRIMARY KEY (watch, opinion_id), UNIQUE (opinion_id, watch)) WITHOUT ROWID""",
    "summaries": """(id INTEGER PRIMARY KEY, batch_id INTEGER NOT NULL, memory_key INTEGER NOT NULL,
                     file TEXT NOT NULL, part TEXT NOT NULL, old_line TEXT NOT NULL, new_line TEXT NOT NULL,
                     is_written INTEGER NOT NULL DEFAULT 0)""",
    "vectors": "(memory_key INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL)",
}
"""For each new table, this holds what follows its name in `CREATE TABLE`."""

FORMAT_2_STATEMENTS: list[str] = [
    "CREATE INDEX memories_in_files ON memories (file) WHERE file IS NOT NULL",
    "CREATE INDEX memories_not_secret ON memories (key) WHERE not_secrets <> '[]'",
    # A vector gives much of its text away, so it must not outlast a purge or a masking.
    """CREATE TRIGGER vectors_follow_text AFTER UPDATE OF content, title ON memories
       WHEN NEW.content IS NOT OLD.content OR NEW.title IS NOT OLD.title
       BEGIN DELETE FROM vectors WHERE memory_key = OLD.key; END""",
    "CREATE INDEX links_by_agents ON links (memory_key) WHERE said_by IS NOT NULL",
    # Nor must the checksums of its words.
    """CREATE TRIGGER audit_inputs_follow_text AFTER UPDATE OF content ON memories WHEN NEW.content IS NOT OLD.content
       BEGIN DELETE FROM audit_inputs WHERE memory_key = OLD.key; END""",
    # Every source is read once more, to tell its proven secrets from guesses and to find those that were missed.
    "UPDATE sources SET fingerprint = NULL WHERE NOT transcript",
    # Hindsight was the only server, so its kind was not recorded.
    """UPDATE sources SET options = '{"server": "hindsight"}' WHERE kind = 'hindsight'""",
    # An approval used to condemn the near-copies on its card. Those that are still in their origins stay there.
    "INSERT INTO own_write VALUES (2)",
    """UPDATE memories SET stays_in_origin = 1 WHERE status = 'superseded'
       AND key NOT IN (SELECT memory_key FROM stashes)
       AND 'approve' = (SELECT b.action FROM log l JOIN batches b ON b.id = l.batch_id
                        WHERE l.memory_key = memories.key AND l.action = 'supersede' ORDER BY l.id DESC)""",
    # What a shared file retired is no verdict of this person's, so the next checkout may take it back.
    """UPDATE memories SET stays_in_origin = 1 WHERE status IN ('buried', 'superseded') AND NOT withdrawn
       AND key IN (SELECT memory_key FROM shared_files)
       AND 'scan' = (SELECT b.via FROM log l JOIN batches b ON b.id = l.batch_id WHERE l.memory_key = memories.key
                     AND json_extract(l.after, '$.status') IS NOT NULL ORDER BY l.id DESC)""",
    # A digest ended in two flags, of which the first said whether the file was committed.
    "UPDATE shared_files SET digest = '', revision = CASE WHEN digest LIKE '% 1_' THEN revision END",
    """UPDATE memories SET expiry_chosen = 1 WHERE 'edit' = (SELECT action FROM log WHERE memory_key = memories.key
       AND json_extract(after, '$.expires_at') IS NOT NULL ORDER BY id DESC)""",
    "DELETE FROM own_write WHERE held = 2",
]
"""These run last, to make indexes and to correct the rows of format 1."""


def migrate(connection: sqlite3.Connection) -> None:
    """Apply the migrations that the store lacks. The caller holds the write lock."""
    import sqlite_utils  # Imported late: a store that is up to date opens without it.

    migrations = sqlite_utils.Migrations("memcurate")

    @migrations()
    def format_1(db: "Database") -> None:
        db.executescript(FORMAT_1)

    @migrations()
    def format_2(db: "Database") -> None:
        # This avoids the library's `transform`, which would drop the triggers that guard the log.
        for table, name, sql_type, default in FORMAT_2_COLUMNS:
            db.execute(f"ALTER TABLE {table} ADD COLUMN {name} {sql_type} DEFAULT {default}")
        for table, definition in FORMAT_2_TABLES.items():
            db.execute(f"CREATE TABLE {table} {definition}")
        for statement in FORMAT_2_STATEMENTS:
            db.execute(statement)

    migrations.apply(sqlite_utils.Database(connection, recursive_triggers=False, execute_plugins=False))
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def add_stand_ins(connection: sqlite3.Connection) -> None:
    """Make a store of format 1 answer this connection's queries for format 2, without changing its file."""
    for table, definition in FORMAT_2_TABLES.items():
        connection.execute(f"CREATE TEMP TABLE {table} {definition}")
    # SQLite looks a name up among the temporary ones first, so each view hides its table.
    for table in {column.table for column in FORMAT_2_COLUMNS}:
        added = [f"{column.default} AS {column.name}" for column in FORMAT_2_COLUMNS if column.table == table]
        connection.execute(f"CREATE TEMP VIEW {table} AS SELECT *, {', '.join(added)} FROM main.{table}")
