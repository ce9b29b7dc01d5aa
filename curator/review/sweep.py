"""Sweep: lay what has run out in the grave as expired. No origin is touched."""

from datetime import datetime

from curator.model.history import Action
from curator.model.memory import Memory, Status
from curator.workspace import Workspace


def run_out(workspace: Workspace, as_of: datetime | None = None) -> list[Memory]:
    """What a sweep at that time would expire."""
    at, memories = as_of or workspace.now(), workspace.store.memories
    ended = memories.past_lease(workspace.view, at)
    return [memory for memory in ended if workspace.settings.policy.has_run_out(memory, at)]


def sweep(workspace: Workspace, as_of: datetime | None = None) -> list[Memory]:
    with workspace.batch(Action.EXPIRE, "its lease ran out") as batch:
        return [batch.change(memory, status=Status.EXPIRED) for memory in run_out(workspace, as_of)]
