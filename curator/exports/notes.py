"""The store's notes on the exports that were written from a checkout."""

import json
from pathlib import Path
from typing import NamedTuple

from curator.workspace import Workspace


class NotedExport(NamedTuple):
    name: str
    """The export's format."""
    personal: bool
    keys: list[int]
    """The memories that it gives to agents."""


def noted_exports(workspace: Workspace) -> dict[Path, NotedExport]:
    stored = json.loads(workspace.store.db.get_meta(_meta_name(workspace)) or "{}")
    return {workspace.repo.root / place: NotedExport(*fields) for place, fields in stored.items()}


def note_export(workspace: Workspace, name: str, place: Path, personal: bool, keys: list[int]) -> None:
    root = workspace.repo.root
    with workspace.store.transaction():
        noted = noted_exports(workspace) | {place: NotedExport(name, personal, keys)}
        stored = {}
        for path, export in noted.items():
            # A place in the checkout is stored relative to it, so that it is found after a move.
            stored[str(path.relative_to(root) if path.is_relative_to(root) else path)] = export
        workspace.store.db.set_meta(_meta_name(workspace), json.dumps(stored))


def _meta_name(workspace: Workspace) -> str:
    return f"exports:{workspace.view.checkout_id}"
