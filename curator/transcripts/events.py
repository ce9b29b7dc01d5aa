"""Defines the events that every client's transcript is read into. Nothing in them is masked yet."""

import hashlib
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Setting:
    """Where and with what a session runs, as far as its client records it."""

    session: str | None = None
    folder: str | None = None
    branch: str | None = None
    commit: str | None = None
    model: str | None = None
    remote: str | None = None


@dataclass(slots=True)
class Prompt:
    """Words that a person typed."""

    id: str
    """The id is the same in every copy of the transcript."""
    text: str
    time: object = None
    """The time is as the client wrote it, since few events need theirs parsed."""
    turn: str | int | None = None
    """What an `Undo` calls the turn."""
    starts_turn: bool = True
    """This is false for words that were put in while the agent was working."""


@dataclass(slots=True)
class Reply:
    id: str
    text: str
    time: object = None


@dataclass(slots=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any]
    time: object = None


@dataclass(slots=True)
class ToolResult:
    call_id: str
    output: object
    """A text or a list of parts."""
    failed: bool = False
    exit_code: int | None = None
    """Only a shell command that ran to its end has one."""


@dataclass(slots=True)
class Undo:
    """The person took back the turns from `first_turn` on, or the last `count`."""

    first_turn: str | int | None = None
    count: int = 0


Event = Prompt | Reply | ToolCall | ToolResult | Undo


def derive_id(*parts: object) -> str:
    """Return an id for something to which its client gave none that lasts."""
    joined = "\0".join(map(str, parts))
    return hashlib.blake2b(joined.encode(errors="replace"), digest_size=10).hexdigest()
