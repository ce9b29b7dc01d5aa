"""Work that is not bound to the repository of the working folder: personal memory, and all projects at once."""

from collections.abc import Callable
from pathlib import Path

from curator.errors import CuratorError, OutsideRepositoryError
from curator.ingest.outside_changes import open_workspace, take_inbox
from curator.model.history import Via
from curator.workspace import Workspace


def open_anywhere(
    named: Path | None, db: Path | None, via: Via = Via.CLI, folder: Path | None = None
) -> Workspace:
    """Open the `named` repository, or else that of `folder`. Outside any, the project is the personal one."""
    try:
        return open_workspace(named or folder, db, via)
    except OutsideRepositoryError:
        if named:
            raise
    workspace = Workspace.open_personal(db, via)
    take_inbox(workspace)
    return workspace


def open_for_memory(memory_id: str, named: Path | None, db: Path | None) -> Workspace:
    """Like `open_anywhere`, but outside any repository it opens the one that this memory belongs to."""
    workspace = open_anywhere(named, db)
    if workspace.has_repository:
        return workspace
    with workspace:
        root = workspace.store.projects.get(workspace.find(memory_id).project_id).root
    return open_workspace(Path(root), db) if root and Path(root).is_dir() else open_anywhere(named, db)


def open_for_undo(named: Path | None, db: Path | None) -> Workspace:
    """Like `open_anywhere`, but outside any repository it opens the project of the person's last verdict."""
    workspace = open_anywhere(named, db)
    if workspace.has_repository:
        return workspace
    with workspace:
        store = workspace.store
        roots = {
            one.id: Path(one.root) for one in store.projects.all() if one.root and Path(one.root).is_dir()
        }
        last = {key: store.log.last_undoable(key) or () for key in (workspace.project.id, *roots)}
    return open_anywhere(roots.get(max(last, key=last.__getitem__)), db)


def in_other_projects(workspace: Workspace, update: Callable[[Workspace], object]) -> list[str]:
    """Run `update` in each other project's repository. Return a sentence for each in which that failed."""
    problems = []
    for project in workspace.store.projects.all():
        if project.root and project.id != workspace.project.id and (Path(project.root) / ".git").exists():
            try:
                with Workspace.open(Path(project.root), workspace.store.path, workspace.via) as other:
                    update(other)
            except CuratorError as error:
                problems.append(f"{project.name} is shown as it was last seen: {error}")
    return problems
