"""Holds what mining one transcript brings in."""

from dataclasses import dataclass, field
from enum import StrEnum

from curator.model.memory import Confidence, Evidence, MemoryType
from curator.transcripts.cursor import Cursor
from curator.transcripts.events import Setting


@dataclass(frozen=True, slots=True)
class MinedText:
    """A text that may be, or already is, a memory. It is masked."""

    text: str
    evidence: Evidence
    setting: Setting
    type: MemoryType = MemoryType.FACT
    confidence: Confidence = Confidence.LOW


class UseKind(StrEnum):
    RAN = "ran"
    FETCHED = "fetched"
    CITED = "cited"


@dataclass(slots=True)
class Use:
    """A command that succeeded, or an id that came up. It is not masked; most match no memory."""

    kind: UseKind
    subject: str
    event: str
    time: object
    line: int
    setting: Setting


@dataclass(slots=True)
class MiningResult:
    client: str
    file: str
    said: list[MinedText] = field(default_factory=list)
    procedures: list[MinedText] = field(default_factory=list)
    saved_by_tool: list[MinedText] = field(default_factory=list)
    written_to_file: list[MinedText] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    undone: set[str] = field(default_factory=set)
    """The evidence of turns that were taken back, perhaps after an earlier scan."""
    cursor: Cursor = field(default_factory=Cursor)
