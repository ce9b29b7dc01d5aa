"""Whole words in source files."""

import re
from collections.abc import Iterator

from curator.text.decoding import skim
from curator.text.patterns import lazy

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_COMPOUND = lazy(r"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]|[A-Z]{2}[a-z]{2}")
_WORD = lazy(r"\w+", re.ASCII)


def text_of(data: bytes | None) -> str:
    """Return a source file or a manifest as text in which to look for names. An absent file is empty."""
    return skim(data or b"")


def words_in(data: bytes) -> set[str]:
    return set(split_into_words(data))


def split_into_words(data: bytes) -> list[str]:
    return data.translate(_ONLY_WORDS).decode("ascii").split()


def plain_names(text: str) -> set[str]:
    """Return what could name a package or a task, in lower case, with and without its scope or version."""
    names = set(re.findall(r"@?[a-z][a-z0-9./-]*", text.lower().replace("_", "-")))
    unversioned = {re.sub(r"[/.]v\d+$", "", name) for name in names}
    return names | unversioned | {name.rpartition("/")[2] for name in unversioned}


def is_compound(name: str) -> bool:
    """Tell whether a name is like `cartTotal`, `cart_total` or `HTTPClient`, and so no ordinary word."""
    return _COMPOUND.search(name) is not None


def longest_word(name: str) -> str:
    """Return the part of a name such as `@scope/left-pad` by which files are picked for a closer look."""
    return max(_WORD.findall(name), key=len, default="")


def has_word(text: str, name: str) -> bool:
    return next(positions(text, name), None) is not None


def positions(text: str, name: str) -> Iterator[int]:
    """Yield each place where `name` stands with no letter, digit or underscore joined to it."""
    start = text.find(name) if name else -1
    while start >= 0:
        end = start + len(name)
        joined_before = start > 0 and _WORD.match(text, start - 1, start) and _WORD.match(name)
        if not joined_before and not (_WORD.match(text, end, end + 1) and _WORD.match(name[-1])):
            yield start
        start = text.find(name, end)


def lines_with(text: str, name: str, reach: int = 200) -> Iterator[tuple[str, str]]:
    """Yield what stands before and after each occurrence of `name`, on its line."""
    for start in positions(text, name):
        end = start + len(name)
        yield (
            text[max(0, start - reach) : start].rpartition("\n")[2],
            text[end : end + reach].partition("\n")[0],
        )
