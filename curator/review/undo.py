"""Undo: append the inverse of the person's last batch in this project. No origin is touched."""

from dataclasses import dataclass
from typing import Any

from curator.errors import RefusedError
from curator.model.history import Action, LogEntry
from curator.model.memory import Memory, Status
from curator.review.succession import Outcome
from curator.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Undone:
    action: Action
    outcome: Outcome


def undo(workspace: Workspace) -> Undone:
    """Each further call goes one batch further back."""
    store, outcome = workspace.store, Outcome()
    with store.transaction():
        last = store.log.last_undoable(workspace.project.id)
        if last is None:
            raise RefusedError(
                "There is nothing to undo in this project", "`memcurate grave` lists what can be restored."
            )
        batch_id, action = last
        steps: dict[int, list[LogEntry]] = {}
        for entry in store.log.of_batch(batch_id):
            steps.setdefault(entry.memory_key, []).append(entry)
        with workspace.batch(Action.UNDO, undoes=batch_id) as batch:
            batch.record()
            # Backwards, so that a successor is withdrawn after those it replaced have come back.
            for memory in store.memories.get_many(list(reversed(steps))):
                fields = _inverse(steps[memory.key])
                if obstacle := _obstacle(workspace, memory, steps[memory.key], fields):
                    outcome.refused.append((memory, obstacle))
                else:
                    outcome.changed.append(batch.change(memory, **fields))
    return Undone(action, outcome)


def _inverse(steps: list[LogEntry]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for entry in reversed(steps):
        # Nothing is ever deleted, so a memory that the batch made is withdrawn instead.
        fields |= {"status": Status.BURIED, "withdrawn": True} if entry.before is None else entry.before
    return fields


def _obstacle(
    workspace: Workspace, memory: Memory, steps: list[LogEntry], fields: dict[str, Any]
) -> str | None:
    """What has happened since, in another project or outside, that the inverse would trample."""
    if memory.purged or memory.version != steps[-1].version:
        return "its text has changed since"
    left = {name: value for entry in steps for name, value in entry.after.items()}
    touches_status = "status" in fields or "superseded_by" in fields
    if touches_status and any(left.get(name, now) != now for name, now in _standing(memory).items()):
        return f"it has become {memory.status} since"
    successors = workspace.store.memories.successors(workspace.view, fields.get("superseded_by"))
    if any(successor.key == memory.key for successor in successors):
        return "it has since superseded its own successor"
    return None


def _standing(memory: Memory) -> dict[str, object]:
    return {"status": memory.status, "superseded_by": memory.superseded_by}
