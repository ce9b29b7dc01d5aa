"""Approving cards: of near-copies the fullest wording is kept, and only a text that was seen is approved."""

from collections.abc import Sequence

from curator.errors import RefusedError
from curator.model.memory import Memory
from curator.model.rank import Rank, worst_rank
from curator.review.adjustments import Adjustments
from curator.review.cards import Card, fullest_of
from curator.review.lists import open_findings
from curator.review.succession import Outcome
from curator.review.verdicts import approve
from curator.workspace import Workspace


def approve_card(workspace: Workspace, card: Card, adjustments: Adjustments | None = None) -> Outcome:
    kept = card.fullest
    with workspace.store.transaction():
        if any(one.version != kept.version for one in workspace.store.memories.get_many([kept.key])):
            raise RefusedError("Its text has changed since it was shown", "Read it again.")
        copies = [key for key in card.members if key != kept.key]
        return approve(workspace, [kept.key], adjustments, {kept.key: copies})


def approve_document(workspace: Workspace, seen: Sequence[Memory]) -> Outcome:
    """Approve the parts of a file that one card showed.

    Those that are false or contradicted are left in the queue, unless nothing else is there.
    """
    with workspace.store.transaction():
        versions = {memory.key: memory.version for memory in seen}
        parts = workspace.store.memories.get_many(list(versions))
        if any(one.version != versions[one.key] for one in parts):
            raise RefusedError("Its text has changed since it was shown", "Read it again.")
        ranks = {key: worst_rank(findings) for key, findings in open_findings(workspace, parts).items()}
        sound = [key for key, rank in ranks.items() if rank not in (Rank.FALSE, Rank.CONTRADICTED)]
        return approve(workspace, sound or list(ranks), shown_together=True)


def approve_cards(workspace: Workspace, clusters: Sequence[Sequence[int]]) -> Outcome:
    """Each cluster is the keys that one card stands for."""
    kept = {keys[0] if len(keys) == 1 else fullest_of(workspace, keys).key: keys for keys in clusters}
    copies = {key: [one for one in keys if one != key] for key, keys in kept.items() if len(keys) > 1}
    return approve(workspace, list(kept), copies=copies)
