"""Finds the usual sources of a repository, and recognises the ones that a person names."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

from curator.clients import CLIENTS, CODEX, is_instruction_file
from curator.clients.description import NOT_LOADED
from curator.clients.places import at_home, files_below, from_variable, is_file, within
from curator.errors import SourceError
from curator.sources.agent_files import MEMORY_KINDS, agent_files
from curator.sources.base import Source, Unreadable
from curator.sources.columns import check_map
from curator.sources.configured import AGENTMEMORY_VARIABLE, graph_files, personal_files
from curator.sources.exports import GZIP_MAGIC, ZIP_MAGIC, ExportSource
from curator.sources.files import markdown
from curator.sources.files.claude import claude_source
from curator.sources.files.claude_index import index_beside
from curator.sources.files.json_files import AgentMemory, KimiMemoryJson, ServerMemory
from curator.sources.files.source import FileScope, FileSource, head_text, read_head
from curator.sources.json_documents import MAX_EXPORT_BYTES
from curator.sources.spreadsheet import is_header
from curator.sources.sqlite.catalog import usual_places
from curator.sources.sqlite.connection import MAGIC, sidecar
from curator.sources.sqlite.qdrant_folder import is_folder_description
from curator.sources.sqlite.source import open_database
from curator.text.decoding import read_bytes, read_text
from curator.text.files import is_inside
from curator.text.own_block import EXPORT_MARK, is_only_export

_FILE_KINDS: dict[str, Callable[[Path, FileScope], FileSource]] = {
    **MEMORY_KINDS,
    **{source.kind: source for source in (AgentMemory, KimiMemoryJson, ServerMemory)},
}
_MARKDOWN_SUFFIXES = (".md", ".mdc", ".markdown")
_DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
_EXPORT_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")
_COMPRESSED_TRANSCRIPT = ".zst"
_GRAPH_LINE = re.compile(r'\{[^\n{]*"(?:entityType|relationType)"')
_AGENTMEMORY_START = re.compile(r'\{\s*"mem:')
_PICKLE = re.compile(rb"\x80[\x02-\x05]")


def discover(root: Path, worktrees: Sequence[Path], untracked: Sequence[str]) -> list[Source]:
    """Return the usual sources for the repository at `root`. One that cannot be read raises only when it is read."""
    files = [*agent_files(root, worktrees, untracked), *_json_files(root)]
    return _distinct([*(file for file in files if not _is_only_ours(file.path)), *_stores(root)])


def open_source(location: str, options: Mapping[str, str] = MappingProxyType({})) -> Source:
    """Recognise a file by its content. `options` are --map pairs, or an earlier source's own `options`."""
    if "://" in location:
        from curator.sources.remote.catalog import open_server  # Imported late: few people name a server.

        return open_server(location, options)
    path = Path(os.path.abspath(os.path.expanduser(location)))  # noqa: PTH100, PTH111
    if options.get("@kind") in _FILE_KINDS:
        return _FILE_KINDS[options["@kind"]](path, FileScope.from_options(dict(options)))
    check_map({field: column for field, column in options.items() if field != "table"})
    if is_file(sidecar(path, "wal")):  # In use, perhaps by this process, so only SQLite may open it.
        return open_database(path, options)
    head = read_head(path)
    if not head:
        read_bytes(path)  # Raises the reason, unless the file is just empty.
    is_json = head_text(head).startswith(("{", "["))
    if head.startswith(MAGIC) or (path.suffix.lower() in _DATABASE_SUFFIXES and not is_json):
        return open_database(path, options)
    if _PICKLE.match(head) or path.suffix.lower() in (".pkl", ".pickle"):
        raise SourceError(f"{path} is a pickle, which can run code when opened", "Export it as JSON instead.")
    if _is_markdown(path):
        return _named_markdown(path)
    if not options and (source := _json_store(path, head_text(head))):
        return source
    if is_json or head.startswith((GZIP_MAGIC, ZIP_MAGIC)):
        return ExportSource(path, options)
    if path.suffix.lower() in _EXPORT_SUFFIXES or is_header(head_text(head).partition("\n")[0], options):
        return ExportSource(path, options)
    if path.suffix.lower() in ("", ".txt"):
        return _named_markdown(path)
    raise SourceError(
        f"{path} is no kind of memory that memcurate knows", "Name a Markdown, JSON, CSV or SQLite file."
    )


