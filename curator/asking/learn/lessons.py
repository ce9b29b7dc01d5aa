"""Checks the lessons of a `learn` job against the transcripts, which are read again for that."""

from dataclasses import replace
from typing import Annotated

import msgspec

from curator.asking.coverage import Coverage
from curator.asking.jobs import ParsedAnswer, shown
from curator.asking.learn.drafts import SentExchange
from curator.asking.learn.exchanges import Exchange, SentTurn, read_conversation
from curator.asking.learn.keeping import CheckedLesson, LessonKeeper
from curator.errors import RefusedError, SourceError, UnknownMemoryError
from curator.ingest.mining.mine import mine_transcripts
from curator.model.memory import LIVING, Evidence, Memory, MemoryType, Role
from curator.text.display import HIDDEN
from curator.text.redaction import has_mask, redact
from curator.transcripts.discovery import reader_at
from curator.transcripts.excerpts import opening
from curator.transcripts.influence import taken_from_tool_output
from curator.workspace import Workspace

_LONGEST_LESSON = 600
_MOST_CITATIONS = 200
_MOST_REPLACED = 20
_SHORTEST_QUOTE = 3


class GivenQuote(msgspec.Struct):
    turn: str
    quote: str


class Lesson(msgspec.Struct):
    text: str
    type: MemoryType
    citations: Annotated[list[GivenQuote], msgspec.Meta(max_length=_MOST_CITATIONS)]
    replaces: Annotated[list[str], msgspec.Meta(max_length=_MOST_REPLACED)] | str | None = None
    tentative: bool = False


def take_lessons(workspace: Workspace, reply: ParsedAnswer[Lesson]) -> None:
    # What the rules find in these turns must be in the store before it can be folded away.
    mine_transcripts(workspace)
    sent = msgspec.convert(reply.ticket, dict[str, SentExchange])
    checker = _LessonChecker(workspace, sent)
    taken: list[CheckedLesson] = []
    coverage = Coverage(sent, reply.receipt)
    for lesson in reply.items:
        cited = [_exchange_id(given.turn) for given in lesson.citations]
        try:
            taken.append(checker.checked(lesson))
            coverage.take(cited)
        except RefusedError as error:
            reply.receipt.refuse(f"the lesson “{shown(lesson.text)}”", str(error))
            coverage.refuse(cited)
    read = [sent[exchange_id] for exchange_id in coverage.settled()]
    LessonKeeper(workspace, reply.answerer).keep(taken, read, reply.receipt)


class _LessonChecker:
    def __init__(self, workspace: Workspace, sent: dict[str, SentExchange]) -> None:
        self._workspace = workspace
        self._sent = sent
        self._exchanges: dict[str, dict[str, Exchange]] = {}

    def checked(self, lesson: Lesson) -> CheckedLesson:
        text = _checked_text(lesson.text)
        if not lesson.citations:
            raise RefusedError("A lesson needs a citation", "Quote the turn that says it.")
        quotes: dict[str, Evidence] = {}
        for given in lesson.citations:
            evidence = self._evidence(given)
            # The store keeps one quote for each turn.
            earlier = quotes.setdefault(evidence.event, evidence)
            if evidence.quote not in earlier.quote:
                quotes[evidence.event] = replace(
                    earlier, quote=opening(f"{earlier.quote} … {evidence.quote}")
                )
        ids = [lesson.replaces] if isinstance(lesson.replaces, str) else lesson.replaces or []
        replaced = [self._replaced(memory_id) for memory_id in ids if memory_id.strip()]
        setting = self._exchange(lesson.citations[0].turn).setting
        is_tentative = lesson.tentative and not replaced  # A doubt about a memory is the person's to settle.
        return CheckedLesson(text, lesson.type, list(quotes.values()), setting, replaced, is_tentative)

    def _evidence(self, given: GivenQuote) -> Evidence:
        exchange = self._exchange(given.turn)
        turn = next((turn for turn in exchange.turns if turn.id == given.turn), None)
        if turn is None:
            raise _no_such_turn(given.turn)
        evidence = replace(turn.evidence, quote=opening(_checked_quote(given.quote, turn)))
        if evidence.role is Role.AGENT and exchange.reply:
            events = reader_at(evidence.file or "").events()
            is_repeated = bool(taken_from_tool_output(events, {exchange.reply.id: [evidence.quote]}))
            return replace(evidence, after_tool_output=is_repeated)
        return evidence

    def _exchange(self, turn_id: str) -> Exchange:
        sent = self._sent.get(_exchange_id(turn_id))
        if sent is None:
            raise _no_such_turn(turn_id)
        if sent.location not in self._exchanges:
            try:
                exchanges = read_conversation(reader_at(sent.location)).exchanges
            except SourceError:
                exchanges = []
            self._exchanges[sent.location] = {one.event: one for one in exchanges}
        exchange = self._exchanges[sent.location].get(sent.event)
        if exchange is None or SentExchange.of(exchange).digest != sent.digest:
            cause = f"Turn {turn_id} was undone, changed or deleted since it was sent"
            raise RefusedError(cause, "Ask for the open jobs again.")
        return exchange

    def _replaced(self, memory_id: str) -> Memory:
        workspace = self._workspace
        try:
            memory = workspace.find(memory_id)
        except UnknownMemoryError:
            memory = None
        if (
            memory is None
            or memory.status not in LIVING
            or memory.project_id not in workspace.view.project_ids
        ):
            cause = f"`replaces` names {shown(memory_id)}, which is no living memory of this project"
            raise RefusedError(cause, "Copy an id from the job, or leave it out.")
        return memory


def _exchange_id(turn_id: str) -> str:
    return turn_id.removesuffix("r")


def _checked_text(given: str) -> str:
    text = " ".join(given.split())
    if not text:
        raise RefusedError("The lesson has no text", "Word it, or leave it out.")
    if len(text) > _LONGEST_LESSON:
        raise RefusedError(
            f"The lesson is over {_LONGEST_LESSON} characters", "Give one fact in each lesson."
        )
    if HIDDEN.search(text):
        raise RefusedError("The lesson holds hidden characters", "Take them out.")
    if has_mask(redact(text)):
        raise RefusedError("The lesson holds a secret, or the mask of one", "Word it without that part.")
    return text


def _checked_quote(given: str, turn: SentTurn) -> str:
    quote, text = " ".join(given.split()), " ".join(turn.text.split())
    if quote not in text:
        raise RefusedError(f"`{shown(given)}` does not stand in turn {turn.id}", "Copy its words exactly.")
    if quote != text and sum(character.isalnum() for character in quote) < _SHORTEST_QUOTE:
        raise RefusedError(f"The quote `{shown(given)}` is too short to show anything", "Quote a phrase.")
    return quote


def _no_such_turn(turn_id: str) -> RefusedError:
    return RefusedError(f"This job has no turn {shown(turn_id)}", "Copy the id from the job.")
