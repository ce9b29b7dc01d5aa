"""Claude Code."""

import json
import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from curator.clients.description import (
    WORKTREE_REMOVED,
    Client,
    LoadRules,
    MemoryFile,
    MemoryIndex,
    TrackedFiles,
)
from curator.clients.places import (
    children,
    first_setting,
    is_file,
    is_folder,
    markdown_below,
    named_path,
    read_head,
    setting,
    slug_of,
    strings_in,
    within,
)

INDEX_LINE_LIMIT = 200
INDEX_BYTE_LIMIT = 25_000
"""Claude Code cuts the `MEMORY.md` of its auto memory at whichever of the two limits comes first."""

MEMORY_IS_OFF = "not loaded: Claude Code's auto memory is off"
MEMORY_IS_ELSEWHERE = "no longer loaded: autoMemoryDirectory names another folder"

_KIND = "claude-memory"
_SLUG_LIMIT = 200
_SWITCH = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"


class ClaudeCodeClient(Client):
    @property
    def mcp_paths(self) -> list[Path]:
        return [(self.root if os.environ.get(self.variable) else Path.home()) / ".claude.json"]

    def load_rules(self, root: Path | None) -> LoadRules:
        files = self._settings_files(root, root)
        excluded = (glob for file in files for glob in strings_in(setting(file, "claudeMdExcludes")))
        return super().load_rules(root)._replace(excluded_globs=tuple(excluded))

    def memory_index(self, main_root: Path, folder: Path) -> MemoryIndex | None:
        files = self._settings_files(main_root, folder)
        if not _is_memory_on(files):
            return None
        memory = _chosen_memory_folder(files) or self._usual_memory_folder(main_root)
        return MemoryIndex(memory / "MEMORY.md", INDEX_LINE_LIMIT, INDEX_BYTE_LIMIT)

    def memory_files(self, root: Path, checkouts: Sequence[Path]) -> Iterator[MemoryFile]:
        files = self._settings_files(checkouts[0], root)
        note = None if _is_memory_on(files) else MEMORY_IS_OFF
        chosen = _chosen_memory_folder(files)
        if chosen:
            # Every repository loads a folder that the person's own settings name.
            is_global = chosen == _chosen_memory_folder([self.root / "settings.json"])
            # A repository's settings must not lead us through any folder that they like.
            if is_global or is_file(chosen / "MEMORY.md"):
                yield from (MemoryFile(path, _KIND, is_global, note) for path in markdown_below(chosen))
        for memory, working in self._filed_memory(checkouts):
            if memory != chosen:
                reason = (
                    WORKTREE_REMOVED if not is_folder(working) else MEMORY_IS_ELSEWHERE if chosen else note
                )
                yield from (MemoryFile(path, _KIND, note=reason) for path in markdown_below(memory))
        for path in markdown_below(self.root / "agent-memory"):
            yield MemoryFile(path, _KIND, is_global=True, note=note)

    def _settings_files(self, main_root: Path | None, folder: Path | None) -> list[Path | None]:
        """Return them in their order of precedence. Only the working folder's shared settings count."""
        return [
            within(folder, ".claude/settings.local.json"),
            within(main_root, ".claude/settings.local.json"),
            within(folder, ".claude/settings.json"),
            self.root / "settings.json",
        ]

    def _usual_memory_folder(self, main_root: Path) -> Path:
        projects, slug = self.root / "projects", slug_of(main_root)
        if len(slug) > _SLUG_LIMIT:
            slug = next((one.name for one in children(projects) if _is_slug_of(one.name, main_root)), slug)
        return projects / slug[:255] / "memory"

    def _filed_memory(self, checkouts: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
        """Yield each memory folder that it keeps for these checkouts, with the working folder that it is for."""
        for project in children(self.root / "projects"):
            working = next((folder for folder in checkouts if _is_slug_of(project.name, folder)), None)
            is_near = any(project.name.startswith(f"{slug_of(folder)}-") for folder in checkouts)
            if working is None and is_near and is_folder(project / "memory"):
                working = _former_folder(project, checkouts)
            if working:
                yield project / "memory", working


def claude_slug(folder: Path) -> str:
    """Return the name under which Claude Code files a working folder."""
    return slug_of(folder)


def _is_memory_on(files: list[Path | None]) -> bool:
    switch = first_setting(files, "env", _SWITCH)
    word = str(os.environ.get(_SWITCH) if switch is None else switch).strip().lower()
    if word in ("1", "true", "yes", "on"):
        return False
    if word in ("0", "false", "no", "off"):
        return True
    return first_setting(files, "autoMemoryEnabled") is not False


def _chosen_memory_folder(files: list[Path | None]) -> Path | None:
    folder = named_path(first_setting(files, "autoMemoryDirectory"))
    if folder is None or not folder.is_absolute():
        return None
    folder = Path(os.path.normpath(folder))
    return None if Path.home().is_relative_to(folder) else folder


def _is_slug_of(name: str, folder: Path) -> bool:
    slug = slug_of(folder)
    return name == slug or (len(slug) > _SLUG_LIMIT and name.startswith(slug[:_SLUG_LIMIT]))


def _former_folder(project: Path, folders: Sequence[Path]) -> Path | None:
    """Return the subfolder or removed worktree that Claude Code filed under this name.

    git forgets a removed worktree. One is recognised by its place: inside a checkout, or beside it and named
    after it. A name that fits some other folder that still exists belongs to that folder.
    """
    if working := _working_folder(project):
        inside = any(working.is_relative_to(folder) for folder in folders)
        if is_folder(working):
            return working if inside and not os.path.lexists(working / ".git") else None
        return working
    for folder in folders:
        for sibling in children(folder.parent):
            slug = slug_of(sibling)
            if len(slug) > len(slug_of(folder)) and f"{project.name}-".startswith(f"{slug}-"):
                return None
    below = (child for folder in folders for child in children(folder))
    return next((child for child in below if slug_of(child) == project.name), project / "removed")


def _working_folder(project: Path) -> Path | None:
    """The slug cannot be read backwards, but a transcript beside the memory names the folder."""
    for transcript in islice((path for path in children(project) if path.suffix == ".jsonl"), 3):
        for line in read_head(transcript, 1 << 16).splitlines():
            try:
                folder = Path(json.loads(line)["cwd"])
            except (ValueError, LookupError, TypeError, RecursionError):
                continue
            if _is_slug_of(project.name, folder):
                return folder
    return None


CLAUDE_CODE = ClaudeCodeClient(
    key="claude-code",
    name="Claude Code",
    folder=".claude",
    variable="CLAUDE_CONFIG_DIR",
    user_files=("CLAUDE.md",),
    project_files=(("CLAUDE.md",), (".claude/CLAUDE.md",), ("CLAUDE.local.md",)),
    fallback_files=(("AGENTS.md", ".claude/AGENTS.md"),),
    looks_above_repository=True,
    import_hops=4,
    trims_imports=True,
    imports_above_working_folder=False,
    loads_comments=False,
    project_mcp_files=(".mcp.json",),
    rules_folder=".claude/rules",
    layout=TrackedFiles(
        rules=(".claude/rules/**/*.{md,mdc}",),
        on_request=(".claude/{agents,commands}/**/*.md",),
        records=(".claude/{memory,agent-memory,agent-memory-local}/**/*.md",),
    ),
)
