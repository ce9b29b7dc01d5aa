"""Editing a TOML settings file in place. Raises ValueError for a text that it cannot work with.

Whole tables are added and cut as text, since tomlkit takes the comments above the next table for part of
the last. It is left the inline forms, which have no such neighbours.
"""

import re
import tomllib
from collections.abc import Callable, Mapping
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable

_TABLE = re.compile(r"(?:^\n)?^[ \t]*\[.*\n(?:(?:[ \t]*(?:#.*)?\n)*+(?![ \t]*\[).+\n)*+", re.MULTILINE)
"""From the blank line above a header to the table's last setting."""


def set_table(text: str, parent: str, name: str, fields: Mapping[str, Any]) -> str:
    """Make `[parent.name]`, or set these fields in it."""
    document: Any = tomlkit.parse(text)
    tables = document.get(parent, {})
    if not isinstance(tables, dict) or not isinstance(tables.get(name, {}), dict):
        raise ValueError(f"{parent} has an unexpected form")
    if name in tables:
        tables[name].update({key: value for key, value in fields.items() if tables[name].get(key) != value})
    elif isinstance(tables, InlineTable):
        tables[name] = _inline(fields)
    else:
        return _with_table(text, f"[{parent}.{name}]", fields)
    return _checked(document.as_string())


def remove_table(text: str, parent: str, name: str) -> str:
    def holds_it(settings: Mapping[str, Any]) -> bool:
        return isinstance(settings.get(parent), dict) and name in settings[parent]

    document: Any = tomlkit.parse(_without_tables(text, holds_it))
    if holds_it(document):
        del document[parent][name]
    return _checked(document.as_string())


def append_item(text: str, name: str, fields: Mapping[str, Any]) -> str:
    """Add a `[[name]]`, or an inline table where the file has `name = [...]`."""
    document: Any = tomlkit.parse(text)
    if name in document and not isinstance(document[name], list):
        raise ValueError(f"{name} has an unexpected form")
    if not isinstance(document.get(name), Array):
        return _with_table(text, f"[[{name}]]", fields)
    document[name].append(_inline(fields))
    return _checked(document.as_string())


def remove_items(text: str, name: str, is_unwanted: Callable[[object], bool]) -> str:
    def unwanted(settings: Mapping[str, Any]) -> list[int]:
        items = settings.get(name)
        return [at for at, item in enumerate(items) if is_unwanted(item)] if isinstance(items, list) else []

    document: Any = tomlkit.parse(_without_tables(text, lambda settings: bool(unwanted(settings))))
    for index in reversed(unwanted(document)):
        del document[name][index]
    return _checked(document.as_string())


def _with_table(text: str, header: str, fields: Mapping[str, Any]) -> str:
    above = text.removesuffix("\n") + "\n\n" if text else ""
    return _checked(f"{above}{header}\n{tomlkit.dumps(fields)}")


def _without_tables(text: str, is_unwanted: Callable[[Mapping[str, Any]], bool]) -> str:
    def kept(table: re.Match[str]) -> str:
        try:
            return "" if is_unwanted(tomllib.loads(table.group())) else table.group()
        except tomllib.TOMLDecodeError:  # The bracket began a line inside a value.
            return table.group()

    whole = text.removesuffix("\n") + "\n"
    rest = _TABLE.sub(kept, whole)
    return text if rest == whole else rest


def _inline(fields: Mapping[str, Any]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(fields)
    return table


def _checked(text: str) -> str:
    tomllib.loads(text)
    return text
