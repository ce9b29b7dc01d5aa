"""Defines one language's rules. A cue gives a sentence its first score, and signals move it up or down."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property

from curator.model.memory import MemoryType
from curator.text.rules import WordingRule
from curator.transcripts.wording.prose import plain_form

_WORD = re.compile(r"[A-Za-z']+")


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


class SentenceRule(WordingRule):
    """A rule that reads a sentence's plain form, in which names are CODE, QUOTE, TOOL, SYSTEM or RULEFILE."""

    def __init__(
        self,
        name: str,
        purpose: str,
        pattern: str,
        *,
        matches: Sequence[str],
        spares: Sequence[str],
        cues: str = "",
    ) -> None:
        super().__init__(name, purpose, pattern, matches=matches, spares=spares, cues=cues, flags=re.NOFLAG)

    def fires_on(self, example: str) -> bool:
        return self.found_in(plain_form(example))


class CueGroup:
    """Forms of sentence that have the same strength and give the same type of memory."""

    def __init__(self, strength: CueStrength, memory_type: MemoryType, *rules: SentenceRule) -> None:
        self.strength = strength
        self.memory_type = memory_type
        self.rules = rules


class SignalWords:
    """What shows a signal: any of some single words, or else a rule."""

    def __init__(self, words: str, rule: SentenceRule | None = None) -> None:
        self.words = frozenset(words.split())
        self.rule = rule

    def count_in(self, plain: str, words: set[str]) -> int:
        count = len(self.words & words)
        if count == 0 and self.rule is not None and self.rule.found_in(plain):
            return 1
        return count


@dataclass(frozen=True)
class LanguageRules:
    """All that the miner knows of one language."""

    cues: tuple[CueGroup, ...]
    """Among groups of equal strength, the first that fits gives the type."""
    signals: dict[Signal, SignalWords]
    requests: tuple[SentenceRule, ...]
    """These ask the agent to write something down for good."""
    request_frame: WordingRule
    request_topic: WordingRule
    inquiry: SentenceRule
    clause_break: re.Pattern[str]
    has_spaces: bool = True
    runs_on: bool = False
    """Whether commas chain whole thoughts, so that one clause says little about the others."""

    @cached_property
    def _strongest_first(self) -> list[tuple[CueGroup, SentenceRule]]:
        groups = sorted(self.cues, key=lambda group: -group.strength)
        return [(group, rule) for group in groups for rule in group.rules]

    @cached_property
    def _signal_words(self) -> frozenset[str]:
        return frozenset().union(*(signal.words for signal in self.signals.values()))

    def strongest_cue(self, plain: str) -> tuple[CueGroup, re.Match[str]] | None:
        for group, rule in self._strongest_first:
            if found := rule.search(plain):
                return group, found
        return None

    def clauses_at(self, found: re.Match[str]) -> str:
        """Return the clause in which a cue was found, with the next one, which often completes it."""
        plain = found.string
        # A cue can begin with the comma and the space that end the clause before it.
        breaks_before = self.clause_break.finditer(plain, 0, found.start() + 2)
        start = max((one.end() for one in breaks_before), default=0)
        ends = [one.start() for one in self.clause_break.finditer(plain, found.end())]
        return plain[start : ends[1]] if len(ends) > 1 else plain[start:]

    def words_in(self, plain: str) -> set[str]:
        if self.has_spaces:
            return set(_WORD.findall(plain))
        return {word for word in self._signal_words if word in plain}
