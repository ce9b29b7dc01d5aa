"""Finds a quote in a source file, however a formatter has laid either of them out.

Both are reduced to their words and operators. White space, quotation marks, commas, semicolons and round brackets
are left out, since formatters add and remove them. A word must match whole, so `3` is not found in `30` or `3.5`.
"""

import re

from curator.text.decoding import split_lines
from curator.text.patterns import lazy

_TOKEN = lazy(r"""\w+(?:\.\d+)*|[^\s\w"'`,;()\\\ufffd]""", re.ASCII)
_COMMENT_MARK = lazy(r"^[ \t]*(?:#+|//+!?|/?\*+|--(?=\s))", re.MULTILINE)
_COMMENT_LINE = lazy(r"^[ \t]*(?:#|//|/\*|--\s|<!--).*", re.MULTILINE)


def reduced(text: str, *, code_only: bool = False) -> str:
    """Return the form in which a quote is a substring of its file. It is empty if nothing is left.

    Comments lose their marks, so that they may be wrapped anew. With `code_only` they are left out.
    """
    tokens = _TOKEN.findall((_COMMENT_LINE if code_only else _COMMENT_MARK).sub("", text))
    return f" {' '.join(tokens)} " if tokens else ""


def lines_of_quote(quote: str, text: str) -> range | None:
    """Return the numbers of the lines where the quote first stands, counted from 1."""
    wanted = reduced(quote)
    lines = [reduced(line)[:-1] for line in split_lines(text)]
    start = f"{''.join(lines)} ".find(wanted) if wanted else -1
    if start < 0:
        return None
    covered, position = [], 0
    for number, line in enumerate(lines, 1):
        if line and position < start + len(wanted) - 1 and position + len(line) > start:
            covered.append(number)
        position += len(line)
    return range(covered[0], covered[-1] + 1)