def open_folder(path: Path) -> list[Source]:
    """Open each file below a folder that may hold memories."""
    if sources := open_files(files_to_read(path)):
        return sources
    raise SourceError(f"{path} holds no memory files", "Name the files, or the folder that they are in.")


def open_files(files: Iterable[Path]) -> list[Source]:
    return _distinct(_open_quietly(file, "file") for file in files if file.suffix != _COMPRESSED_TRANSCRIPT)


def files_to_read(path: Path) -> list[Path]:
    """Return the files below a folder that may hold memories. In a checkout, only instruction files count."""
    path = Path(os.path.abspath(path))  # noqa: PTH100
    suffixes = (*_MARKDOWN_SUFFIXES, *_DATABASE_SUFFIXES, *_EXPORT_SUFFIXES, _COMPRESSED_TRANSCRIPT)
    is_checkout = (path / ".git").exists() and path != CODEX.root / "memories"

    def may_hold_memories(file: Path) -> bool:
        if is_checkout and not is_instruction_file(file.relative_to(path).as_posix()):
            return False
        if file.suffix.lower() not in suffixes and not is_instruction_file(file.name):
            return False
        return is_inside(file, path) and not is_folder_description(file) and not _is_only_ours(file)

    return list(filter(may_hold_memories, files_below(path)))


def _json_store(path: Path, head: str) -> FileSource | None:
    if path.name.lower().endswith("kimimemory.json"):
        return KimiMemoryJson(path, _belonging(path))
    if _GRAPH_LINE.match(head):
        return ServerMemory(path, FileScope())
    return AgentMemory(path, FileScope()) if _AGENTMEMORY_START.match(head) else None


def _json_files(root: Path) -> Iterator[FileSource]:
    if (path := within(root, ".kimimemory.json")) and is_file(path):
        source = KimiMemoryJson(path, FileScope(str(root), confined=True))
        source.note = NOT_LOADED
        yield source
    for path in from_variable(AGENTMEMORY_VARIABLE), at_home(".agentmemory/standalone.json"):
        if path and is_file(root / path):
            yield AgentMemory(root / path, FileScope())
    yield from (ServerMemory(path, FileScope()) for path in graph_files(os.environ))


def _stores(root: Path) -> Iterator[Source]:
    for path, kind in (usual_places(root) | personal_files(root)).items():
        if kind in _FILE_KINDS:
            yield _FILE_KINDS[kind](path, FileScope())
        elif is_file(path):
            yield _open_quietly(path, kind)


def _open_quietly(path: Path, kind: str) -> Source:
    try:
        return open_source(str(path))
    except SourceError as error:
        return Unreadable(kind, path, error)


def _is_markdown(path: Path) -> bool:
    return path.suffix.lower() in _MARKDOWN_SUFFIXES or is_instruction_file(path.name)


def _named_markdown(path: Path) -> FileSource:
    if path.is_relative_to(CODEX.root / "memories"):
        return markdown.CodexMemory(path, FileScope(is_global=True))
    if path.parent.name == "memory" and is_file(index_beside(path)):
        return claude_source(path, _belonging(path))
    return markdown.markdown_source(path, _belonging(path))


def _belonging(path: Path) -> FileScope:
    """Unless it is a personal instruction file, a named file is its repository's, if it lies in one."""
    if any(path in client.user_paths for client in CLIENTS.values()):
        return FileScope(is_global=True)
    checkout = next((folder for folder in path.parents if os.path.lexists(folder / ".git")), None)
    return FileScope() if checkout in (None, Path.home()) else FileScope(str(checkout), confined=True)


def _is_only_ours(path: Path) -> bool:
    """Whether the file is our export, with nothing in it that others wrote."""
    if is_file(sidecar(path, "wal")) or EXPORT_MARK not in head_text(read_head(path)):
        return False
    try:
        return is_only_export(read_text(path, MAX_EXPORT_BYTES).text)
    except SourceError:
        return False


def _distinct(sources: Iterable[Source]) -> list[Source]:
    """Keep one source for each file, however many links lead to it."""
    by_file: dict[str, Source] = {}
    for source in sources:
        by_file.setdefault(os.path.realpath(source.location), source)
    return list(by_file.values())
