"""All the evidence that a check may ask for, each part gathered on first use."""

from collections.abc import Callable, Collection, Hashable
from functools import cached_property
from typing import Any, TypeVar

from curator.audit.cache import AuditCache
from curator.audit.facts.code import Code
from curator.audit.facts.history import History
from curator.audit.facts.reference_history import ReferenceHistory
from curator.audit.facts.tree import Tree
from curator.audit.facts.words import text_of
from curator.repo.ignores import ignored

T = TypeVar("T")

_MANY_WORDS = 8000
"""What a whole store mentions is cached apart, so that the commit hook need not load it."""


class RepoFacts:
    def __init__(self, history: History, cache: AuditCache) -> None:
        self.history = history
        self.snapshot = history.snapshot
        self.references = ReferenceHistory(history)
        self._cache = cache
        self._words: Collection[str] = ()
        self._paths: Collection[str] = ()
        self._code: Code | None = None
        self._ignored: dict[str, bool] = {}
        self._results: dict[tuple[Hashable, ...], Any] = {}

    def expect(self, words: Collection[str], paths: Collection[str]) -> None:
        """Name what the next claims mention, so that the repository is asked about it all at once."""
        self._words, self._paths = words, paths
        if self._code:
            self._code.expect(words)

    @cached_property
    def files(self) -> Tree:
        return Tree(self.snapshot.files)

    @property
    def code(self) -> Code:
        if self._code is None:
            section = "code" if len(self._words) < _MANY_WORDS else "code-of-many"
            self._code = Code(self.history, self.references, self._cache.section(section))
            self._code.expect(self._words)
        return self._code

    def text(self, path: str) -> str:
        return text_of(self.snapshot.read(self.snapshot.real_path(path) or path))

    def cached(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """Return `work(facts, *arguments)`, which is worked out only the first time."""
        key = (work, *arguments)
        if key not in self._results:
            self._results[key] = work(self, *arguments)
        result: T = self._results[key]
        return result

    def is_ignored(self, path: str) -> bool:
        """Tell whether the repository's ignore files leave it out, as a file or as a folder."""
        if path not in self._ignored:
            wanted = {path, *(one for one in self._paths if one not in self.files)}
            asked = [one for one in wanted if not self.is_behind_a_link(one)]
            found = ignored(self.snapshot.repo, [*asked, *(f"{one}/" for one in asked)])
            self._ignored |= {one: one in found or f"{one}/" in found for one in wanted}
            self._paths = ()
        return self._ignored[path]

    def is_behind_a_link(self, path: str) -> bool:
        """Tell whether it lies in a submodule or a linked folder, whose files are not listed."""
        while path := path.rpartition("/")[0]:
            if path in self.snapshot.links or path in self.snapshot.submodules:
                return True
        return False
