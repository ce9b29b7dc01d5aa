"""Records the sources that were read, and where each memory stands in them."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from curator.model.memory import Occurrence, Presence, Status
from curator.model.times import format_time, parse_time
from curator.store.database import EACH, Database, Parameters, each
from curator.text.redaction import redact


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceRecord:
    """This is what the last scan learned of one source or transcript."""

    location: str
    kind: str
    id: int = 0
    options: Mapping[str, str] = field(default_factory=dict)
    transcript: bool = False
    fingerprint: str | None = None
    cursor: str | None = None
    """This says where its reader left off."""
    entries: int = 0
    error: str | None = None
    read_only: str | None = None
    note: str | None = None
    scanned_at: datetime | None = None
    header: str | None = None
    """This is a topic file's front matter, masked, so that a deleted file can come back with it."""


class OccurrenceRow(NamedTuple):
    """This is a light form of an occurrence, since a scan handles them by the hundred thousand."""

    source_id: int
    key: str
    memory_key: int
    raw_hash: str
    presence: str
    project_label: str | None = None
    file: str | None = None
    line: int | None = None
    access_count: int | None = None
    masked: int = 0
    secrets: str | None = None
    """As `summary_of_secrets` gives it. None means that the next scan has yet to look."""


_SOURCE_COLUMNS = (
    "location, kind, options, transcript, fingerprint, cursor, entries, error, read_only, note, scanned_at, "
    "header"
)
_ROW_COLUMNS = ", ".join(OccurrenceRow._fields)


