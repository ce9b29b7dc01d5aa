"""Search by meaning: the embedding model's cosine, combined with the full-text score.

A score only orders and shortlists. Nothing is approved, merged or buried on one.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

from curator.inference.installed_model import (
    DEFAULT_MODEL,
    InstalledModel,
    has_extra,
    install_model,
    installed_model,
    remove_model,
    require_extra,
)
from curator.model.memory import Memory
from curator.model.progress import Progress, quietly
from curator.store.search import query_words
from curator.store.store import Store
from curator.store.vectors import VectorRows, drop_vectors
from curator.workspace import Workspace

if TYPE_CHECKING:
    from curator.inference.embedding import Embedder, VectorTable

_LEAST_COSINE = 0.15
"""Below this, a memory that shares no word with the query is no match."""
_LEAST_NEIGHBOUR_COSINE = 0.4
_FULL_TEXT_WEIGHT = 0.1
_IDENTIFIER_WEIGHT = 1.0
_EVERY_WORD_WEIGHT = 0.5
_MOST_NEW_IN_A_SEARCH = 200
"""This keeps a search to a second or two. The next one goes on, and `memcurate embed` does them all."""
_SAVED_AT_ONCE = 200


class _Loaded(NamedTuple):
    keys: Sequence[int]
    store_version: tuple[int, int]
    table: "VectorTable"


class Meaning:
    """It loads the model on first use, so keep it for as long as the workspace. No hook may use it."""

    def __init__(self, store: Store, model: InstalledModel) -> None:
        self._store = store
        self._model = model
        self._rows = VectorRows(store.db, model.digest)
        self._loaded: _Loaded | None = None

    @classmethod
    def open(cls, workspace: Workspace) -> Self | None:
        """Return None unless the person has installed the extra and a model."""
        model = installed_model()
        return cls(workspace.store, model) if model and has_extra() else None

    def closest(self, text: str, keys: Sequence[int], limit: int) -> dict[int, float]:
        """Return the score of the memories among `keys` that best fit a task or a few words, the best first."""
        if not text.strip() or not keys:
            return {}
        search, wanted = self._store.search, set(keys)
        full_text = search.best_among(text, wanted, limit * 10)
        with_identifier, with_every_word = search.holding_an_identifier(text), search.holding_every_word(text)
        table = self._table(keys, _MOST_NEW_IN_A_SEARCH, quietly, first=full_text)
        closeness = table.closeness(self._embedder.embed(text), limit, _LEAST_COSINE, also=full_text)
        # As a share of the best match, a shared "the" would count in full whenever no other word is shared.
        words = len(query_words(text)) or 1
        scores = {
            key: max(closeness.get(key, 0.0), 0.0)
            + _FULL_TEXT_WEIGHT * full_text.get(key, 0.0) / words
            + _IDENTIFIER_WEIGHT * (key in with_identifier)
            + _EVERY_WORD_WEIGHT * (key in with_every_word)
            for key in closeness.keys() | full_text.keys()
        }
        return {key: scores[key] for key in sorted(scores, key=lambda key: (-scores[key], -key))[:limit]}

    def neighbours(
        self, keys: Sequence[int], most: int = 8, progress: Progress = quietly
    ) -> dict[int, dict[int, float]]:
        """Return, for each memory, the cosine of the others among `keys` that may be on its subject, the best first."""
        return self._table(keys, len(keys), progress).neighbours(most, _LEAST_NEIGHBOUR_COSINE)

    def embed_all(self, progress: Progress = quietly) -> int:
        """Give a vector to each living memory of every project that lacks one, and return how many did."""
        return len(self._embed(self._rows.living_without(), progress))

    def _table(
        self, keys: Sequence[int], most_new: int, progress: Progress, first: Mapping[int, float] = {}
    ) -> "VectorTable":
        from curator.inference.embedding import VectorTable

        if self._loaded and self._loaded[:2] == (keys, self._store_version()):
            return self._loaded.table
        vectors = self._rows.of(keys)
        missing = sorted(set(keys) - vectors.keys(), key=lambda key: (-first.get(key, 0.0), -key))
        vectors |= self._embed(missing[:most_new], progress)
        table = VectorTable(vectors, self._embedder.width)
        if len(missing) <= most_new:
            self._loaded = _Loaded(list(keys), self._store_version(), table)
        return table

    def _embed(self, keys: Sequence[int], progress: Progress) -> dict[int, bytes]:
        vectors: dict[int, bytes] = {}
        for start in range(0, len(keys), _SAVED_AT_ONCE):
            progress("Embedding memories", start, len(keys))
            memories = self._store.memories.get_many(keys[start : start + _SAVED_AT_ONCE])
            made = [(memory, self._embedder.embed(_text_of(memory))) for memory in memories]
            self._rows.save(made)
            vectors |= {memory.key: vector for memory, vector in made}
        return vectors

    def _store_version(self) -> tuple[int, int]:
        return self._store.db.outside_version(), self._store.db.connection.total_changes

    @cached_property
    def _embedder(self) -> "Embedder":
        return self._model.load()


def turn_on(source: str | None = None) -> InstalledModel:
    """Install the model named. Without a name, keep the installed one, or else install the default."""
    require_extra()
    installed = None if source else installed_model()
    return installed or install_model(source or DEFAULT_MODEL)


def turn_off(store: Store) -> bool:
    """Delete the model and this store's vectors, and tell whether there was a model."""
    drop_vectors(store.db)
    return remove_model()


def _text_of(memory: Memory) -> str:
    """The nearest heading often names what a line of a file is about."""
    heading = (memory.title or "").rpartition(" › ")[2]
    return memory.content if heading in memory.content else f"{heading}: {memory.content}"
