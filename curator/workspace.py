"""What every use case works on: one checkout, the store, and the person at the keyboard."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Self

from curator.config import Settings, cache_folder, load_settings, store_path
from curator.errors import UnknownMemoryError
from curator.model import times
from curator.model.history import Action, Actor, Via
from curator.model.memory import GLOBAL_PROJECT, Memory
from curator.repo.git import Git
from curator.repo.repository import Repository
from curator.store.batch import Batch
from curator.store.project_identity import project_of, view_of
from curator.store.projects import Project
from curator.store.store import Store
from curator.store.trust import is_trusted
from curator.store.view import View


@dataclass
class Workspace:
    """One thread uses it at a time: give a worker its own with `reopen`."""

    repo: Repository
    store: Store
    settings: Settings
    project: Project
    view: View
    via: Via = Via.CLI
    now: Callable[[], datetime] = times.now

    @classmethod
    def open(cls, folder: Path | None = None, db: Path | None = None, via: Via = Via.CLI) -> Self:
        """Open the repository and the store. `open_workspace` also takes in other programs' proposals."""
        repo = Repository.open(folder or Path.cwd())
        settings = load_settings(repo.root)
        store = Store.open(store_path(db))
        project = project_of(store, repo)
        view = view_of(store, project, store.checkouts.register(str(repo.root)))
        return cls(repo, store, settings, project, view, via)

    @classmethod
    def open_personal(cls, db: Path | None = None, via: Via = Via.CLI) -> Self:
        """Open the store outside any repository. An empty one stands in, so that nothing is checked against code."""
        folder = cache_folder() / "no-repository"
        if not (folder / ".git" / "HEAD").exists():
            folder.mkdir(parents=True, exist_ok=True)
            Git(folder).run("init", "--quiet", "--template=")
        repo, store = Repository.open(folder), Store.open(store_path(db))
        project = store.projects.get(GLOBAL_PROJECT)
        view = view_of(store, project, store.checkouts.register(str(repo.root)))
        return cls(repo, store, load_settings(repo.root), project, view, via)

    @property
    def has_repository(self) -> bool:
        return self.project.id != GLOBAL_PROJECT

    def reopen(self) -> Self:
        """Return the same workspace on a connection of its own."""
        return replace(self, store=Store.open(self.store.path))

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def reload(self) -> None:
        """Pick up changes to the settings and the project."""
        self.settings = load_settings(self.repo.root)
        self.project = self.store.projects.get(self.project.id)
        self.view = view_of(self.store, self.project, self.view.checkout_id)

    def is_trusted(self) -> bool:
        """Whether the memories committed to this repository count as approved."""
        return is_trusted(self.store, self.project.id, self.repo)

    @cached_property
    def person(self) -> str:
        return self.repo.person()

    @cached_property
    def person_aliases(self) -> list[str]:
        return self.repo.person_aliases()

    def batch(
        self, action: Action, reason: str | None = None, undoes: int | None = None
    ) -> AbstractContextManager[Batch]:
        """A transaction for what the person, or their agent, does. The person's can be undone."""
        actor = Actor(self.person, self.via, self.project.id, self.repo.head())
        return self.store.batch(actor, action, self.now(), reason, undoes)

    def system_batch(self, action: Action, reason: str | None = None) -> AbstractContextManager[Batch]:
        """A transaction for what memcurate found. It is nobody's verdict, so undo passes over it."""
        return self.store.batch(Actor("memcurate", Via.SCAN, self.project.id), action, self.now(), reason)

    def find(self, memory_id: str) -> Memory:
        """The memory with this id, or the only one whose id begins so."""
        wanted = memory_id.strip().encode(errors="replace").decode()
        if exact := self.store.memories.by_id(self.view, wanted):
            return exact
        found = self.store.memories.by_id_prefix(self.view, wanted) if wanted else []
        if not found:
            raise UnknownMemoryError(f"No memory has the id {wanted!r}", "See `memcurate list --status all`.")
        if len(found) > 1:
            choices = ", ".join(memory.id for memory in found)
            raise UnknownMemoryError(f"Several ids begin with {wanted!r}: {choices}", "Give more of it.")
        return found[0]
