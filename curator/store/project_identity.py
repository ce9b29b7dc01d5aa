"""Registering a repository as a project, and telling which project another store's label means."""

import hashlib
import os
import re
from pathlib import Path, PurePath, PureWindowsPath

from curator.errors import RefusedError
from curator.model.history import Action, Actor, Via
from curator.model.memory import GLOBAL_PROJECT, UNASSIGNED_PROJECT, Status
from curator.model.times import now
from curator.repo.repository import Repository, normal_remote
from curator.store.clones import Clone, Clones, ProjectDoubt, settings_stamp
from curator.store.projects import Project
from curator.store.recognition import Recognition, RepoIdentity, living_clones, recognise
from curator.store.store import Store
from curator.store.trust import confine_trust, trust_alias_of
from curator.store.view import View
from curator.text.redaction import redact

_PATH_HASH = re.compile(r"[0-9a-f]{12,64}")
_HASH_LENGTH = 12


def find_project(store: Store, repo: Repository) -> Project | None:
    """Return the project of a repository that the store knows. This writes nothing."""
    if clone := Clones(store.db).unchanged_at(repo.common_dir):
        return store.projects.get(clone.project_id)
    found = recognise(store, RepoIdentity(repo))
    return found.project if found else None


def project_of(store: Store, repo: Repository) -> Project:
    """Return the repository's project. git is not asked about a checkout that is as it was last seen."""
    clone = Clones(store.db).unchanged_at(repo.common_dir)
    if clone and f"path:{repo.root}" in store.projects.aliases(clone.project_id):
        return store.projects.get(clone.project_id)
    return register_project(store, repo)


def view_of(store: Store, project: Project, checkout_id: int) -> View:
    namesakes = store.projects.known_as(store.projects.aliases(project.id))
    return View(project.id, checkout_id, tuple(other.id for other in namesakes if other.root is None))


def register_project(store: Store, repo: Repository) -> Project:
    """Find or make a repository's project, learn its present aliases, and claim the labels that fit it."""
    clones = Clones(store.db)
    stamp = settings_stamp(repo.common_dir)  # It is taken first, so that no later change can hide behind it.
    identity = RepoIdentity(repo)
    aliases = _aliases_of(identity)
    clone = clones.unchanged_at(repo.common_dir)
    if clone and aliases <= store.projects.aliases(clone.project_id):
        return store.projects.get(clone.project_id)
    if identity.first_commit:
        aliases.add(f"history:{identity.first_commit}")
    elif not identity.is_shallow:
        stamp = None  # We must look again, to learn the first commit once there is one.
    with store.transaction():
        found = recognise(store, identity)
        project = _adopt(store, identity, aliases, found)
        clones.save(repo.common_dir, Clone(project.id, identity.clone_alias, stamp, trust_alias_of(identity)))
    return project


def open_question(store: Store, repo: Repository) -> str | None:
    """Return what to ask the person if the repository was taken for a project that it may not be."""
    doubt = Clones(store.db).doubt_at(repo.common_dir)
    if doubt is None:
        return None
    return (
        f"This repository has been given the memories of {doubt.former_name}, although {doubt.reason}. "
        "Is it the same project? Answer with `memcurate project --keep` or `memcurate project --separate`."
    )


def settle_question(store: Store, repo: Repository, *, is_same_project: bool) -> Project:
    """Take the person's answer, and return the project that the repository is from now on."""
    clones = Clones(store.db)
    project = project_of(store, repo)
    doubt = clones.doubt_at(repo.common_dir)
    if is_same_project:
        clones.set_doubt(repo.common_dir, None)
        return project
    if doubt is None:
        cause = f"There is no doubt that this repository is {project.name}"
        raise RefusedError(cause, "To move a memory to another project, use `memcurate edit --project`.")
    identity = RepoIdentity(repo)
    aliases = _aliases_of(identity)
    if identity.first_commit:
        aliases.add(f"history:{identity.first_commit}")
    with store.transaction():
        store.projects.remove_aliases(project.id, doubt.added_aliases)
        _move(store, project, doubt.former_name, doubt.former_root)
        separate = _adopt(store, identity, aliases, None)
        stamp = settings_stamp(repo.common_dir)
        clones.save(
            repo.common_dir, Clone(separate.id, identity.clone_alias, stamp, trust_alias_of(identity))
        )
    return separate


