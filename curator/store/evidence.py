"""Keeps the quotes that show where a memory came from."""

from collections.abc import Collection
from dataclasses import fields

from curator.model.memory import Evidence, Role
from curator.model.times import format_time, parse_time
from curator.store.database import EACH, Database, each
from curator.text.redaction import redact

_FIELDS = tuple(field.name for field in fields(Evidence))
_COLUMNS = f"memory_key, {', '.join(_FIELDS)}"


class Quotes:
    def __init__(self, db: Database) -> None:
        self.db = db

    def add(self, key: int, evidence: Evidence) -> bool:
        """Mask and keep a quote. Return False if the memory has this event already."""
        stored = {name: getattr(evidence, name) for name in _FIELDS}
        stored["quote"] = redact(evidence.quote)
        stored["context"] = evidence.context and redact(evidence.context)
        stored["at"] = evidence.at and format_time(evidence.at)
        values = (key, *stored.values())
        sql = f"INSERT OR IGNORE INTO evidence ({_COLUMNS}) VALUES ({', '.join('?' * len(values))})"
        return self.db.execute(sql, values).rowcount == 1

    def of(self, keys: Collection[int]) -> dict[int, list[Evidence]]:
        """Return each memory's evidence, the oldest first."""
        found: dict[int, list[Evidence]] = {key: [] for key in keys}
        sql = f"SELECT {_COLUMNS} FROM evidence WHERE memory_key IN {EACH} ORDER BY at, rowid"
        for key, *values in self.db.rows(sql, (each(keys),)):
            stored = dict(zip(_FIELDS, values, strict=True))
            stored["role"] = Role(stored["role"])
            stored["at"] = parse_time(stored["at"])
            stored["after_tool_output"] = bool(stored["after_tool_output"])
            found[key].append(Evidence(**stored))
        return found

    def withdraw(self, events: Collection[str]) -> set[int]:
        """Drop the quotes of these events, and return the keys of the memories that had one."""
        keys = set(self.db.column(f"SELECT memory_key FROM evidence WHERE event IN {EACH}", (each(events),)))
        self.db.execute(f"DELETE FROM evidence WHERE event IN {EACH}", (each(events),))
        return keys
