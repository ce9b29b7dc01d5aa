"""Scores how likely a sentence is to hold something that lasts, by its best cue and its signals."""

import re
from dataclasses import dataclass
from functools import lru_cache

from curator.language import sentences as prose
from curator.language.chinese import simplified
from curator.model.memory import Confidence, MemoryType
from curator.text.rules import WordingRule
from curator.transcripts.wording.chinese import CHINESE
from curator.transcripts.wording.cues import CueGroup, CueStrength, LanguageRules, Signal
from curator.transcripts.wording.english import ENGLISH
from curator.transcripts.wording.normalise import as_an_order
from curator.transcripts.wording.prose import plain_form

LOWEST_SCORES = {Confidence.HIGH: 7, Confidence.MEDIUM: 6, Confidence.LOW: 3}
_TOPICS = (Signal.PRACTICE, Signal.SETTING)
_TOPIC_POINTS = (-1, 2, 3)
"""These are the points for no word of those topics, for one, and for more."""
_SUPPORT = (Signal.SCOPE, Signal.ASIDE, Signal.GENERAL, Signal.REASON, Signal.CONTRAST)
_MOST_SUPPORT = 2
_DOUBTS = {
    Signal.POINTING: 1,
    Signal.ERRAND: 1,
    Signal.EVENT: 2,
    Signal.TENTATIVE: 2,
    Signal.PASSING: 10,
    Signal.QUESTION: 20,
}
_NEAR_THE_CUE = frozenset({*_TOPICS, Signal.GENERAL, Signal.PRODUCT, Signal.ERRAND})
"""Elsewhere in a sentence, these belong to another thought."""
_RAMBLING_CHARS = 150
_SHOUTED = WordingRule(
    "shouted",
    "The word that makes the order is in capitals.",
    r"\b(?:NEVER|ALWAYS|MUST|[Dd][Oo] NOT|DON'?T)\b",
    flags=re.NOFLAG,
    matches=["NEVER reseed"],
    spares=["Never reseed"],
)


@dataclass(frozen=True, slots=True)
class Reading:
    language: LanguageRules
    score: int = 0
    type: MemoryType = MemoryType.FACT
    is_request: bool = False
    is_standing: bool = False
    """Its form alone says that it is to last, whatever the message around it is about."""


@lru_cache(maxsize=8192)  # Forks, checkpoints and habits repeat sentences.
def read(sentence: str) -> Reading:
    language = CHINESE if prose.CHINESE.search(sentence) else ENGLISH
    plain = simplified(plain_form(as_an_order(sentence)))
    if any(rule.found_in(plain) for rule in language.requests):
        return _read_request(language, plain)
    if plain.endswith("?") and not language.runs_on:
        return Reading(language)
    strongest = language.strongest_cue(plain)
    if strongest is None:
        return Reading(language)
    cue, found = strongest
    score = _score(cue, _count_signals(language, found)) - len(plain) // _RAMBLING_CHARS
    if _SHOUTED.found_in(sentence) and not sentence.isupper():
        score += 1
    return Reading(language, score, cue.memory_type, is_standing=cue.strength >= CueStrength.STRONG)


def _read_request(language: LanguageRules, plain: str) -> Reading:
    if language.inquiry.found_in(plain):
        return Reading(language)
    strongest = language.strongest_cue(plain)
    memory_type = strongest[0].memory_type if strongest else MemoryType.CONSTRAINT
    return Reading(language, CueStrength.EXPLICIT, memory_type, is_request=True, is_standing=True)


def _count_signals(language: LanguageRules, found: re.Match[str]) -> dict[Signal, int]:
    sentence, near = found.string, language.clauses_at(found)
    words, words_near = language.words_in(sentence), language.words_in(near)
    counts = {}
    for signal, shown_by in language.signals.items():
        if language.runs_on or signal in _NEAR_THE_CUE:
            counts[signal] = shown_by.count_in(near, words_near)
        else:
            counts[signal] = shown_by.count_in(sentence, words)
    return counts


def _score(cue: CueGroup, signals: dict[Signal, int]) -> int:
    topic_words = sum(signals[topic] for topic in _TOPICS)
    if cue.memory_type is MemoryType.FACT:
        topic_words += signals[Signal.SETTING]  # What the work rests on is what a fact is worth keeping for.
    support = [signal for signal in _SUPPORT if signals[signal]]
    score = cue.strength + _TOPIC_POINTS[min(topic_words, 2)] + min(len(support), _MOST_SUPPORT)
    doubts = [points for signal, points in _DOUBTS.items() if signals[signal]]
    if product_words := signals[Signal.PRODUCT]:
        doubts.append(1 if product_words < topic_words else 2 + product_words)
    if cue.strength >= CueStrength.STRONG:
        # A standing order is often tacked on to an errand or a complaint, so only the gravest doubt counts.
        return score - max(doubts, default=0)
    return score - sum(doubts)
