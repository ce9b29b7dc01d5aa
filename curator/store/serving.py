"""Finds the memories that agents may be told to rely on, as far as the store can tell."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from curator.clients.documents import DocumentRole, role_of
from curator.model.lifecycle import Policy
from curator.model.memory import GLOBAL_PROJECT
from curator.model.times import format_time
from curator.store.database import EACH, Database, each
from curator.store.search import Search
from curator.store.view import View, past_lease_sql


class Outline(NamedTuple):
    """An outline is what ranking needs of a memory. A packet reads thousands, so the values stay as stored."""

    key: int
    project_id: int
    type: str
    confidence: str
    pinned: int
    tracked: int
    paths: str
    review_when: str
    day: float
    """This is the Julian day on which it was approved or, for a tracked entry, written."""
    id: str
    content: str
    file: str | None


class Servable:
    """This is `Policy.is_authority` as a query. It leaves out conflicts, which only the checkout can show."""

    def __init__(self, db: Database, view: View, policy: Policy, at: datetime) -> None:
        self.db = db
        self._view = view
        has_run_out = past_lease_sql(f"'{format_time(policy.grace_start(at))}'")
        self._condition = (
            f"m.status = 'active' AND m.project_id IN ({view.project_id:d}, {GLOBAL_PROJECT:d}) "
            "AND m.source <> '' AND m.owner <> '' "
            f"AND CASE WHEN m.expires_at IS NULL THEN m.pinned OR m.tracked ELSE NOT {has_run_out} END "
            "AND (NOT m.tracked OR EXISTS (SELECT 1 FROM checkout_entries "
            f"WHERE memory_key = m.key AND checkout_id = {view.checkout_id:d}))"
        )

    def outlines(self) -> list[Outline]:
        """Outline them all, except the entries of skills, commands and other pages that are read on request."""
        sql = (
            "SELECT key, project_id, type, confidence, pinned, tracked, paths, review_when, "
            "coalesce(julianday(coalesce(approved_at, created_at)), 0), id, content, file "
            f"FROM memories m WHERE {self._condition} AND NOT (tracked AND file LIKE '%skill.md')"
        )
        outlines = list(map(Outline._make, self.db.rows(sql)))
        files = {one.file for one in outlines if one.tracked}
        on_request = {file for file in files if file and role_of(file) in (None, DocumentRole.ON_REQUEST)}
        return [one for one in outlines if not (one.tracked and one.file in on_request)]

    def keys(self) -> list[int]:
        return self.db.column(f"SELECT key FROM memories m WHERE {self._condition}")

    def among(self, keys: Collection[int]) -> set[int]:
        sql = f"SELECT key FROM memories m NOT INDEXED WHERE m.key IN {EACH} AND {self._condition}"
        return set(self.db.column(sql, (each(keys),)))

    def best_matches(self, text: str, limit: int) -> dict[int, float]:
        """Return the score of each servable memory that shares words with `text`, the best first."""
        return Search(self.db).best_matches(self._view, text, limit, self._condition)

    def checked_out_entries(self) -> list[int]:
        sql = "SELECT memory_key FROM checkout_entries WHERE checkout_id = ? ORDER BY 1"
        return self.db.column(sql, (self._view.checkout_id,))

    def rivals(self, keys: Collection[int]) -> dict[int, list[str]]:
        """Return, for each memory, the ids of the servable ones that contradict it."""
        rows = self.db.rows(
            "SELECT l.memory_key, m.id FROM links l CROSS JOIN memories m ON m.key = l.other_key "
            f"WHERE l.relation = 'contradiction' AND l.memory_key IN {EACH} AND {self._condition} ORDER BY m.id",
            (each(keys),),
        )
        found: dict[int, list[str]] = {key: [] for key in keys}
        for key, other in rows:
            found[key].append(other)
        return found
