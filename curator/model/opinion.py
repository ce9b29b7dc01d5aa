"""What the person's own agent has said about a memory. It is a proposal, and never a verdict."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, TypeVar

from curator.model.memory import Memory, text_hash
from curator.model.times import format_time, parse_time

T = TypeVar("T")

TRUTH = "truth"
"""This is the topic of the four assessments that answer whether a statement is true."""


class Assessment(StrEnum):
    HOLDS = "holds"
    FALSE = "false"
    UNCLEAR = "unclear"
    NOT_ABOUT_CODE = "not-about-code"
    LEFTOVER = "leftover"
    PLANTED = "planted"
    REWRITE = "rewrite"

    @property
    def topic(self) -> str:
        """A memory has one opinion on each topic, and a later one replaces the earlier."""
        is_about_truth = self in (self.HOLDS, self.FALSE, self.UNCLEAR, self.NOT_ABOUT_CODE)
        return TRUTH if is_about_truth else self.value


@dataclass(frozen=True, slots=True)
class Answerer:
    """This says who answered a job. It is their own word, or the route's."""

    agent: str
    model: str | None = None

    def __str__(self) -> str:
        return f"{self.agent} ({self.model})" if self.model else self.agent

    def byline(self, revision: str | None) -> str:
        return f"{self} at {revision[:8]}" if revision else str(self)


@dataclass(frozen=True, slots=True, kw_only=True)
class CitedQuote:
    """These words stood in a tracked file."""

    path: str
    version: str
    """The file's blob id began so. While it does, the quote needs no search."""
    line: int
    quote: str
    in_code: bool
    """They stood outside a comment, so commenting them out changes them."""
    copies: int
    """So many other files held them too. One more than that means that they have moved."""
    watch: str
    """This is their rarest word, or their file's name if none is rare. A change that breaks them touches it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CitedCount:
    """A glob matched so many tracked files, or a text stood so often in them. An absent text counts 0."""

    glob: str
    of: str | None
    count: int
    watch: str
    """This is the path or folder that the glob begins with."""


Citation = CitedQuote | CitedCount


@dataclass(frozen=True, slots=True, kw_only=True)
class Opinion:
    memory: str
    """This is the memory's id."""
    digest: str
    """This is the hash of the wording that the agent read. The opinion lapses with that wording."""
    file: str | None
    """The memory is an entry of this tracked file."""
    assessment: Assessment
    reason: str
    rewrite: str | None = None
    citations: tuple[Citation, ...] = ()
    answerer: Answerer
    revision: str | None
    at: datetime

    def is_about(self, memory: Memory) -> bool:
        """A tracked entry's id is made from its wording, whereas a stored memory can be edited in its origin."""
        return memory.id == self.memory and (memory.tracked or text_hash(memory.content) == self.digest)

    @property
    def byline(self) -> str:
        return self.answerer.byline(self.revision)

    @property
    def watches(self) -> list[str]:
        """Only what holds is watched. A dispute whose quotes change merely lapses."""
        if self.assessment is not Assessment.HOLDS:
            return []
        return sorted({citation.watch for citation in self.citations})


def encode_opinion(opinion: Opinion) -> str:
    """Write one line of JSON. `watch` comes first, so that the hook can skip a line without parsing it."""
    fields = {"watch": opinion.watches, **asdict(opinion), "at": format_time(opinion.at)}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def decode_opinion(line: str) -> Opinion:
    """Raise ValueError for anything but an opinion. The hook reads these, and cannot wait for msgspec."""
    record = json.loads(line)
    answerer, at = _field(record, "answerer", dict), parse_time(_field(record, "at", str))
    if at is None:
        raise ValueError("`at` is no time")
    return Opinion(
        memory=_field(record, "memory", str),
        digest=_field(record, "digest", str),
        file=_optional_text(record, "file"),
        assessment=Assessment(_field(record, "assessment", str)),
        reason=_field(record, "reason", str),
        rewrite=_optional_text(record, "rewrite"),
        citations=tuple(map(_citation, _field(record, "citations", list))),
        answerer=Answerer(_field(answerer, "agent", str), _optional_text(answerer, "model")),
        revision=_optional_text(record, "revision"),
        at=at,
    )


def _citation(record: Any) -> Citation:
    watch = _field(record, "watch", str)
    if "glob" in record:
        glob, count = _field(record, "glob", str), _field(record, "count", int)
        return CitedCount(glob=glob, of=_optional_text(record, "of"), count=count, watch=watch)
    return CitedQuote(
        path=_field(record, "path", str),
        version=_field(record, "version", str),
        line=_field(record, "line", int),
        quote=_field(record, "quote", str),
        in_code=_field(record, "in_code", bool),
        copies=_field(record, "copies", int),
        watch=watch,
    )


def _field(record: Any, name: str, kind: type[T]) -> T:
    value = record.get(name) if isinstance(record, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f"`{name}` is missing, or has the wrong type")
    return value


def _optional_text(record: dict[str, Any], name: str) -> str | None:
    return None if record.get(name) is None else _field(record, name, str)
