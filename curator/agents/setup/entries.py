"""The kinds of entry that setup makes. Each can be put into a file's text, taken out, and found there."""

import re
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from curator.agents.setup import toml_settings
from curator.agents.setup.command import is_our_hook, program_of, shell_line
from curator.agents.setup.json_settings import JsonSettings

SERVER_NAME = "memcurate"

_BLOCK_START, _BLOCK_END = "# memcurate:start", "# memcurate:end"
_BLOCK = re.compile(rf"^{_BLOCK_START}\n(.*?)^{_BLOCK_END}\n", re.MULTILINE | re.DOTALL)
_SHEBANG = "#!/bin/sh\n"
# Up to version 8, this line of husky's runs the whole script again, so what stands above it would run twice.
_OLD_HUSKY_START = re.compile(r"(\s*\. .*/husky\.sh.*)\n")
_SHELL = re.compile(r"#!.*\b(?:ba|da|z|k)?sh\b")


@dataclass(frozen=True)
class SettingsEntry(ABC):
    """Texts have LF line ends. Raises ValueError for one that it cannot work with."""

    part: ClassVar[str]
    path: Path
    command: list[str]

    @abstractmethod
    def added_to(self, text: str) -> str: ...

    @abstractmethod
    def removed_from(self, text: str) -> str:
        """Empty if nothing else is left."""

    @abstractmethod
    def program_in(self, text: str) -> str | None:
        """What the installed entry starts; None if there is none."""


@dataclass(frozen=True)
class JsonServer(SettingsEntry):
    part = "MCP server"
    section: ClassVar[str] = "mcpServers"

    def added_to(self, text: str) -> str:
        settings = JsonSettings(text)
        if not isinstance(settings.get([self.section, SERVER_NAME]), dict):
            settings.set([self.section, SERVER_NAME], self._fields())
        for name, value in self._fields().items():  # One by one, so that what the person added stays.
            settings.set([self.section, SERVER_NAME, name], value)
        return settings.text

    def removed_from(self, text: str) -> str:
        settings = JsonSettings(text)
        settings.remove([self.section, SERVER_NAME])
        return "" if settings.is_empty else settings.text

    def program_in(self, text: str) -> str | None:
        command = JsonSettings(text).get([self.section, SERVER_NAME, "command"])
        return str(command[0] if isinstance(command, list) else command) if command else None

    def _fields(self) -> dict[str, Any]:
        return {"command": self.command[0], "args": self.command[1:]}


@dataclass(frozen=True)
class OpenCodeServer(JsonServer):
    section = "mcp"

    def _fields(self) -> dict[str, Any]:
        return {"type": "local", "command": self.command}


@dataclass(frozen=True)
class JsonHooks(SettingsEntry):
    part = "hook"
    events: tuple[str, ...]

    def added_to(self, text: str) -> str:
        settings, line = JsonSettings(text), shell_line(self.command)
        for event in self.events:
            if place := next((place for place in _our_hooks(settings) if place[1] == event), None):
                settings.set([*place, "command"], line)
            else:
                end = len(_items(settings.get(["hooks", event])))
                settings.set(["hooks", event, end], {"hooks": [{"type": "command", "command": line}]})
        return settings.text

    def removed_from(self, text: str) -> str:
        settings = JsonSettings(text)
        while place := next(_our_hooks(settings), None):
            is_alone = len(settings.get(place[:-1])) == 1
            settings.remove(place[:-2] if is_alone else place)
        return "" if settings.is_empty else settings.text

    def program_in(self, text: str) -> str | None:
        settings = JsonSettings(text)
        return next((program_of(settings.get([*place, "command"])) for place in _our_hooks(settings)), None)


@dataclass(frozen=True)
class TomlServer(SettingsEntry):
    part = "MCP server"

    def added_to(self, text: str) -> str:
        fields = {"command": self.command[0], "args": self.command[1:]}
        return toml_settings.set_table(text, "mcp_servers", SERVER_NAME, fields)

    def removed_from(self, text: str) -> str:
        return toml_settings.remove_table(text, "mcp_servers", SERVER_NAME)

    def program_in(self, text: str) -> str | None:
        found: Any = tomllib.loads(text)
        for name in "mcp_servers", SERVER_NAME, "command":
            found = found.get(name) if isinstance(found, dict) else None
        return str(found) if found else None


@dataclass(frozen=True)
class TomlHooks(SettingsEntry):
    part = "hook"
    events: tuple[str, ...]

    def added_to(self, text: str) -> str:
        wanted = [(event, shell_line(self.command)) for event in self.events]
        if [(hook.get("event"), hook["command"]) for hook in self._ours_in(text)] == wanted:
            return text
        text = self.removed_from(text)
        for event, line in wanted:
            text = toml_settings.append_item(text, "hooks", {"event": event, "command": line})
        return text

    def removed_from(self, text: str) -> str:
        return toml_settings.remove_items(text, "hooks", _is_ours)

    def program_in(self, text: str) -> str | None:
        return next((program_of(hook["command"]) for hook in self._ours_in(text)), None)

    def _ours_in(self, text: str) -> list[Any]:
        return list(filter(_is_ours, _items(tomllib.loads(text).get("hooks"))))


@dataclass(frozen=True)
class CommitHook(SettingsEntry):
    part = "hook"

    @property
    def body(self) -> str:
        return (
            f"if command -v {shell_line(self.command[:1])} >/dev/null; then\n"
            f"    {shell_line(self.command)} || exit $?\n"
            "else\n"
            "    echo 'memcurate has moved, so this commit was not audited. Run: memcurate setup git' >&2\n"
            "fi\n"
        )

    def added_to(self, text: str) -> str:
        """It goes first, since the rest of a script may end in `exec` or `exit`."""
        block = f"{_BLOCK_START}\n{self.body}{_BLOCK_END}\n"
        if _BLOCK.search(text):
            return _BLOCK.sub(lambda _: block, text, count=1)
        first, _, rest = (text or _SHEBANG).partition("\n")
        if not first.startswith("#!"):
            return block + text
        if not _SHELL.match(first):
            raise ValueError("it is not a shell script, so it must call `memcurate audit` itself")
        if start := _OLD_HUSKY_START.match(rest):
            first, rest = f"{first}\n{start[1]}", rest[start.end() :]
        return f"{first}\n{block}{rest}"

    def removed_from(self, text: str) -> str:
        rest = _BLOCK.sub("", text)
        return "" if rest == _SHEBANG else rest

    def program_in(self, text: str) -> str | None:
        found = _BLOCK.search(text)
        return program_of(found[1].partition("\n")[2].partition("\n")[0]) if found else None


def _our_hooks(settings: JsonSettings) -> Iterator[list[str | int]]:
    events = settings.get(["hooks"])
    for event, groups in events.items() if isinstance(events, dict) else ():
        for group_index, group in enumerate(_items(groups)):
            for index, hook in enumerate(_items(group.get("hooks")) if isinstance(group, dict) else ()):
                if _is_ours(hook):
                    yield ["hooks", event, group_index, "hooks", index]


def _is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and is_our_hook(hook.get("command"))


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
