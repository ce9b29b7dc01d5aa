"""Reads what surrounds the entries of a topic file: its index line, its description and its links."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from curator.clients.places import is_file, markdown_below
from curator.errors import SourceError
from curator.sources.files.claude_index import index_beside, pointer_in, target_of
from curator.sources.files.source import saved_at
from curator.text.decoding import read_text, split_lines
from curator.text.frontmatter import Frontmatter, frontmatter_of
from curator.text.markdown import Block, BlockKind, parse_markdown

_LINK = re.compile(
    r"(?P<code>`+[^`\n]*`+)"
    r"|\[\[(?P<name>\w[^\[\]|#\n,]{0,200})(?:#[^\[\]|\n]{0,200})?(?:\|(?P<alias>[^\[\]\n]{0,200}))?\]\]"
    r"|\[(?P<label>[^\[\]\n]{0,500})\]\(<?(?:\./)?(?P<file>[^()<>/\\\n:#]{1,200}\.(?i:md))(?:#[^()\n]{0,200})?>?\)"
)
_MEMORY_FOLDER = "memory"
_DESCRIPTION = re.compile(r"description:[ \t]*[^|>\s]")


class Link(NamedTuple):
    written: str
    target: str
    label: str
    """This is what remains of it as plain text."""


class SummaryPart(StrEnum):
    """A client reads these to decide whether to open the topic."""

    INDEX_LINE = "index line"
    DESCRIPTION = "description"


def links_in(text: str) -> Iterator[Link]:
    """Yield the `[[wikilinks]]` of a text, and its Markdown links to files in the same folder."""
    for found in _LINK.finditer(text):
        if found["name"]:
            yield Link(found.group(), found["name"].strip(), found["alias"] or found["name"])
        elif found["file"]:
            yield Link(found.group(), unquote(found["file"]), found["label"])


def without_links(text: str, links: set[Link]) -> str:
    """Return the text with these links as plain words."""
    labels = {link.written: link.label for link in links}
    return _LINK.sub(lambda found: labels.get(found.group(), found.group()), text)


def link_name(name: str) -> str:
    """Return the form in which the names of topics are compared, since agents spell one in several ways."""
    return re.sub(r"[\s_]", "-", name.lower().rpartition("/")[2].removesuffix(".md"))


@dataclass(frozen=True)
class Topic:
    path: Path
    text: str
    index_text: str
    """This is the text of the `MEMORY.md` of its folder, or nothing."""

    @classmethod
    def read(cls, path: Path) -> "Topic":
        """A file that cannot be read counts as empty. The scan says what is wrong with it."""
        return cls(path, _text_of(path), _text_of(_index_of(path)))

    @cached_property
    def header(self) -> Frontmatter:
        return frontmatter_of(self.text)

    @cached_property
    def blocks(self) -> list[Block]:
        try:
            return parse_markdown(self.text).blocks
        except SourceError:
            return []

    @property
    def names(self) -> set[str]:
        """A link may call it by its file's name or by the name in its header."""
        return {link_name(name) for name in (self.path.name, self.header.text("name")) if name}

    @property
    def links(self) -> list[tuple[int, Link]]:
        """These are its links to other topics, each with its line."""
        return [
            (block.line + offset, link)
            for block in self.blocks
            if block.kind is not BlockKind.CODE
            for offset, line in enumerate(block.text.split("\n"))
            for link in links_in(line)
        ]

    @property
    def index_line_number(self) -> int | None:
        """This is the first line of the index that names the topic, in any form."""
        by_file_name = re.compile(rf"(?<![\w.-]){re.escape(self.path.name)}", re.IGNORECASE)
        names = self.names
        for number, line in enumerate(split_lines(self.index_text), 1):
            if by_file_name.search(unquote(line)) or any(
                link_name(one.target) in names for one in links_in(line)
            ):
                return number
        return None

    @property
    def stated_date(self) -> datetime | None:
        return self.header.date

    @property
    def saved_at(self) -> datetime | None:
        """This is None for a file that is gone."""
        return saved_at(self.path)

    def summary_line(self, part: SummaryPart) -> str | None:
        """Return the whole line that holds a summary, without its line end."""
        lines = split_lines(self.index_text if part is SummaryPart.INDEX_LINE else self.text)
        position = summary_position(lines, self.path, part)
        return None if position is None else lines[position].rstrip("\r\n")


def topics_around(path: Path) -> list[Topic]:
    """Return the Markdown files that share an index with this one, and that index."""
    index = _index_of(path)
    index_text = _text_of(index)
    paths = (
        markdown_below(index.parent)
        if index.parent.name == _MEMORY_FOLDER
        else index.parent.glob("*.[mM][dD]")
    )
    return [Topic(one, _text_of(one), index_text) for one in sorted(paths)]


def dangling_links(topics: Sequence[Topic]) -> dict[Path, list[tuple[int, Link]]]:
    """Return the links of each topic that lead to none of them, with their lines.

    Without an index they are no folder of topics, and a link may lead anywhere, as in a vault of notes.
    """
    names = {name for topic in topics for name in topic.names}
    return {
        topic.path: [(line, link) for line, link in topic.links if link_name(link.target) not in names]
        for topic in topics
        if topic.index_text and any(links_in(topic.text))
    }


def summary_file(topic: Path, part: SummaryPart) -> Path:
    return index_beside(topic) if part is SummaryPart.INDEX_LINE else topic


def summary_position(lines: list[str], topic: Path, part: SummaryPart) -> int | None:
    """Find a summary among the lines of its file. A description of several lines is not found."""
    if part is SummaryPart.INDEX_LINE:
        return next((at for at, line in enumerate(lines) if target_of(line) == topic.name), None)
    header = lines[: frontmatter_of("".join(lines)).line_count]
    for at, (line, following) in enumerate(zip(header, [*header[1:], ""], strict=False)):
        if _DESCRIPTION.match(line) and not following.startswith((" ", "\t")):
            return at
    return None


def summary_text(line: str, part: SummaryPart) -> str:
    """Return what a summary's line says, without its bullet or its key."""
    if part is SummaryPart.DESCRIPTION:
        return frontmatter_of(f"---\n{line}\n---\n").text("description") or ""
    found = pointer_in(line)
    return found.group() if found else line


def summary_line_with(line: str, part: SummaryPart, text: str) -> str:
    """Return a summary's line with another text, which is quoted only if YAML needs that."""
    if text == summary_text(line, part):
        return line
    if part is SummaryPart.INDEX_LINE:
        return line.replace(summary_text(line, part), text, 1)
    is_plain = text[:1].isalnum() and not re.search(r":(?: |$)| #", text)
    return f"description: {text if is_plain else json.dumps(text, ensure_ascii=False)}"


def _index_of(path: Path) -> Path:
    """A topic may lie in a subfolder of the memory folder."""
    beside = index_beside(path)
    is_below = path.parent.parent.name == _MEMORY_FOLDER and not is_file(beside)
    return index_beside(path.parent) if is_below else beside


def _text_of(path: Path) -> str:
    try:
        return read_text(path).text
    except SourceError:
        return ""
