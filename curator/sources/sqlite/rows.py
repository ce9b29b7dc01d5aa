"""A row of someone else's table as JSON values, with its BLOBs and without its secrets."""

import base64
import sqlite3
from collections.abc import Callable
from typing import Any, TypedDict

from curator.errors import RefusedError
from curator.sources.stash_masking import text_masker
from curator.text.masking import NO_ANSWERS, Masking


class SavedRow(TypedDict):
    table: str
    rowid: int
    values: dict[str, Any]


def save_row(connection: sqlite3.Connection, table: str, rowid: int | None) -> SavedRow | None:
    lenient, connection.text_factory = connection.text_factory, bytes.decode
    try:
        cursor = connection.execute(f"SELECT rowid, * FROM {table} WHERE rowid = ?", (rowid,))
        row = cursor.fetchone()
    except UnicodeDecodeError:
        cause = "Its row holds text that is not valid UTF-8, and could not be put back exactly"
        raise RefusedError(cause, "Remove it with the program that owns the store.") from None
    finally:
        connection.text_factory = lenient
    if row is None:
        return None
    values = {
        column[0]: _as_json(value) for column, value in zip(cursor.description[1:], row[1:], strict=True)
    }
    return SavedRow(table=table, rowid=row[0], values=values)


def stored_values(row: SavedRow) -> dict[str, Any]:
    return {
        name: base64.b64decode(value["blob"]) if isinstance(value, dict) else value
        for name, value in row["values"].items()
    }


def mask_rows(
    rows: list[SavedRow],
    masking: Masking = NO_ANSWERS,
    mask_blob: Callable[[bytes, Masking], bytes] | None = None,
) -> list[SavedRow]:
    """A BLOB is taken for a vector, unless there is a `mask_blob` to look into it."""
    texts = [value for row in rows for value in row["values"].values() if isinstance(value, str)]
    mask_text = text_masker(texts, masking)

    def masked(value: Any) -> Any:
        if isinstance(value, bytes) and mask_blob:
            return _as_json(mask_blob(value, masking))
        return mask_text(value) if isinstance(value, str) else _as_json(value)

    return [
        SavedRow(
            table=row["table"],
            rowid=row["rowid"],
            values={name: masked(value) for name, value in stored_values(row).items()},
        )
        for row in rows
    ]


def _as_json(value: Any) -> Any:
    return {"blob": base64.b64encode(value).decode()} if isinstance(value, bytes) else value
