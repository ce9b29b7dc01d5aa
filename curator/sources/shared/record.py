"""The text below a shared file's header: a title, the statement, why it holds, and its sources."""

import re
from typing import NamedTuple

_WHY, _SOURCES = "## Why", "## Sources"
_SECTION = r"## +(?:why|sources):? *$"
_SECTION_HEADING = re.compile(_SECTION, re.IGNORECASE)
_LIST_MARKER = re.compile(r"^\s*[-*+] +")
# A line of the text that looks like one of our headings gets a backslash, as Markdown escapes it.
_TO_ESCAPE = re.compile(rf"(?=^\\*{_SECTION}|\A\\*# )", re.IGNORECASE | re.MULTILINE)
_ESCAPE = re.compile(rf"^\\(?=\\*{_SECTION})|\A\\(?=\\*# )", re.IGNORECASE | re.MULTILINE)


class Record(NamedTuple):
    statement: str
    title: str | None = None
    why: str | None = None
    links: tuple[str, ...] = ()


def write_record(record: Record) -> str:
    parts = [f"# {record.title}"] if record.title else []
    parts.append(_TO_ESCAPE.sub(r"\\", record.statement))
    if record.why:
        parts += [_WHY, _TO_ESCAPE.sub(r"\\", record.why)]
    if record.links:
        parts += [_SOURCES, "\n".join(f"- {link}" for link in record.links)]
    return "\n\n".join(parts)


def read_record(lines: list[str]) -> tuple[Record, int]:
    """Return the record, and the index of the line on which its statement begins."""
    start = first_text_line(lines, 0)
    title = None
    if start < len(lines) and lines[start].startswith("# "):
        title = lines[start][2:].strip() or None
        start = first_text_line(lines, start + 1)
    statement: list[str] = []
    why: list[str] = []
    sources: list[str] = []
    section = statement
    for line in lines[start:]:
        if _SECTION_HEADING.match(line):
            section = why if "why" in line.lower() else sources
        else:
            section.append(line)
    links = tuple(_LIST_MARKER.sub("", line).strip() for line in sources if line.strip())
    return Record(_text(statement), title, _text(why) or None, links), start


def first_text_line(lines: list[str], start: int) -> int:
    return next((index for index in range(start, len(lines)) if lines[index].strip()), len(lines))


def _text(lines: list[str]) -> str:
    return _ESCAPE.sub("", "\n".join(lines).strip())
