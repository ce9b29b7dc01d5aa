"""The word and sign that say why a memory is where it is. Colour only ever repeats them."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content

from curator.model.finding import AgentRule, Finding, Harm
from curator.model.memory import Confidence, Memory, Status
from curator.model.rank import Rank, rank_of
from curator.tui import styled_text


class Mark(NamedTuple):
    sign: str
    word: str
    colour: str

    @property
    def label(self) -> Content:
        return Content.styled(f"{self.sign} {self.word}", self.colour)


_BY_HARM = {
    Harm.RISK: Mark("!", "risk", f"bold {styled_text.BAD}"),
    Harm.CONFLICT: Mark("✗", "conflict", styled_text.BAD),
    Harm.CONTRADICTION: Mark("≠", "opposed", styled_text.WARN),
    Harm.DUE: Mark("◷", "due", styled_text.ACCENT),
    Harm.DOUBT: Mark("?", "doubtful", styled_text.WARN),
    Harm.NOTICE: Mark("·", "notice", styled_text.INFO),
}
VANISHED = Mark("∅", "vanished", styled_text.ACCENT)
_BY_RULE = {
    "task-leftover": Mark("·", "leftover", styled_text.INFO),
    AgentRule.LEFTOVER: Mark("·", "leftover", styled_text.INFO),
    AgentRule.DISPUTED: Mark("?", "disputed", styled_text.WARN),
    "vanished": VANISHED,
    "reported": Mark("⚑", "reported", styled_text.ACCENT),
}
NEW = Mark("+", "new", styled_text.GOOD)
_MOVED = Mark("→", "moved", styled_text.INFO)
STATUS_MARKS = {
    Status.CANDIDATE: NEW,
    Status.ACTIVE: Mark("✓", "active", styled_text.GOOD),
    Status.SUPERSEDED: Mark("→", "superseded", styled_text.INFO),
    Status.BURIED: Mark("†", "buried", styled_text.BAD),
    Status.EXPIRED: Mark("◷", "expired", styled_text.ACCENT),
}


def finding_mark(finding: Finding) -> Mark:
    if rank_of(finding) is Rank.MOVED:
        return _MOVED
    return _BY_RULE.get(finding.rule) or _BY_HARM[finding.harm]


def status_mark(memory: Memory) -> Mark:
    if memory.status is Status.CANDIDATE and memory.previous_version:
        return Mark("~", "edited", styled_text.WARN)
    if memory.status is Status.CANDIDATE and memory.confidence is Confidence.LOW:
        return Mark("+", "low", styled_text.MUTED)
    if memory.status is Status.ACTIVE and (memory.pinned or memory.tracked):
        return Mark("✓", "pinned" if memory.pinned else "tracked", styled_text.GOOD)
    return STATUS_MARKS[memory.status]


def mark_of(memory: Memory, findings: Sequence[Finding]) -> Mark:
    return finding_mark(findings[0]) if findings else status_mark(memory)
