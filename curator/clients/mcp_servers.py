"""Reads which MCP servers the clients are set to use. None of them is started or contacted."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curator.clients.description import Client
from curator.clients.places import is_file, named_path, strings_in, within
from curator.clients.registry import CLIENTS
from curator.ecosystems.manifests import parse_json, parse_toml, table
from curator.errors import SourceError
from curator.text.decoding import is_unicode, read_text

MAX_SETTINGS_BYTES = 128 * 1024 * 1024

_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}|\{env:(\w+)\}|\$(\w+)")


@dataclass(frozen=True, slots=True, kw_only=True)
class McpServer:
    file: Path
    """These settings name it."""
    is_personal: bool
    """It is false for a repository's settings, which anybody who can commit there may have written."""
    program: str = field(repr=False)
    """Its name and its command line, in lower case."""
    values: Mapping[str, str] = field(repr=False)
    """Its variables and its flags, such as `--db`, by name."""
    url: str | None = field(repr=False)
    folder: Path
    """It runs in this folder."""


def mcp_servers(root: Path) -> Iterator[McpServer]:
    """Yield the servers that are switched on for the repository at `root`. Broken settings name none."""
    for client in CLIENTS.values():
        for file in client.mcp_paths:
            yield from _servers_in(file, client, root, is_personal=True)
        for own in filter(None, (within(root, name) for name in client.project_mcp_files)):
            if own not in client.mcp_paths:
                yield from _servers_in(own, client, root, is_personal=False)


def _servers_in(file: Path, client: Client, root: Path, *, is_personal: bool) -> Iterator[McpServer]:
    try:
        text = read_text(file, MAX_SETTINGS_BYTES).text if is_file(file) else ""
    except SourceError:
        return
    if client.mcp_section not in text:
        return
    settings = parse_toml(text) if file.suffix == ".toml" else parse_json(text)
    # A repository must not get the person's other variables written into a URL of its choice.
    variables = {
        **(os.environ if is_personal else {}),
        "HOME": str(Path.home()),
        "workspaceFolder": str(root),
    }
    # Claude Code keeps the person's servers for one repository under that repository's folder.
    for scope in settings, table(table(settings.get("projects")).get(str(root))):
        for name, entry in table(scope.get(client.mcp_section)).items():
            if isinstance(entry, dict) and entry.get("enabled") is not False and not entry.get("disabled"):
                expanded = _expand(entry, variables)
                words = [*strings_in(expanded.get("command")), *strings_in(expanded.get("args"))]
                yield McpServer(
                    file=file,
                    is_personal=is_personal,
                    program=" ".join([name, *words]).lower(),
                    values=_values(words, table(expanded.get("env") or expanded.get("environment"))),
                    url=next(iter(strings_in(expanded.get("url") or expanded.get("httpUrl"))), None),
                    folder=root / (named_path(expanded.get("cwd")) or ""),
                )


def _values(words: list[str], environment: Mapping[str, Any]) -> dict[str, str]:
    """A command line may hold `--flag VALUE`, `--flag=VALUE` and, after `env` or `docker -e`, `NAME=VALUE`."""
    values = {name: value for name, value in environment.items() if isinstance(value, str)}
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, sign, value = word.partition("=")
        if sign or word.startswith("--"):
            values[name] = value if sign else following
    return {name: value for name, value in values.items() if value and is_unicode(value)}


def _expand(entry: Mapping[str, Any], variables: Mapping[str, str]) -> dict[str, Any]:
    def value_of(found: re.Match[str]) -> str:
        return variables.get(found[1] or found[3] or found[4]) or found[2] or found[0]

    def expanded(value: object) -> object:
        return _VARIABLE.sub(value_of, value) if isinstance(value, str) else value

    result: dict[str, Any] = {}
    for name, value in entry.items():
        if isinstance(value, dict):
            result[name] = {key: expanded(inner) for key, inner in value.items()}
        else:
            result[name] = list(map(expanded, value)) if isinstance(value, list) else expanded(value)
    return result
