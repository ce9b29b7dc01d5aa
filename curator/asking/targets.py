"""Finds the memories that a person names: by id, by file, by line or with a filter."""

import re
from pathlib import Path

from curator.asking.jobs import Request
from curator.errors import CuratorError, UnknownMemoryError
from curator.model.memory import LIVING, Memory
from curator.review.lists import ListKind, browse
from curator.workspace import Workspace

_PLACE = re.compile(r"(.+?)(?::(\d{1,9}))?", re.DOTALL)
_ID = re.compile(r"[0-9a-f]{6,}")
_FILE_NAME = re.compile(r"[^\s:]+\.(?:md|mdc)", re.IGNORECASE)


def targeted(workspace: Workspace, request: Request) -> list[Memory]:
    """Return the living memories that a request names, or all that this checkout sees if it names none.

    Ids and places add up. The other targets together are one filter, which adds its matches.
    """
    stored = workspace.store.memories
    if request.keys is not None:
        return [memory for memory in stored.get_many(request.keys) if memory.status in LIVING]
    everything = _filtered(workspace, "", request.all_projects)
    if not request.targets:
        return everything
    chosen: list[Memory] = []
    words = []
    for target in request.targets:
        found = _at_place(workspace, everything, target) or _with_id(workspace, target)
        chosen += found
        words += [] if found else [target]
    if words:
        chosen += _filtered(workspace, " ".join(words), request.all_projects)
    return list({memory.key: memory for memory in chosen if memory.status in LIVING}.values())


def _filtered(workspace: Workspace, query: str, all_projects: bool) -> list[Memory]:
    listing = browse(workspace, ListKind.ACTIVE, f"is:living {query}", all_projects=all_projects)
    # A near miss is fine in a list that a person reads, but it must not decide what is sent.
    keys = [] if listing.fuzzy else listing.keys
    return [memory for page in workspace.store.memories.pages(keys) for memory in page]


def _with_id(workspace: Workspace, target: str) -> list[Memory]:
    if exact := workspace.store.memories.by_id(workspace.view, target.encode(errors="replace").decode()):
        return [exact]
    if not _ID.fullmatch(target):
        return []
    try:
        return [workspace.find(target)]
    except UnknownMemoryError:
        if target.isalpha():  # Such as `facade`, which is a word for the filter.
            return []
        raise


def _at_place(workspace: Workspace, memories: list[Memory], target: str) -> list[Memory]:
    place = _PLACE.fullmatch(target)
    if place is None:
        return []
    name, root = place[1], workspace.repo.root
    paths = [path.resolve() for path in (Path(name).expanduser(), root / name) if path.is_file()]
    if not paths and not _FILE_NAME.fullmatch(name):
        return []
    spellings = [
        path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path) for path in paths
    ]
    file = next((one for one in spellings if any(memory.file == one for memory in memories)), None)
    if file is None:
        cause = f"{name} holds no memory that memcurate knows" if paths else f"There is no file {name}"
        raise CuratorError(cause, "Name a tracked instruction file, or run `memcurate scan` on it first.")
    in_file = [memory for memory in memories if memory.file == file]
    return _at_line(in_file, int(place[2]), target) if place[2] else in_file


def _at_line(memories: list[Memory], line: int, target: str) -> list[Memory]:
    """The line of a heading or an opening fence stands for the entry that follows it."""
    reaching = [one for one in memories if one.line and one.line + one.content.count("\n") >= line]
    if not reaching:
        raise CuratorError(f"No memory stands at {target}", "Check the number of the line.")
    return [min(reaching, key=lambda memory: memory.line or 0)]
