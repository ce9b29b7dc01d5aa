"""Placing a memory in its repository: the paths it governs, their owner, and the commit it was true at."""

from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from curator.ecosystems.owners import CodeOwners
from curator.language.paths import has_extension, paths_in
from curator.model.history import Action
from curator.model.memory import Memory
from curator.repo.provenance import Timeline
from curator.repo.repository import Repository
from curator.workspace import Workspace

_MOST_PATHS = 12
_CHUNK = 2000


class Provenance(NamedTuple):
    paths: tuple[str, ...]
    owner: str | None
    revision: str | None
    revision_inferred: bool


class ProvenanceResolver:
    """Fills in what a source left out. What the source did say is kept."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo

    def place(
        self,
        content: str,
        paths: tuple[str, ...],
        owner: str | None,
        revision: str | None,
        at: datetime | None,
    ) -> Provenance:
        paths = tuple(map(self._relative, paths)) if paths else self.cited_paths(content)
        inferred = self._timeline.commit_at(at) if at and not revision else None
        return Provenance(paths, owner or self.code_owner(paths), revision or inferred, inferred is not None)

    def placed(self, memory: Memory) -> Memory:
        place = self.place(memory.content, memory.paths, memory.owner, memory.revision, memory.created_at)
        inferred = memory.revision_inferred or place.revision_inferred
        return replace(memory, **place._replace(revision_inferred=inferred)._asdict())

    def cited_paths(self, content: str) -> tuple[str, ...]:
        if "/" not in content:
            return ()
        return tuple(filter(self._may_be_in_repository, paths_in(content)))[:_MOST_PATHS]

    def code_owner(self, paths: tuple[str, ...]) -> str | None:
        return self._owners.of_any(paths) if paths else None

    def _may_be_in_repository(self, path: str) -> bool:
        """Tell a path from "and/or", and from an address such as `example.de/index.html`."""
        top = path.partition("/")[0]
        if top in self._top_level:
            return True
        return has_extension(path) and "." not in top[1:]

    def _relative(self, path: str) -> str:
        return path.replace("\\", "/").removeprefix(f"{self.repo.root.as_posix()}/").removeprefix("./")

    @cached_property
    def _top_level(self) -> set[str]:
        return {path.name for path in self.repo.root.iterdir()}

    @cached_property
    def _owners(self) -> CodeOwners:
        return CodeOwners(self.repo.root, self.repo.remote())

    @cached_property
    def _timeline(self) -> Timeline:
        return Timeline(self.repo)


def place_remaining(workspace: Workspace) -> None:
    """Place this project's memories that came in while another repository was open."""
    store, placer = workspace.store, ProvenanceResolver(workspace.repo)
    unplaced = store.memories.unplaced(workspace.project.id)
    for start in range(0, len(unplaced), _CHUNK):
        with workspace.system_batch(Action.PLACE) as batch:
            memories = store.memories.get_many(unplaced[start : start + _CHUNK])
            batch.place([(memory, placer.placed(memory)) for memory in memories])
