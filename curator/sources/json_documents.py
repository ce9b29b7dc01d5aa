"""Parses the JSON of exports and of memory files, within limits that keep its memory in proportion."""

import json
import re
from collections.abc import Iterator
from typing import Any

from curator.errors import SourceError

MAX_EXPORT_BYTES = 256 * 1024 * 1024
MAX_VALUES = 16_000_000
MAX_CONTAINERS = 3_000_000

_NOT_SPACE = re.compile(r"\S")


def json_documents(text: str, name: str) -> Iterator[Any]:
    """Yield the text's one JSON value, or one after another as in JSON Lines."""
    # The three bytes `{},` take 70 once parsed, so a limit on bytes is not enough.
    require_at_most(MAX_CONTAINERS, text.count("{") + text.count("["), "objects and lists", name)
    require_at_most(MAX_VALUES, text.count(","), "values", name)
    decoder = json.JSONDecoder()
    end = 0
    while start := _NOT_SPACE.search(text, end):
        try:
            document, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            cause = f"Line {error.lineno} of {name} is not valid JSON: {error.msg}"
            raise SourceError(cause, "Correct that line.") from None
        except (RecursionError, ValueError):
            cause = f"{name} is nested too deeply, or holds a number that is too long"
            raise SourceError(cause, "Export it in a flatter form.") from None
        yield document


def require_at_most(limit: int, count: int, things: str, name: str) -> None:
    if count > limit:
        raise SourceError(f"{name} is over the limit of {limit:,} {things}", "Split it into smaller files.")
