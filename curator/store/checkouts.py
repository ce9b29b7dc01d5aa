"""What was last read from each checkout: its tracked entries and the audit's findings."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from curator.model.finding import Commit, Concern, Finding, Severity
from curator.store.batch import unlink
from curator.store.database import EACH, Database, each
from curator.store.search import Search
from curator.store.view import View


@dataclass(frozen=True, slots=True)
class AuditMark:
    fingerprint: str | None
    """Of the checkout and the settings at the time."""
    log_id: int
    """Memories changed by later log entries have not been audited."""


class Checkouts:
    def __init__(self, db: Database) -> None:
        self.db = db

    def find(self, root: str) -> int | None:
        found: int | None = self.db.value("SELECT id FROM checkouts WHERE root = ?", (root,))
        return found

    def register(self, root: str) -> int:
        if found := self.find(root):
            return found
        with self.db.transaction():
            return self.find(root) or self.db.insert("INSERT INTO checkouts (root) VALUES (?)", (root,))

    def mark(self, view: View) -> AuditMark:
        sql = "SELECT fingerprint, audited_through FROM checkouts WHERE id = ?"
        return AuditMark(*self.db.rows(sql, (view.checkout_id,))[0])

    def set_mark(self, view: View, mark: AuditMark) -> None:
        sql = "UPDATE checkouts SET fingerprint = ?, audited_through = ? WHERE id = ?"
        self.db.execute(sql, (mark.fingerprint, mark.log_id, view.checkout_id))

    def tracked_keys(self, view: View) -> dict[str, int]:
        """The project's known tracked entries, of any branch, by id."""
        return dict(
            self.db.rows("SELECT id, key FROM memories WHERE tracked AND project_id = ?", (view.project_id,))
        )

    def set_entries(self, view: View, keys: Collection[int]) -> None:
        """Say which tracked entries are checked out, and forget those that are nowhere and have no verdict."""
        self.db.execute("DELETE FROM checkout_entries WHERE checkout_id = ?", (view.checkout_id,))
        self.db.execute_many(
            "INSERT INTO checkout_entries VALUES (?, ?)", [(key, view.checkout_id) for key in keys]
        )
        unused = " AND ".join(
            f"NOT EXISTS (SELECT 1 FROM {table} WHERE memory_key = m.key)"
            for table in ("checkout_entries", "log", "evidence", "stashes")
        )
        gone = self.db.column(
            f"SELECT key FROM memories m WHERE tracked AND project_id = ? AND {unused} "
            "AND NOT EXISTS (SELECT 1 FROM memories WHERE superseded_by = m.id)",
            (view.project_id,),
        )
        for key in gone:
            unlink(self.db, key)
        Search(self.db).drop(gone)
        self.db.execute(
            f"DELETE FROM texts WHERE id IN (SELECT version FROM memories WHERE key IN {EACH})", (each(gone),)
        )
        self.db.execute(f"DELETE FROM findings WHERE memory_key IN {EACH}", (each(gone),))
        self.db.execute(f"DELETE FROM memories WHERE key IN {EACH}", (each(gone),))

    def replace_findings(
        self, view: View, keys: Collection[int], findings: Iterable[tuple[int, Finding]]
    ) -> None:
        """Make these the only findings of the memories with those keys."""
        sql = f"DELETE FROM findings WHERE checkout_id = ? AND memory_key IN {EACH}"
        self.db.execute(sql, (view.checkout_id, each(keys)))
        self.db.execute_many(
            # A finding quotes its line, which a tracked file may still hold after a purge.
            "INSERT INTO findings SELECT ?1, key, ?3, ?4, ?5, ?6, ?7 FROM memories WHERE key = ?2 AND NOT purged",
            [
                (
                    view.checkout_id,
                    key,
                    one.rule,
                    int(one.harm),
                    one.severity is Severity.ERROR,
                    one.signature,
                    _dump(one),
                )
                for key, one in findings
            ],
        )

    def findings(self, view: View, keys: Collection[int]) -> list[tuple[int, Finding]]:
        sql = f"SELECT memory_key, details FROM findings WHERE checkout_id = ? AND memory_key IN {EACH}"
        return [(key, _load(details)) for key, details in self.db.rows(sql, (view.checkout_id, each(keys)))]


def _dump(finding: Finding) -> str:
    values = {field.name: getattr(finding, field.name) for field in fields(finding)}
    if commit := finding.broken_by:
        values["broken_by"] = [commit.id, commit.subject, commit.author, commit.date.isoformat()]
    return json.dumps({name: value for name, value in values.items() if value is not None})


def _load(details: str) -> Finding:
    values: dict[str, Any] = json.loads(details)
    values |= {"severity": Severity(values["severity"]), "concern": Concern(values["concern"])}
    if "broken_by" in values:
        commit_id, subject, author, date = values["broken_by"]
        values["broken_by"] = Commit(commit_id, subject, author, datetime.fromisoformat(date))
    return Finding(**values)
