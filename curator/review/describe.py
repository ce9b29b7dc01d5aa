"""The phrases in which the app and the command line both describe a memory."""

from datetime import datetime
from pathlib import PurePath

from curator.model.history import Action, LogEntry, Via
from curator.model.memory import Memory, Occurrence, Presence
from curator.text.display import count, home_relative, relative_time

_DONE = {
    Action.PROPOSE: "first seen",
    Action.APPROVE: "approved",
    Action.SUPERSEDE: "superseded",
    Action.FIX: "fixed",
    Action.BURY: "buried",
    Action.EXPIRE: "expired",
    Action.RESTORE: "restored",
    Action.EDIT: "edited",
    Action.UNDO: "undone",
    Action.PURGE: "purged",
    Action.REUSE: "reused",
    Action.REPEAT: "saved or said again",
    Action.REWRITE: "rewritten outside",
    Action.VANISH: "vanished",
    Action.FOLD: "folded away",
    Action.REPORT: "reported as wrong",
    Action.ASSIGN: "moved to another project",
    Action.PLACE: "placed in its repository",
    Action.CONFIRM_SECRET: "said to hold a secret",
    Action.DENY_SECRET: "said to hold no secret",
    Action.REMASK: "masked anew",
}


def revision_text(memory: Memory, behind: int | None) -> str:
    """`behind` is what `Repository.commits_since` says of its revision."""
    if not memory.revision:
        return "unknown"
    distance = {None: "not in this clone", 0: "current"}.get(
        behind
    ) or f"{count(behind or 0, 'commit')} behind"
    return f"{memory.revision[:8]}, {distance}" + (" (inferred)" if memory.revision_inferred else "")


def expiry_text(memory: Memory, now: datetime) -> str:
    if memory.pinned or memory.expires_at is None:
        return "never (pinned)" if memory.pinned else "never"
    return f"{relative_time(memory.expires_at, now)} ({memory.expires_at:%Y-%m-%d})"


def reuse_text(memory: Memory) -> str:
    return {0: "never reused", 1: "reused once"}.get(
        memory.reuse_count, f"reused {memory.reuse_count:,} times"
    )


def place_text(occurrence: Occurrence) -> str:
    place = home_relative(occurrence.file or occurrence.location)
    facts = [
        occurrence.kind,
        f"{place}:{occurrence.line}" if occurrence.line else place,
        occurrence.presence is not Presence.PRESENT and occurrence.presence,
        occurrence.access_count
        and f"{count(occurrence.access_count, 'access', 'accesses')} by its own count",
    ]
    return " · ".join(str(fact) for fact in facts if fact)


def step_text(entry: LogEntry) -> str:
    """One entry of the log, without its date."""
    step = _DONE.get(entry.action, str(entry.action))
    actor = entry.actor
    if actor.via is Via.GIT and actor.revision:
        step = f"{step} by {actor.name} in {actor.revision[:8]}"
    was_found = actor.via in (Via.SCAN, Via.GIT)
    if not was_found:
        step = f"{'added' if entry.action is Action.PROPOSE else step} by {actor.name} ({actor.via})"
    # A supersession's reason is about the old memory, though its batch also adds and approves the new one.
    is_explained = entry.reason and (was_found or entry.action not in (Action.PROPOSE, Action.APPROVE))
    return f"{step}: {entry.reason}" if is_explained else step


def short_path(file: str) -> str:
    """Leave out a client's folder for the project, whose long name tells a reader nothing."""
    parts = PurePath(home_relative(file)).parts
    if parts[:1] == ("~",) and parts[2:3] == ("projects",):
        parts = (*parts[:2], "…", *parts[4:])
    return str(PurePath(*parts))
