"""Whether a clone's shared memories count as approved.

A project may take in a clone that only shares its history, such as a fork. So trust is given to a remote or,
lacking one, to a single clone, and never to everything that is taken for the project.
"""

from curator.repo.repository import Repository
from curator.store.clones import Clones, clone_alias
from curator.store.projects import Project
from curator.store.recognition import RepoIdentity, living_clones
from curator.store.store import Store


def is_trusted(store: Store, project_id: int, repo: Repository) -> bool:
    if not store.projects.get(project_id).trusted:
        return False
    trusted = Clones(store.db).trusted_aliases(project_id)
    return trusted is None or _trust_alias(store, repo) in trusted


def record_trust(store: Store, project_id: int, repo: Repository, trusted: bool) -> None:
    """Trust this remote or clone, or stop trusting any of the project's."""
    clones = Clones(store.db)
    store.projects.set_trusted(project_id, trusted)
    if trusted:
        aliases = clones.trusted_aliases(project_id) or set()
        clones.set_trusted_aliases(project_id, aliases | {_trust_alias(store, repo)})
    else:
        clones.set_trusted_aliases(project_id, None)


def confine_trust(store: Store, project: Project, identity: RepoIdentity) -> None:
    """Keep trust with what it was given to. Call this before the project learns the repository's aliases."""
    if not project.trusted:
        return
    clones = Clones(store.db)
    remotes = {alias for alias in store.projects.aliases(project.id) if alias.startswith("remote:")}
    trusted = clones.trusted_aliases(project.id)
    if trusted is None:  # Format 1 trusted a project as a whole.
        trusted = remotes or {clone_alias(folder) for folder in living_clones(store, project)}
    if identity.remote and not remotes and identity.clone_alias in trusted:
        trusted.add(trust_alias_of(identity))  # The trusted clone itself has been given its first remote.
    clones.set_trusted_aliases(project.id, trusted)


def trust_alias_of(identity: RepoIdentity) -> str:
    return f"remote:{identity.remote}" if identity.remote else identity.clone_alias


def _trust_alias(store: Store, repo: Repository) -> str:
    clone = Clones(store.db).unchanged_at(repo.common_dir)
    return clone.trust_alias if clone else trust_alias_of(RepoIdentity(repo))
