"""Finding the memory and instruction files that git does not track."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from curator.clients import (
    CLAUDE_CODE,
    CLIENTS,
    CODEX,
    GEMINI_CLI,
    KIMI_CODE,
    claude_slug,
    is_instruction_file,
)
from curator.ecosystems.folders import PACKAGE_FOLDERS
from curator.sources.files.claude import claude_source
from curator.sources.files.markdown import (
    CodexMemory,
    GeminiMemory,
    KimiMemory,
    MarkdownSource,
    SerenaMemory,
    markdown_source,
)
from curator.sources.files.source import FileScope, FileSource, read_head
from curator.sources.loading import NOT_LOADED, project_note, user_note
from curator.sources.places import at_home, children, files_below, is_file, is_folder
from curator.text.files import is_inside

WORKTREE_REMOVED = "no longer loaded: its worktree was removed"

_AGENT_FOLDERS = {
    *(".agents", ".claude", ".clinerules", ".cursor", ".github", ".kimi", ".kimi-code", ".roo", ".serena"),
    *(".windsurf", "memory-bank"),
}
_CLAUDE_SLUG_LIMIT = 200
_GLOBAL = FileScope(is_global=True)


def agent_files(root: Path, worktrees: Sequence[Path], untracked: Sequence[str]) -> Iterator[FileSource]:
    folders = list(dict.fromkeys([root, *worktrees]))
    # The same from every worktree, or a scan in another would take each entry for moved.
    ours = FileScope(str(worktrees[0] if worktrees else root))
    yield from _repository_files(root, untracked)
    yield from _user_files()
    yield from _claude_memory(folders, ours)
    yield from _gemini_memory(folders, ours)
    yield from _kimi_memory(folders, ours)
    for name in "memory_summary.md", "MEMORY.md":
        if is_file(path := CODEX.root / "memories" / name):
            yield CodexMemory(path, _GLOBAL)
    for path in _markdown_below(at_home(".serena/memories/global")):
        yield SerenaMemory(path, _GLOBAL)


def _repository_files(root: Path, untracked: Sequence[str]) -> Iterator[FileSource]:
    names = []
    for name in untracked:
        if not name.endswith("/"):
            names.append(name)
        elif _is_agent_folder(root, name):
            names += [path.relative_to(root).as_posix() for path in files_below(root / name)]
    known = set(names)
    for name in filter(is_instruction_file, dict.fromkeys(names)):
        if PACKAGE_FOLDERS.isdisjoint(name.split("/")) and _is_its_own(root, name, known):
            source = markdown_source(root / name, FileScope(str(root), confined=True))
            source.note = project_note(root, name)
            yield source


def _is_agent_folder(root: Path, name: str) -> bool:
    if _AGENT_FOLDERS.isdisjoint(name.split("/")):
        return False
    return is_inside(root / name, root) and not os.path.lexists(root / name / ".git")


def _is_its_own(root: Path, name: str, untracked: set[str]) -> bool:
    """A link is left out if it leads outside, or to a file that is read under its own name."""
    path = root / name
    if not is_inside(path, root) or is_folder(path):
        return False
    if not path.is_symlink() or not is_file(path):
        return True
    target = path.resolve().relative_to(root.resolve()).as_posix()
    return target in untracked and not is_instruction_file(target)


def _user_files() -> Iterator[FileSource]:
    rules = _markdown_below(CLAUDE_CODE.root / "rules")
    for path in [*(path for client in CLIENTS.values() for path in client.user_paths), *rules]:
        if os.path.lexists(path):
            source = MarkdownSource(path, _GLOBAL)
            source.note = None if path in rules else user_note(path)
            yield source


def _claude_memory(folders: list[Path], ours: FileScope) -> Iterator[FileSource]:
    for project in children(CLAUDE_CODE.root / "projects"):
        owner = next((folder for folder in folders if _is_slug_of(project.name, folder)), None)
        files = _markdown_below(project / "memory") if owner or _may_be_near(project, folders) else []
        if files and (owner := owner or _former_folder(project, folders)):
            for path in files:
                source = claude_source(path, ours)
                source.note = None if is_folder(owner) else WORKTREE_REMOVED
                yield source


def _is_slug_of(name: str, folder: Path) -> bool:
    slug = claude_slug(folder)
    return name == slug or (len(slug) > _CLAUDE_SLUG_LIMIT and name.startswith(slug[:_CLAUDE_SLUG_LIMIT]))


def _may_be_near(project: Path, folders: list[Path]) -> bool:
    return any(project.name.startswith(claude_slug(folder) + "-") for folder in folders)


def _former_folder(project: Path, folders: list[Path]) -> Path | None:
    """The subfolder or removed worktree that Claude Code filed under this name.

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
            slug = claude_slug(sibling)
            if len(slug) > len(claude_slug(folder)) and f"{project.name}-".startswith(f"{slug}-"):
                return None
    below = (child for folder in folders for child in children(folder))
    return next((child for child in below if claude_slug(child) == project.name), project / "removed")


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


def _gemini_memory(folders: list[Path], ours: FileScope) -> Iterator[FileSource]:
    for project in children(GEMINI_CLI.root / "tmp"):
        if not is_folder(project / "memory"):
            continue
        named = Path(os.fsdecode(read_head(project / ".project_root").strip()))
        if any(named.is_relative_to(folder) or project.name == _sha256(folder) for folder in folders):
            for path in children(project / "memory"):
                if path.suffix.lower() == ".md":
                    source = GeminiMemory(path, ours)
                    source.note = None if is_folder(named) else WORKTREE_REMOVED
                    yield source


def _kimi_memory(folders: list[Path], ours: FileScope) -> Iterator[FileSource]:
    names = {
        name
        for folder in folders
        for name in (folder.name, claude_slug(folder), f"wd_{folder.name}_{_sha256(folder)[:12]}")
    }
    found = [(path, _GLOBAL) for path in children(KIMI_CODE.root) if path.name.lower() == "memory.md"]
    for project in children(KIMI_CODE.root / "memories"):
        if project.name in names:
            found += [(path, ours) for path in _markdown_below(project)]
    for path, belonging in found:
        source = KimiMemory(path, belonging)
        source.note = NOT_LOADED
        yield source


def _markdown_below(folder: Path) -> list[Path]:
    return [path for path in files_below(folder) if path.suffix.lower() == ".md"]


def _sha256(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(folder)).hexdigest()
