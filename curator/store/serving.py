"""The memories that agents may be told to rely on, as far as the store can tell."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from curator.model.lifecycle import Policy
from curator.model.memory import GLOBAL_PROJECT
from curator.model.times import format_time
from curator.store.database import EACH, Database, each
from curator.store.search import any_word_of
from curator.store.view import View


class Outline(NamedTuple):
    """What ranking needs of a memory. Thousands are read for each packet, so the values stay as stored."""

    key: int
    project_id: int
    type: str
    confidence: str
    pinned: int
    tracked: int
    paths: str
    review_when: str
    day: float
    """Of its approval, or of a tracked entry's writing, as a Julian day."""
    id: str
    content: str
    file: str | None


class Servable:
    """`Policy.is_authority` as a query, but for conflicts, which only the checkout can show."""

    def __init__(self, db: Database, view: View, policy: Policy, at: datetime) -> None:
        self.db = db
        self._view = view
        self._oldest_end = format_time(at - timedelta(days=policy.grace_days))
        self._condition = (
            f"m.status = 'active' AND m.project_id IN ({view.project_id:d}, {GLOBAL_PROJECT:d}) "
            "AND m.source <> '' AND m.owner <> '' AND CASE WHEN m.tracked THEN EXISTS (SELECT 1 FROM "
            f"checkout_entries WHERE memory_key = m.key AND checkout_id = {view.checkout_id:d}) "
            "ELSE m.pinned OR m.expires_at > ? END"
        )

    def outlines(self) -> list[Outline]:
        """Without the entries of skills, which are steps of a whole that clients load when it is needed."""
        sql = (
            "SELECT key, project_id, type, confidence, pinned, tracked, paths, review_when, "
            "coalesce(julianday(coalesce(approved_at, created_at)), 0), id, content, file "
            f"FROM memories m WHERE {self._condition} AND NOT (tracked AND file LIKE '%skill.md')"
        )
        return list(map(Outline._make, self.db.rows(sql, (self._oldest_end,))))

    def among(self, keys: Collection[int]) -> set[int]:
        sql = f"SELECT key FROM memories m NOT INDEXED WHERE m.key IN {EACH} AND {self._condition}"
        return set(self.db.column(sql, (each(keys), self._oldest_end)))

    def best_matches(self, text: str, limit: int) -> dict[int, float]:
        """The keys of those that share words with `text`, best first, each with its score."""
        if not (expression := any_word_of(text)):
            return {}
        sql = (
            "SELECT rowid, -bm25(active_text) AS score FROM active_text WHERE active_text MATCH ? "
            "ORDER BY score DESC, rowid DESC LIMIT ?"
        )
        # Looking up every match's project would cost more than the search, so only the best are.
        reach = limit * 2
        while True:
            scores = dict(self.db.rows(sql, (expression, reach)))
            servable = self.among(scores)
            if len(servable) >= limit or len(scores) < reach:
                return {key: scores[key] for key in [key for key in scores if key in servable][:limit]}
            reach *= 8

    def checked_out_entries(self) -> list[int]:
        sql = "SELECT memory_key FROM checkout_entries WHERE checkout_id = ? ORDER BY 1"
        return self.db.column(sql, (self._view.checkout_id,))

    def rivals(self, keys: Collection[int]) -> dict[int, list[str]]:
        """For each memory, the ids of the servable ones that contradict it."""
        rows = self.db.rows(
            "SELECT l.memory_key, m.id FROM links l CROSS JOIN memories m ON m.key = l.other_key "
            f"WHERE l.relation = 'contradiction' AND l.memory_key IN {EACH} AND {self._condition} ORDER BY m.id",
            (each(keys), self._oldest_end),
        )
        found: dict[int, list[str]] = {key: [] for key in keys}
        for key, other in rows:
            found[key].append(other)
        return found
