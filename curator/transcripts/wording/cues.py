"""The shape of a language's rules: cues give a sentence its start, and shades move it up or down."""

import re
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from functools import cached_property

from curator.model.memory import MemoryType

_WORD = re.compile(r"[A-Za-z']+")
_LAYOUT = re.compile(r"\n(?:    )*")


class CueStrength(IntEnum):
    """How much the form of a sentence says, by itself, that the words are meant to last."""

    EXPLICIT = 10
    """It says so: `from now on`."""
    STRONG = 7
    """A standing order: `always`, `whenever you`."""
    FAIR = 5
    """A habit, a taste or a decision: `we use`, `I like`."""
    WEAK = 3
    """A form that rules often take: `don't`, `handlers should`."""


class Signal(Enum):
    """What else a sentence shows. Each language has its own words for these."""

    PRACTICE = auto()
    """It is about how the work is done: tests, commits, tools, structure, style."""
    SETTING = auto()
    """It is about what the work rests on: machines, services, data, people."""
    GENERAL = auto()
    """It speaks of every case, or of what recurs."""
    SCOPE = auto()
    """It names the project as a whole."""
    REASON = auto()
    CONTRAST = auto()
    """It sets one way against another."""
    ASIDE = auto()
    """It is offered as background: `btw`, `note that`."""
    PRODUCT = auto()
    """It is about what the program shows or does. The code will record those wishes."""
    POINTING = auto()
    """It refers to one thing that is on the table now."""
    ERRAND = auto()
    """It asks for one piece of work."""
    EVENT = auto()
    """It tells what happened, or what is wrong at present."""
    TENTATIVE = auto()
    PASSING = auto()
    """It limits itself to the task at hand."""
    QUESTION = auto()


@dataclass(frozen=True)
class CuePhrase:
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
    """The pattern is tried only on sentences with one of these, which keeps mining cheap."""
    phrase: CuePhrase

    def search(self, plain: str, words: set[str]) -> re.Match[str] | None:
        return None if self.words.isdisjoint(words) else self.phrase.regex.search(plain)


@dataclass(frozen=True)
class Marks:
    """What shows a shade: any of the words, or the phrase."""

    words: frozenset[str]
    phrase: CuePhrase | None

    def count_in(self, plain: str, words: set[str]) -> int:
        return len(self.words & words) or int(self.phrase is not None and self.phrase.found_in(plain))


def cue(force: CueStrength, memory_type: MemoryType, words: str, pattern: str) -> Cue:
    return Cue(force, memory_type, frozenset(words.split()), CuePhrase(pattern))


def marks(words: str = "", pattern: str = "") -> Marks:
    return Marks(frozenset(words.split()), CuePhrase(pattern) if pattern else None)


@dataclass(frozen=True)
class Language:
    cues: tuple[Cue, ...]
    shades: dict[Signal, Marks]
    request: Cue
    """Asks the agent to write something down for good."""
    request_frame: CuePhrase
    """The words of such a request up to where its content begins, matched on the sentence as typed."""
    request_topic: CuePhrase
    """A request that names what the rule is about, without stating it."""
    inquiry: CuePhrase
    """Asks or talks about a request, and makes none."""
    clause_break: CuePhrase
    has_spaces: bool = True
    variants: dict[int, int] = field(default_factory=dict)
    """Characters of another script, and the ones that the rules use for them."""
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
