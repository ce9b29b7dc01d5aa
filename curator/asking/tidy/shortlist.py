"""Chooses which memories are read together, so that the cost grows with the store and not with its square."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from curator.asking.likeness import WordIndex
from curator.meaning import Meaning
from curator.model.memory import Memory
from curator.workspace import Workspace

_CLOSEST = 6
_MOST_OF_A_CLUSTER = 3
_LOOKED_AT = 40
_LEAST_SHARE_OF_BEST = 0.15


class Shortlist:
    """Gives the few memories of a pool that each one must be read with."""

    def __init__(self, workspace: Workspace, pool: Sequence[Memory]) -> None:
        self._pool = {memory.key: memory for memory in pool}
        meaning = Meaning.open(workspace)
        self._by_meaning = meaning.neighbours(list(self._pool), _LOOKED_AT) if meaning else {}
        self._found: dict[int, list[Memory]] = {}

    def of(self, memory: Memory) -> list[Memory]:
        if memory.key not in self._found:
            self._found[memory.key] = [self._pool[key] for key in sorted(self._keys_for(memory))]
        return self._found[memory.key]

    def _keys_for(self, memory: Memory) -> set[int]:
        by_words = self._index.closest(memory.content, _LOOKED_AT)
        by_words.pop(memory.key, None)
        least = _LEAST_SHARE_OF_BEST * max(by_words.values(), default=0)
        closest = self._varied([key for key, score in by_words.items() if score >= least])
        alike = self._varied(list(self._by_meaning.get(memory.key, ())))
        return {*closest, *alike, *self._adjacent[memory.key]}

    def _varied(self, keys: Sequence[int]) -> list[int]:
        """A cluster counts as one, or its near-copies would crowd out everything else."""
        clusters: dict[int, list[int]] = {}
        for key in keys:
            clusters.setdefault(self._pool[key].cluster or key, []).append(key)
        return [key for members in list(clusters.values())[:_CLOSEST] for key in members[:_MOST_OF_A_CLUSTER]]

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex({key: memory.content for key, memory in self._pool.items()})

    @cached_property
    def _adjacent(self) -> dict[int, list[int]]:
        """An entry of a file is read with the one before it and the one after."""
        adjacent = defaultdict(list)
        for one, following in pairwise(sorted(self._pool.values(), key=reading_order)):
            if one.file and one.file == following.file:
                adjacent[one.key].append(following.key)
                adjacent[following.key].append(one.key)
        return adjacent


def reading_order(memory: Memory) -> tuple[int, str, int, int]:
    return memory.project_id, memory.file or "", memory.line or 0, memory.key
