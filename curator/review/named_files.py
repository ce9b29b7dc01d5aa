"""Finds the file that a person names in place of an id."""

from collections.abc import Sequence
from pathlib import Path, PurePath

from curator.clients.file_kinds import is_markdown
from curator.errors import CuratorError
from curator.ingest.refresh import refresh
from curator.model.memory import Memory
from curator.text.display import home_relative
from curator.workspace import Workspace


def with_files_as_ids(workspace: Workspace, names: Sequence[str]) -> list[str]:
    """Return these ids, with those of a file's memories in the place of each file."""
    if any(map(is_markdown, names)):
        refresh(workspace)  # The store may not know a tracked file's entries yet.
    ids = []
    for name in names:
        ids += [memory.id for memory in memories_in_file(workspace, name)] or [name]
    return ids


def memories_in_file(workspace: Workspace, name: str) -> list[Memory]:
    """Return the living memories of a Markdown file, in file order, or none if the name is an id.

    The name is a path, or as much of a path's end as tells the file from the others.
    """
    memories, view, root = workspace.store.memories, workspace.view, workspace.repo.root
    if not is_markdown(name) or memories.by_id(view, name.encode(errors="replace").decode()):
        return []
    known = [(project, file) for project in view.project_ids for file in memories.files(view, project)]
    path, ending = Path(name).expanduser().resolve(), PurePath(name).parts
    fitting = [(project, file) for project, file in known if (root / file).resolve() == path]
    fitting = fitting or [one for one in known if (root / one[1]).parts[-len(ending) :] == ending]
    files = sorted({home_relative(file) for _, file in fitting})
    if not files:
        raise CuratorError(
            f"No living memory stands in {name}", "`memcurate list --grouped` names the files."
        )
    if len(files) > 1:
        raise CuratorError(f"{name} fits {' and '.join(files)}", "Give more of its path.")
    return [memory for project, file in fitting for memory in memories.in_files(view, project, [file])]
