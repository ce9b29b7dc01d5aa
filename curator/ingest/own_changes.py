"""Tells what the person at this store has done to a shared memory from what its files have done to it."""

from typing import Any

from curator.model.history import Action, LogEntry, Via
from curator.model.memory import Memory, Status, text_hash
from curator.store.rows import encode
from curator.store.shared import SharedRow, Standing
from curator.workspace import Workspace

SHARED_IN = "shared in"
"""The log gives this reason, followed by a path, for what a shared file states."""

APPROVAL_DETAILS = ("approved_at", "expires_at", "revision")
DETAILS = (
    *("title", "type", "confidence", "owner", "scope", "tags", "paths", "review_when", "pinned"),
    *("expiry_chosen", *APPROVAL_DETAILS),
)
"""A shared file states these fields, beside the text."""


def detail_hashes(memory: Memory) -> dict[str, str]:
    return {name: text_hash(ascii(encode(name, getattr(memory, name)))) for name in DETAILS}


def unwritten_details(workspace: Workspace, memory: Memory, row: SharedRow) -> set[str]:
    """Return the details that the person has changed since the memory last agreed with its file."""
    if row.standing is Standing.UNKNOWN:  # Format 1 kept no hashes.
        last_changes = {name: one for one in workspace.store.log.history(memory.key) for name in one.after}
        edited = {name for name, one in last_changes.items() if one.action is Action.EDIT and _is_own(one)}
        return edited.intersection(DETAILS)
    changed = {name for name, now in detail_hashes(memory).items() if row.details.get(name, now) != now}
    if row.standing is Standing.CANDIDATE:  # To accept a teammate's memory is not to renew it for the team.
        return changed.difference(APPROVAL_DETAILS)
    return changed


def own_fields(workspace: Workspace, memory: Memory, text: str) -> dict[str, Any]:
    """Return the values that the person last gave the memory while it had this text."""
    store, fields = workspace.store, dict[str, Any]()
    for entry in filter(_is_own, store.log.history(memory.key)):
        if text_hash(store.memories.text_of(entry.version) or "") == text_hash(text):
            fields |= entry.after
    return fields


def is_own_burial(workspace: Workspace, memory: Memory) -> bool:
    """Tell whether the person at this store laid the memory in the grave."""
    if memory.is_condemned or memory.purged:
        return True
    if memory.status not in (Status.BURIED, Status.SUPERSEDED) or memory.withdrawn:
        return False
    death = workspace.store.log.status_changes([memory.key]).get(memory.key)
    # To undo one's restore is to return to the teammate's burial.
    return death is not None and _is_own(death) and death.action is not Action.UNDO


def is_own_withdrawal(workspace: Workspace, memory: Memory) -> bool:
    """Tell whether the person has undone the verdict that made the memory."""
    return memory.withdrawn and not memory.is_on_another_branch and is_own_verdict(workspace, memory)


def is_own_verdict(workspace: Workspace, memory: Memory) -> bool:
    """Tell whether the memory has its status from the person at this store, and not from a file or a scan."""
    change = workspace.store.log.status_changes([memory.key]).get(memory.key)
    return change is not None and _is_own(change)


def came_from_a_file(workspace: Workspace, memory: Memory) -> bool:
    """Tell whether the store first learnt of the memory from a shared file."""
    birth = workspace.store.log.history(memory.key)[0]
    return not _is_own(birth) and (birth.reason or "").startswith(SHARED_IN)


def before_any_file(workspace: Workspace, memory: Memory) -> dict[str, Any]:
    """Return the fields that take back what shared files did to the memory, but for what was changed since."""
    fields: dict[str, Any] = {}
    for entry in workspace.store.log.history(memory.key):
        if entry.actor.via is Via.GIT:
            fields = dict(entry.before or {}) | fields
        else:
            fields = {name: value for name, value in fields.items() if name not in entry.after}
    return fields


def _is_own(entry: LogEntry) -> bool:
    return entry.actor.via in (Via.APP, Via.CLI)
