"""Reads a transcript as exchanges: what the person typed, with the reply that came before it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from curator.model.memory import Evidence, Role, text_hash
from curator.model.times import parse_time
from curator.text.redaction import redact
from curator.transcripts.cursor import Cursor
from curator.transcripts.events import Prompt, Reply, Setting, Undo
from curator.transcripts.excerpts import ending
from curator.transcripts.readers.base import TranscriptReader
from curator.transcripts.turns import Turns
from curator.transcripts.wording.statements import find_statements

_ID_LENGTH = 8
_REPLY_LENGTH = 160
_REPLY_LENGTH_BEFORE_A_RULE = 800
"""A request such as "remember that" has its content in the reply."""
_KEPT_OPENING, _KEPT_ENDING = 4000, 2000
"""People put their own words before or after what they paste."""
_GAP = "\n[…]\n"


class SentTurn(NamedTuple):
    """One side of an exchange, as it is sent."""

    id: str
    text: str
    evidence: Evidence
    """This lacks only the quote."""


@dataclass(frozen=True)
class Exchange:
    """Its texts are masked only when they are wanted, since most exchanges have been sent before."""

    prompt: Prompt
    prompt_evidence: Evidence
    reply: Reply | None
    reply_evidence: Evidence | None
    setting: Setting

    @property
    def event(self) -> str:
        return self.prompt_evidence.event

    @property
    def id(self) -> str:
        return text_hash(self.event)[:_ID_LENGTH]

    @property
    def marks(self) -> list[str]:
        """A copy has one of these in common with its original: the prompt's id, or its time and words."""
        marks = [event_mark(self.event)]
        if self.prompt.time:
            marks.append(text_hash(f"{self.prompt.time} {self.prompt.text}"))
        return marks

    @property
    def is_sent_whole(self) -> bool:
        return len(self.prompt.text) <= _KEPT_OPENING + _KEPT_ENDING

    @cached_property
    def typed(self) -> str:
        masked = redact(self.prompt.text)
        if self.is_sent_whole or len(masked) <= _KEPT_OPENING + _KEPT_ENDING:
            return masked
        return masked[:_KEPT_OPENING] + _GAP + masked[-_KEPT_ENDING:]

    @cached_property
    def likely_rules(self) -> list[str]:
        """The wording rules' guesses only decide where a job spends more words."""
        return [statement.text for statement in find_statements(self.typed)]

    @cached_property
    def turns(self) -> list[SentTurn]:
        if self.reply is None or self.reply_evidence is None:
            return [SentTurn(self.id, self.typed, self.prompt_evidence)]
        length = _REPLY_LENGTH_BEFORE_A_RULE if self.likely_rules else _REPLY_LENGTH
        return [
            SentTurn(f"{self.id}r", ending(self.reply.text, length), self.reply_evidence),
            SentTurn(self.id, self.typed, replace(self.prompt_evidence, context=ending(self.reply.text))),
        ]


class Conversation(NamedTuple):
    exchanges: list[Exchange]
    undone: set[str]
    """These are the events of the prompts that the person took back."""


def event_mark(event: str) -> str:
    return text_hash(event)


def read_conversation(reader: TranscriptReader) -> Conversation:
    """Raises SourceError."""
    standing = Turns(reader, Cursor())
    exchanges: dict[str, Exchange] = {}
    undone: set[str] = set()
    reply = reply_evidence = None
    for event in reader.events():
        if isinstance(event, Reply) and event.text.strip():
            reply, reply_evidence = event, _evidence(reader, event, Role.AGENT)
        elif isinstance(event, Prompt):
            evidence = _evidence(reader, event, Role.HUMAN)
            if event.starts_turn:
                standing.begin(event.turn)
            standing.record(evidence.event)
            undone.discard(evidence.event)
            exchange = Exchange(event, evidence, reply, reply_evidence, reader.setting)
            exchanges.setdefault(evidence.event, exchange)
            reply = reply_evidence = None
        elif isinstance(event, Undo) and (taken_back := standing.take_back(event)):
            undone |= taken_back
            # The next prompt answers what the first of those prompts answered.
            first = next(one for one in exchanges.values() if one.event in taken_back)
            reply, reply_evidence = first.reply, first.reply_evidence
    # Some clients' prompts are read without their words, only so that an undo counts them.
    typed = [one for one in exchanges.values() if one.prompt.text.strip()]
    return Conversation([one for one in typed if one.event not in undone], undone)


def _evidence(reader: TranscriptReader, event: Prompt | Reply, role: Role) -> Evidence:
    return Evidence(
        quote="",
        role=role,
        event=reader.name_of(event),
        client=reader.client,
        model=reader.setting.model,
        session=reader.setting.session,
        at=parse_time(event.time),
        file=reader.location,
        line=reader.line or None,
    )
