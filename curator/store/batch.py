"""The only way to make or change a memory: inside a batch, which logs each step."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from curator.model.history import Action, Actor
from curator.model.memory import GRAVE, Memory, Status, text_hash
from curator.model.times import format_time
from curator.store.database import Database
from curator.store.rows import NAMES, encode, to_row
from curator.store.search import Search
from curator.text.redaction import redact

_INSERT = f"INSERT INTO memories ({', '.join(NAMES)}, text_hash, placed) VALUES ({', '.join('?' * (len(NAMES) + 2))})"
_LOG = "INSERT INTO log (batch_id, memory_key, action, version, before, after, event) VALUES (?, ?, ?, ?, ?, ?, ?)"
_KEY, _VERSION = NAMES.index("key"), NAMES.index("version")
_FIRST_STATE = ("status", "project_id", "expires_at")
_INDEXED = {"status", "version", "tags", "review_when"}


class Batch:
    """Changes that happen together, and that one undo takes back together. Get one from `Store.batch`."""

    def __init__(
        self, db: Database, actor: Actor, action: Action, at: datetime, reason: str | None, undoes: int | None
    ) -> None:
        self.db = db
        self.actor = actor
        self.action = action
        self.at = at
        self._reason = reason
        self._undoes = undoes
        self._id: int | None = None

    def create(self, memories: Sequence[Memory], *, placed_in: int) -> list[int]:
        """Store masked memories and return their keys. Those of project `placed_in` have their paths and owner."""
        first_key = 1 + (self.db.value("SELECT seq FROM sqlite_sequence WHERE name = 'memories'") or 0)
        first_version = 1 + (self.db.value("SELECT max(id) FROM texts") or 0)
        keys = range(first_key, first_key + len(memories))
        rows, texts, births = [], [], []
        states: dict[tuple[object, ...], str] = {}
        for key, memory in zip(keys, memories, strict=True):
            row = to_row(memory)
            row[_KEY], row[_VERSION] = key, first_version + key - first_key
            rows.append((*row, text_hash(memory.content), int(memory.project_id == placed_in)))
            texts.append((row[_VERSION], memory.title, memory.content))
            if not memory.tracked:  # Of tracked entries only the verdicts are kept for good.
                state = (memory.status, memory.project_id, memory.expires_at)
                if state not in states:
                    states[state] = json.dumps(
                        {name: encode(name, getattr(memory, name)) for name in _FIRST_STATE}
                    )
                births.append((key, row[_VERSION], states[state]))
        self.db.execute_many("INSERT INTO texts (id, title, body) VALUES (?, ?, ?)", texts)
        self.db.execute_many(_INSERT, rows)
        if births:
            batch, action = self.record(), str(Action.PROPOSE)
            self.db.execute_many(
                _LOG, [(batch, key, action, text, None, state, None) for key, text, state in births]
            )
        stored = zip(keys, memories, strict=True)
        Search(self.db).index(replace(one, key=key) for key, one in stored if one.status is Status.ACTIVE)
        return list(keys)

    def change(
        self, memory: Memory, action: Action | None = None, event: str | None = None, **fields: Any
    ) -> Memory:
        """Set fields of a memory that was read in this transaction. A new `content` must be masked."""
        fields = {name: value for name, value in fields.items() if getattr(memory, name) != value}
        if not fields and not event:
            return memory
        wording: dict[str, Any] = {name: fields.pop(name) for name in ("title", "content") if name in fields}
        changed = replace(memory, updated_at=self.at, **wording, **fields)
        if wording:
            sql = "INSERT INTO texts (title, body) VALUES (?, ?)"
            fields["version"] = self.db.insert(sql, (changed.title, changed.content))
            changed = replace(changed, version=fields["version"])
        after = {name: encode(name, value) for name, value in fields.items()}
        before = {name: encode(name, getattr(memory, name)) for name in fields}
        self._write(memory, changed, {**after, **wording})
        entry = (str(action or self.action), changed.version, json.dumps(before), json.dumps(after), event)
        self.db.execute(_LOG, (self.record(), memory.key, *entry))
        return changed

    def record(self) -> int:
        """The batch's id. It is written on first use, so that a batch that changes nothing leaves nothing."""
        if self._id is None:
            reason_id = None
            if self._reason:
                reason_id = self.db.insert("INSERT INTO texts (body) VALUES (?)", (redact(self._reason),))
            who = (self.actor.name, str(self.actor.via), self.actor.project_id, self.actor.revision)
            self._id = self.db.insert(
                "INSERT INTO batches (at, actor, via, project_id, revision, action, reason_id, undoes) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (format_time(self.at), *who, str(self.action), reason_id, self._undoes),
            )
        return self._id

    def _write(self, memory: Memory, changed: Memory, columns: dict[str, Any]) -> None:
        columns["updated_at"] = format_time(self.at)
        if "content" in columns and not changed.purged:
            columns["text_hash"] = text_hash(changed.content)
        if "content" in columns or "project_id" in columns:
            columns |= {"related": 0, "cluster": None}
            unlink(self.db, memory.key)
        elif memory.status in GRAVE and changed.status not in GRAVE:
            columns["related"] = 0  # Opposites that arrived meanwhile were not linked to it.
        assignments = ", ".join(f"{name} = :{name}" for name in columns)
        self.db.execute(f"UPDATE memories SET {assignments} WHERE key = :key", {**columns, "key": memory.key})
        if _INDEXED & columns.keys():
            search = Search(self.db)
            if memory.status is Status.ACTIVE:
                search.drop([memory.key])
            search.index([changed])


def unlink(db: Database, key: int) -> None:
    """Forget what was found related to a memory, whose text or project is no longer the one compared."""
    others = "(SELECT other_key FROM links WHERE memory_key = ?1)"
    db.execute(f"DELETE FROM links WHERE memory_key IN {others} AND other_key = ?1", (key,))
    db.execute("DELETE FROM links WHERE memory_key = ?", (key,))
    db.execute("UPDATE memories SET related = 0, cluster = NULL WHERE cluster = ?", (key,))
