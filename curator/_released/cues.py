"""The released classes with which a program could write cues of its own for the miner."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from curator.model.memory import MemoryType
from curator.text import rules
from curator.transcripts.wording.cues import CueStrength, Signal

_WORD = re.compile(r"[A-Za-z']+")
_LAYOUT = re.compile(r"\n(?:    )*")


def any_of(words: str) -> str:
    return rules.any_of(words).replace("_", " ")


@dataclass(frozen=True)
class Phrase:
    """A pattern over a sentence's plain form, compiled on first use. Line breaks and indents are only layout."""

    pattern: str

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(_LAYOUT.sub("", self.pattern))

    def found_in(self, text: str) -> bool:
        return self.regex.search(text) is not None


@dataclass(frozen=True)
class Cue:
    force: CueStrength
    type: MemoryType
    words: frozenset[str]
    phrase: Phrase

    def search(self, plain: str, words: set[str]) -> re.Match[str] | None:
        return None if self.words.isdisjoint(words) else self.phrase.regex.search(plain)


@dataclass(frozen=True)
class Marks:
    """What shows a shade: any of the words, or the phrase."""

    words: frozenset[str]
    phrase: Phrase | None

    def count_in(self, plain: str, words: set[str]) -> int:
        return len(self.words & words) or int(self.phrase is not None and self.phrase.found_in(plain))


def cue(force: CueStrength, memory_type: MemoryType, words: str, pattern: str) -> Cue:
    return Cue(force, memory_type, frozenset(words.split()), Phrase(pattern))


def marks(words: str = "", pattern: str = "") -> Marks:
    return Marks(frozenset(words.split()), Phrase(pattern) if pattern else None)


@dataclass(frozen=True)
class Language:
    cues: tuple[Cue, ...]
    shades: dict[Signal, Marks]
    request: Cue
    request_frame: Phrase
    request_topic: Phrase
    inquiry: Phrase
    clause_break: Phrase
    has_spaces: bool = True
    variants: dict[int, int] = field(default_factory=dict)
    runs_on: bool = False
    """Whether commas chain whole thoughts, so that one clause says little about the others."""

    @cached_property
    def strongest_first(self) -> list[Cue]:
        return sorted(self.cues, key=lambda one: -one.force)

    @cached_property
    def _known_words(self) -> frozenset[str]:
        shade_words = (marks.words for marks in self.shades.values())
        return self.request.words.union(*(one.words for one in self.cues), *shade_words)

    def clauses_at(self, found: re.Match[str]) -> str:
        """The clause in which a cue was found, and the next one, which often completes it."""
        plain, breaks = found.string, self.clause_break.regex
        start = max((one.end() for one in breaks.finditer(plain, 0, found.start() + 2)), default=0)
        ends = [one.start() for one in breaks.finditer(plain, found.end())]
        return plain[start : ends[1] if len(ends) > 1 else None]

    def words_in(self, plain: str) -> set[str]:
        if self.has_spaces:
            return set(_WORD.findall(plain))
        return {word for word in self._known_words if word in plain}
