"""Keeps the person's corrections to index lines and descriptions. Each belongs to a batch, and is undone with it."""

from dataclasses import dataclass

from curator.store.batch import Batch
from curator.store.database import Database
from curator.store.view import LIVING_SQL

_IS_UNDONE = "EXISTS (SELECT 1 FROM batches WHERE undoes = s.batch_id)"


@dataclass(frozen=True, slots=True)
class Correction:
    id: int
    memory_key: int
    """This memory of the topic was in hand."""
    file: str
    """This names the topic, as its memories do."""
    part: str
    old_line: str
    new_line: str
    is_written: bool

    @property
    def lines(self) -> tuple[str, str]:
        """Apply expects the first line, and writes the second."""
        return (self.new_line, self.old_line) if self.is_written else (self.old_line, self.new_line)


class Corrections:
    def __init__(self, db: Database) -> None:
        self.db = db

    def add(self, batch: Batch, memory_key: int, file: str, part: str, old_line: str, new_line: str) -> None:
        self.db.execute(
            "INSERT INTO summaries (batch_id, memory_key, file, part, old_line, new_line) VALUES (?, ?, ?, ?, ?, ?)",
            (batch.record(), memory_key, file, str(part), old_line, new_line),
        )

    def pending(self, project_id: int) -> list[Correction]:
        """Return those to take back, the newest first, and then those to write, the oldest first.

        The corrections of a topic that is buried whole wait, in case it is restored.
        """
        rows = self.db.rows(
            "SELECT s.id, s.memory_key, s.file, s.part, s.old_line, s.new_line, s.is_written "
            "FROM summaries s JOIN batches b ON b.id = s.batch_id "
            f"WHERE b.project_id = ? AND s.is_written = {_IS_UNDONE} "
            f"AND EXISTS (SELECT 1 FROM memories WHERE file = s.file AND status {LIVING_SQL}) "
            "ORDER BY CASE WHEN s.is_written THEN -s.id ELSE s.id END",
            (project_id,),
        )
        return [Correction(*row) for row in rows]

    def settle(self, correction: Correction) -> None:
        """Record that apply has written a correction, or has taken it back."""
        sql = "UPDATE summaries SET is_written = ? WHERE id = ?"
        self.db.execute(sql, (not correction.is_written, correction.id))
