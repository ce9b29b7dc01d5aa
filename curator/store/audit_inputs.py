"""Keeps what each memory's findings depend on, and the state of the checkout at its last audit."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from curator.store.database import EACH, Database, each
from curator.store.view import View


class AuditInputs:
    def __init__(self, db: Database, view: View) -> None:
        self._db = db
        self._checkout = view.checkout_id

    def keys_depending_on(self, inputs: Collection[int]) -> set[int]:
        # The plus keeps SQLite from trying each input for each memory.
        sql = f"SELECT memory_key FROM audit_inputs WHERE checkout_id = ? AND +input IN {EACH}"
        return set(self._db.column(sql, (self._checkout, each(inputs))))

    def replace(self, inputs: Mapping[int, Collection[int]]) -> None:
        """`inputs` holds those of each memory, by its key."""
        sql = f"DELETE FROM audit_inputs WHERE checkout_id = ? AND memory_key IN {EACH}"
        self._db.execute(sql, (self._checkout, each(inputs)))
        rows = [(key, self._checkout, one) for key, listed in inputs.items() for one in listed]
        self._db.execute_many("INSERT INTO audit_inputs VALUES (?, ?, ?)", rows)

    def state(self, version: str) -> Any:
        """Return the state that was saved under this version, or None."""
        sql = "SELECT state FROM audited_states WHERE checkout_id = ? AND version = ?"
        return json.loads(self._db.value(sql, (self._checkout, version)) or "null")

    def set_state(self, version: str, state: object) -> None:
        sql = "INSERT OR REPLACE INTO audited_states VALUES (?, ?, ?)"
        self._db.execute(sql, (self._checkout, version, json.dumps(state, separators=(",", ":"))))
