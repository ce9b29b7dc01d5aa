"""What the audit has to say about a memory."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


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
    """What to write in place of `ref`. Set only from what git recorded."""
    excerpt: str | None = None
    """The line that holds it, secrets masked."""
    other: str | None = None
    """The second memory of a duplicate or contradiction."""

    @property
    def is_proven_conflict(self) -> bool:
        return self.concern is Concern.CONFLICT and self.severity is Severity.ERROR
