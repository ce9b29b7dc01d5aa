"""What tells our exports from what people and agents wrote."""

import re

from curator.sources.files.source import EXPORT_MARK
from curator.text.display import visible
from curator.text.markdown import MANAGED_END, MANAGED_START

MARK_COMMENT = f"<!-- {EXPORT_MARK} -->"

_OWN_WORDS = re.compile(r"memcurate:(?=export|start|end)")


def managed(body: str) -> str:
    """Between these marks nothing is read as an entry, even in a file that git tracks."""
    return f"{MANAGED_START}\n{body.strip()}\n{MANAGED_END}\n"


def plain(text: str) -> str:
    """A memory's text with nothing hidden, and unable to open or close one of our blocks."""
    return _OWN_WORDS.sub("memcurate: ", visible(text))


def bullet(text: str) -> str:
    return "- " + plain(text).replace("\n", "\n  ")
