"""The stores that the clients' MCP settings name.

A file that the person's own settings name is scanned. A server, and whatever a repository's settings name, is only
offered until the person names it.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator.clients.mcp_servers import McpServer, mcp_servers
from curator.clients.places import at_home, children, from_variable, is_file, named_path
from curator.errors import SourceError
from curator.sources.files.json_files import AgentMemory, ServerMemory
from curator.sources.sqlite.catalog import LAYOUTS, named_places

if TYPE_CHECKING:
    from curator.sources.remote.server import ServerSource

GRAPH_VARIABLE = "MEMORY_FILE_PATH"
AGENTMEMORY_VARIABLE = "STANDALONE_PERSIST_PATH"


class OfferedSource(NamedTuple):
    kind: str
    location: str
    """A URL has no credentials."""
    named_in: Path


def personal_files(root: Path) -> dict[Path, str]:
    """Return the files that the person's own settings name, each with the kind of store that it should be."""
    servers = (server for server in mcp_servers(root) if server.is_personal)
    return {path: kind for server in servers for path, kind in _files_of(server)}


def offers(root: Path) -> list[OfferedSource]:
    found: dict[str, OfferedSource] = {}
    for server in mcp_servers(root):
        named = list(_servers_behind(server))
        if not server.is_personal:
            named += [(str(path), kind) for path, kind in _files_of(server)]
        for location, kind in named:
            found.setdefault(location, OfferedSource(kind, location, server.file))
    return list(found.values())


def graph_files(variables: Mapping[str, str]) -> list[Path]:
    """Unless its variable has a full path, server-memory writes beside its script, which npx keeps in its cache."""
    npx_folders = children((from_variable("npm_config_cache") or at_home(".npm")) / "_npx")
    scripts = [folder / "node_modules/@modelcontextprotocol/server-memory/dist" for folder in npx_folders]
    named = named_path(variables.get(GRAPH_VARIABLE))
    names = [named] if named else [Path("memory.jsonl"), Path("memory.json")]
    places = [*filter(Path.is_absolute, names), *(script / name for script in scripts for name in names)]
    return list(filter(is_file, places))


def _files_of(server: McpServer) -> Iterator[tuple[Path, str]]:
    if GRAPH_VARIABLE in server.values:
        yield from ((path, ServerMemory.kind) for path in graph_files(server.values))
    if (records := named_path(server.values.get(AGENTMEMORY_VARIABLE))) and is_file(server.folder / records):
        yield Path(os.path.normpath(server.folder / records)), AgentMemory.kind
    for layout in LAYOUTS:
        # Many programs have a flag such as `--db`, and memcurate is one of them.
        named_by = {
            name: below
            for name, below in layout.named_by.items()
            if not name.startswith("-") or layout.kind in server.program
        }
        for path in filter(is_file, named_places(named_by, server.values, server.folder)):
            yield Path(os.path.normpath(path)), layout.kind


def _servers_behind(server: McpServer) -> Iterator[tuple[str, str]]:
    from curator.sources.remote.catalog import SERVERS  # Imported late: a scan makes no offers.

    for program in SERVERS:
        with suppress(SourceError):
            if source := _server_behind(server, program):
                part = next(filter(None, map(server.values.get, program.part_variables)), None)
                yield source.location_of_part(part) if part else source.location, program.kind


def _server_behind(server: McpServer, program: type["ServerSource"]) -> "ServerSource | None":
    url = next(filter(None, map(server.values.get, program.url_variables)), None)
    if url is None and program.mcp_name and program.mcp_name in server.program:
        url = program.url_beside(server.url)
    return program(url) if url and url.lower().startswith(program.schemes) else None
