"""The released class with which a program could write phrases of its own for the hygiene checks."""

import re
from collections.abc import Iterator
from functools import cached_property

from curator.text.rules import any_of, cues_in


def words_of(text: str) -> set[bytes]:
    return {word.encode() for word in cues_in(text)}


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
    return any_of(alternatives)
