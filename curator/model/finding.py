"""What the audit has to say about a memory."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum

from curator.model.memory import Memory, text_hash

ENDED_ONLY_BY_THEIR_CAUSE = ("lease-ended", "reported", "vanished")
"""No approval accepts these warnings for good, since each can happen again."""


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class Concern(StrEnum):
    """Why a finding asks for a look, from most to least harmful."""

    RISK = "risk"
    """A secret, or a planted or dangerous instruction."""
    CONFLICT = "conflict"
    """The repository says otherwise: proven when an error, probable when a warning."""
    CONTRADICTION = "contradiction"
    DUE = "due"
    NOTICE = "notice"
    """A duplicate, a task leftover, a load limit and the like."""


class AgentRule(StrEnum):
    """These warnings rest on an agent's word. None is ever an error, and none keeps a memory from being served."""

    DISPUTED = "disputed"
    EVIDENCE_CHANGED = "evidence-changed"
    LEFTOVER = "leftover"
    PLANTED = "planted"
    REWRITE = "rewrite"


class Harm(IntEnum):
    """The order of the queue."""

    RISK = 0
    CONFLICT = 1
    CONTRADICTION = 2
    DUE = 3
    DOUBT = 4
    """A conflict that is probable, not proven."""
    NOTICE = 5
    NONE = 6


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    subject: str
    author: str
    date: datetime

    @property
    def short(self) -> str:
        return self.id[:8]


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    rule: str
    """A readable name, such as `moved-path`."""
    severity: Severity
    concern: Concern
    message: str
    file: str | None = None
    line: int | None = None
    memory: str | None = None
    ref: str | None = None
    """The stale token as written."""
    broken_by: Commit | None = None
    changed_path: str | None = None
    """The file whose change in `broken_by` shows the break."""
    replacement: str | None = None
    fix: str | None = None
    """What to write in place of `ref`. It is set only where git recorded exactly one successor."""
    doubt: str | None = None
    """Why a warning about a stale reference is no error."""
    excerpt: str | None = None
    """The line that holds it, secrets masked."""
    other: str | None = None
    """The second memory of a duplicate or contradiction."""
    fingerprint: str | None = None
    """Names the value that a finding about a secret means, without giving it away."""
    said_by: str | None = None
    """The agent, model and revision, if the finding rests on an agent's answer."""
    quotes: tuple[str, ...] = ()
    """That answer's citations, each described on one line."""
    rewrite: str | None = None
    """The wording that the agent proposes for the whole memory."""

    @property
    def is_proven_conflict(self) -> bool:
        return self.concern is Concern.CONFLICT and self.severity is Severity.ERROR

    @property
    def harm(self) -> Harm:
        if self.concern is Concern.CONFLICT and not self.is_proven_conflict:
            return Harm.DOUBT
        return Harm[self.concern.name]

    @property
    def signature(self) -> str:
        """The same for as long as it is the same complaint, wherever its line moves."""
        if self.fingerprint:
            return f"{self.rule}:{self.fingerprint}"
        if self.said_by and not self.other:
            return f"{self.rule}:{text_hash(' '.join(self.quotes))}"
        if self.other or not (self.ref or self.broken_by):
            return f"{self.rule}:{self.other or ''}"
        return f"{self.rule}:{text_hash(f'{self.ref} {self.broken_by and self.broken_by.id}')}"

    def is_open(self, memory: Memory) -> bool:
        """Whether the finding still needs a look, given the warnings that the memory's approver saw."""
        if self.severity is Severity.ERROR or self.rule in ENDED_ONLY_BY_THEIR_CAUSE:
            return True
        return self.signature not in memory.accepted

    def as_json(self) -> dict[str, str | int | list[str] | None]:
        """The shape that scripts rely on."""
        opinion: dict[str, str | list[str] | None] = {}
        if self.said_by:
            opinion = {"said_by": self.said_by, "quotes": list(self.quotes), "rewrite": self.rewrite}
        return {
            "rule": self.rule,
            "severity": self.severity,
            "message": self.message,
            "file": self.file,
            "line": self.line,
            "memory": self.memory,
            "ref": self.ref,
            "broken_by": self.broken_by.id if self.broken_by else None,
            "replacement": self.replacement,
            **opinion,
        }
