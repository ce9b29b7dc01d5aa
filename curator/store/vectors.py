"""Keeps each memory's vector for search by meaning. A trigger drops it when the text changes or is purged."""

from collections.abc import Collection, Iterable

from curator.model.memory import Memory
from curator.store.database import EACH, Database, each
from curator.store.view import LIVING_SQL


class VectorRows:
    def __init__(self, db: Database, model: str) -> None:
        self.db = db
        self._model = model

    def of(self, keys: Collection[int]) -> dict[int, bytes]:
        sql = f"SELECT memory_key, vector FROM vectors WHERE memory_key IN {EACH} AND model = ?"
        return dict(self.db.rows(sql, (each(keys), self._model)))

    def living_without(self) -> list[int]:
        """Return the candidates and active memories of all projects that have no vector, the newest first."""
        return self.db.column(
            f"SELECT key FROM memories WHERE status {LIVING_SQL} AND project_id IS NOT NULL "
            "AND key NOT IN (SELECT memory_key FROM vectors WHERE model = ?) ORDER BY key DESC",
            (self._model,),
        )

    def save(self, vectors: Iterable[tuple[Memory, bytes]]) -> None:
        """A memory that has been reworded or purged since it was read gets none."""
        rows = [(self._model, vector, memory.key, memory.content, memory.title) for memory, vector in vectors]
        with self.db.transaction():
            self.db.execute_many(
                "REPLACE INTO vectors (memory_key, model, vector) "
                "SELECT key, ?, ? FROM memories WHERE key = ? AND content = ? AND title IS ?",
                rows,
            )


def drop_vectors(db: Database) -> None:
    with db.transaction():
        db.execute("DELETE FROM vectors")
