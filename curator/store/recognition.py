"""Which known project a repository is. A project is its remote or, lacking one, its first commit.

A path only suggests where to look. Nothing here writes, so the audit's read-only store can use it.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from curator.errors import CuratorError
from curator.repo.repository import Repository, normal_remote
from curator.store.clones import Clones, clone_alias
from curator.store.projects import Project
from curator.store.store import Store


@dataclass(frozen=True, slots=True)
class Recognition:
    project: Project
    doubt: str | None = None
    """Why the repository may be another project after all."""


class RepoIdentity:
    """What identifies a repository. git is asked for each fact only once, and only if it is needed."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.clone_alias = clone_alias(repo.common_dir)
        self.is_shallow = (repo.common_dir / "shallow").exists()

    @cached_property
    def remote(self) -> str | None:
        """The remote named `origin`, or the only remote if it has another name."""
        settings = self.repo.git.value("config", "--get-regexp", r"^remote\..*\.url$") or ""
        urls = dict(line.partition(" ")[::2] for line in settings.splitlines())
        if "remote.origin.url" in urls:
            return normal_remote(urls["remote.origin.url"])
        return normal_remote(*urls.values()) if len(urls) == 1 else None

    @cached_property
    def first_commit(self) -> str | None:
        """None before the first commit, and in a shallow clone, whose oldest commit is not the first."""
        if self.is_shallow:
            return None
        # First parents only, so that a history which was merged in does not lend its identity.
        return self.repo.git.value("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")

    def holds_any(self, commits: set[str]) -> bool:
        """Whether the clone has one of these commits, on any branch. Unlike `first_commit`, it walks no history."""
        if not commits:
            return False
        asked = "".join(f"{commit}\n" for commit in sorted(commits)).encode()
        return b" commit " in self.repo.git.attempt("cat-file", "--batch-check", stdin=asked).output


def recognise(store: Store, identity: RepoIdentity) -> Recognition | None:
    """Return the project that the repository is, or None if it is new to the store."""
    same_clone = _repositories(store, identity.clone_alias)
    same_remote = _repositories(store, f"remote:{identity.remote}") if identity.remote else []
    for project in same_clone:
        # A project that gets its first remote keeps its memories, even if another clone had that remote before.
        gets_first_remote = not _known(store, project, "remote") and _known(store, project, "history")
        if project in same_remote or gets_first_remote:
            return Recognition(project)
    if same_remote:
        return Recognition(same_remote[0])
    for project in same_clone:
        if found := _as_same_clone(store, identity, project):
            return found
    for project in _repositories(store, f"git:{identity.repo.common_dir}"):
        if found := _as_same_place(store, identity, project):
            return found
    return _by_first_commit(store, identity)


def living_clones(store: Store, project: Project) -> list[Path]:
    """Return the project's `.git` folders that are still where they were last seen."""
    living = []
    for folder in map(Path, sorted(_known(store, project, "git"))):
        seen = Clones(store.db).at(folder)
        if folder.exists() and (seen is None or seen.clone_alias == clone_alias(folder)):
            living.append(folder)
    return living


def _as_same_clone(store: Store, identity: RepoIdentity, project: Project) -> Recognition | None:
    """The same `.git` stays its project when its remote changes or its history does, but not when both do."""
    doubt = _other_remote(store, identity, project)
    if doubt and identity.first_commit and _known(store, project, "history"):
        has_same_history = identity.first_commit in _known(store, project, "history")
        return Recognition(project, doubt) if has_same_history else None
    return Recognition(project, doubt)


def _as_same_place(store: Store, identity: RepoIdentity, project: Project) -> Recognition | None:
    """A repository at a project's old path is that project only if nothing speaks against it."""
    history = _known(store, project, "history")
    other_remote = _other_remote(store, identity, project)
    if identity.holds_any(history):
        return Recognition(project, other_remote)
    if other_remote:
        return None
    if identity.is_shallow:
        return Recognition(project, "it is a shallow clone, so its first commit is not known")
    if history:
        return None
    if identity.first_commit:
        return Recognition(project, f"{project.name} had no commit when it was last seen")
    # Neither has a commit. Format 1 did not note the clone, so then nothing tells the two apart.
    return None if _known(store, project, "clone") else Recognition(project)


def _by_first_commit(store: Store, identity: RepoIdentity) -> Recognition | None:
    if not identity.holds_any(store.projects.first_commits()):
        return None
    for project in _repositories(store, f"history:{identity.first_commit}"):
        remotes = _known(store, project, "remote")
        living = living_clones(store, project)
        if not living:
            return Recognition(project, _other_remote(store, identity, project))
        if not remotes and not identity.remote:
            return Recognition(project)
        # The project may have been given this remote since we last looked at it.
        if identity.remote and not remotes and identity.remote == _present_remote(project):
            return Recognition(project)
    return None


def _other_remote(store: Store, identity: RepoIdentity, project: Project) -> str | None:
    """Say so if both have a remote, and it is not the same. That is a fork, or else a renamed repository."""
    remotes = _known(store, project, "remote")
    if identity.remote and remotes and identity.remote not in remotes:
        return f"its remote is {identity.remote}, not {' or '.join(sorted(remotes))}"
    return None


def _present_remote(project: Project) -> str | None:
    try:
        return RepoIdentity(Repository.open(Path(project.root or ""))).remote
    except CuratorError:
        return None


def _known(store: Store, project: Project, kind: str) -> set[str]:
    """Return what the project's aliases of one kind name: its remotes, first commits or clones."""
    prefix = f"{kind}:"
    return {
        alias.removeprefix(prefix) for alias in store.projects.aliases(project.id) if alias.startswith(prefix)
    }


def _repositories(store: Store, alias: str) -> list[Project]:
    return [project for project in store.projects.known_as([alias]) if project.root]
