"""Writing the YAML header of a Markdown file."""

import json
import re
from collections.abc import Mapping, Sequence

from curator.text.display import one_line

Value = str | int | bool | Sequence[str] | None

_PLAIN = re.compile(r"[A-Za-z](?:[\w ./-]*\w)?|\d{4}-\d\d-\d\d(?:T[\d:]{8}Z)?", re.ASCII)
_KEYWORDS = frozenset({"true", "false", "yes", "no", "on", "off", "null", "y", "n"})


def write_header(fields: Mapping[str, Value]) -> str:
    """One line a field, so that a diff shows what changed. None is left out."""
    lines = [f"{name}: {_value(value)}\n" for name, value in fields.items() if value is not None]
    return f"---\n{''.join(lines)}---\n"


def _value(value: str | int | Sequence[str]) -> str:
    if isinstance(value, int):
        return json.dumps(value)
    if isinstance(value, str):
        text = one_line(value)
        is_plain = _PLAIN.fullmatch(text) and text.lower() not in _KEYWORDS
        return text if is_plain else json.dumps(text, ensure_ascii=False)
    return f"[{', '.join(map(_value, value))}]"
