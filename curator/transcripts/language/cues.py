"""The shape of a language's rules. A sentence's score is its best cue's, moved by the shades it has."""

import re
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from curator.model.memory import MemoryType

_WORD = re.compile(r"[A-Za-z']+")
_LAYOUT = re.compile(r"\n(?:    )*")


class Force(Enum):
    """How much a turn of phrase says, by itself, that the words are meant to last."""

    EXPLICIT = 4
    """It says so. What the sentence is about then hardly matters."""
    STRONG = 3
    FAIR = 2
    WEAK = 1
    FAINT = 0
    """Counts only in a sentence about the way of working."""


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
    force: Force
    type: MemoryType
    words: str
    """The pattern is tried only on sentences with one of these, which keeps mining cheap."""
    phrase: Phrase


def cue(force: Force, memory_type: MemoryType, words: str, pattern: str) -> Cue:
    return Cue(force, memory_type, words, Phrase(pattern))


@dataclass(frozen=True)
class Language:
    cues: tuple[Cue, ...]
    request: Cue
    """Asks the agent to write something down for good."""
    request_frame: Phrase
    """The words of such a request up to where its content begins, matched on the sentence as typed."""
    request_topic: Phrase
    """A request that names what the rule is about, without stating it."""
    inquiry: Phrase
    """Asks or talks about a request, and makes none."""
    practice: Phrase
    """Words for how the work is done: tests, commits, tools, structure, style."""
    product: Phrase
    """Words for what the program does or shows. The code will record those wishes."""
    passing: Phrase
    """Limits the words to the task at hand."""
    tentative: Phrase
    pointing: Phrase
    """Refers to one thing that is on the table now."""
    question: Phrase
    has_spaces: bool = True

    @cached_property
    def _cues_by_word(self) -> dict[str, list[Cue]]:
        index: dict[str, list[Cue]] = {}
        for one in (self.request, *self.cues):
            for word in one.words.split():
                index.setdefault(word, []).append(one)
        return index

    def cues_in(self, plain: str) -> list[Cue]:
        index = self._cues_by_word
        words = _WORD.findall(plain) if self.has_spaces else (word for word in index if word in plain)
        likely = {id(one): one for word in words if word in index for one in index[word]}
        return [one for one in likely.values() if one.phrase.found_in(plain)]
