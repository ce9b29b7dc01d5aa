"""These records of the log say who changed what, when and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any


class Via(StrEnum):
    """This says where a change came from."""

    APP = "app"
    CLI = "cli"
    AGENT = "agent"
    SCAN = "scan"
    """It was found in a source, in git or in the store's inbox, and is nobody's decision here."""
    GIT = "git"
    """A shared file of the checkout says so."""


class Action(StrEnum):
    PROPOSE = "propose"
    APPROVE = "approve"
    SUPERSEDE = "supersede"
    FIX = "fix"
    """A reference in it was mended, which says nothing of the rest."""
    BURY = "bury"
    EXPIRE = "expire"
    RESTORE = "restore"
    EDIT = "edit"
    UNDO = "undo"
    PURGE = "purge"
    REUSE = "reuse"
    REPEAT = "repeat"
    """It was saved or said again."""
    REWRITE = "rewrite"
    """Its text was changed outside."""
    VANISH = "vanish"
    FOLD = "fold"
    """The queue leaves it out, since an agent has read the turn that it was mined from."""
    REPORT = "report"
    ASSIGN = "assign"
    PLACE = "place"
    """Its paths, owner or revision were filled in from its repository."""
    APPLY = "apply"
    CONFIRM_SECRET = "confirm-secret"
    DENY_SECRET = "deny-secret"
    REMASK = "remask"
    """Other parts of the same text are masked now."""


@dataclass(frozen=True, slots=True)
class Actor:
    name: str
    via: Via
    project_id: int | None = None
    revision: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class LogEntry:
    id: int
    batch: int
    memory_key: int
    action: Action
    at: datetime
    actor: Actor
    reason: str | None
    version: int
    before: Mapping[str, Any] | None
    """These are the earlier values of the fields that changed, or None if this entry made the memory."""
    after: Mapping[str, Any]
    event: str | None = None
    """This transcript event proves a reuse."""