class ProjectResolver:
    """Turns what a source calls a project into one of ours. A label that fits two repositories gets neither."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._known: dict[str | None, Project] = {None: store.projects.get(UNASSIGNED_PROJECT)}
        self.global_project = store.projects.get(GLOBAL_PROJECT)

    def resolve(self, label: str | None) -> Project:
        if label not in self._known:
            assert label is not None
            if label.strip():
                self._known[label] = self._look_up(redact(label.strip()))
            else:
                self._known[label] = self._known[None]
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


def _adopt(store: Store, identity: RepoIdentity, aliases: set[str], found: Recognition | None) -> Project:
    """Make the repository a clone of the project that was found, or else of a new one."""
    repo = identity.repo
    name, root = repo.main_root.name, str(repo.main_root)
    project = found.project if found else None
    displaced = _take_place(store, identity, aliases, project)
    project = project or _labelled_project(store, aliases) or store.projects.create(name, root, ())
    confine_trust(store, project, identity)
    if found and found.doubt:
        added = sorted(aliases - store.projects.aliases(project.id))
        Clones(store.db).set_doubt(
            repo.common_dir, ProjectDoubt(found.doubt, project.name, project.root or "", added)
        )
    if project.root is None or not Path(project.root).exists() or not living_clones(store, project):
        project = _move(store, project, name, root)
    store.projects.add_aliases(project.id, aliases)
    _settle_labels(store, project, aliases)
    if displaced:
        _reassign(store, displaced, project)
    return project


def _take_place(
    store: Store, identity: RepoIdentity, aliases: set[str], project: Project | None
) -> list[int]:
    """Take the repository's folders from the projects that stood there before. They keep their memories.

    The exception is a project that was this very clone before it had a commit or a remote. The keys of its
    memories are returned, to be given to the project that the clone has turned out to be.
    """
    repo = identity.repo
    places = {alias for alias in aliases if alias.startswith(("git:", "clone:", "path:", "hash:"))}
    displaced: list[int] = []
    for former in store.projects.known_as(places):
        if former.root is None or (project and former.id == project.id):
            continue
        known = store.projects.aliases(former.id)
        was_blank = not any(alias.startswith(("history:", "remote:")) for alias in known)
        if was_blank and identity.clone_alias in known:
            displaced.extend(store.memories.of_project(former.id))
        store.projects.remove_aliases(former.id, places)
        if former.root == str(repo.main_root):
            store.projects.remove_aliases(former.id, [f"label:{repo.main_root.name.lower()}"])
            # Its files are filed under a folder that does not exist, until it turns up somewhere else.
            _move(store, former, former.name, f"{former.root} (former project {former.id})")
        if f"git:{repo.common_dir}" in known:
            Clones(store.db).set_doubt(repo.common_dir, None)
    return displaced


def _move(store: Store, project: Project, name: str, root: str) -> Project:
    if project.root == root:
        return project
    if project.root:
        Clones(store.db).move_checkout(project.root, root)
        store.origins.move_folder(project.id, project.root, root)
    return store.projects.move(project, name, root)


def _aliases_of(identity: RepoIdentity) -> set[str]:
    """Return the names by which we and other stores may know the repository, except for its first commit."""
    repo = identity.repo
    aliases = {f"git:{repo.common_dir}", identity.clone_alias, f"label:{repo.main_root.name.lower()}"}
    for folder in {repo.root, repo.main_root, *repo.worktrees()}:
        aliases.add(f"path:{folder}")
        raw = os.fsencode(folder)
        for digest in hashlib.sha256(raw), hashlib.md5(raw, usedforsecurity=False):
            aliases.add(f"hash:{digest.hexdigest()[:_HASH_LENGTH]}")
    if remote := identity.remote:
        owner_and_name, name = remote.partition("/")[2], remote.rpartition("/")[2]
        aliases |= {f"remote:{remote}", f"label:{remote}", f"label:{owner_and_name}", f"label:{name}"}
    return aliases


def _labelled_project(store: Store, aliases: set[str]) -> Project | None:
    """Return a project that is known only by a label which fits this repository and no other."""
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
