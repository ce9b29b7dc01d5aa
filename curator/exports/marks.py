"""Putting a memory's text between our marks."""

import re

from curator.text.display import visible
from curator.text.own_block import MANAGED_END, MANAGED_START

_OWN_WORDS = re.compile(r"memcurate:(?=export|start|end|seal|shared)")


def managed(body: str) -> str:
    """Return the body as our block, in which nothing is read as an entry, even if git tracks the file."""
    return f"{MANAGED_START}\n{body.strip()}\n{MANAGED_END}\n"


def plain(text: str) -> str:
    """Return a memory's text with nothing hidden, and unable to open or close one of our blocks."""
    return _OWN_WORDS.sub("memcurate: ", visible(text))


def bullet(text: str) -> str:
    return "- " + plain(text).replace("\n", "\n  ")
