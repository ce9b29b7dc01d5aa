"""How likely one sentence is to hold something that lasts: the force of its best cue, moved by its shades."""

import re
from dataclasses import dataclass
from functools import lru_cache

from curator.language import sentences as prose
from curator.model.memory import Confidence, MemoryType
from curator.transcripts.wording.chinese import CHINESE
from curator.transcripts.wording.cues import Cue, CueStrength, Language, Signal
from curator.transcripts.wording.english import ENGLISH
from curator.transcripts.wording.normalise import as_an_order
from curator.transcripts.wording.prose import plain_form

LOWEST_SCORES = {Confidence.HIGH: 7, Confidence.MEDIUM: 6, Confidence.LOW: 3}
_TOPICS = (Signal.PRACTICE, Signal.SETTING)
_TOPIC_POINTS = (-1, 2, 3)
"""For no word of these topics, for one, and for more."""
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
_SHOUTED = re.compile(r"\b(?:NEVER|ALWAYS|MUST|[Dd][Oo] NOT|DON'?T)\b")


@dataclass(frozen=True, slots=True)
class Reading:
    language: Language
    score: int = 0
    type: MemoryType = MemoryType.FACT
    is_request: bool = False
    is_standing: bool = False
    """Its form alone says that it is to last, whatever the message around it is about."""


@lru_cache(maxsize=8192)  # Forks, checkpoints and habits repeat sentences.
def read(sentence: str) -> Reading:
    language = CHINESE if prose.CHINESE.search(sentence) else ENGLISH
    plain = plain_form(as_an_order(sentence))
    if language.variants:
        plain = plain.translate(language.variants)
    words = language.words_in(plain)
    if language.request.search(plain, words):
        return _request(language, plain, words)
    if plain.endswith("?") and not language.runs_on:
        return Reading(language)
    for cue in language.strongest_first:
        if found := cue.search(plain, words):
            score = _score(cue, _shades(language, found, words))
            score += _is_stressed(sentence) - len(plain) // _RAMBLING_CHARS
            return Reading(language, score, cue.type, is_standing=cue.force >= CueStrength.STRONG)
    return Reading(language)


def _request(language: Language, plain: str, words: set[str]) -> Reading:
    if language.inquiry.found_in(plain):
        return Reading(language)
    best = next((cue for cue in language.strongest_first if cue.search(plain, words)), language.request)
    return Reading(language, CueStrength.EXPLICIT, best.type, is_request=True, is_standing=True)


def _shades(language: Language, found: re.Match[str], words: set[str]) -> dict[Signal, int]:
    near = language.clauses_at(found)
    near_words = words if near == found.string else language.words_in(near)
    return {
        shade: marks.count_in(near, near_words)
        if language.runs_on or shade in _NEAR_THE_CUE
        else marks.count_in(found.string, words)
        for shade, marks in language.shades.items()
    }


def _score(cue: Cue, shades: dict[Signal, int]) -> int:
    topic_words = sum(shades[topic] for topic in _TOPICS)
    if cue.type is MemoryType.FACT:
        topic_words += shades[Signal.SETTING]  # What the work rests on is what a fact is worth keeping for.
    support = min(sum(bool(shades[shade]) for shade in _SUPPORT), _MOST_SUPPORT)
    score = cue.force + _TOPIC_POINTS[min(topic_words, 2)] + support
    doubts = [points for shade, points in _DOUBTS.items() if shades[shade]]
    if product_words := shades[Signal.PRODUCT]:
        doubts.append(1 if product_words < topic_words else 2 + product_words)
    if cue.force >= CueStrength.STRONG:
        # A standing order is often tacked on to an errand or a complaint, so only the gravest doubt counts.
        return score - max(doubts, default=0)
    return score - sum(doubts)


def _is_stressed(sentence: str) -> bool:
    return _SHOUTED.search(sentence) is not None and not sentence.isupper()
