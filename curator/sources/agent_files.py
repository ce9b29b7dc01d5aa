"""Finds the memory and instruction files that git does not track."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from curator.clients import CLAUDE_CODE, CLIENTS
from curator.clients.documents import DocumentRole, agent_folders, fits_layout, is_instruction_file, role_of
from curator.clients.loading import Loading
from curator.clients.places import at_home, files_below, is_file, is_folder, markdown_below
from curator.clients.references import is_document
from curator.ecosystems.folders import PACKAGE_FOLDERS
from curator.sources.files import markdown
from curator.sources.files.claude import claude_source
from curator.sources.files.source import FileScope, FileSource
from curator.text.files import is_inside

MEMORY_KINDS: dict[str, Callable[[Path, FileScope], FileSource]] = {
    "claude-memory": claude_source,
    **{
        source.kind: source
        for source in (
            markdown.MarkdownSource,
            markdown.ClineMemory,
            markdown.CodexMemory,
            markdown.GeminiMemory,
            markdown.KimiMemory,
            markdown.SerenaMemory,
        )
    },
}
"""These read the kinds of Markdown memory. A client with nothing peculiar in its files names `markdown`."""

_GLOBAL = FileScope(is_global=True)


def agent_files(root: Path, worktrees: Sequence[Path], untracked: Sequence[str]) -> Iterator[FileSource]:
    checkouts = list(dict.fromkeys([*worktrees, root]))
    loading = Loading(root, checkouts[0])
    yield from _repository_files(root, untracked, loading)
    yield from _personal_files(root, loading)
    yield from _own_memory(root, checkouts)
    for path in markdown_below(at_home(".serena/memories/global")):
        yield markdown.SerenaMemory(path, _GLOBAL)


def _repository_files(root: Path, untracked: Sequence[str], loading: Loading) -> Iterator[FileSource]:
    names = []
    for name in untracked:
        if not name.endswith("/"):
            names.append(name)
        elif _is_agent_folder(root, name):
            names += [path.relative_to(root).as_posix() for path in files_below(root / name)]
    known = set(names)
    ours = FileScope(str(root), confined=True)
    for name in dict.fromkeys(
        [*filter(is_instruction_file, names), *_loaded_names(root, untracked, loading)]
    ):
        if PACKAGE_FOLDERS.isdisjoint(name.split("/")) and _is_its_own(root, name, known):
            is_claudes = role_of(name) is DocumentRole.RECORD and fits_layout(CLAUDE_CODE.layout, name)
            source = (
                claude_source(root / name, ours)
                if is_claudes
                else markdown.markdown_source(root / name, ours)
            )
            source.note = loading.why_not_loaded(root / name)
            yield source


def _loaded_names(root: Path, untracked: Sequence[str], loading: Loading) -> Iterator[str]:
    """Yield the untracked files that an import or a client's settings lead to."""
    folders = tuple(name for name in untracked if name.endswith("/"))
    for client in CLIENTS.values():
        for path in (*loading.personal_files(client), *loading.project_files(client, root)):
            if path.is_relative_to(root) and is_document(path.name):
                name = path.relative_to(root).as_posix()
                if name in untracked or name.startswith(folders):
                    yield name


def _is_agent_folder(root: Path, name: str) -> bool:
    if agent_folders().isdisjoint(name.split("/")):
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


def _personal_files(root: Path, loading: Loading) -> Iterator[FileSource]:
    for client in CLIENTS.values():
        loaded = [path for path in loading.personal_files(client) if not path.is_relative_to(root)]
        for path in dict.fromkeys([*client.user_paths, *loaded]):
            if os.path.lexists(path) and is_document(path.name):
                source = markdown.MarkdownSource(path, _GLOBAL)
                source.note = loading.why_not_loaded(path)
                yield source


def _own_memory(root: Path, checkouts: list[Path]) -> Iterator[FileSource]:
    # The project is the same from every worktree, or a scan in another would take each entry for moved.
    ours = FileScope(str(checkouts[0]))
    for client in CLIENTS.values():
        for file in client.memory_files(root, checkouts):
            # The repository's own files are found among the untracked ones, or else read from git.
            if not file.path.is_relative_to(root) or not is_instruction_file(
                file.path.relative_to(root).as_posix()
            ):
                source = MEMORY_KINDS[file.kind](file.path, _GLOBAL if file.is_global else ours)
                source.note = file.note
                yield source
