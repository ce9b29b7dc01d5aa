"""Accepts the wording that an agent has proposed. That is the person's verdict, as if they had typed it."""

from curator.errors import RefusedError
from curator.review import verdicts
from curator.review.cards import Card
from curator.review.succession import Outcome
from curator.workspace import Workspace


def accept_rewrite(workspace: Workspace, card: Card, reason: str | None = None) -> Outcome:
    proposal, memory = card.proposal, card.memory
    if proposal is None or proposal.rewrite is None:
        raise RefusedError(f"No agent has proposed a rewrite of {memory.id}", "Give a wording of your own.")
    with workspace.store.transaction():
        if any(one.version != memory.version for one in workspace.store.memories.get_many([memory.key])):
            raise RefusedError("Its text has changed since it was shown", "Read it again.")
        copies = [key for key in card.members if key != memory.key]
        reason = reason or f"rewrite by {proposal.said_by}"
        return verdicts.supersede(workspace, [memory.key], proposal.rewrite, reason, copies=copies)
