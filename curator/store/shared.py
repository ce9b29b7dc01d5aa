"""Records what was last taken from each of a project's shared files."""

from typing import NamedTuple

from curator.model.memory import Memory
from curator.store.database import Database
from curator.store.memories import Memories


class SharedRow(NamedTuple):
    id: str
    """This is the id in the file. The memory's own id may differ."""
    memory_key: int | None
    """This is None for a tombstone of something that this store never held."""
    digest: str
    edition: int
    revision: str | None
    """This commit was checked out when this edition was seen."""


class SharedRows:
    def __init__(self, db: Database, project_id: int) -> None:
        self.db = db
        self.project_id = project_id

    def by_id(self) -> dict[str, SharedRow]:
        sql = f"SELECT {', '.join(SharedRow._fields)} FROM shared_files WHERE project_id = ? ORDER BY id"
        return {row[0]: SharedRow._make(row) for row in self.db.rows(sql, (self.project_id,))}

    def save(self, row: SharedRow) -> None:
        sql = f"INSERT OR REPLACE INTO shared_files (project_id, {', '.join(row._fields)}) VALUES (?, ?, ?, ?, ?, ?)"
        self.db.execute(sql, (self.project_id, *row))

    def holders_of(self, memory_id: str) -> list[Memory]:
        """Return the memories with this id, in any project."""
        return Memories(self.db).where("m.id = ? AND m.project_id IS NOT NULL", (memory_id,))

    @property
    def stamp(self) -> str | None:
        """Return the stamp that the folder had when all of it was last taken in."""
        return self.db.get_meta(f"shared:{self.project_id}")

    def set_stamp(self, stamp: str | None) -> None:
        self.db.set_meta(f"shared:{self.project_id}", stamp)
