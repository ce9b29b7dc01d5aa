"""Reads the append-only log."""

import json
from collections.abc import Collection
from datetime import datetime
from typing import Any

from curator.model.history import Action, Actor, LogEntry, Via
from curator.store.database import EACH, Database, Parameters, each
from curator.store.rows import decode

_STATUS_CHANGE = "json_extract(after, '$.status') IS NOT NULL"
LAST_STATUS_CHANGE = f"(SELECT max(id) FROM log WHERE memory_key = m.key AND {_STATUS_CHANGE})"
"""This finds the log entry that gave a row of `memories m` its status."""


class Log:
    def __init__(self, db: Database) -> None:
        self.db = db

    def history(self, key: int) -> list[LogEntry]:
        """Return a memory's entries, the oldest first, without the trips to other branches and back."""
        entries: list[LogEntry] = []
        for entry in self._where("l.memory_key = ?", (key,)):
            entries.append(entry)
            del entries[len(entries) - _round_trip_length(entries) :]
        return entries

    def version_with(self, key: int, title: str | None, content: str) -> int | None:
        """Return the version under which a memory has had this wording."""
        version: int | None = self.db.value(
            "SELECT t.id FROM log l JOIN texts t ON t.id = l.version "
            "WHERE l.memory_key = ? AND t.title IS ? AND t.body = ? ORDER BY l.id DESC",
            (key, title, content),
        )
        return version

    def of_batch(self, batch: int) -> list[LogEntry]:
        return self._where("l.batch_id = ?", (batch,))

    def status_changes(self, keys: Collection[int]) -> dict[int, LogEntry]:
        """Return the entry that gave each memory its status. For a memory in the grave, that is its death."""
        latest = f"SELECT {LAST_STATUS_CHANGE} FROM memories m WHERE m.key IN {EACH}"
        return {entry.memory_key: entry for entry in self._where(f"l.id IN ({latest})", (each(keys),))}

    def last_undoable(self, project_id: int) -> tuple[int, Action] | None:
        """Return the latest batch in this project that has not been undone: the person's, or a folding away."""
        rows = self.db.rows(
            "SELECT id, action FROM batches b WHERE project_id = ? AND (via IN ('app', 'cli') OR action = 'fold') "
            "AND action NOT IN ('undo', 'purge') AND NOT EXISTS (SELECT 1 FROM batches WHERE undoes = b.id) "
            "ORDER BY id DESC LIMIT 1",
            (project_id,),
        )
        return (rows[0][0], Action(rows[0][1])) if rows else None

    def has_event(self, key: int, event: str) -> bool:
        return bool(
            self.db.value("SELECT 1 FROM log WHERE memory_key = ? AND event = ? LIMIT 1", (key, event))
        )

    def last_id(self) -> int:
        return int(self.db.value("SELECT max(id) FROM log") or 0)

    def keys_changed_after(self, entry_id: int) -> set[int]:
        return set(self.db.column("SELECT memory_key FROM log WHERE id > ?", (entry_id,)))

    def _where(self, condition: str, parameters: Parameters) -> list[LogEntry]:
        rows = self.db.rows(
            "SELECT l.id, b.id, l.memory_key, l.action, b.at, b.actor, b.via, b.project_id, b.revision, "
            "t.body, l.version, l.before, l.after, l.event FROM log l JOIN batches b ON b.id = l.batch_id "
            f"LEFT JOIN texts t ON t.id = b.reason_id WHERE {condition} ORDER BY l.id",
            parameters,
        )
        return [_entry(row) for row in rows]


def _round_trip_length(entries: list[LogEntry]) -> int:
    """Return how many of the last entries came from checkouts and, taken together, changed nothing."""
    before: dict[str, Any] = {}
    after: dict[str, Any] = {}
    for length, entry in enumerate(reversed(entries), 1):
        if entry.actor.via is not Via.GIT or entry.before is None:
            break
        before, after = before | dict(entry.before), dict(entry.after) | after
        if before == after:
            return length
    return 0


def _entry(row: tuple[Any, ...]) -> LogEntry:
    entry_id, batch, key, action, at, name, via, project_id, revision = row[:9]
    reason, version, before, after, event = row[9:]
    return LogEntry(
        id=entry_id,
        batch=batch,
        memory_key=key,
        action=Action(action),
        at=datetime.fromisoformat(at),
        actor=Actor(name, Via(via), project_id, revision),
        reason=reason,
        version=version,
        before=_fields(before) if before else None,
        after=_fields(after),
        event=event,
    )


def _fields(stored: str) -> dict[str, Any]:
    return {name: decode(name, value) for name, value in json.loads(stored).items()}
