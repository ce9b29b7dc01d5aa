"""Keeps what was last read from each checkout: its tracked entries and the audit's findings."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from curator.model.finding import Finding, Severity
from curator.store.batch import unlink
from curator.store.database import EACH, Database, each
from curator.store.deleted import IS_MOOT_FINDING
from curator.store.search import Search
from curator.store.view import View


@dataclass(frozen=True, slots=True)
class AuditMark:
    """This records how far the cached findings of a checkout are up to date."""

    fingerprint: str | None
    """This hash stands for the checkout and the settings at the time of the audit."""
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

    def outdate_others(self, view: View) -> None:
        """Make every other checkout work its findings out again."""
        self.db.execute("UPDATE checkouts SET fingerprint = NULL WHERE id <> ?", (view.checkout_id,))

    def tracked_keys(self, view: View) -> dict[str, int]:
        """Return the key for the id of each tracked entry that the project has had on any branch."""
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
        from curator.model.finding_json import encode_finding  # Imported late: the hook opens the store.

        sql = f"DELETE FROM findings WHERE checkout_id = ? AND memory_key IN {EACH}"
        self.db.execute(sql, (view.checkout_id, each(keys)))
        rows = []
        for key, finding in findings:
            is_error = finding.severity is Severity.ERROR
            summary = (finding.rule, int(finding.harm), is_error, finding.signature)
            rows.append((view.checkout_id, key, *summary, encode_finding(finding)))
        # A finding quotes its line, which a tracked file may still hold after a purge.
        sql = "INSERT INTO findings SELECT ?1, key, ?3, ?4, ?5, ?6, ?7 FROM memories WHERE key = ?2 AND NOT purged"
        self.db.execute_many(sql, rows)

    def findings(self, view: View, keys: Collection[int]) -> list[tuple[int, Finding]]:
        from curator.model.finding_json import decode_finding

        sql = (
            "SELECT f.memory_key, f.details FROM memories m CROSS JOIN findings f ON f.memory_key = m.key "
            f"AND f.checkout_id = {view.judging_checkout('m.project_id')} WHERE m.key IN {EACH} "
            f"AND NOT ({IS_MOOT_FINDING})"
        )
        return [(key, decode_finding(details)) for key, details in self.db.rows(sql, (each(keys),))]
