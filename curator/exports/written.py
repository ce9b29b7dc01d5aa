"""The exports written from a checkout, so that a later burial can be carried into them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from curator.model.memory import GRAVE, Memory
from curator.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Outdated:
    name: str
    """Its format."""
    place: Path
    memories: list[Memory]
    """Those in it that have gone to the grave since."""


def note_export(workspace: Workspace, name: str, place: Path, personal: bool, keys: list[int]) -> None:
    with workspace.store.transaction():
        noted = _noted(workspace) | {str(place): [name, personal, keys]}
        workspace.store.db.set_meta(_meta_name(workspace), json.dumps(noted))


def outdated_exports(workspace: Workspace) -> list[Outdated]:
    """Those that still give agents a memory in the grave."""
    found = []
    for place, (name, _, keys) in _noted(workspace).items():
        living = set(workspace.store.memories.living_among(workspace.view, keys))
        others = workspace.store.memories.get_many([key for key in keys if key not in living])
        if (dead := [one for one in others if one.status in GRAVE]) and _is_there(name, Path(place)):
            found.append(Outdated(name, Path(place), dead))
    return found


def export_again(workspace: Workspace, place: Path) -> None:
    from curator.exports import export  # Imported late: each verdict asks what is outdated.

    name, personal, _ = _noted(workspace)[str(place)]
    export(workspace, name, place, personal=personal)


def _is_there(name: str, place: Path) -> bool:
    """An export that a person has removed is not written again."""
    try:
        return place.is_dir() or b"memcurate:" in place.read_bytes().replace(b"\0", b"")
    except OSError:
        return False


def _noted(workspace: Workspace) -> dict[str, Any]:
    noted: dict[str, Any] = json.loads(workspace.store.db.get_meta(_meta_name(workspace)) or "{}")
    return noted


def _meta_name(workspace: Workspace) -> str:
    return f"exports:{workspace.view.checkout_id}"
