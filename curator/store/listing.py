"""Lists memories in order. A list holds only keys, so that a screen reads only the rows that it shows."""

import json
from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from itertools import filterfalse
from typing import NamedTuple

from curator.model.query import Query
from curator.model.rank import RANK_OF_HARM, RANK_OF_RULE, Rank
from curator.model.times import format_time
from curator.store.database import EACH, Database, each
from curator.store.deleted import DELETED_KEYS
from curator.store.filters import FUZZY_CUTOFF, Filter
from curator.store.log import LAST_STATUS_CHANGE
from curator.store.rules import concerns_query
from curator.store.view import LIVING_SQL, View, past_lease_sql

_FEW = 20_000
"""Fewer rows than this are looked up one by one, which is then quicker than reading them all."""
_FIRST_ROWS = 500


class ListKind(StrEnum):
    QUEUE = "queue"
    ACTIVE = "active"
    GRAVE = "grave"
    ALL = "all"


class Order(StrEnum):
    NEWEST = "newest"
    PATH = "path"
    OWNER = "owner"
    EXPIRY = "expiry"


_CONDITIONS = {
    ListKind.ACTIVE: ("m.status = 'active'", f"m.status {LIVING_SQL}"),
    ListKind.GRAVE: (f"m.status NOT {LIVING_SQL} AND NOT m.withdrawn", f"m.status NOT {LIVING_SQL}"),
    ListKind.ALL: ("NOT (m.withdrawn AND m.stays_in_origin)", "1"),  # That is `is_on_another_branch`.
}
"""Each list has one condition for its default form and one for when it is unfolded."""
_RANK_SQL = (
    "CASE "
    + "".join(f"WHEN c.rule = '{rule}' THEN {rank:d} " for rule, rank in RANK_OF_RULE.items())
    + "".join(f"WHEN c.harm = {harm:d} THEN {rank:d} " for harm, rank in RANK_OF_HARM.items())
    + "END"
)
"""This is `rank_of` for a row `c` of the concerns."""
_ORDER_SQL = {
    Order.NEWEST: "m.key DESC",
    Order.PATH: "coalesce(json_extract(m.paths, '$[0]'), m.file) NULLS LAST, m.line, m.key",
    Order.OWNER: "lower(m.owner) NULLS LAST, m.key",
    Order.EXPIRY: "m.pinned, m.expires_at NULLS LAST, m.key",
}


@dataclass(frozen=True, slots=True)
class Listing:
    keys: list[int]
    clusters: dict[int, int] = field(default_factory=dict)
    """In the queue, this gives the cluster of each key that has one, in the order of `keys`."""
    fuzzy: bool = False
    """Nothing held the words as typed, so these resemble them."""
    ranks: dict[int, int] = field(default_factory=dict)
    """In the queue, this gives the `Rank` of each key that has one. It may hold keys that a filter has left out."""

    def cards(self) -> tuple[list[int], dict[int, list[int]]]:
        """Return one key for each cluster, and all the keys that each such card stands for."""
        members = near_copies_in(self.clusters)
        folded = {key for keys in members.values() for key in keys[1:]}
        return list(filterfalse(folded.__contains__, self.keys)), members

    def only(self, keys: list[int]) -> "Listing":
        """Return the part of the listing that has these keys, which must be in its order."""
        clusters = {key: self.clusters[key] for key in filter(self.clusters.__contains__, keys)}
        return replace(self, keys=keys, clusters=clusters)

    def without(self, gone: Set[int]) -> "Listing":
        clusters = {key: cluster for key, cluster in self.clusters.items() if key not in gone}
        return Listing(list(filterfalse(gone.__contains__, self.keys)), clusters, self.fuzzy, self.ranks)


class FilePosition(NamedTuple):
    """This says where a memory stands in a text file. Places sort in file order."""

    project_id: int
    file: str
    line: int
    tracked: bool
    is_deleted: bool


@dataclass(frozen=True, slots=True)
class Counts:
    active: int = 0
    grave: int = 0
    expired: int = 0
    folded: int = 0
    """These are the low-confidence candidates, which the queue shows only when asked."""
    run_out: int = 0
    """A sweep would expire this many."""


def near_copies_in(clusters: Mapping[int, int]) -> dict[int, list[int]]:
    """Return the keys of each cluster that has several, by the first of them."""
    by_cluster: dict[int, list[int]] = {}
    for key, cluster in clusters.items():
        by_cluster.setdefault(cluster, []).append(key)
    return {keys[0]: keys for keys in by_cluster.values() if len(keys) > 1}


def is_unfolded(shelf: ListKind, query: Query) -> bool:
    """Tell whether a filter asks for what its list leaves out by default."""
    if shelf is ListKind.QUEUE:
        return query.asks_for("is", "low") or query.asks_for("confidence", "low")
    if shelf is ListKind.ACTIVE:
        return query.asks_for("is", "living")
    return query.asks_for("is", "withdrawn")


def list_shelf(
    db: Database,
    view: View,
    shelf: ListKind,
    order: Order,
    at: datetime,
    *,
    unfolded: bool,
    always_loaded: Collection[str] = (),
) -> Listing:
    """List the queue by rank, the grave by time of death, and the others in the given order.

    `always_loaded` names the files that agents read in every conversation.
    """
    if shelf is ListKind.QUEUE:
        return _list_queue(db, view, at, unfolded, always_loaded)
    condition = f"{_CONDITIONS[shelf][unfolded]} AND {view.sees()}"
    ordering = f"{LAST_STATUS_CHANGE} DESC" if shelf is ListKind.GRAVE else _ORDER_SQL[order]
    return Listing(_keys(db, f"SELECT m.key FROM memories m WHERE {condition} ORDER BY {ordering}", {}))


