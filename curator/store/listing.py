"""Ordered lists of memories, as keys: a screen reads only the rows that it shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from curator.model.finding import Harm
from curator.model.query import Query
from curator.store.database import Database
from curator.store.filters import Filter, is_fuzzy
from curator.store.log import LAST_STATUS_CHANGE
from curator.store.standing import concerns_query
from curator.store.view import LIVING_SQL, View

_FUZZY_CUTOFF = 80


class Shelf(StrEnum):
    QUEUE = "queue"
    ACTIVE = "active"
    GRAVE = "grave"
    ALL = "all"


class Order(StrEnum):
    NEWEST = "newest"
    PATH = "path"
    OWNER = "owner"
    EXPIRY = "expiry"


_SHELF_SQL = {
    Shelf.ACTIVE: "m.status = 'active'",
    Shelf.GRAVE: f"m.status NOT {LIVING_SQL}",
    Shelf.ALL: "1",
}
_ORDER_SQL = {
    Order.NEWEST: "m.key DESC",
    Order.PATH: "coalesce(json_extract(m.paths, '$[0]'), m.file) NULLS LAST, m.line, m.key",
    Order.OWNER: "lower(m.owner) NULLS LAST, m.key",
    Order.EXPIRY: "m.pinned, m.expires_at NULLS LAST, m.key",
}


@dataclass(frozen=True, slots=True)
class Listing:
    keys: list[int]
    clusters: dict[int, int]
    """In the queue: the cluster of each key that has one."""
    fuzzy: bool = False
    """Nothing held the words as typed, so these resemble them."""

    def cards(self) -> tuple[list[int], dict[int, list[int]]]:
        """One key for each cluster, and all the keys that each such card stands for."""
        first: dict[int, int] = {}
        members: dict[int, list[int]] = {}
        for key, cluster in self.clusters.items():
            members.setdefault(first.setdefault(cluster, key), []).append(key)
        heads = [key for key in self.keys if key in members or key not in self.clusters]
        return heads, {head: keys for head, keys in members.items() if len(keys) > 1}


def list_keys(
    db: Database, view: View, shelf: Shelf, query: Query, order: Order, at: datetime, me: Sequence[str]
) -> Listing:
    """The queue goes by harm and the grave by time of death; `order` is for the other shelves."""
    rows = _rows(db, view, shelf, query, order, Filter(query, view, at, me))
    fuzzy = not rows and any(map(is_fuzzy, query.terms))
    if fuzzy:
        _teach_resemblance(db)
        rows = _rows(db, view, shelf, query, order, Filter(query, view, at, me, fuzzy=True))
    return Listing([key for key, _ in rows], {key: cluster for key, cluster in rows if cluster}, fuzzy)


def _rows(
    db: Database, view: View, shelf: Shelf, query: Query, order: Order, chosen: Filter
) -> list[tuple[int, int | None]]:
    condition = f"{view.sees()} AND {chosen.sql}"
    if shelf is Shelf.QUEUE:
        return db.rows(_queue_sql(view, condition, query), chosen.parameters)
    ordering = _ORDER_SQL[order]
    if shelf is Shelf.GRAVE:
        ordering = f"{LAST_STATUS_CHANGE} DESC"
        if not query.asks_for("is", "withdrawn"):
            condition += " AND NOT m.withdrawn"
    sql = f"SELECT m.key, NULL FROM memories m WHERE {_SHELF_SQL[shelf]} AND {condition} ORDER BY {ordering}"
    return db.rows(sql, chosen.parameters)


def _queue_sql(view: View, condition: str, query: Query) -> str:
    unfolded = query.asks_for("is", "low") or query.asks_for("confidence", "low")
    worth_showing = "1" if unfolded else f"m.confidence <> 'low' OR open.harm = {Harm.RISK:d}"
    return f"""
        WITH open AS (
            SELECT c.memory_key, min(c.harm) AS harm FROM ({concerns_query(view)}) c
            WHERE c.signature IS NULL OR NOT instr((SELECT accepted FROM memories WHERE key = c.memory_key),
                                                   '"' || c.signature || '"')
            GROUP BY c.memory_key
        )
        SELECT m.key, m.cluster FROM memories m LEFT JOIN open ON open.memory_key = m.key
        WHERE m.status {LIVING_SQL} AND {condition}
          AND CASE m.status WHEN 'active' THEN open.harm IS NOT NULL ELSE {worth_showing} END
        ORDER BY coalesce(open.harm, {Harm.NONE:d}),
                 CASE m.confidence WHEN 'high' THEN 0 WHEN 'medium' THEN 1 ELSE 2 END, m.sightings DESC, m.key
    """


def _teach_resemblance(db: Database) -> None:
    from rapidfuzz.fuzz import partial_ratio  # Imported late: most filters find their words as typed.

    def resembles(word: str, text: str) -> bool:
        return len(text) >= len(word) and bool(partial_ratio(word, text.lower(), score_cutoff=_FUZZY_CUTOFF))

    db.connection.create_function("resembles", 2, resembles, deterministic=True)
