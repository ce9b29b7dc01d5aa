"""Finds the candidates that came from transcripts, by the wording rules or as an agent's lessons."""

from collections.abc import Collection

from curator.store.database import EACH, Database, each
from curator.store.view import View

_MINED_AND_UNREVIEWED = """
    m.status = 'candidate' AND m.proposed_by IS NULL
    AND (SELECT role = 'human' AND client = m.source FROM evidence WHERE memory_key = m.key ORDER BY rowid LIMIT 1)
    AND NOT EXISTS (SELECT 1 FROM occurrences WHERE memory_key = m.key)
    AND NOT EXISTS (SELECT 1 FROM log JOIN batches b ON b.id = batch_id WHERE memory_key = m.key AND via <> 'scan')
"""


class MinedCandidates:
    def __init__(self, db: Database, view: View) -> None:
        self.db = db
        self._seen = view.sees()

    def unreviewed(self, among: Collection[int] | None = None) -> list[int]:
        """Return what the rules took from the person's words, if it stands in no source and nobody has touched it."""
        sql = f"SELECT key FROM memories m WHERE {self._seen} AND {_MINED_AND_UNREVIEWED} AND m.key IN"
        if among is None:
            return self.db.column(f"{sql} (SELECT memory_key FROM evidence)")
        return self.db.column(f"{sql} {EACH}", (each(among),))

    def lessons(self) -> list[int]:
        """Return the lessons that wait for a verdict."""
        sql = "SELECT key FROM memories m WHERE proposed_by IS NOT NULL AND status = 'candidate'"
        return self.db.column(f"{sql} AND m.key IN (SELECT memory_key FROM evidence) AND {self._seen}")

    def quoting(self, events: Collection[str]) -> list[int]:
        return self.db.column(
            f"SELECT DISTINCT memory_key FROM evidence WHERE event IN {EACH}", (each(events),)
        )

    def purged_events(self) -> list[str]:
        return self.db.column(
            "SELECT event FROM evidence CROSS JOIN memories m ON m.key = memory_key WHERE purged"
        )
