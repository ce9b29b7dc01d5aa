"""Which project a repository is, and which one another store's label means."""

import hashlib
import os
import re
from pathlib import Path, PurePath, PureWindowsPath

from curator.model.history import Action, Actor, Via
from curator.model.memory import GLOBAL_PROJECT, UNASSIGNED_PROJECT, Status
from curator.model.times import now
from curator.repo.repository import Repository, normal_remote
from curator.store.projects import Project
from curator.store.store import Store
from curator.store.view import View
from curator.text.redaction import redact

_PATH_HASH = re.compile(r"[0-9a-f]{12,64}")
_HASH_LENGTH = 12


def find_project(store: Store, repo: Repository) -> Project | None:
    """The project of a repository that the store has seen, at this place or through its remote."""
    found = store.projects.known_as([f"git:{repo.common_dir}"])
    if not found and (remote := repo.remote()):
        found = [project for project in store.projects.known_as([f"remote:{remote}"]) if project.root]
    return found[0] if found else None


def view_of(store: Store, project: Project, checkout_id: int) -> View:
    namesakes = store.projects.known_as(store.projects.aliases(project.id))
    return View(project.id, checkout_id, tuple(other.id for other in namesakes if other.root is None))


def register_project(store: Store, repo: Repository) -> Project:
    """Find or make a repository's project, learn its present aliases, and claim the labels that fit it."""
    aliases = _aliases_of(repo)
    known = find_project(store, repo)
    if known and aliases <= store.projects.aliases(known.id):
        return known
    aliases |= {f"history:{commit}" for commit in repo.first_commits()}
    name, root = repo.main_root.name, str(repo.main_root)
    with store.transaction():
        project = (
            find_project(store, repo) or _moved_project(store, aliases) or _labelled_project(store, aliases)
        )
        if project is None:
            project = store.projects.create(name, root, aliases)
        elif project.root is None or not Path(project.root).exists():
            project = store.projects.move(project, name, root)
        store.projects.add_aliases(project.id, aliases)
        _settle_labels(store, project, aliases)
    return project


class ProjectResolver:
    """Turns what a source calls a project into one of ours. A label that fits two repositories gets neither."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._known: dict[str | None, Project] = {None: store.projects.get(UNASSIGNED_PROJECT)}
        self.global_project = store.projects.get(GLOBAL_PROJECT)

    def resolve(self, label: str | None) -> Project:
        if label not in self._known:
            assert label is not None
            self._known[label] = self._look_up(redact(label.strip())) if label.strip() else self._known[None]
        return self._known[label]

    def _look_up(self, label: str) -> Project:
        alias, name = self._alias(label)
        with self.store.transaction():
            fitting = self.store.projects.known_as([alias])
            repositories = [project for project in fitting if project.root]
            if len(repositories) == 1:
                return repositories[0]
            waiting = next((project for project in fitting if project.root is None), None)
            return waiting or self.store.projects.create(name, None, [alias])

    def _alias(self, label: str) -> tuple[str, str]:
        if is_path(label):
            folder = self._checkout_of(Path(label))
            return f"path:{folder}", PureWindowsPath(folder).name or label
        if remote := normal_remote(label):
            return f"remote:{remote}", remote.rpartition("/")[2]
        if _PATH_HASH.fullmatch(label):
            return f"hash:{label[:_HASH_LENGTH]}", label
        return f"label:{label.lower()}", label

    def _checkout_of(self, path: Path) -> Path:
        path = Path(os.path.realpath(path)) if path.is_absolute() else path
        for folder in path, *path.parents:
            if os.path.lexists(folder / ".git") or self.store.projects.known_as([f"path:{folder}"]):
                return folder
        return path


def is_path(label: str) -> bool:
    return PurePath(label).is_absolute() or PureWindowsPath(label).is_absolute()


def _aliases_of(repo: Repository) -> set[str]:
    aliases = {f"git:{repo.common_dir}", f"label:{repo.main_root.name.lower()}"}
    for folder in {repo.root, repo.main_root, *repo.worktrees()}:
        raw = os.fsencode(folder)
        digests = hashlib.sha256(raw), hashlib.md5(raw, usedforsecurity=False)
        aliases |= {f"path:{folder}", *(f"hash:{digest.hexdigest()[:_HASH_LENGTH]}" for digest in digests)}
    if remote := repo.remote():
        labels = remote, remote.partition("/")[2], remote.rpartition("/")[2]
        aliases |= {f"remote:{remote}", *(f"label:{label}" for label in labels)}
    return aliases


def _moved_project(store: Store, aliases: set[str]) -> Project | None:
    """A project with the same first commit whose folder is gone."""
    related = store.projects.known_as([alias for alias in aliases if alias.startswith("history:")])
    return next((project for project in related if project.root and not Path(project.root).exists()), None)


def _labelled_project(store: Store, aliases: set[str]) -> Project | None:
    """A project known only by a label, which fits this repository and no other."""
    for project in store.projects.known_as(aliases):
        if project.root is None and not _repositories(store, store.projects.aliases(project.id)):
            return project
    return None


def _repositories(store: Store, aliases: set[str]) -> list[Project]:
    return [project for project in store.projects.known_as(aliases) if project.root]


def _settle_labels(store: Store, project: Project, aliases: set[str]) -> None:
    for other in store.projects.known_as(aliases):
        if other.root is None and len(_repositories(store, store.projects.aliases(other.id))) == 1:
            _reassign(store, store.memories.of_project(other.id), project)
            store.projects.drop_aliases(other.id)
    for alias in sorted(alias for alias in aliases if alias.startswith("label:")):
        label = alias.removeprefix("label:")
        for rival in _repositories(store, {alias}):
            # What went to a namesake on its label alone is open again, unless a person has judged it.
            if rival.id != project.id and (
                keys := store.origins.keys_labelled(rival.id, label, Status.CANDIDATE)
            ):
                _reassign(store, keys, ProjectResolver(store).resolve(label))


def _reassign(store: Store, keys: list[int], project: Project) -> None:
    with store.batch(Actor("memcurate", Via.SCAN), Action.ASSIGN, now()) as batch:
        for page in store.memories.pages(keys):
            for memory in page:
                batch.change(memory, **project.memory_fields)
