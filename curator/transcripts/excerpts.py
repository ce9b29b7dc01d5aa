"""Takes short pieces of a conversation. Masking comes before cutting, so that no key survives in part."""

from collections import deque
from typing import NamedTuple

from curator.errors import SourceError
from curator.model.memory import Evidence, Role
from curator.text.redaction import redact
from curator.transcripts.commands import shell_command
from curator.transcripts.discovery import reader_at
from curator.transcripts.events import Event, Prompt, Reply, ToolCall, ToolResult, Undo
from curator.transcripts.readers.base import TranscriptReader

QUOTE_CHARS = 300
_TURN_CHARS = 1500
_TURNS_AROUND = 3


class ShownTurn(NamedTuple):
    role: Role
    text: str
    is_quoted: bool


def opening(text: str, limit: int = QUOTE_CHARS) -> str:
    masked = redact(text).strip()
    return masked if len(masked) <= limit else masked[: limit - 1].rstrip() + "…"


def ending(text: str, limit: int = QUOTE_CHARS) -> str:
    """A reply ends with the question or claim that the person then answers."""
    masked = redact(text).strip()
    return masked if len(masked) <= limit else "…" + masked[1 - limit :].lstrip()


def turns_around(evidence: Evidence) -> list[ShownTurn]:
    """Return the turns around an event, or none if the transcript is gone or no longer holds it."""
    try:
        turns = _find(reader_at(evidence.file or ""), evidence)
    except SourceError:
        return []
    return [turn._replace(text=opening(turn.text, _TURN_CHARS)) for turn in turns]


def _find(reader: TranscriptReader, evidence: Evidence) -> list[ShownTurn]:
    before: deque[ShownTurn] = deque(maxlen=_TURNS_AROUND)
    onward: list[ShownTurn] = []
    for event in reader.events():
        if isinstance(event, ToolResult | Undo):
            continue
        if turn := _shown(event, not onward and reader.name_of(event) == evidence.event):
            (onward if onward or turn.is_quoted else before).append(turn)
        if len(onward) > _TURNS_AROUND:
            break
    return [*before, *onward] if onward else []


def _shown(event: Event, is_quoted: bool) -> ShownTurn | None:
    if isinstance(event, Prompt | Reply) and event.text.strip():
        return ShownTurn(Role.HUMAN if isinstance(event, Prompt) else Role.AGENT, event.text, is_quoted)
    if isinstance(event, ToolCall) and is_quoted:
        command = shell_command(event)
        return ShownTurn(Role.AGENT, f"$ {command}" if command else f"{event.name} {event.arguments}", True)
    return None
