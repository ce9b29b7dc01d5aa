"""What there is to say about a client. Its fields give the defaults, and its methods follow its settings."""

import os
import posixpath
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from curator.clients.places import is_file

NOT_LOADED = "no installed client loads this file"
WORKTREE_REMOVED = "no longer loaded: its worktree was removed"

NameGroups = tuple[tuple[str, ...], ...]


class TrackedFiles(NamedTuple):
    """Where a tool keeps its texts in a repository.

    Each is a glob that may begin in any folder, or only at the root if it begins with a slash.
    A `+` after braces repeats them.
    """

    rules: tuple[str, ...] = ()
    """These are standing instructions."""
    on_request: tuple[str, ...] = ()
    """These stand too, but are not loaded with the others: sub-agent definitions and slash commands."""
    records: tuple[str, ...] = ()
    """These are an agent's notes on its work, unless they also fit `rules`."""


class MemoryIndex(NamedTuple):
    """The file of a client's own memory that each session loads, and where the client cuts it."""

    path: Path
    line_limit: int | None = None
    byte_limit: int | None = None


class MemoryFile(NamedTuple):
    """A file of a client's own memory."""

    path: Path
    kind: str
    """This names the kind of source that reads it."""
    is_global: bool = False
    note: str | None = None
    """This says why the client does not load it, if it does not."""


class LoadRules(NamedTuple):
    """What a client looks for in one repository, once its settings are taken into account."""

    user_paths: list[Path]
    project_files: NameGroups
    fallback_files: NameGroups
    byte_limit: int | None
    further_globs: tuple[str, ...] = ()
    """The settings add the repository's files that fit one of these."""
    excluded_globs: tuple[str, ...] = ()
    """The settings leave out the files whose absolute path fits one of these."""

    @property
    def names(self) -> set[str]:
        return {name for group in (*self.project_files, *self.fallback_files) for name in group}

    def named_files(self, folders: Sequence[str], exists: Callable[[str], bool]) -> list[str]:
        """Return the files that the client finds by name in these folders, in the order of loading."""
        fallbacks = (tuple((name,) for name in names) for names in self.fallback_files)
        for groups in self.project_files, *fallbacks:
            found = []
            for folder in folders:
                for group in groups:
                    paths = (posixpath.join(folder, name) for name in group)
                    found += [path for path in paths if exists(path)][:1]
            if found:
                return list(dict.fromkeys(found))
        return []


@dataclass(frozen=True, slots=True, kw_only=True)
class Client:
    key: str
    name: str
    folder: str
    """It keeps its data in this folder, under the home folder."""
    variable: str
    """This environment variable moves that folder."""
    below_variable: str = ""
    """This is set where the variable names a parent of the folder."""
    user_files: tuple[str, ...] = ()
    """Personal instruction files are named relative to its folder, or to the home folder after `~/`."""
    loads_one_user_file: bool = False
    """If this is set, it loads only the first of those that exists."""
    project_files: NameGroups = ()
    """It looks for these in each folder down to the working one, and loads the first found of each group."""
    fallback_files: NameGroups = ()
    """If no folder on the way has a project file, it loads every file of the first of these groups that is found."""
    root_only_files: tuple[str, ...] = ()
    """These names are so common that below the root, or in another letter case, they are taken for documents."""
    looks_above_repository: bool = False
    project_byte_limit: int | None = None
    """It cuts the project files of one working folder here, taken together."""
    cuts_root_first: bool = False
    """If this is set, it spends that limit on the deepest file first."""
    import_hops: int = 0
    """It follows `@file` imports this deep."""
    trims_imports: bool = False
    """If this is set, punctuation after an import is no part of the file's name."""
    imports_above_working_folder: bool = True
    loads_comments: bool = True
    rules_folder: str | None = None
    """It loads all Markdown below this folder, in the repository and in its own, unless a header limits `paths`."""
    layout: TrackedFiles = field(default_factory=TrackedFiles)
    mcp_file: str = "mcp.json"
    """This file in its folder lists the person's MCP servers."""
    project_mcp_files: tuple[str, ...] = ()
    mcp_section: str = "mcpServers"

    @property
    def root(self) -> Path:
        moved = os.environ.get(self.variable)
        return Path(moved).expanduser() / self.below_variable if moved else Path.home() / self.folder

    @property
    def installed(self) -> bool:
        return self.root.is_dir()

    @property
    def user_paths(self) -> list[Path]:
        return [
            Path.home() / name[2:] if name.startswith("~/") else self.root / name for name in self.user_files
        ]

    @property
    def mcp_paths(self) -> list[Path]:
        return [self.root / self.mcp_file]

    def load_rules(self, root: Path | None) -> LoadRules:
        """Say what it looks for in the checkout at `root`. Without a root, only the user's settings count."""
        present = list(filter(is_file, self.user_paths))
        user_paths = present[:1] if self.loads_one_user_file else present
        return LoadRules(user_paths, self.project_files, self.fallback_files, self.project_byte_limit)

    def memory_index(self, main_root: Path, folder: Path) -> MemoryIndex | None:
        """Return what it loads of its own memory when it starts in `folder`."""
        return None

    def memory_files(self, root: Path, checkouts: Sequence[Path]) -> Iterator[MemoryFile]:
        """Yield its own memory for the repository at `root`. The first of the `checkouts` is the main one."""
        return iter(())
