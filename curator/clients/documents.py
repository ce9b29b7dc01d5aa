"""Tells from its path alone whether a repository's file is a text for agents, and which role it has."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cache
from itertools import accumulate
from posixpath import basename, join

from curator.clients.description import TrackedFiles
from curator.clients.other_tools import LOOSE_MEMORY, OTHER_TOOLS
from curator.clients.registry import CLIENTS
from curator.text.patterns import lazy

_ENDINGS = (".md", "mdc", "les", "txt")
"""Every layout's files end in one of these, which spares most of a repository's paths the search."""
_MANUALS = {"doc", "docs", "documentation", "website", "content"}
_GLOB_PARTS = {"**/": "(?:.+/)?", "*": "[^/]*", "?": "[^/]", "{": "(?:", ",": "|", "}": ")", ".": r"\."}


class DocumentRole(Enum):
    INSTRUCTIONS = "instructions"
    ON_REQUEST = "on request"
    """The text stands, but is not loaded with the instructions: a sub-agent, a command, or a page of a skill."""
    RECORD = "record"
    """The text is an agent's notes on its work, such as a journal, a plan or a report."""


def role_of(path: str) -> DocumentRole | None:
    """Return the role of a path that is relative to its repository, or None if it is no text for agents."""
    if path[-3:].lower() not in _ENDINGS:
        return None
    if any(path in client.root_only_files for client in CLIENTS.values()):
        return DocumentRole.INSTRUCTIONS
    name, slashed = basename(path), f"/{path}"
    if name.lower() in _names():
        # In lower case, `docs/agents.md` tells users about agents, and speaks of the users' files.
        is_page = name.islower() and not _MANUALS.isdisjoint(path.split("/"))
        if not is_page:
            return DocumentRole.INSTRUCTIONS
    elif path.count("/") and agent_folders().isdisjoint(path.lower().split("/")):
        return None
    return next((role for role, pattern in _patterns().items() if pattern.search(slashed)), None)


def is_instruction_file(path: str) -> bool:
    """Whether a path, relative to its repository, is one that agents take instructions or memory from."""
    return role_of(path) is not None


def is_record(path: str) -> bool:
    return role_of(path) is DocumentRole.RECORD


def fits_layout(layout: TrackedFiles, path: str) -> bool:
    return bool(_pattern((*layout.rules, *layout.on_request, *layout.records)).search(f"/{path}"))


def skill_of(path: str, exists: Callable[[str], bool]) -> str | None:
    """Return the `SKILL.md` in whose folder a file lies, or the file itself if it is one."""
    if basename(path).lower() == "skill.md":
        return path
    skills = (f"{folder}/SKILL.md" for folder in reversed(folders_down_to(path)[1:]))
    return next(filter(exists, skills), None)


def folders_down_to(path: str) -> list[str]:
    """Return the root, and then each folder on the way to a file."""
    return ["", *accumulate(filter(None, path.split("/")[:-1]), join)]


@cache
def agent_folders() -> frozenset[str]:
    """Return the names of the folders in which tools keep their texts, in lower case."""
    globs = [glob for layout in _layouts() for globs in layout for glob in globs]
    return frozenset(
        glob.lstrip("/").lower().partition("/")[0] for glob in (*globs, *_looked_for()) if "/" in glob
    )


def _looked_for() -> Iterator[str]:
    for client in CLIENTS.values():
        for group in (*client.project_files, *client.fallback_files):
            yield from (name for name in group if name not in client.root_only_files)


def _layouts() -> list[TrackedFiles]:
    return [*(client.layout for client in CLIENTS.values()), *OTHER_TOOLS.values(), LOOSE_MEMORY]


@cache
def _names() -> frozenset[str]:
    """Return the names that make a file instructions in any folder, in lower case."""
    rules = (glob for layout in _layouts() for glob in layout.rules)
    return frozenset(name.lower() for name in (*_looked_for(), *rules) if "/" not in name)


@cache
def _patterns() -> dict[DocumentRole, re.Pattern[str]]:
    layouts = _layouts()
    rules = (*_looked_for(), *(glob for layout in layouts for glob in layout.rules))
    return {
        DocumentRole.INSTRUCTIONS: _pattern(glob for glob in rules if "/" in glob),
        DocumentRole.ON_REQUEST: _pattern(glob for layout in layouts for glob in layout.on_request),
        DocumentRole.RECORD: _pattern(glob for layout in layouts for glob in layout.records),
    }


def _pattern(globs: Iterable[str]) -> re.Pattern[str]:
    """Join globs into one expression for paths with a slash in front. Trying each in turn slows the commit hook."""
    choices = [
        ("^" if glob.startswith("/") else "/")
        + re.sub(r"\*\*/|[*?{,}.]", lambda part: _GLOB_PARTS[part[0]], glob)
        for glob in globs
    ]
    return lazy(f"(?:{'|'.join(choices) or '(?!)'})$", re.IGNORECASE)
