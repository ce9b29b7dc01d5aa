"""How likely one sentence is to hold something that lasts: the force of its best cue, moved by its shades."""

import re
from dataclasses import dataclass
from functools import lru_cache

from curator.model.memory import Confidence, MemoryType
from curator.text import sentences as prose
from curator.transcripts.language.chinese import CHINESE
from curator.transcripts.language.cues import Cue, Force, Language, Shade
from curator.transcripts.language.english import ENGLISH
from curator.transcripts.language.prose import plain_form
from curator.transcripts.language.wording import as_an_order

LOWEST_SCORES = {Confidence.HIGH: 7, Confidence.MEDIUM: 6, Confidence.LOW: 3}
_TOPICS = (Shade.PRACTICE, Shade.SETTING)
_TOPIC_POINTS = (-1, 2, 3)
"""For no word of these topics, for one, and for more."""
_SUPPORT = (Shade.SCOPE, Shade.ASIDE, Shade.GENERAL, Shade.REASON, Shade.CONTRAST)
_MOST_SUPPORT = 2
_DOUBTS = {
    Shade.POINTING: 1,
    Shade.ERRAND: 1,
    Shade.EVENT: 2,
    Shade.TENTATIVE: 2,
    Shade.PASSING: 10,
    Shade.QUESTION: 20,
}
_NEAR_THE_CUE = frozenset({*_TOPICS, Shade.GENERAL, Shade.PRODUCT, Shade.ERRAND})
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
            return Reading(language, score, cue.type, is_standing=cue.force >= Force.STRONG)
    return Reading(language)


def _request(language: Language, plain: str, words: set[str]) -> Reading:
    if language.inquiry.found_in(plain):
        return Reading(language)
    best = next((cue for cue in language.strongest_first if cue.search(plain, words)), language.request)
    return Reading(language, Force.EXPLICIT, best.type, is_request=True, is_standing=True)


def _shades(language: Language, found: re.Match[str], words: set[str]) -> dict[Shade, int]:
    near = language.clauses_at(found)
    near_words = words if near == found.string else language.words_in(near)
    return {
        shade: marks.count_in(near, near_words)
        if language.runs_on or shade in _NEAR_THE_CUE
        else marks.count_in(found.string, words)
        for shade, marks in language.shades.items()
    }


def _score(cue: Cue, shades: dict[Shade, int]) -> int:
    topic_words = sum(shades[topic] for topic in _TOPICS)
    if cue.type is MemoryType.FACT:
        topic_words += shades[Shade.SETTING]  # What the work rests on is what a fact is worth keeping for.
    support = min(sum(bool(shades[shade]) for shade in _SUPPORT), _MOST_SUPPORT)
    score = cue.force + _TOPIC_POINTS[min(topic_words, 2)] + support
    doubts = [points for shade, points in _DOUBTS.items() if shades[shade]]
    if product_words := shades[Shade.PRODUCT]:
        doubts.append(1 if product_words < topic_words else 2 + product_words)
    if cue.force >= Force.STRONG:
        # A standing order is often tacked on to an errand or a complaint, so only the gravest doubt counts.
        return score - max(doubts, default=0)
    return score - sum(doubts)


def _is_stressed(sentence: str) -> bool:
    return _SHOUTED.search(sentence) is not None and not sentence.isupper()
