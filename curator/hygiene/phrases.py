"""Phrases that are searched for in every memory, at almost no cost where they cannot occur."""

import re
from collections.abc import Iterator
from functools import cached_property

_LOWER_WORDS = bytes(
    ord(character.lower()) if character.isascii() and character.isalpha() else ord(" ")
    for character in map(chr, range(256))
)
_CHINESE = b"<chinese>"


def words_of(text: str) -> set[bytes]:
    """The lower-case English words of a text, in the form that `Phrase` takes."""
    words = set(text.encode(errors="replace").translate(_LOWER_WORDS).split())
    if not text.isascii() and re.search("[\u4e00-\u9fff]", text):
        words.add(_CHINESE)
    return words


class Phrase:
    """A verbose pattern, tried only on texts that hold one of its cue words. `<chinese>` is a cue too.

    In the pattern, `~` stands for the white space between two words.
    """

    def __init__(self, meaning: str, cues: str, pattern: str) -> None:
        self.meaning = meaning
        self._cues = frozenset(cues.encode().split())
        self._source = pattern

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        source = re.sub(r"(?<!\\)~", r"(?:\\s{1,8})", self._source)
        return re.compile(source, re.IGNORECASE | re.VERBOSE | re.ASCII)

    def matches(self, text: str, words: set[bytes]) -> Iterator[re.Match[str]]:
        return iter(()) if self._cues.isdisjoint(words) else self._pattern.finditer(text)

    def occurs_in(self, text: str, words: set[bytes]) -> bool:
        return not self._cues.isdisjoint(words) and self._pattern.search(text) is not None


def one_of(alternatives: str) -> str:
    """A group of the patterns that white space separates."""
    return f"(?:{'|'.join(alternatives.split())})"
