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
from curator.store.memories import Memories
from curator.store.rows import encode, to_columns
from curator.store.search import Search
from curator.text.redaction import redact

_LOG = "INSERT INTO log (batch_id, memory_key, action, version, before, after, event) VALUES (?, ?, ?, ?, ?, ?, ?)"
_PROVENANCE = ("paths", "owner", "revision", "revision_inferred")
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

    def create(self, memories: Sequence[Memory], *, placed_in: int, hashes: Sequence[str] = ()) -> list[int]:
        """Store masked memories and return their keys. Those of project `placed_in` have their paths and owner."""
        if not memories:
            return []
        keys = self._new_keys(len(memories))
        first_version = 1 + (self.db.value("SELECT max(id) FROM texts") or 0)
        columns = to_columns(memories) | {
            "key": keys,
            "version": range(first_version, first_version + len(memories)),
            "text_hash": hashes or [text_hash(memory.content) for memory in memories],
            "placed": [int(memory.project_id == placed_in) for memory in memories],
        }
        sql = f"INSERT INTO memories ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        self.db.execute_many(sql, zip(*columns.values(), strict=True))
        self._record_births(keys, logged=not all(memory.tracked for memory in memories))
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
        if "version" in fields:  # An undo returns to an earlier wording.
            ((title, content),) = self.db.rows(
                "SELECT title, body FROM texts WHERE id = ?", (fields["version"],)
            )
            wording = {"title": title, "content": content}
        changed = replace(memory, updated_at=self.at, **wording, **fields)
        if wording and "version" not in fields:
            sql = "INSERT INTO texts (title, body) VALUES (?, ?)"
            fields["version"] = self.db.insert(sql, (changed.title, changed.content))
            changed = replace(changed, version=fields["version"])
        after = {name: encode(name, value) for name, value in fields.items()}
        self._write(memory, changed, {**after, **wording})
        self._log(memory, changed, list(fields), action or self.action, event)
        return changed

    def place(self, placements: Sequence[tuple[Memory, Memory]]) -> None:
        """Store the provenance of many memories. Each pair is a memory before and after it was placed."""
        Memories(self.db).set_place(placed for _, placed in placements)
        for memory, placed in placements:
            changed = [name for name in _PROVENANCE if getattr(memory, name) != getattr(placed, name)]
            if changed:
                self._log(memory, placed, changed, self.action)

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

    def _log(
        self, memory: Memory, changed: Memory, names: list[str], action: Action, event: str | None = None
    ) -> None:
        before = json.dumps({name: encode(name, getattr(memory, name)) for name in names})
        after = json.dumps({name: encode(name, getattr(changed, name)) for name in names})
        self.db.execute(_LOG, (self.record(), memory.key, str(action), changed.version, before, after, event))

    def _new_keys(self, count: int) -> range:
        """Never the key of a tracked entry that was forgotten, which an open app may still hold."""
        last = max(
            int(self.db.get_meta("last-key") or 0), self.db.value("SELECT max(key) FROM memories") or 0
        )
        self.db.set_meta("last-key", str(last + count))
        return range(last + 1, last + count + 1)

    def _record_births(self, keys: range, *, logged: bool) -> None:
        """Tracked entries go unlogged: of them only the verdicts are kept for good."""
        born = f"FROM memories WHERE key BETWEEN {keys[0]} AND {keys[-1]}"
        self.db.execute(f"INSERT INTO texts (id, title, body) SELECT version, title, content {born}")
        if logged:
            self.db.execute(
                "INSERT INTO log (batch_id, memory_key, action, version, after) SELECT ?, key, 'propose', version, "
                f"json_object('status', status, 'project_id', project_id, 'expires_at', expires_at) {born} "
                "AND NOT tracked",
                (self.record(),),
            )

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
