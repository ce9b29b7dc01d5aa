"""Reads the YAML header of a Markdown file, and forgives the mistakes that people make in one."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from curator.model.times import parse_time
from curator.text.decoding import split_lines

_MAX_YAML_LENGTH = 64_000
_KEY = re.compile(r"([A-Za-z_][\w-]*):(?:[ \t]+(.*))?$")
_COMMA_OUTSIDE_BRACES = re.compile(r",(?![^{},]*(?:,[^{},]*){0,20}\})")
_DATE_FIELDS = ("modified", "updated", "date", "created")


@dataclass(frozen=True, slots=True)
class Frontmatter:
    fields: dict[str, Any] = field(default_factory=dict)
    """Values are strings, lists and dicts: YAML's guesses at numbers, dates and booleans are off."""
    line_count: int = 0

    def text(self, key: str) -> str | None:
        value = self.fields.get(key)
        if not isinstance(value, str):
            return None
        return value.strip() or None

    @property
    def date(self) -> datetime | None:
        """This is when the header says that the file was last written."""
        metadata = self.fields.get("metadata")
        fields = self.fields | (metadata if isinstance(metadata, dict) else {})
        stated = (parse_time(fields[name]) for name in _DATE_FIELDS if isinstance(fields.get(name), str))
        return next(filter(None, stated), None)

    def items(self, key: str) -> list[str]:
        """Return the items of a YAML list, or of a comma-separated text."""
        value = self.fields.get(key)
        if isinstance(value, str):
            value = [item.strip("\"'") for item in split_commas(value.strip("[]"))]
        if not isinstance(value, list):
            return []
        return [item for item in value if isinstance(item, str) and item]


def split_commas(text: str) -> list[str]:
    """Return the items of a list that is written as one text. A comma in a glob's braces separates nothing."""
    return [item for part in _COMMA_OUTSIDE_BRACES.split(text) if (item := part.strip())]


def frontmatter_of(text: str) -> Frontmatter:
    """Return the header of a whole file's text, which is empty if the file has none."""
    return read_frontmatter([line.rstrip("\r\n") for line in split_lines(text)])


def without_frontmatter(text: str) -> str:
    return "".join(split_lines(text)[frontmatter_of(text).line_count :])


def read_frontmatter(lines: list[str]) -> Frontmatter:
    """Like `frontmatter_of`, for a caller who has the file's lines without their ends."""
    start = next((index for index, line in enumerate(lines) if line.strip()), 0) + 1
    if len(lines) <= start or lines[start - 1].strip() != "---":
        return Frontmatter()
    opening = next((line for line in lines[start:] if line.strip() and not line.startswith("#")), "")
    if not _KEY.match(opening) and opening.strip() != "---":
        return Frontmatter()  # A horizontal rule.
    end = start
    while end < len(lines) and _fits_a_header(lines[end], lines[end - 1]):
        end += 1
    closed = end < len(lines) and lines[end].strip() in ("---", "...")
    if not closed:  # Its closing line was forgotten: it ends at the first blank one.
        end = next((index for index in range(start, end) if not lines[index].strip()), end)
    return Frontmatter(_parse(lines[start:end]), end + closed)


def _fits_a_header(line: str, previous: str) -> bool:
    """Tell whether a line may be part of a header. Any line may, except prose that follows a blank one."""
    if line.strip() in ("---", "..."):
        return False
    is_prose = bool(line) and not line[0].isspace() and not _KEY.match(line)
    return bool(previous.strip()) or not is_prose


def _parse(lines: list[str]) -> dict[str, Any]:
    import yaml  # Imported late: most files have no frontmatter.

    source = "\n".join(lines)
    try:
        fields = yaml.load(source, yaml.BaseLoader) if len(source) <= _MAX_YAML_LENGTH else None
    except (yaml.YAMLError, RecursionError):
        fields = None
    return fields if isinstance(fields, dict) else _parse_by_line(lines)


def _parse_by_line(lines: list[str]) -> dict[str, Any]:
    """Read a header that is not valid YAML, such as Cursor's unquoted `globs: *.ts`."""
    fields: dict[str, Any] = {}
    current: list[str] = []
    for line in lines:
        if found := _KEY.match(line):
            current = []
            fields[found[1]] = (found[2] or "").strip().strip("\"'") or current
        elif line.lstrip().startswith("- "):
            current.append(line.lstrip()[2:].strip().strip("\"'"))
    return fields
