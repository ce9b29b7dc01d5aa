"""How likely one sentence is to hold something that lasts: the force of its best cue, moved by its shades."""

import re
from dataclasses import dataclass
from functools import lru_cache

from curator.model.memory import Confidence, MemoryType
from curator.text import sentences as prose
from curator.transcripts.language.chinese import CHINESE
from curator.transcripts.language.cues import Force, Language, Shade
from curator.transcripts.language.english import ENGLISH
from curator.transcripts.language.prose import plain_form
from curator.transcripts.language.wording import as_an_order

LOWEST_SCORES = {Confidence.HIGH: 7, Confidence.MEDIUM: 6, Confidence.LOW: 4}
_TOPICS = {Shade.PRACTICE: 2, Shade.SETTING: 3}
"""Points for each word of the topic."""
_MOST_FOR_TOPICS = 3
_SUPPORT = {Shade.SCOPE: 2, Shade.ASIDE: 2, Shade.GENERAL: 1, Shade.REASON: 1, Shade.CONTRAST: 1}
_DOUBTS = {
    Shade.POINTING: 1,
    Shade.ERRAND: 2,
    Shade.EVENT: 2,
    Shade.TENTATIVE: 2,
    Shade.PASSING: 10,
    Shade.QUESTION: 20,
}
_RAMBLING_CHARS = 120
_SHOUTED = re.compile(r"\b(?:NEVER|ALWAYS|MUST|[Dd][Oo] NOT|DON'?T)\b")


@dataclass(frozen=True, slots=True)
class Reading:
    language: Language
    score: int = 0
    type: MemoryType = MemoryType.FACT
    is_request: bool = False


@lru_cache(maxsize=8192)  # Forks, checkpoints and habits repeat sentences.
def read(sentence: str) -> Reading:
    language = CHINESE if prose.CHINESE.search(sentence) else ENGLISH
    plain = plain_form(as_an_order(sentence))
    words = language.words_in(plain)
    is_request = language.request.found_in(plain, words)
    if language.inquiry.found_in(plain) if is_request else plain.endswith("?"):
        return Reading(language)
    best = next((cue for cue in language.strongest_first if cue.found_in(plain, words)), None)
    if is_request:
        return Reading(language, Force.EXPLICIT, (best or language.request).type, is_request=True)
    if best is None:
        return Reading(language)
    shades = {shade: marks.count_in(plain, words) for shade, marks in language.shades.items()}
    is_shouted, rambling = _SHOUTED.search(sentence) is not None, len(plain) // _RAMBLING_CHARS
    return Reading(language, _score(best.force, shades) + is_shouted - rambling, best.type)


def _score(force: Force, shades: dict[Shade, int]) -> int:
    topic = min(sum(points * shades[shade] for shade, points in _TOPICS.items()), _MOST_FOR_TOPICS)
    support = sum(points for shade, points in _SUPPORT.items() if shades[shade])
    doubts = [_product_doubt(shades), *(points for shade, points in _DOUBTS.items() if shades[shade])]
    if force >= Force.STRONG:
        # A standing order is often tacked on to an errand or a complaint, so only the gravest doubt counts.
        return force + topic + support - max(doubts)
    score = force + topic + support - sum(doubts)
    return min(score, LOWEST_SCORES[Confidence.MEDIUM]) if force <= Force.WEAK and any(doubts) else score


def _product_doubt(shades: dict[Shade, int]) -> int:
    """Slight when more of the words are about the work itself."""
    words = shades[Shade.PRODUCT]
    if not words:
        return 0
    return 1 if words < sum(shades[topic] for topic in _TOPICS) else 2 + words
