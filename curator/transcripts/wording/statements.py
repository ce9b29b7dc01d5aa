"""Finds the statements in a message, which are its best sentences with the neighbours that they need."""

import re
from dataclasses import dataclass, replace

from curator.language import sentences as prose
from curator.model.memory import Confidence, MemoryType
from curator.text.rules import WordingRule
from curator.transcripts.wording.normalise import gives_the_reason, leans_on_the_last, tidy
from curator.transcripts.wording.prose import Sentence, sentences_of
from curator.transcripts.wording.scoring import LOWEST_SCORES, Reading, read
from curator.transcripts.wording.vocabulary import PRODUCT

MAX_PER_MESSAGE = 8
MAX_STATEMENT_CHARS = 600
_LONG_MESSAGE_CHARS = 500
_ENOUGH = LOWEST_SCORES[Confidence.LOW]
_PRODUCT_WORDS = frozenset(PRODUCT.split())

_WRITTEN_BY_A_MACHINE = WordingRule(
    "written-by-a-machine",
    "The message is a plan, a bot's review or a prompt template.",
    r"^#{1,4}[ ]\w|^(?:High|Medium|Low) Severity|^You are (?:an?|the|\w+ing an?) |\. Consider \w+ing\b",
    flags=re.MULTILINE,
    matches=["## Plan", "Low Severity", "You are a careful reviewer", "The lock leaks. Consider closing it"],
    spares=["You are right"],
)


@dataclass(frozen=True, slots=True)
class MinedStatement:
    text: str
    quote: str
    """The sentences that it was made from, as typed."""
    type: MemoryType
    confidence: Confidence
    points_back: bool = False
    """A request to remember something that stands in the turn before."""


def find_statements(message: str) -> list[MinedStatement]:
    """Return what a message says that could still help in an unrelated session, strongest first."""
    sentences = sentences_of(message)
    readings = [read(sentence.text) for sentence in sentences]
    if not any(reading.score >= _ENOUGH for reading in readings):
        return []
    discount, task_discount = _discount(message), _task_discount(message)
    found: dict[int, tuple[int, MinedStatement]] = {}
    for index, reading in enumerate(readings):
        score = reading.score - discount
        if not reading.is_standing:
            score -= task_discount
        if score < _ENOUGH or (sentences[index].is_quoted and not reading.is_request):
            continue
        if reading.is_request:
            subject, statement = _requested(sentences, readings, index, score)
        else:
            subject, statement = index, _stated(sentences, index, reading.type, score)
        is_best_so_far = subject not in found or score > found[subject][0]
        if is_best_so_far and _says_something(statement.text):
            found[subject] = score, statement
    ranked = sorted(found.values(), key=lambda pair: (-pair[0], -len(pair[1].quote)))
    return _without_repeats([statement for _, statement in ranked])[:MAX_PER_MESSAGE]


def _discount(message: str) -> int:
    """A specification or a pasted review is full of "must" and "never", all of it about one task."""
    if _WRITTEN_BY_A_MACHINE.found_in(message):
        return 8
    return min(len(message) // _LONG_MESSAGE_CHARS, 4)


def _task_discount(message: str) -> int:
    """In a long message, or one about what the program shows, a plain order is likely part of the task."""
    if len(message) > 2 * _LONG_MESSAGE_CHARS:
        return 2
    product_words = _PRODUCT_WORDS.intersection(message.lower().split())
    return 1 if len(product_words) >= 2 else 0


def _stated(sentences: list[Sentence], index: int, memory_type: MemoryType, score: int) -> MinedStatement:
    """Make a statement of a sentence and the neighbours that it needs."""
    sentence, parts = sentences[index], [sentences[index].text + sentences[index].pasted]
    if index and sentences[index - 1].line == sentence.line and leans_on_the_last(tidy(sentence.text)):
        parts.insert(0, sentences[index - 1].text)
    if sentence.text.endswith((":", "：")) and not sentence.pasted:
        return _with_list(tidy(sentence.text), sentences, index, memory_type, score)
    if index + 1 < len(sentences) and gives_the_reason(sentences[index + 1].text):
        parts.append(sentences[index + 1].text)
    return _statement(" ".join(filter(None, map(tidy, parts))), parts, memory_type, score)


def _requested(
    sentences: list[Sentence], readings: list[Reading], index: int, score: int
) -> tuple[int, MinedStatement]:
    """Find what the person asked to have written down: in the same sentence, a list below, or a neighbour."""
    request, reading = sentences[index].text, readings[index]
    frame = reading.language.request_frame.search(request)
    content = tidy(request[frame.end() :].rstrip("?？")) if frame else ""
    names_its_topic = reading.language.request_topic.found_in(request) and not content
    if _says_something(content) and not leans_on_the_last(content):
        return index, _statement(content, [request], reading.type, score)
    if _list_below(sentences, index):
        return index, _with_list(tidy(request), sentences, index, reading.type, score)
    neighbours = [
        near
        for near in (index - 1, index - 2, index + 1)
        if 0 <= near < len(sentences)
        and not readings[near].is_request
        and _says_something(tidy(sentences[near].text))
    ]
    if neighbours and not names_its_topic:
        subject = max(neighbours, key=lambda near: readings[near].score)
        memory_type = readings[subject].type
        stated = _stated(sentences, subject, memory_type, score)
        quotes = [stated.quote, request] if subject < index else [request, stated.quote]
        return subject, _statement(stated.text, quotes, memory_type, score)
    if names_its_topic:
        return index, _statement(tidy(request), [request], reading.type, score)
    score = min(score, LOWEST_SCORES[Confidence.MEDIUM])
    return index, replace(_statement(tidy(request), [request], reading.type, score), points_back=True)


def _list_below(sentences: list[Sentence], index: int) -> list[str]:
    items = []
    for sentence in sentences[index + 1 :]:
        if not sentence.in_list or sentences[index].in_list:
            break
        items.append(sentence.text)
    return items


def _with_list(
    lead: str, sentences: list[Sentence], index: int, memory_type: MemoryType, score: int
) -> MinedStatement:
    items = _list_below(sentences, index)
    text = f"{lead[:-1]}: {' '.join(map(tidy, items))}" if items else lead
    return _statement(text, [sentences[index].text, *items], memory_type, score)


def _statement(text: str, quotes: list[str], memory_type: MemoryType, score: int) -> MinedStatement:
    confidence = next(confidence for confidence, lowest in LOWEST_SCORES.items() if score >= lowest)
    return MinedStatement(_shortened(text), _shortened(" ".join(quotes)), memory_type, confidence)


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_STATEMENT_CHARS else text[:MAX_STATEMENT_CHARS].rsplit(" ", 1)[0] + "…"


def _says_something(text: str) -> bool:
    return len(text.split()) >= 2 or len(prose.CHINESE.findall(text)) >= 3


def _without_repeats(ranked: list[MinedStatement]) -> list[MinedStatement]:
    """A sentence that a stronger statement took in is not offered again."""
    kept: list[MinedStatement] = []
    for statement in ranked:
        if not any(statement.quote in other.quote or statement.text == other.text for other in kept):
            kept.append(statement)
    return kept