class Origins:
    def __init__(self, db: Database) -> None:
        self.db = db

    def source(self, location: str) -> SourceRecord | None:
        found = self._sources("location = ?", (location,))
        return found[0] if found else None

    def transcripts(self) -> dict[str, SourceRecord]:
        """Return the transcripts of every project, by location."""
        return {record.location: record for record in self._sources("transcript", ())}

    def of_project(
        self, project_id: int, *, named_only: bool = False, transcripts: bool = True
    ) -> list[SourceRecord]:
        attached = "SELECT source_id FROM project_sources WHERE project_id = ? AND named >= ?"
        return self._sources(f"id IN ({attached}) AND transcript <= ?", (project_id, named_only, transcripts))

    def save_source(self, record: SourceRecord) -> int:
        """Insert or update by location, and return the source's id."""
        values = (
            *(record.location, record.kind, json.dumps(dict(record.options)), record.transcript),
            *(record.fingerprint, record.cursor, record.entries, record.error and redact(record.error)),
            *(record.read_only, record.note, record.scanned_at and format_time(record.scanned_at)),
            record.header,
        )
        marks = ", ".join(f"?{number}" for number in range(1, len(values) + 1))
        self.db.execute(
            f"INSERT INTO sources ({_SOURCE_COLUMNS}) VALUES ({marks}) "
            f"ON CONFLICT (location) DO UPDATE SET ({_SOURCE_COLUMNS}) = ({marks})",
            values,
        )
        return int(self.db.value("SELECT id FROM sources WHERE location = ?", (record.location,)))

    def attach(self, project_id: int, source_id: int, *, named: bool = False) -> None:
        """List a source under a project. One that a person named is read again by each scan there."""
        self.db.execute(
            "INSERT INTO project_sources VALUES (?1, ?2, ?3) "
            "ON CONFLICT (project_id, source_id) DO UPDATE SET named = max(named, ?3)",
            (project_id, source_id, named),
        )

    def detach(self, project_id: int, source_id: int) -> None:
        sql = "DELETE FROM project_sources WHERE project_id = ? AND source_id = ?"
        self.db.execute(sql, (project_id, source_id))

    def move_folder(self, project_id: int, old: str, new: str) -> None:
        """Follow a project's own files to where its repository is now, with what apply has taken from them."""
        names = (old, new, old + os.sep, project_id)
        is_below = "substr(location, 1, length(?3)) = ?3"
        moved = "?2 || substr(location, length(?1) + 1)"
        own = "SELECT source_id FROM project_sources GROUP BY source_id HAVING min(project_id = ?4)"
        sources = f"SELECT id FROM sources WHERE {is_below} AND id IN ({own})"
        self.db.execute(
            f"UPDATE occurrences SET project_label = ?2 WHERE project_label = ?1 AND source_id IN ({sources})",
            names,
        )
        self.db.execute(
            f"UPDATE OR IGNORE sources SET location = {moved}, "
            f"""options = json_replace(options, '$."@project"', ?2) WHERE id IN ({sources})""",
            names,
        )
        self.db.execute(
            f"UPDATE stashes SET location = {moved} WHERE {is_below} "
            "AND EXISTS (SELECT 1 FROM memories m WHERE m.key = memory_key AND m.project_id = ?4)",
            names,
        )

    def rows_of_source(self, source_id: int) -> dict[str, OccurrenceRow]:
        """Return a source's rows by key. Where it used one key for two memories, the present one is given."""
        sql = f"SELECT {_ROW_COLUMNS} FROM occurrences WHERE source_id = ? ORDER BY presence = 'present'"
        return {row[1]: OccurrenceRow._make(row) for row in self.db.execute(sql, (source_id,))}

    def save_rows(self, rows: Iterable[OccurrenceRow]) -> None:
        marks = ", ".join("?" * len(OccurrenceRow._fields))
        self.db.execute_many(f"INSERT OR REPLACE INTO occurrences ({_ROW_COLUMNS}) VALUES ({marks})", rows)

    def mark_vanished(self, rows: Iterable[OccurrenceRow]) -> None:
        """Mark these as vanished, except one that apply has removed in the meantime."""
        self.db.execute_many(
            "UPDATE occurrences SET presence = 'vanished' "
            "WHERE source_id = ? AND key = ? AND memory_key = ? AND presence = 'present'",
            (row[:3] for row in rows),
        )

    def drop_rows(self, rows: Iterable[OccurrenceRow]) -> None:
        self.db.execute_many(
            "DELETE FROM occurrences WHERE source_id = ? AND key = ? AND memory_key = ?",
            (row[:3] for row in rows),
        )

    def occurrences(self, keys: Collection[int]) -> dict[int, list[Occurrence]]:
        cursor = self.db.execute(
            "SELECT o.memory_key, o.source_id, s.kind, s.location, o.key, o.raw_hash, o.presence, o.file, o.line, "
            "o.access_count, o.masked, s.note FROM occurrences o JOIN sources s ON s.id = o.source_id "
            f"WHERE o.memory_key IN {EACH}",
            (each(keys),),
        )
        found: dict[int, list[Occurrence]] = {key: [] for key in keys}
        for row in _by_column(cursor):
            row.update(presence=Presence(row["presence"]), masked=bool(row["masked"]))
            found[row["memory_key"]].append(Occurrence(**row))
        return found

    def present_counts(self, keys: Collection[int]) -> dict[int, int]:
        """Count the places in which each memory stands. One that stands nowhere is left out."""
        sql = f"SELECT memory_key, count(*) FROM occurrences WHERE memory_key IN {EACH} AND presence = 'present'"
        return dict(self.db.rows(f"{sql} GROUP BY memory_key", (each(keys),)))

    def keys_labelled(self, project_id: int, label: str, status: Status) -> list[int]:
        """Return the memories that are in a project only because their sources call it by this label."""
        return self.db.column(
            "SELECT m.key FROM memories m JOIN occurrences o ON o.memory_key = m.key "
            "WHERE m.project_id = ? AND m.status = ? AND NOT EXISTS (SELECT 1 FROM evidence WHERE memory_key = m.key) "
            "GROUP BY m.key HAVING min(lower(o.project_label) IS ?)",
            (project_id, str(status), label),
        )

    def _sources(self, condition: str, parameters: Parameters) -> list[SourceRecord]:
        sql = f"SELECT id, {_SOURCE_COLUMNS} FROM sources WHERE {condition} ORDER BY id"
        return [_record(row) for row in _by_column(self.db.execute(sql, parameters))]


def _by_column(cursor: sqlite3.Cursor) -> Iterator[dict[str, Any]]:
    names = [column[0] for column in cursor.description]
    return (dict(zip(names, row, strict=True)) for row in cursor)


def _record(row: dict[str, Any]) -> SourceRecord:
    row["options"] = {} if row["options"] == "{}" else json.loads(row["options"])
    row["transcript"] = bool(row["transcript"])
    row["scanned_at"] = parse_time(row["scanned_at"])
    return SourceRecord(**row)
