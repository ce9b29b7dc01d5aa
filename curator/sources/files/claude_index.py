"""The index of Claude Code's auto-memory, whose lines point to the topic files."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from curator.clients.places import is_file
from curator.sources.files.markdown_file import MarkdownFile
from curator.text.decoding import split_lines
from curator.text.markdown import Block, BlockKind, Document

INDEX = "MEMORY.md"

_POINTER = re.compile(
    r"\[(?P<name>[^\]\n]*)\]\(<?(?:\./)?(?P<file>[^()<>/\\\n]+\.(?i:md))>?\)(?P<hook>[^\n]*)"
)
_BULLET = re.compile(r"[ \t]*(?:[-*+•]|\d+[.)])[ \t]+")


class IndexFile(MarkdownFile):
    """A line that points to a topic file is that topic's title, and no memory of its own."""

    in_memory_folder = True

    def blocks(self, document: Document) -> list[Block]:
        return [block for block in document.entries if not self._points_to_topic(block)]

    def _points_to_topic(self, block: Block) -> bool:
        found = _POINTER.fullmatch(block.text) if block.kind is BlockKind.BULLET else None
        return found is not None and is_file(self.path.with_name(_target(found).replace("/", "")))


def pointer_in(line: str) -> re.Match[str] | None:
    """Return the parts of an index line that points to a file."""
    bullet = _BULLET.match(line)
    return _POINTER.match(line, bullet.end(), len(line.rstrip())) if bullet else None


def pointer_texts(index: Path, text: str) -> Iterator[tuple[int, str]]:
    """Yield the number and the words of each line that points to a topic file which exists."""
    for number, line in enumerate(split_lines(text), 1):
        if (found := pointer_in(line)) and is_file(index.with_name(_target(found).replace("/", ""))):
            yield number, found["name"] + found["hook"]


def target_of(line: str) -> str | None:
    """Return the name of the file that an index line points to."""
    found = pointer_in(line)
    return _target(found) if found else None


def index_beside(path: Path) -> Path:
    """In whichever letter case it was saved. It need not exist."""
    spellings = [path.with_name(name) for name in (INDEX, "memory.md", "Memory.md", "MEMORY.MD")]
    return next(filter(is_file, spellings), spellings[0])


def _target(pointer: re.Match[str]) -> str:
    return unquote(pointer["file"])
