"""Carrying a burial into the exports that were written earlier."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from curator.exports.notes import noted_exports
from curator.model.memory import GRAVE, Memory
from curator.workspace import Workspace

if TYPE_CHECKING:
    from curator.text.file_changes import FileWrite, StagedFiles


@dataclass(frozen=True, slots=True)
class Outdated:
    name: str
    """The export's format."""
    place: Path
    memories: list[Memory]
    """The memories in it that have gone to the grave since it was written."""


def outdated_exports(workspace: Workspace) -> list[Outdated]:
    """Return the exports that still give agents a memory which is in the grave."""
    memories = workspace.store.memories
    found = []
    for place, export in noted_exports(workspace).items():
        living = set(memories.living_among(workspace.view, export.keys))
        others = memories.get_many([key for key in export.keys if key not in living])
        dead = [memory for memory in others if memory.status in GRAVE]
        if dead and _is_still_there(place):
            found.append(Outdated(export.name, place, dead))
    return found


def export_changes(workspace: Workspace, place: Path, files: "StagedFiles") -> list["FileWrite"]:
    """Return what `export_again` would do to each file, and write nothing."""
    from curator.exports.formats import plan_export  # Imported late: each verdict asks what is outdated.

    noted = noted_exports(workspace)[place]
    return plan_export(workspace, noted.name, place, noted.personal, files).changes


def export_again(workspace: Workspace, place: Path) -> None:
    """Bring an earlier export up to date. Raises RefusedError if an edited file keeps a memory in it."""
    from curator.exports.formats import plan_export, write_export

    noted = noted_exports(workspace)[place]
    plan = plan_export(workspace, noted.name, place, noted.personal)
    write_export(plan)
    if plan.stale:
        raise plan.stale[0]


def _is_still_there(place: Path) -> bool:
    """An export that a person has removed is not written again."""
    if place.is_dir():
        return True
    try:
        data = place.read_bytes().replace(b"\0", b"")  # UTF-16 has a zero beside each ASCII letter.
    except OSError:
        return False
    return b"<!-- memcurate:start -->" in data or b'"memcurate:export"' in data
