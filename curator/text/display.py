"""Untrusted text made safe to show: nothing in it is hidden, and nothing is obeyed."""

import re
from datetime import datetime
from pathlib import Path

HIDDEN = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e01ef]"
)
"""Controls, zero-width and bidirectional characters, lone surrogates and Unicode tags."""


def visible(text: str) -> str:
    """`text` with each hidden character spelled out, such as `<U+200B>`. Line breaks stay."""
    return HIDDEN.sub(lambda found: f"<U+{ord(found.group()):04X}>", text.replace("\r\n", "\n"))


def one_line(text: str, limit: int | None = None) -> str:
    """Visible text on a single line, cut to `limit` characters."""
    line = " ".join(visible(text if limit is None else text[: limit * 8]).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def count(number: int, singular: str, plural: str | None = None) -> str:
    """Such as `1 error` and `1,200 memories`."""
    if plural is None:
        plural = re.sub(r"(?<![aeiou])y$", "ie", singular) + "s"
    return f"{number:,} {singular if number == 1 else plural}"


def relative_time(moment: datetime, now: datetime) -> str:
    """Such as `today`, `3 days ago` and `in 2 months`."""
    days = round((moment - now).total_seconds() / 86400)
    if days == 0:
        return "today"
    size = abs(days)
    if size < 100:
        span = count(size, "day")
    else:
        span = count(round(size / 30.4), "month") if size < 730 else count(round(size / 365), "year")
    return f"in {span}" if days > 0 else f"{span} ago"


def home_relative(location: str) -> str:
    """A path with the home folder as `~`."""
    path, home = Path(location), Path.home()
    return str("~" / path.relative_to(home)) if path.is_relative_to(home) else location
