"""The word and sign that say why a memory is where it is. Colour only ever repeats them."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content

from curator.model.finding import Finding, Harm
from curator.model.memory import Confidence, Memory, Status
from curator.tui import ink


class Mark(NamedTuple):
    sign: str
    word: str
    colour: str

    @property
    def label(self) -> Content:
        return Content.styled(f"{self.sign} {self.word}", self.colour)


_BY_HARM = {
    Harm.RISK: Mark("!", "risk", f"bold {ink.BAD}"),
    Harm.CONFLICT: Mark("✗", "conflict", ink.BAD),
    Harm.CONTRADICTION: Mark("≠", "opposed", ink.WARN),
    Harm.DUE: Mark("◷", "due", ink.ACCENT),
    Harm.DOUBT: Mark("?", "doubtful", ink.WARN),
    Harm.NOTICE: Mark("·", "notice", ink.INFO),
}
_BY_RULE = {
    "task-leftover": Mark("·", "leftover", ink.INFO),
    "vanished": Mark("∅", "vanished", ink.ACCENT),
    "reported": Mark("⚑", "reported", ink.ACCENT),
}
STATUS_MARKS = {
    Status.CANDIDATE: Mark("+", "new", ink.GOOD),
    Status.ACTIVE: Mark("✓", "active", ink.GOOD),
    Status.SUPERSEDED: Mark("→", "superseded", ink.INFO),
    Status.BURIED: Mark("†", "buried", ink.BAD),
    Status.EXPIRED: Mark("◷", "expired", ink.ACCENT),
}


def finding_mark(finding: Finding) -> Mark:
    return _BY_RULE.get(finding.rule) or _BY_HARM[finding.harm]


def status_mark(memory: Memory) -> Mark:
    if memory.status is Status.CANDIDATE and memory.previous_version:
        return Mark("~", "edited", ink.WARN)
    if memory.status is Status.CANDIDATE and memory.confidence is Confidence.LOW:
        return Mark("+", "low", ink.MUTED)
    if memory.status is Status.ACTIVE and (memory.pinned or memory.tracked):
        return Mark("✓", "pinned" if memory.pinned else "tracked", ink.GOOD)
    return STATUS_MARKS[memory.status]


def mark_of(memory: Memory, findings: Sequence[Finding]) -> Mark:
    return finding_mark(findings[0]) if findings else status_mark(memory)
