"""Remembers the jobs that were handed to an agent, and what has been asked about already."""

import json
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from curator.model.opinion import Answerer
from curator.model.times import format_time
from curator.store.database import Database

_DAYS_TO_ANSWER = 30


class JobRows:
    """Neither table holds any text of a memory or a transcript, so a purge has nothing to erase here."""

    def __init__(self, db: Database, project_id: int) -> None:
        self.db = db
        self._project_id = project_id

    def hand_out(self, job_id: str, kind: str, ticket: Any, at: datetime) -> None:
        oldest = format_time(at - timedelta(days=_DAYS_TO_ANSWER))
        with self.db.transaction():
            self.db.execute("DELETE FROM jobs WHERE at < ?", (oldest,))
            self.db.execute(
                "INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?)",
                (self._project_id, job_id, kind, json.dumps(ticket), format_time(at)),
            )

    def find(self, job_id: str) -> tuple[str, Any] | None:
        """Return a job's kind and ticket."""
        sql = "SELECT kind, ticket FROM jobs WHERE project_id = ? AND id = ?"
        rows = self.db.rows(sql, (self._project_id, job_id))
        return (rows[0][0], json.loads(rows[0][1])) if rows else None

    def asked(self, kind: str) -> set[str]:
        """Return the subjects, as `mark_asked` was given them, that an agent has answered about."""
        sql = "SELECT subject FROM asked WHERE project_id = ? AND kind = ?"
        return set(self.db.column(sql, (self._project_id, kind)))

    def mark_asked(
        self, kind: str, subjects: Iterable[str], answerer: Answerer, revision: str | None, at: datetime
    ) -> None:
        """Note that an answer covered these subjects. Each is a hash of what was read, never the text."""
        who = (answerer.agent, answerer.model, revision, format_time(at))
        with self.db.transaction():
            self.db.execute_many(
                "INSERT OR REPLACE INTO asked VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(self._project_id, kind, subject, *who) for subject in subjects],
            )
