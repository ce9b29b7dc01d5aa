"""A row of someone else's table as JSON values, with its BLOBs and without its secrets."""

import base64
import json
import sqlite3
from typing import Any, TypedDict

from curator.errors import RefusedError
from curator.sources.files.json_text import mask_strings
from curator.text.masking import NO_ANSWERS, Masking
from curator.text.redaction import MASK, find_secrets, fingerprint

_SHORTEST_TELLING_PREFIX = 4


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
        column[0]: {"blob": base64.b64encode(value).decode()} if isinstance(value, bytes) else value
        for column, value in zip(cursor.description[1:], row[1:], strict=True)
    }
    return SavedRow(table=table, rowid=row[0], values=values)


def stored_values(row: SavedRow) -> dict[str, Any]:
    return {
        name: base64.b64decode(value["blob"]) if isinstance(value, dict) else value
        for name, value in row["values"].items()
    }


def mask_rows(rows: list[SavedRow], masking: Masking = NO_ANSWERS) -> list[SavedRow]:
    texts = [value for row in rows for value in row["values"].values() if isinstance(value, str)]
    found = {text[start:end] for text in texts for start, end, _ in find_secrets(text, masking.known)}
    # A guess that awaits the person's answer is left for `for_stash` to refuse.
    secrets = {one for one in found if not masking.asking_about or fingerprint(one) in masking.certain}
    return [
        SavedRow(
            table=row["table"],
            rowid=row["rowid"],
            values={name: _mask(value, secrets, masking) for name, value in row["values"].items()},
        )
        for row in rows
    ]


def _mask(value: Any, secrets: set[str], masking: Masking) -> Any:
    if not isinstance(value, str):
        return value
    is_json = _is_json(value)
    text = mask_strings(value, masking.for_origin) if is_json else masking.for_origin(value)
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_TELLING_PREFIX and (
            _is_json(bare := text.replace(secret, MASK)) or not is_json
        ):
            text = bare
        # A title is often the text cut short, which can end inside a secret.
        start = text.rfind(secret[:_SHORTEST_TELLING_PREFIX])
        if start > 0 and secret.startswith(text[start:].rstrip(".…")):
            text = text[:start] + MASK
    return mask_strings(text, masking.for_stash) if is_json else masking.for_stash(text)


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), list | dict)
    except (ValueError, RecursionError):
        return False
