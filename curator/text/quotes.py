"""Finds a quote in a source file, however a formatter has laid either of them out.

Both are reduced to their words and operators. White space, quotation marks, commas, semicolons and round brackets
are left out, since formatters add and remove them. A word must match whole, so `3` is not found in `30` or `3.5`.
A closing bracket at the very end of a quote does count, so `retry(3)` is not found in `retry(3, 5)`.
"""

import re
from functools import lru_cache

from curator.text.decoding import split_lines
from curator.text.patterns import lazy

_TOKEN = lazy(r"""\w+(?:\.\d+)*|[^\s\w"'`,;(\\\ufffd]""", re.ASCII)
_COMMENT_MARK = lazy(r"^[ \t]*(?:#+|//+!?|/?\*+|--(?=\s))", re.MULTILINE)
# Rust's attributes and C's definitions are code.
_COMMENT_LINE = lazy(r"^[ \t]*(?:#(?!\[|define\b)|//|/\*|--\s|<!--).*", re.MULTILINE)


class QuotableText:
    """A file's text, ready to be searched for many quotes. With `code_only`, its comments are left out."""

    def __init__(self, text: str, *, code_only: bool) -> None:
        self._code_only = code_only
        self._bracketed = _with_closing_brackets(text, code_only)
        self._reduced = self._bracketed.replace(" )", "")

    def holds(self, quote: str) -> bool:
        bracketed = _with_closing_brackets(quote, self._code_only)
        wanted = bracketed.replace(" )", "")
        if not wanted.strip() or wanted not in self._reduced:
            return False
        if not bracketed.endswith(" ) "):
            return True
        words = r"(?: \))* ".join(map(re.escape, wanted.split()))
        return re.search(rf" {words} \) ", self._bracketed) is not None


def may_hold(text: str, quote: str) -> bool:
    """A text that lacks one of the quote's words need not be reduced."""
    return all(map(text.__contains__, _words_of(quote)))


@lru_cache(maxsize=16)  # One quote is looked for in many files.
def _words_of(quote: str) -> list[str]:
    return sorted(reduced(quote, code_only=True).split(), key=len, reverse=True)


def reduced(text: str, *, code_only: bool = False) -> str:
    """Return the form in which a quote is a substring of its file. It is empty if nothing is left.

    Comments lose their marks, so that they may be wrapped anew. With `code_only` they are left out.
    """
    words = _with_closing_brackets(text, code_only).replace(" )", "")
    return words if words.strip() else ""


def _with_closing_brackets(text: str, code_only: bool) -> str:
    tokens = _TOKEN.findall((_COMMENT_LINE if code_only else _COMMENT_MARK).sub("", text))
    return f" {' '.join(tokens)} "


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
