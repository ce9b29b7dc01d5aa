"""Adds lines to a YAML settings file in place. Comments and layout stay as they are."""

import re
import textwrap
from collections.abc import Sequence

import yaml

_EMPTY_VALUES = ("", "[]", "{}", "null", "~")


def source_of(text: str, name: str) -> str:
    """Return the text of the value with this name at the top of the file, or nothing."""
    found = _member(_root(text), name)
    return text[found[1].start_mark.index : found[1].end_mark.index] if found else ""


def insert_under(text: str, path: Sequence[str], lines: str) -> str:
    """Make `lines` the first members of the mapping or list at `path`, which is made if it is missing.

    Raises ValueError for a text that is not YAML, or that has something else at that place.
    """
    key, node, depth = None, _root(text), 0
    while depth < len(path) and (found := _member(node, path[depth])):
        (key, node), depth = found, depth + 1
    for name in reversed(path[depth:]):
        lines = f"{name}:\n{textwrap.indent(lines, '  ')}"
    if text and not text.endswith("\n"):
        text += "\n"
    if key is None or node is None:
        return _checked(text + lines)
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        is_list = isinstance(node, yaml.SequenceNode)
        first = node.value[0] if is_list else node.value[0][0]
        dash_or_key = text.rindex("-", 0, first.start_mark.index) if is_list else first.start_mark.index
        indent = dash_or_key - text.rfind("\n", 0, dash_or_key) - 1
    elif text[node.start_mark.index : node.end_mark.index] in _EMPTY_VALUES:
        text = text[: node.start_mark.index].rstrip(" ") + text[node.end_mark.index :]
        indent = key.start_mark.column + 2
    else:
        raise ValueError(f"{'.'.join(path[:depth])} is not written as an indented block")
    below_key = text.index("\n", key.end_mark.index) + 1
    return _checked(text[:below_key] + textwrap.indent(lines, " " * indent) + text[below_key:])


def with_items(text: str, name: str, items: Sequence[str]) -> str:
    """Make sure that the list with this name, at the top of the file, has these plain words."""
    found = _member(_root(text), name)
    if found is None:
        return insert_under(text, (), f"{name}: [{', '.join(items)}]\n")
    node = found[1]
    if not isinstance(node, yaml.SequenceNode):
        raise ValueError(f"{name} is not a list")
    missing = [item for item in items if item not in [one.value for one in node.value]]
    if missing and node.flow_style and node.value:
        end = node.value[-1].end_mark.index
        return text[:end] + "".join(f", {item}" for item in missing) + text[end:]
    return insert_under(text, [name], "".join(f"- {item}\n" for item in missing)) if missing else text


def without_lines(text: str, lines: re.Pattern[str]) -> str:
    """Remove what the pattern matches, and each key above it that is left with nothing."""
    while found := lines.search(text):
        above, below = text[: found.start()].splitlines(keepends=True), text[found.end() :]
        following = next((line for line in below.splitlines() if line.strip()), "")
        while above and above[-1].rstrip().endswith(":") and not _is_member(following, above[-1]):
            above.pop()
        text = "".join(above) + below
    return text


def _is_member(line: str, key_line: str) -> bool:
    indent, key_indent = (len(one) - len(one.lstrip()) for one in (line, key_line))
    return indent > key_indent or (indent == key_indent and line.lstrip().startswith(("-", "#")))


def _member(node: yaml.Node | None, name: str) -> tuple[yaml.Node, yaml.Node] | None:
    members = node.value if isinstance(node, yaml.MappingNode) else ()
    return next(((key, value) for key, value in members if key.value == name), None)


def _root(text: str) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).replace('in "<unicode string>", ', "at ").split())) from None
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise ValueError("it is not a YAML mapping")
    return root


def _checked(text: str) -> str:
    _root(text)
    return text