def narrow(db: Database, listing: Listing, chosen: Filter) -> Listing:
    """Return the part of a listing that fits a filter, in the same order."""
    if not listing.keys:
        return listing
    if chosen.fuzzy:
        _register_resembles(db)
    sql, parameters = f"SELECT m.key FROM memories m WHERE {chosen.sql}", dict(chosen.parameters)
    if len(listing.keys) < _FEW:
        sql += " AND m.key IN (SELECT value FROM json_each(:keys))"
        parameters["keys"] = each(listing.keys)
    wanted = set(_keys(db, sql, parameters))
    narrowed = listing.only(list(filter(wanted.__contains__, listing.keys)))
    return replace(narrowed, fuzzy=listing.fuzzy or chosen.fuzzy)


def first_of_queue(db: Database, view: View, at: datetime, always_loaded: Collection[str]) -> Listing | None:
    """Return the top of a long queue, from the findings alone. Return None if the whole is as quick to list."""
    if (db.value("SELECT max(key) FROM memories") or 0) < _FEW:
        return None
    return _list_queue(db, view, at, False, always_loaded, only_first=True)


def places_in_files(db: Database, view: View) -> dict[int, FilePosition]:
    """Return the place of each living memory that stands in a text file, by its key."""
    rows = db.rows(
        f"SELECT m.key, m.project_id, m.file, coalesce(m.line, 0), m.tracked, m.key IN ({DELETED_KEYS}) "
        "FROM memories m "
        f"WHERE m.file IS NOT NULL AND m.status {LIVING_SQL} AND {view.sees()}"
    )
    return {key: FilePosition(*place) for key, *place in rows}


def count_shelves(db: Database, view: View, at: datetime, grace_start: datetime) -> Counts:
    deadline = "CASE status WHEN 'candidate' THEN ? WHEN 'active' THEN ? END"
    (counts,) = db.rows(
        f"""
        SELECT count(*) FILTER (WHERE status = 'active'),
               count(*) FILTER (WHERE status NOT {LIVING_SQL} AND NOT withdrawn),
               count(*) FILTER (WHERE status = 'expired'),
               count(*) FILTER (WHERE confidence = 'low' AND status = 'candidate'),
               count(*) FILTER (WHERE {past_lease_sql(deadline)})
        FROM memories m WHERE {view.sees()}
        """,
        (format_time(at), format_time(grace_start)),
    )
    return Counts(*counts)


def count_sightings(db: Database, keys: Collection[int]) -> int:
    return int(db.value(f"SELECT total(sightings) FROM memories WHERE key IN {EACH}", (each(keys),)))


def longest(db: Database, keys: Collection[int], limit: int) -> list[int]:
    sql = f"SELECT key FROM memories WHERE key IN {EACH} ORDER BY length(content) DESC, key LIMIT ?"
    return db.column(sql, (each(keys), limit))


def _list_queue(
    db: Database,
    view: View,
    at: datetime,
    unfolded: bool,
    always_loaded: Collection[str],
    *,
    only_first: bool = False,
) -> Listing:
    worth_showing = "1" if unfolded else f"m.confidence <> 'low' OR open.rank = {Rank.RISK:d}"
    least_rank = (
        "CASE WHEN m.file IN (SELECT value FROM json_each(:loaded)) "
        f"THEN {Rank.ALWAYS_LOADED:d} ELSE {Rank.NONE:d} END"
    )
    if only_first:
        tables, limit = "open CROSS JOIN memories m", _FIRST_ROWS
    else:
        tables, limit = "memories m LEFT JOIN open", -1
    ((keys, ranks, clusters),) = db.rows(
        f"""
        WITH open AS (
            SELECT c.memory_key, min({_RANK_SQL}) AS rank FROM ({concerns_query(view)}) c
            WHERE c.signature IS NULL OR NOT instr((SELECT accepted FROM memories WHERE key = c.memory_key),
                                                   '"' || c.signature || '"')
            GROUP BY c.memory_key
        )
        SELECT json_group_array(key),
               json_group_array(place) FILTER (WHERE place < {Rank.NONE:d}),
               json_group_array(json_array(key, cluster)) FILTER (WHERE cluster)
        FROM (
            SELECT m.key, m.cluster, min(coalesce(open.rank, {Rank.NONE:d}), {least_rank}) AS place
            FROM {tables} ON open.memory_key = m.key
            WHERE m.status {LIVING_SQL} AND {view.sees()}
              AND CASE m.status WHEN 'active' THEN open.rank IS NOT NULL ELSE {worth_showing} END
            ORDER BY place, {least_rank},
                     CASE m.confidence WHEN 'high' THEN 0 WHEN 'medium' THEN 1 ELSE 2 END,
                     m.sightings DESC, m.key
            LIMIT {limit:d}
        )
        """,
        {"now": format_time(at), "loaded": each(always_loaded)},
    )
    ordered = json.loads(keys)
    # The keys that have a rank come first, so the shorter list lines up with them.
    return Listing(
        ordered, dict(json.loads(clusters)), ranks=dict(zip(ordered, json.loads(ranks), strict=False))
    )


def _keys(db: Database, sql: str, parameters: dict[str, object]) -> list[int]:
    # The keys come as one value, since fetching them row by row costs more than finding them.
    keys: list[int] = json.loads(db.value(f"SELECT json_group_array(key) FROM ({sql})", parameters))
    return keys


def _register_resembles(db: Database) -> None:
    from rapidfuzz.fuzz import partial_ratio  # Imported late: most filters find their words as typed.

    def resembles(word: str, text: str) -> bool:
        return len(text) >= len(word) and bool(partial_ratio(word, text.lower(), score_cutoff=FUZZY_CUTOFF))

    db.connection.create_function("resembles", 2, resembles, deterministic=True)
