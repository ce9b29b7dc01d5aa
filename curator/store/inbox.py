"""Holds what other programs wrote to the store until it is taken in."""

from collections.abc import Collection
from contextlib import suppress

from curator.errors import SourceError
from curator.store.database import EACH, Database, each
from curator.store.scrub import scrub_is_pending
from curator.text.decoding import decode

_PROPOSED_COLUMNS = (
    *("id", "type", "project", "repo_root", "branch", "scope", "title", "content", "source", "confidence"),
    *("created_at", "tags", "owner", "revision", "paths", "expires_at", "review_when"),
)


class Inbox:
    def __init__(self, db: Database) -> None:
        self.db = db

    def is_empty(self) -> bool:
        waiting = "EXISTS (SELECT 1 FROM memories WHERE project_id IS NULL) OR EXISTS (SELECT 1 FROM inbox)"
        return not self.db.value(f"SELECT {waiting}")

    def needs_work(self) -> bool:
        """Tell whether rows are waiting, or a crash or a reader has cut a scrub short."""
        return not self.is_empty() or scrub_is_pending(self.db)

    def take_proposals(self, limit: int) -> list[dict[str, str | None]]:
        """Remove and return inserted rows, every value as text. The caller stores them in this transaction."""
        columns = ", ".join(f"CAST({name} AS BLOB)" for name in _PROPOSED_COLUMNS)
        rows = self.db.rows(f"SELECT key, {columns} FROM memories WHERE project_id IS NULL LIMIT ?", (limit,))
        self._delete("memories", "key", [row[0] for row in rows])
        return [dict(zip(_PROPOSED_COLUMNS, map(_text, row[1:]), strict=True)) for row in rows]

    def take_edits(self, limit: int) -> list[tuple[int, str | None, str | None]]:
        """Remove and return updates: the memory's key, its new title and its new text."""
        sql = (
            "SELECT id, memory_key, CAST(title AS BLOB), CAST(content AS BLOB) FROM inbox ORDER BY id LIMIT ?"
        )
        rows = self.db.rows(sql, (limit,))
        self._delete("inbox", "id", [row[0] for row in rows])
        return [(key, _text(title), _text(content)) for _, key, title, content in rows]

    def _delete(self, table: str, column: str, keys: Collection[int]) -> None:
        self.db.execute(f"DELETE FROM {table} WHERE {column} IN {EACH}", (each(keys),))


def _text(value: bytes | None) -> str | None:
    """SQLite's texts are UTF-8, but a program may have stored a file's bytes as they were."""
    text = (value or b"").decode("utf-8-sig", errors="replace")
    if value and "\ufffd" in text:
        with suppress(SourceError):  # A row that raised would block the inbox for good.
            text = decode(value).text
    return text.replace("\r\n", "\n").strip() or None
