"""Finds the memories that a transcript speaks of, by their text, their commands or their ids."""

from collections.abc import Collection, Iterator

from curator.store.database import EACH, Database, each
from curator.store.view import LIVING_SQL, View


class Mentions:
    def __init__(self, db: Database, view: View) -> None:
        self.db = db
        self._seen = view.sees()

    def by_text(self, hashes: Collection[str]) -> dict[str, int]:
        """Return the key for each text hash that a memory in view has. A living memory is preferred."""
        sql = f"SELECT text_hash, key FROM memories m WHERE text_hash IN {EACH} AND {self._seen}"
        return dict(self.db.rows(f"{sql} ORDER BY status {LIVING_SQL}, key DESC", (each(hashes),)))

    def by_id(self, prefixes: Collection[str]) -> dict[str, int]:
        """Return the key for each prefix with which exactly one memory's id begins."""
        sql = (
            "SELECT p.value, m.key FROM json_each(?) p CROSS JOIN memories m "
            f"ON m.id >= p.value AND m.id < p.value || '~' WHERE {self._seen} GROUP BY p.value HAVING count(*) = 1"
        )
        return dict(self.db.rows(sql, (each(prefixes),)))

    def by_foreign_id(self, ids: Collection[str]) -> dict[str, int]:
        """Return the key for each id that another store gave to exactly one memory."""
        sql = (
            "SELECT o.key, m.key FROM occurrences o CROSS JOIN memories m ON m.key = o.memory_key "
            f"WHERE o.key IN {EACH} AND {self._seen} GROUP BY o.key HAVING count(DISTINCT m.key) = 1"
        )
        return dict(self.db.rows(sql, (each(ids),)))

    def leased_texts(self, word: str) -> Iterator[tuple[int, str]]:
        """Yield the key and text of each memory that holds a word, and that reuse can renew or bring back."""
        sql = f"SELECT key, content FROM memories m WHERE instr(content, ?) AND {self._seen} AND NOT tracked"
        return iter(self.db.execute(f"{sql} AND (status {LIVING_SQL} OR status = 'expired')", (word,)))

    def attached_transcripts(self, project_id: int) -> dict[str, bool]:
        """Return the location of each of a project's transcripts, and whether a person named it."""
        sql = "SELECT location, named FROM project_sources JOIN sources ON id = source_id"
        return dict(self.db.rows(f"{sql} WHERE project_id = ? AND transcript", (project_id,)))

    def known_events(self, events: Collection[str]) -> set[str]:
        return set(self.db.column(f"SELECT event FROM evidence WHERE event IN {EACH}", (each(events),)))
