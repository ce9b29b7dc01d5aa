"""Records which memory each of a project's shared files stands for, and what the file last said of it."""

import json
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from curator.config import SHARED_MEMORIES
from curator.model.memory import Memory
from curator.store.database import Database
from curator.store.memories import Memories


class Standing(StrEnum):
    """This is what the checkout that was last read said of a shared id."""

    UNKNOWN = ""
    """A store of format 1 has not been compared with any checkout yet."""
    ACTIVE = "active"
    CANDIDATE = "candidate"
    ABSENT = "absent"
    NEVER_COMMITTED = "never committed"
    """The person shared it, and its file went before any commit held it. It is theirs alone again."""
    DISPUTED = "disputed"
    """A repository that is not trusted retires what the person approved."""
    RETIRED_ON_DISK = "retired on disk"
    RETIRED_ON_BRANCH = "retired on branch"
    RETIRED_ON_DEFAULT = "retired on default"

    @property
    def is_retired(self) -> bool:
        return self in (Standing.RETIRED_ON_DISK, Standing.RETIRED_ON_BRANCH, Standing.RETIRED_ON_DEFAULT)


class SharedRow(NamedTuple):
    id: str
    """This is the id in the file. The memory's own id may differ."""
    memory_key: int | None
    """This is None for a tombstone of something that this store never held."""
    digest: str = ""
    """This is the digest of the file as this person last wrote it."""
    edition: int = 1
    """Format 1 used this."""
    revision: str | None = None
    """This commit holds the file. It is None until one is known to."""
    standing: Standing = Standing.UNKNOWN
    details: Mapping[str, str] = {}
    """This has a hash of each detail as it last agreed with the file. What differs is the person's own change."""


class SharedRows:
    def __init__(self, db: Database, project_id: int) -> None:
        self.db = db
        self.project_id = project_id

    def by_id(self) -> dict[str, SharedRow]:
        sql = f"SELECT {', '.join(SharedRow._fields)} FROM shared_files WHERE project_id = ? ORDER BY id"
        return {
            row[0]: SharedRow._make((*row[:-2], Standing(row[-2]), json.loads(row[-1])))
            for row in self.db.rows(sql, (self.project_id,))
        }

    def save(self, row: SharedRow) -> None:
        columns = ", ".join(row._fields)
        sql = f"INSERT OR REPLACE INTO shared_files (project_id, {columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self.db.execute(sql, (self.project_id, *row[:-2], str(row.standing), json.dumps(row.details)))

    def holders_of(self, memory_id: str) -> list[Memory]:
        """Return the memories with this id, in any project."""
        return Memories(self.db).where("m.id = ? AND m.project_id IS NOT NULL", (memory_id,))

    def forget_positions(self) -> None:
        """Forget in which shared file each memory stands."""
        self.db.execute(
            "UPDATE memories SET file = NULL, line = NULL WHERE file GLOB ? "
            "AND key IN (SELECT memory_key FROM shared_files WHERE project_id = ?)",
            (f"{SHARED_MEMORIES}/*", self.project_id),
        )

    def last_verdict(self) -> int:
        """Return the id of the last log entry in which the person changed a shared memory, or 0."""
        sql = (
            "SELECT max(l.id) FROM shared_files s CROSS JOIN log l USING (memory_key) "
            "CROSS JOIN batches b ON b.id = l.batch_id WHERE s.project_id = ? AND b.via IN ('app', 'cli')"
        )
        return int(self.db.value(sql, (self.project_id,)) or 0)

    def have_followed_since(self, entry_id: int) -> bool:
        """Tell whether a checkout has changed any of the project's memories after this log entry."""
        sql = (
            "SELECT 1 FROM log l CROSS JOIN batches b ON b.id = l.batch_id "
            "WHERE l.id > ? AND b.via = 'git' AND b.project_id = ?"
        )
        return bool(self.db.value(sql, (entry_id, self.project_id)))

    def exist(self) -> bool:
        return bool(self.db.value("SELECT 1 FROM shared_files WHERE project_id = ?", (self.project_id,)))

    @property
    def stamp(self) -> str | None:
        """Return the stamp of the checkout that the project's shared memories last followed."""
        return self.db.get_meta(f"shared:{self.project_id}")

    def set_stamp(self, stamp: str | None) -> None:
        self.db.set_meta(f"shared:{self.project_id}", stamp)

    def app_stamps(self) -> dict[str, str]:
        """Return the stamp that each checkout's app has followed, since anything but an app last did."""
        stamps: dict[str, str] = json.loads(self.db.get_meta(f"shared-apps:{self.project_id}") or "{}")
        return stamps

    def note_app(self, checkout_id: int, stamp: str | None) -> None:
        """Add to `app_stamps`. None says that it was no app, and clears them."""
        stamps = json.dumps(self.app_stamps() | {str(checkout_id): stamp}) if stamp else None
        self.db.set_meta(f"shared-apps:{self.project_id}", stamps)


def keys_stated_by_files(db: Database) -> set[int]:
    """Return the keys of the memories for which a shared file speaks, on this branch or another."""
    sql = "SELECT memory_key FROM shared_files WHERE standing NOT IN (?, ?)"
    return set(db.column(sql, (str(Standing.ABSENT), str(Standing.NEVER_COMMITTED))))
