"""Reads the blocks of a Markdown file or of a stored memory as passages, both in the same way."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from curator.errors import SourceError
from curator.language import diagrams
from curator.language.passage import Passage, context_of

if TYPE_CHECKING:
    from curator.text.markdown import Block


def passage_of(
    block: "Block", outer_headings: tuple[str, ...] = (), mask: Callable[[str], str] = str
) -> Passage:
    """Read a block under the headings and bullets above it. Each of their texts goes through `mask` first."""
    from curator.text.markdown import BlockKind

    text = mask(block.text)
    headings = (*outer_headings, *map(mask, block.headings))
    if block.kind is BlockKind.HTML and text.startswith("<!--"):
        return Passage("")
    if block.kind is BlockKind.HEADING:
        return Passage(text, context_of((*headings, text)))
    introductions = tuple(mask(above) for above in (block.lead, *block.parents) if above)
    language = block.language if block.kind is BlockKind.CODE else None
    return Passage(text, context_of(headings, introductions), language)


def passages_in(text: str, headings: tuple[str, ...] = ()) -> Iterator[tuple[int, Passage]]:
    """Yield the passages of a memory's text, each with its first line, counted from 0."""
    if "\n" not in text:
        # Most memories are one line, and checking a few takes less time than loading the parser.
        yield 0, Passage(text, context_of(headings))
        return
    if "```" not in text and diagrams.is_diagram(text.split("\n")):
        # A memory that was a code block of a file has lost its fences.
        yield 0, Passage(text, context_of(headings), language="")
        return
    from curator.text.markdown import parse_markdown

    try:
        blocks = parse_markdown(text).blocks
    except SourceError:
        yield 0, Passage(text, context_of(headings))
        return
    for block in blocks:
        yield block.line - 1, passage_of(block, headings)
