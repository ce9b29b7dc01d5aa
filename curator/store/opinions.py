"""Keeps what agents have said about memories, and an index of what their citations watch."""

from collections.abc import Collection, Iterable

from curator.model.opinion import Opinion, decode_opinion, encode_opinion
from curator.store.database import EACH, Database, each


class OpinionRows:
    """An opinion belongs to the project in which it was asked for, also when its memory is a global one."""

    def __init__(self, db: Database) -> None:
        self.db = db

    def save(self, project_id: int, opinions: Iterable[Opinion]) -> None:
        """Keep masked opinions, each in place of the earlier one on its topic."""
        for opinion in opinions:
            key = (project_id, opinion.memory, opinion.assessment.topic)
            self._delete("project_id = ? AND memory_id = ? AND topic = ?", key)
            sql = "INSERT INTO opinions (project_id, memory_id, topic, details) VALUES (?, ?, ?, ?)"
            row = self.db.insert(sql, (*key, encode_opinion(opinion)))
            self.db.execute_many("INSERT INTO watches VALUES (?, ?)", [(one, row) for one in opinion.watches])

    def of(self, project_id: int, memory_ids: Collection[str] | None = None) -> list[Opinion]:
        """Return the opinions about these memories, or all of the project's."""
        sql = "SELECT details FROM opinions WHERE project_id = ?"
        if memory_ids is None:
            rows = self.db.column(sql, (project_id,))
        else:
            rows = self.db.column(f"{sql} AND memory_id IN {EACH}", (project_id, each(memory_ids)))
        return list(map(decode_opinion, rows))

    def has_watches(self) -> bool:
        return self.db.value("SELECT 1 FROM watches LIMIT 1") is not None

    def watching(self, touched: Collection[str]) -> list[Opinion]:
        """Return the opinions, in any project, that watch one of these words or paths."""
        sql = (
            f"SELECT details FROM opinions WHERE id IN (SELECT opinion_id FROM watches WHERE watch IN {EACH})"
        )
        return list(map(decode_opinion, self.db.column(sql, (each(touched),))))

    def erase_about(self, memory_id: str) -> None:
        self._delete("memory_id = ?", (memory_id,))

    def erase_holding(self, json_text: str) -> None:
        """Forget the opinions that repeat a text, which is given as JSON spells it."""
        self._delete("instr(details, ?)", (json_text,))

    def _delete(self, condition: str, parameters: tuple[int | str, ...]) -> None:
        rows = f"SELECT id FROM opinions WHERE {condition}"
        self.db.execute(f"DELETE FROM watches WHERE opinion_id IN ({rows})", parameters)
        self.db.execute(f"DELETE FROM opinions WHERE {condition}", parameters)
