"""Apply's own records: which origins are out of line with the verdicts, and what it has taken from them."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from curator.errors import RefusedError
from curator.model.times import format_time
from curator.store.database import EACH, Database, each
from curator.store.origins import OccurrenceRow
from curator.store.view import LIVING_SQL, View

HELD = "held"
"""The state of a stash whose entry is known to be out. Any other names a write that is under way."""

_RETIRED = "m.status IN ('buried', 'superseded')"
# A memory is withdrawn by an undo, which is no verdict against the copies that others made of it.
_CONDEMNED = f"{_RETIRED} AND NOT m.withdrawn AND NOT m.stays_in_origin"
_OCCURRENCE = ", ".join(f"o.{name}" for name in OccurrenceRow._fields)
_IN_COLUMNS = ("id", "memory_key", "location", "key", "state")


@dataclass(frozen=True, slots=True, kw_only=True)
class JournalRow:
    """One row of `stashes`. It is written before the origin is, so that no crash can lose an entry."""

    id: int = 0
    memory_key: int
    location: str
    key: str
    state: str
    raw_hash: str
    """Of the entry as it was read."""
    expected_hash: str | None = None
    """Of the text that the write puts into the origin."""
    successor_key: int | None = None
    """The memory whose text took its place."""
    tracked_file: str | None = None
    branch: str | None = None
    """The branch on which a tracked file was changed."""
    lacked_successor: bool = False
    """The entry was removed because no living memory superseded it."""
    supplants: int | None = None
    """The id of an earlier row for the same entry, whose write this one corrects."""
    stash: dict[str, Any]


class ApplyJournal:
    def __init__(self, db: Database) -> None:
        self.db = db

    @contextmanager
    def lock(self) -> Iterator[None]:
        """One apply at a time. SQLite's file lock works everywhere, and ends with its process."""
        with closing(sqlite3.connect(f"{self.db.path}.apply-lock", timeout=1)) as connection:
            try:
                connection.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise RefusedError("Another apply is running", "Wait for it to finish.") from None
            yield

    def still_served(self, view: View) -> list[tuple[str, OccurrenceRow]]:
        """Where buried and superseded memories are present, with each source's location."""
        return self._occurrences(view, f"{_CONDEMNED} AND o.presence = 'present'")

    def to_put_back(self, view: View) -> list[tuple[str, OccurrenceRow]]:
        return self._occurrences(view, f"m.put_back AND m.status {LIVING_SQL} AND o.presence = 'vanished'")

    def with_secrets(self, view: View) -> list[tuple[str, OccurrenceRow]]:
        masked = "m.key IN (SELECT memory_key FROM occurrences WHERE masked)"
        return self._occurrences(
            view, f"{masked} AND NOT ({_CONDEMNED}) AND o.masked AND o.presence = 'present'"
        )

    def tracked_to_check(self, view: View, mask: str) -> list[tuple[int, bool]]:
        """Tracked entries that are condemned or may hide a secret, each with whether it was last checked out."""
        checked_out = "EXISTS (SELECT 1 FROM checkout_entries WHERE memory_key = m.key AND checkout_id = ?)"
        return self.db.rows(
            f"SELECT key, {checked_out} FROM memories m WHERE tracked AND project_id = ? "
            f"AND ({_CONDEMNED} OR instr(content, ?))",
            (view.checkout_id, view.project_id, mask),
        )

    def same_text(self, keys: Collection[int]) -> list[tuple[int, int]]:
        """Pairs of one of these memories and a living one, of another project or file, with its very text."""
        return self.db.rows(
            "SELECT m.key, twin.key FROM memories m JOIN memories twin USING (text_hash) "
            f"WHERE m.key IN {EACH} AND twin.status {LIVING_SQL} "
            "AND (NOT twin.tracked OR twin.key IN (SELECT memory_key FROM checkout_entries))",
            (each(keys),),
        )

    def of_view(self, view: View) -> list[JournalRow]:
        """Those that may call for a change. The bulk, held for buried memories, is left unread."""
        of_interest = f"state <> '{HELD}' OR m.status <> 'buried' OR m.withdrawn OR m.tracked"
        of_interest += " OR json_extract(data, '$.successor_key') IS NOT NULL"
        memory = f"SELECT 1 FROM memories m WHERE m.key = memory_key AND m.project_id IN {EACH}"
        return self._saved(f"EXISTS ({memory} AND ({of_interest}))", each(view.project_ids))

    def at(self, location: str) -> list[JournalRow]:
        return self._saved("location = ?", location)

    def held_in(self, scope: str) -> list[JournalRow]:
        """Return the rows with a stash at one location, or below one that ends in a separator."""
        where = "substr(location, 1, length(?1)) = ?1" if scope.endswith(("/", "\\")) else "location = ?1"
        return [row for row in self._saved(where, scope) if row.stash]

    def save(self, saved: JournalRow, at: datetime) -> None:
        """Insert it, or update the row with its id."""
        fields = asdict(saved)
        row_id, *columns = (fields.pop(name) for name in _IN_COLUMNS)
        self.db.execute(
            f"INSERT OR REPLACE INTO stashes ({', '.join(_IN_COLUMNS)}, data, saved_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (row_id or None, *columns, json.dumps(fields, ensure_ascii=False), format_time(at)),
        )

    def hold(self, saved: JournalRow) -> None:
        """An entry that came back and was removed again keeps only its latest stash for each branch."""
        self.db.execute(
            "DELETE FROM stashes WHERE memory_key = ? AND location = ? AND key = ? AND id <> ? "
            "AND coalesce(json_extract(data, '$.branch'), ?5) IS ?5",
            (saved.memory_key, saved.location, saved.key, saved.id, saved.branch),
        )
        self.db.execute(
            "UPDATE stashes SET state = ?, data = json_remove(data, '$.stash.unwritten') WHERE id = ?",
            (HELD, saved.id),
        )

    def drop(self, saved: JournalRow) -> None:
        self.db.execute("DELETE FROM stashes WHERE id = ?", (saved.id,))

    def mark_removed(self, saved: JournalRow, source_id: int) -> None:
        self.db.execute(
            "UPDATE occurrences SET presence = 'removed' WHERE memory_key = ? AND source_id = ? AND key = ?",
            (saved.memory_key, source_id, saved.key),
        )

    def forget_place(self, memory_key: int, source_id: int, key: str) -> None:
        sql = "DELETE FROM occurrences WHERE memory_key = ? AND source_id = ? AND key = ?"
        self.db.execute(sql, (memory_key, source_id, key))

    def _occurrences(self, view: View, condition: str) -> list[tuple[str, OccurrenceRow]]:
        """A source that the person had memcurate forget is left alone."""
        rows = self.db.rows(
            f"SELECT s.location, {_OCCURRENCE} FROM memories m CROSS JOIN occurrences o ON o.memory_key = m.key "
            f"CROSS JOIN sources s ON s.id = o.source_id WHERE {condition} AND {view.sees()} "
            "AND s.id IN (SELECT source_id FROM project_sources) ORDER BY s.id, o.line, m.key, o.key"
        )
        return [(row[0], OccurrenceRow._make(row[1:])) for row in rows]

    def _saved(self, condition: str, parameter: str) -> list[JournalRow]:
        sql = f"SELECT {', '.join(_IN_COLUMNS)}, data FROM stashes WHERE {condition} ORDER BY id"
        return [
            JournalRow(**dict(zip(_IN_COLUMNS, columns, strict=True)), **json.loads(data))
            for *columns, data in self.db.rows(sql, (parameter,))
        ]
