"""Which folders' transcripts are a project's, and which are nobody's until the person assigns them."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from curator.config.own_runs import is_job_folder
from curator.errors import CuratorError
from curator.text.display import home_relative
from curator.transcripts.cursor import Cursor
from curator.transcripts.discovery import working_folders
from curator.transcripts.folders import ProjectFolders, checkout_of
from curator.workspace import Workspace

HOW_TO_ASSIGN = "transcripts of no known repository; `memcurate scan --assign FOLDER` takes them for this one"

_ASSIGNED = "transcripts:"


def project_folders(workspace: Workspace) -> ProjectFolders:
    """Collect the project's folders, with the worktrees that were removed since a scan saw them."""
    repo = workspace.repo
    return _folders(workspace.store.projects.aliases(workspace.project.id), [repo.root, *repo.worktrees()])


def unassigned_folders(workspace: Workspace) -> list[str]:
    """Return the folders in which sessions ran, but which are in no repository, the likeliest to be ours first.

    That happens when a repository was moved or deleted, or a client was started in the folder above it.
    """
    store, root = workspace.store, workspace.repo.root
    known = _folders({alias for one in store.projects.all() for alias in store.projects.aliases(one.id)}, [])
    folders = working_folders()
    taken: set[str] = set()
    for record in store.origins.transcripts().values():
        if (setting := Cursor.load(record.cursor).setting) and setting.folder:
            is_taken = record.fingerprint or setting.remote in known.remotes
            (taken if is_taken else folders).add(setting.folder)

    def is_unassigned(folder: str) -> bool:
        if "\0" in folder or not Path(folder).is_absolute() or is_job_folder(folder):
            return False
        # Some people keep their home folder's settings in git, which says nothing of the folders below.
        return folder not in known and checkout_of(Path(folder)) in (None, Path.home().resolve())

    def unlikeliness(folder: str) -> tuple[bool, bool, str]:
        return root.name not in folder, not root.is_relative_to(folder), folder

    return sorted(filter(is_unassigned, folders - taken), key=unlikeliness)


def likely_own_folders(workspace: Workspace) -> list[str]:
    """Return the unassigned folders worth a word after a scan.

    These are the ones named like the repository, or all of them while it has no transcript of its own.
    """
    folders = unassigned_folders(workspace)
    if any(record.transcript for record in workspace.store.origins.of_project(workspace.project.id)):
        return [folder for folder in folders if workspace.repo.root.name in Path(folder).parts]
    return folders


def assign_folder(workspace: Workspace, location: str) -> None:
    """Take the sessions that ran in a folder for this project's, now and in later scans."""
    folder = _resolved(location)
    if str(folder) in project_folders(workspace):
        return
    would_count = _folders({f"{_ASSIGNED}{folder}"}, [])
    if not any(one in would_count for one in unassigned_folders(workspace)):
        raise CuratorError(
            f"No unassigned transcripts ran in {home_relative(str(folder))}",
            "`memcurate sources` lists the folders that can be assigned.",
        )
    with workspace.store.transaction():
        workspace.store.projects.add_aliases(workspace.project.id, [f"{_ASSIGNED}{folder}"])


def withdraw_folder(workspace: Workspace, location: str) -> bool:
    """Undo an assignment, and tell whether there was one. The memories that came from it stay."""
    store, project_id = workspace.store, workspace.project.id
    alias = f"{_ASSIGNED}{_resolved(location)}"
    if alias not in store.projects.aliases(project_id):
        return False
    before = project_folders(workspace)
    with store.transaction():
        store.projects.remove_aliases(project_id, [alias])
        after = project_folders(workspace)
        for record in store.origins.of_project(project_id):
            setting = Cursor.load(record.cursor).setting if record.transcript else None
            if setting and before.ran(setting) and not after.ran(setting):
                store.origins.detach(project_id, store.origins.save_source(replace(record, fingerprint=None)))
    return True


def _folders(aliases: set[str], checkouts: Iterable[Path]) -> ProjectFolders:
    def named(prefix: str) -> list[str]:
        return [alias.removeprefix(prefix) for alias in sorted(aliases) if alias.startswith(prefix)]

    gone = [Path(folder) for folder in (*named("path:"), *named(_ASSIGNED)) if not os.path.lexists(folder)]
    # A folder that still exists may hold other work, as a home folder does, so it counts only by itself.
    return ProjectFolders([*checkouts, *gone], set(named("remote:")), list(map(Path, named(_ASSIGNED))))


def _resolved(location: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(location)))  # noqa: PTH111 (It leaves an unknown `~name` alone.)
