"""Editing a JSON settings file in place. Comments, trailing commas and layout stay as they are."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

_GAP = re.compile(r"(?:\s++|//[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]++|/\*.*?\*/)*+(?://.*+)?(?=\n)")
_FIRST_INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)
_CLOSING = {"{": "}", "[": "]"}
_DECODER = json.JSONDecoder()


@dataclass(slots=True)
class _Node:
    value: Any
    start: int
    end: int
    children: dict[str | int, "_Node"] = field(default_factory=dict)
    member_start: int = 0
    """Where its name begins, if it has one."""
    comma: int | None = None
    """The one after it."""


class JsonSettings:
    """Raises ValueError for a text that is not JSON, or that has something else where an edit belongs."""

    def __init__(self, text: str) -> None:
        self._load(text if _skip(text, 0) < len(text) else f"{text}{{}}\n")

    @property
    def is_empty(self) -> bool:
        return self.text.strip() == "{}"

    def get(self, path: Sequence[str | int]) -> Any:
        nodes = list(self._along(path))
        return nodes[-1].value if len(nodes) > len(path) else None

    def set(self, path: Sequence[str | int], value: Any) -> None:
        """Makes the objects on the way, and adds to an array at the index after its last."""
        nodes = list(self._along(path))
        node, missing = nodes[-1], path[len(nodes) - 1 :]
        if not missing:
            if node.value != value:
                self._splice(node.start, node.end, self._dump(value, self._indent_at(node.start)))
            return
        if not isinstance(node.value, dict if isinstance(missing[0], str) else list):
            raise ValueError(f"{'.'.join(map(str, path[: len(nodes) - 1]))} has an unexpected form")
        for step in reversed(missing[1:]):
            value = {step: value} if isinstance(step, str) else [value]
        name = f"{json.dumps(missing[0])}: " if isinstance(missing[0], str) else ""
        self._add(node, lambda indent: name + self._dump(value, indent))

    def remove(self, path: Sequence[str | int]) -> None:
        """Also removes each container above that this leaves with nothing, not even a comment."""
        nodes = list(self._along(path))
        if len(nodes) <= len(path) or not path:
            return
        self._cut(nodes[-2], nodes[-1])
        parent = list(self._along(path[:-1]))[-1]
        if not self.text[parent.start + 1 : parent.end - 1].strip():
            self._splice(parent.start + 1, parent.end - 1, "")
            self.remove(path[:-1])

    def _load(self, text: str) -> None:
        self.text = text
        try:
            self._root = _parse(text, _skip(text, 0))
            if (end := _skip(text, self._root.end)) < len(text):
                raise json.JSONDecodeError("Extra data", text, end)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        if not isinstance(self._root.value, dict):
            raise ValueError("it is not a JSON object")

    def _along(self, path: Sequence[str | int]) -> Iterator[_Node]:
        yield (node := self._root)
        for step in path:
            if step not in node.children:
                return
            yield (node := node.children[step])

    def _add(self, parent: _Node, member: Callable[[str | None], str]) -> None:
        text, outer = self.text, self._indent_at(parent.start)
        last = max(parent.children.values(), key=lambda child: child.start, default=None)
        if last is None:
            inside = text[parent.start + 1 : parent.end - 1].rstrip()
            lines = [inside, outer + self._unit + member(outer + self._unit), outer]
            self._splice(parent.start + 1, parent.end - 1, "\n".join(lines))
            return
        after = last.end if last.comma is None else last.comma + 1
        if "\n" in text[parent.start : last.member_start]:
            indent = self._indent_at(last.member_start)
            rest = _REST_OF_LINE.match(text, after)
            addition = (rest.group() if rest else "") + "\n" + indent + member(indent)
            end = rest.end() if rest else after
        else:
            addition, end = f" {member(None)}", after
        self._splice(after, end, f",{addition}" if last.comma is None else f"{addition},")

    def _cut(self, parent: _Node, node: _Node) -> None:
        text = self.text
        end = node.end if node.comma is None else node.comma + 1
        start = len(text[: node.member_start].rstrip())
        if "\n" in text[start : node.member_start] and text[end] not in "\r\n":
            start = node.member_start  # What follows on its line must not slip into a comment above.
        earlier = [child.comma for child in parent.children.values() if child.comma and child.comma < start]
        if node.comma is None and earlier:
            self._splice(max(earlier), end, text[max(earlier) + 1 : start])
        else:
            self._splice(start, end, "")

    def _splice(self, start: int, end: int, text: str) -> None:
        self._load(self.text[:start] + text + self.text[end:])

    @property
    def _unit(self) -> str:
        found = _FIRST_INDENT.search(self.text)
        return found[1] if found else "  "

    def _indent_at(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip())]

    def _dump(self, value: Any, indent: str | None) -> str:
        if indent is None:
            return json.dumps(value)
        return json.dumps(value, indent=self._unit).replace("\n", "\n" + indent)


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _parse(text: str, start: int) -> _Node:
    closing = _CLOSING.get(text[start : start + 1])
    if closing is None:
        value, end = _DECODER.raw_decode(text, start)
        return _Node(value, start, end)
    children: dict[str | int, _Node] = {}
    position = _skip(text, start + 1)
    while not text.startswith(closing, position):
        name, value_start = _name(text, position) if closing == "}" else (len(children), position)
        child = children[name] = _parse(text, value_start)
        child.member_start, position = position, _skip(text, child.end)
        if text.startswith(",", position):
            child.comma, position = position, _skip(text, position + 1)
        elif not text.startswith(closing, position):
            raise json.JSONDecodeError(f"Expecting ',' or '{closing}'", text, position)
    values = {name: child.value for name, child in children.items()}
    return _Node(values if closing == "}" else list(values.values()), start, position + 1, children)


def _name(text: str, position: int) -> tuple[str | int, int]:
    """A member's name, and where its value begins."""
    if text.startswith('"', position):
        name, end = _DECODER.raw_decode(text, position)
        if text.startswith(":", colon := _skip(text, end)):
            return name, _skip(text, colon + 1)
    raise json.JSONDecodeError("Expecting a name and a colon", text, position)
