"""One `tidy` job while it is filled: the memories to judge, and those that they are compared with."""

import json
from collections.abc import Iterable
from typing import Any, Self

import msgspec

from curator.asking.jobs import Draft
from curator.asking.tidy.shortlist import reading_order
from curator.model.memory import Memory, text_hash
from curator.text.display import home_relative
from curator.text.redaction import redact
from curator.text.tokens import estimate_tokens

MEMORIES_IN_A_JOB = 200
_TOKENS_IN_A_JOB = 12_000
_LONGEST_JUDGED = 20_000
_LONGEST_COMPARED = 1500


class SentMemory(msgspec.Struct, array_like=True):
    """A job's ticket holds one of these for each memory, by its id."""

    key: int
    digest: str
    project_id: int
    is_judged: bool
    is_whole: bool


class TidyJob:
    def __init__(self, judged: Iterable[Memory] = (), compared: Iterable[Memory] = ()) -> None:
        self.memories = {memory.key: memory for memory in judged}
        self.judged = set(self.memories)
        self.memories |= {memory.key: memory for memory in compared}
        self._tokens = {
            key: estimate_tokens(json.dumps(self._described(memory), ensure_ascii=False))
            for key, memory in self.memories.items()
        }

    def has_room_for(self, other: Self) -> bool:
        tokens = self._tokens_with(other)
        # Two projects' tracked entries can share an id, by which an answer could not tell them apart.
        ids = {memory.id for memory in (*self.memories.values(), *other.memories.values())}
        return len(ids) == len(tokens) <= MEMORIES_IN_A_JOB and sum(tokens.values()) <= _TOKENS_IN_A_JOB

    def add(self, other: Self) -> None:
        self._tokens = self._tokens_with(other)
        self.memories |= other.memories
        self.judged |= other.judged

    def draft(self) -> Draft:
        memories = sorted(self.memories.values(), key=reading_order)
        ticket = {memory.id: self._sent(memory) for memory in memories}
        described = list(map(self._described, memories))
        if len({memory.project_id for memory in memories}) > 1:
            described = [
                one | {"project": memory.project} for one, memory in zip(described, memories, strict=True)
            ]
        return Draft({"memories": described}, msgspec.to_builtins(ticket))

    def _tokens_with(self, other: Self) -> dict[int, int]:
        larger = {key: max(size, self._tokens.get(key, 0)) for key, size in other._tokens.items()}
        return self._tokens | larger

    def _sent(self, memory: Memory) -> SentMemory:
        is_judged, is_whole = memory.key in self.judged, len(memory.content) <= self._limit(memory)
        return SentMemory(memory.key, text_hash(memory.content), memory.project_id, is_judged, is_whole)

    def _limit(self, memory: Memory) -> int:
        return _LONGEST_JUDGED if memory.key in self.judged else _LONGEST_COMPARED

    def _described(self, memory: Memory) -> dict[str, Any]:
        is_cut = len(memory.content) > self._limit(memory)
        fields = {
            "id": memory.id,
            "text": redact(memory.content)[: self._limit(memory)] if is_cut else memory.content,
            "file": memory.file and home_relative(memory.file),
            "heading": memory.title,
            "scope": memory.scope,
            "paths": [path for path in memory.paths if path not in memory.content],
            "for_comparison": memory.key not in self.judged,
            "cut_short": is_cut,
        }
        return {name: value for name, value in fields.items() if value}
