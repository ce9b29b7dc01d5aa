"""Finds the marks of an accident in the text of a Markdown file."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.text.decoding import split_lines
from curator.text.markdown import Block, BlockKind, parse_markdown
from curator.text.patterns import lazy

_CONFLICT_MARK = lazy(r"(?:<{7}|>{7}) \S")
_FENCE = lazy(r"[\s>*+\d.)-]*?(?P<marks>`{3,}+|~{3,}+)\s*(?P<language>[^\s`]*)")
_MAY_SHOW_MARKDOWN = {"", "markdown", "md", "mdx", "mdc", "text", "txt", "xml", "yaml", "prompt"}


class Conflict(NamedTuple):
    """The first and last of the marks that git leaves where it could not merge. Lines count from 1."""

    first: int
    last: int
    is_in_code: bool
    """In a code block the marks may be an example."""


class OpenBlock(NamedTuple):
    """A code block or a comment that is not closed where its writer meant it to end."""

    kind: BlockKind
    first: int
    last: int


def conflicts_in(text: str) -> Iterator[Conflict]:
    if "<<<<<<< " not in text and ">>>>>>> " not in text:
        return
    lines = split_lines(text)
    code = [range(*block.span) for block in parse_markdown(text).blocks if block.kind is BlockKind.CODE]
    marks = [index for index, line in enumerate(lines) if _CONFLICT_MARK.match(line)]
    while marks:
        first = last = marks.pop(0)
        if marks and lines[first].startswith("<") and lines[marks[0]].startswith(">"):
            last = marks.pop(0)
        is_in_code = any(first in span and last in span for span in code)
        yield Conflict(first + 1, last + 1, is_in_code)


def open_blocks_in(text: str) -> Iterator[OpenBlock]:
    if "```" not in text and "~~~" not in text and "<!--" not in text:
        return
    lines = split_lines(text)
    for block in parse_markdown(text).blocks:
        start, end = block.span
        is_fenced = block.kind is BlockKind.CODE and block.line > start + 1
        is_open_comment = block.kind is BlockKind.HTML and block.text.rfind("<!--") > block.text.rfind("-->")
        if is_open_comment and block.text.startswith("<!--") and end > start + 1:
            yield OpenBlock(block.kind, start + 1, end)
        elif is_fenced and (last := _last_hidden_line(block, lines)):
            yield OpenBlock(block.kind, start + 1, last)


def _last_hidden_line(block: Block, lines: list[str]) -> int | None:
    """Return the line up to which a code block has swallowed what follows it, or None if it is sound."""
    start, end = block.span
    opening = _FENCE.match(lines[start])
    if opening is None:
        return None
    fences = {index: fence for index in range(start + 1, end) if (fence := _FENCE.match(lines[index]))}
    like_it = {index: fence for index, fence in fences.items() if fence["marks"].startswith(opening["marks"])}
    is_closed = end - 1 in like_it and not like_it[end - 1]["language"]
    if not is_closed:
        # A block in a list ends with its item, and then hides nothing.
        return None if "".join(lines[end:]).strip() else end
    if block.language in _MAY_SHOW_MARKDOWN:
        return None
    # The fence that was meant to close the next block has closed this one.
    nexts = (index for index, fence in like_it.items() if fence["language"])
    return next((index for index in nexts if like_it[index].start("marks") == opening.start("marks")), None)
