"""Chooses what a job shows of the store, so that the agent proposes nothing that is known or buried."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from curator.asking.learn.exchanges import Exchange
from curator.asking.likeness import WordIndex
from curator.model.memory import LIVING, Confidence, Memory, Status
from curator.store.mined import MinedCandidates
from curator.text.tokens import estimate_tokens
from curator.transcripts.excerpts import opening
from curator.workspace import Workspace

_KNOWN_TOKENS = 1500
_BURIED_TOKENS = 1000
_PROPOSED_TOKENS = 2000
_TOKENS_AROUND_A_TEXT = 15
_CLOSEST_TO_A_TURN = 3


class KnownMemories:
    def __init__(self, workspace: Workspace) -> None:
        self._stored = stored = workspace.store.memories
        self._mined = MinedCandidates(workspace.store.db, workspace.view)
        # What the rules have mined is about to be folded away, so the agent must not take it for known.
        left_out = {*self._mined.unreviewed(), *self._mined.lessons()}
        keys = stored.keys(workspace.view, (*LIVING, Status.BURIED, Status.SUPERSEDED))
        memories = stored.get_many([key for key in keys if key not in left_out])
        self._known = _Choice(list(filter(_is_known, memories)), _KNOWN_TOKENS)
        self._buried = _Choice(
            [one for one in memories if one.is_condemned and not one.purged], _BURIED_TOKENS
        )

    def bearing_on(self, batch: Sequence[Exchange]) -> dict[str, Any]:
        """Return the parts of a job's input that tell of the store."""
        # These are read for each job, since the answer to the last one may have added to them.
        lessons = _Choice(self._stored.get_many(self._mined.lessons()), _PROPOSED_TOKENS)
        return {
            "known": [{"id": one.id, "text": opening(one.content)} for one in self._known.closest_to(batch)],
            "buried": [{"text": opening(one.content)} for one in self._buried.closest_to(batch)],
            "proposed": [_proposed(one) for one in lessons.closest_to(batch)],
        }


def _is_known(memory: Memory) -> bool:
    """A candidate that the queue leaves out may never be seen, so it must not keep a lesson away."""
    if memory.status is Status.CANDIDATE:
        return memory.confidence is not Confidence.LOW
    return memory.status is Status.ACTIVE


def _proposed(lesson: Memory) -> dict[str, str]:
    day = {"day": f"{lesson.created_at:%Y-%m-%d}"} if lesson.created_at else {}
    return {"id": lesson.id, "text": lesson.content, **day}


class _Choice:
    """Gives all of some memories if they fit a budget, and else those that are closest to a job's turns."""

    def __init__(self, memories: Sequence[Memory], tokens: int) -> None:
        self._memories = {memory.key: memory for memory in memories}
        self._tokens = tokens

    def closest_to(self, batch: Sequence[Exchange]) -> list[Memory]:
        everything = self._within_budget(list(self._memories))
        if len(everything) == len(self._memories):
            return everything
        scores: dict[int, float] = {}
        for exchange in batch:
            for key, score in self._index.closest(exchange.typed, _CLOSEST_TO_A_TURN).items():
                scores[key] = max(score, scores.get(key, 0))
        rules = [rule for exchange in batch for rule in exchange.likely_rules]
        first = [key for rule in rules for key in self._index.closest(rule, _CLOSEST_TO_A_TURN)]
        others = sorted(scores, key=scores.__getitem__, reverse=True)
        return self._within_budget(list(dict.fromkeys(first + others)))

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex({key: memory.content for key, memory in self._memories.items()})

    def _within_budget(self, keys: Sequence[int]) -> list[Memory]:
        chosen, spent = [], 0
        for key in keys:
            spent += estimate_tokens(opening(self._memories[key].content)) + _TOKENS_AROUND_A_TEXT
            if spent > self._tokens:
                break
            chosen.append(self._memories[key])
        return chosen
