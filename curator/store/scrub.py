"""Removes every trace of a text from the store's files."""

import json
from collections.abc import Collection

from curator.store.database import BUSY_SECONDS, EACH, Database, each
from curator.store.opinions import OpinionRows
from curator.text.redaction import MASK

PURGED = "[purged]"

_PENDING = "scrub-pending"
_READER_PATIENCE_MS = 2000
_SHORTEST_SOUGHT_TEXT = 8
_QUOTING_COLUMNS = (
    ("evidence", "quote"),
    ("evidence", "context"),
    ("links", "why"),
    ("sources", "error"),
    ("summaries", "old_line"),
    ("summaries", "new_line"),
)


def erase_texts(db: Database, key: int) -> None:
    """Overwrite all wordings, quotes and saved copies of one memory, and its text wherever others quote it."""
    versions = db.column(
        "SELECT version FROM log WHERE memory_key = ?1 UNION SELECT version FROM memories WHERE key = ?1 "
        "UNION SELECT json_extract(before, '$.version') FROM log WHERE memory_key = ?1",
        (key,),
    )
    wordings = db.column(f"SELECT DISTINCT body FROM texts WHERE id IN {EACH}", (each(versions),))
    db.execute(f"UPDATE texts SET title = NULL, body = ? WHERE id IN {EACH}", (PURGED, each(versions)))
    db.execute(
        "UPDATE memories SET title = NULL, content = ?, tags = '[]', paths = '[]', review_when = '[]', "
        "scope = NULL WHERE key = ?",
        (PURGED, key),
    )
    db.execute("UPDATE evidence SET quote = ?, context = NULL WHERE memory_key = ?", (PURGED, key))
    db.execute("DELETE FROM active_text WHERE rowid = ?", (key,))
    db.execute(
        "UPDATE sources SET header = NULL WHERE id IN (SELECT source_id FROM occurrences WHERE memory_key = ?)",
        (key,),
    )
    for table in "stashes", "findings":
        db.execute(f"DELETE FROM {table} WHERE memory_key = ?", (key,))
    OpinionRows(db).erase_about(db.value("SELECT id FROM memories WHERE key = ?", (key,)))
    _erase_quotations(
        db, [text for text in wordings if len(text) >= _SHORTEST_SOUGHT_TEXT and text != PURGED]
    )
    request_scrub(db)


def erase_secret(db: Database, value: str) -> None:
    """Mask a value in the earlier wordings and quotes that hold it. The caller gives the memory a new wording."""
    db.execute("UPDATE texts SET title = replace(title, ?1, ?2) WHERE instr(title, ?1)", (value, MASK))
    _erase_quotations(db, [value], MASK)
    request_scrub(db)


def holders_of(db: Database, text: str) -> list[int]:
    """Return the keys of the memories, in any project, that hold this text whole."""
    if len(text) < _SHORTEST_SOUGHT_TEXT:
        return []
    sql = "SELECT key FROM memories WHERE project_id IS NOT NULL AND (instr(content, ?1) OR instr(title, ?1))"
    return db.column(sql, (text,))


def request_scrub(db: Database) -> None:
    """Note, in the transaction that overwrote a text, that old copies may linger in free pages and the WAL."""
    db.set_meta(_PENDING, "1")


def scrub_is_pending(db: Database) -> bool:
    return db.get_meta(_PENDING) is not None


def finish_scrub(db: Database) -> bool:
    """Rewrite the files if that was requested. Return False if a reader held old pages, so a later call retries."""
    if not scrub_is_pending(db):
        return True
    with db.transaction():
        db.execute("INSERT INTO active_text (active_text) VALUES ('optimize')")
    db.execute("VACUUM")
    db.execute(f"PRAGMA busy_timeout = {_READER_PATIENCE_MS}")
    try:
        blocked = db.value("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")
    if not blocked:
        db.set_meta(_PENDING, None)
    return not blocked


def _erase_quotations(db: Database, texts: Collection[str], blank: str = PURGED) -> None:
    for text in texts:
        for table, column in _QUOTING_COLUMNS:
            db.execute(
                f"UPDATE {table} SET {column} = replace({column}, ?1, ?2) WHERE instr({column}, ?1)",
                (text, blank),
            )
        db.execute(
            "UPDATE texts SET body = replace(body, ?1, ?2) "
            "WHERE instr(body, ?1) AND id NOT IN (SELECT version FROM memories WHERE version IS NOT NULL)",
            (text, blank),
        )
        OpinionRows(db).erase_holding(json.dumps(text, ensure_ascii=False)[1:-1])
        # Findings are JSON, and a cache: the next audit writes them again.
        if db.execute("DELETE FROM findings WHERE instr(details, ?)", (json.dumps(text)[1:-1],)).rowcount:
            db.execute("UPDATE checkouts SET fingerprint = NULL")
