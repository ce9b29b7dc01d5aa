"""Keeps the links between memories, their clusters, and which memories have yet to be compared."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from curator.model.memory import Relation
from curator.store.database import EACH, Database, each
from curator.store.rows import decode
from curator.store.view import LIVING_SQL

_SELECT = f"""
    SELECT key, content, project_id, title, file, scope, paths, tracked, status {LIVING_SQL}, cluster
    FROM memories m WHERE NOT purged AND NOT withdrawn AND (
        NOT tracked OR status NOT {LIVING_SQL} OR EXISTS (SELECT 1 FROM checkout_entries WHERE memory_key = m.key)
    )
"""


def unrelated_keys(db: Database) -> list[int]:
    return db.column("SELECT key FROM memories WHERE NOT related AND project_id IS NOT NULL")


def waiting_rows(db: Database) -> list[tuple[Any, ...]]:
    """Return the living memories that have yet to be compared."""
    return _rows(db, f"NOT related AND status {LIVING_SQL} AND project_id IS NOT NULL", ())


def settled_rows(db: Database, projects: Collection[int] | None) -> list[tuple[Any, ...]]:
    """Return what new memories are compared with, the grave included. None stands for all projects."""
    condition = f"(related OR status NOT {LIVING_SQL}) AND project_id"
    if projects is None:
        return _rows(db, f"{condition} IS NOT NULL", ())
    return _rows(db, f"{condition} IN {EACH}", (each(projects),))


def add_links(db: Database, links: Sequence[tuple[int, int, str, str | None]]) -> None:
    """Write each link in both directions, if both memories remain. A link is two keys, a relation and a reason."""
    named = {key for link in links for key in link[:2]}
    kept = set(db.column(f"SELECT key FROM memories WHERE key IN {EACH}", (each(named),)))
    db.execute_many(
        "INSERT OR REPLACE INTO links VALUES (?1, ?2, ?3, ?4, NULL), (?2, ?1, ?3, ?4, NULL)",
        (link for link in links if link[0] in kept and link[1] in kept),
    )


def copies_left_by_fixes(db: Database, keys: Collection[int]) -> set[frozenset[int]]:
    """Pair each of these memories that a fix made with the copies of the text that it replaced."""
    fixes = (
        "SELECT new.key, old.key AS old_key, old.cluster FROM memories new "
        f"JOIN memories old ON old.superseded_by = new.id WHERE new.key IN {EACH} AND EXISTS ("
        "SELECT 1 FROM log l JOIN batches b ON b.id = l.batch_id WHERE l.memory_key = old.key AND b.action = 'fix')"
    )
    rows = db.rows(
        f"WITH fixes AS ({fixes}) SELECT f.key, l.other_key FROM fixes f "
        "JOIN links l ON l.memory_key = f.old_key AND l.relation = 'duplicate' "
        "UNION SELECT f.key, m.key FROM fixes f JOIN memories m ON m.cluster = f.cluster",
        (each(keys),),
    )
    return set(map(frozenset, rows))


def add_agents_link(db: Database, key: int, other: int, relation: Relation, why: str, said_by: str) -> None:
    """Link two memories on an agent's word, unless the rules show them so already. It makes no cluster."""
    keys = (key, other)
    sql = (
        "SELECT a.cluster FROM memories a, memories b WHERE a.key = ? AND b.key = ? AND a.cluster = b.cluster"
    )
    cluster = db.value(sql, keys)
    linked_as = db.value("SELECT relation FROM links WHERE memory_key = ? AND other_key = ?", keys)
    if relation is Relation.DUPLICATE and cluster:
        return
    if relation is Relation.CONTRADICTION and linked_as == relation:
        return
    if cluster:  # One verdict must not cover two opposites.
        db.execute("UPDATE memories SET cluster = NULL WHERE key = ?", (other if key == cluster else key,))
    sql = "INSERT OR REPLACE INTO links VALUES (?1, ?2, ?3, ?4, ?5), (?2, ?1, ?3, ?4, ?5)"
    db.execute(sql, (*keys, str(relation), why, said_by))


def agents_word(db: Database, key: int, other: int) -> tuple[str, str] | None:
    """Return the reason and the byline of a link, if an agent made it."""
    sql = "SELECT why, said_by FROM links WHERE memory_key = ? AND other_key = ? AND said_by IS NOT NULL"
    rows = db.rows(sql, (key, other))
    return rows[0] if rows else None


def set_clusters(db: Database, clusters: Mapping[int, int]) -> None:
    db.execute_many("UPDATE memories SET cluster = ?2 WHERE key = ?1", sorted(clusters.items()))


def mark_related(db: Database, keys: Collection[int]) -> None:
    db.execute(f"UPDATE memories SET related = 1 WHERE key IN {EACH}", (each(keys),))


def _rows(db: Database, condition: str, parameters: tuple[str, ...]) -> list[tuple[Any, ...]]:
    rows = db.rows(f"{_SELECT} AND {condition} ORDER BY key", parameters)
    return [(*row[:6], decode("paths", row[6]) or (), *row[7:]) for row in rows]
