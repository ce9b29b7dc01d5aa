"""Renders a document's Markdown. Only marks of emphasis are hidden, since an agent reads all the rest."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from textual.content import Content

from curator.model.finding import Finding
from curator.model.memory import Memory
from curator.text.markdown import Block, BlockKind
from curator.text.redaction import redact
from curator.tui import styled_text
from curator.tui.card import LONGEST_TEXT
from curator.tui.marks import finding_mark
from curator.tui.page import Page

_STRONG = re.compile(r"`[^`\n]*`|(?<![\w/*])\*\*(?=[^\s*/])(?P<words>[^\n]{1,400}?)\*\*")
_SOFT_BREAK = re.compile(r"(?<=[^\n])\n[ \t]*(?=[^\n])")


def draw_parts(
    page: Page, parts: Sequence[Memory], blocks: Sequence[Block], findings: Mapping[int, Sequence[Finding]]
) -> None:
    """Draw the memories of a file. Its `blocks` tell what they were there, and give the headings between them."""
    by_line = {block.line: block for block in blocks}
    drawn: set[int] = set()
    previous = None
    for part in parts:
        for heading in _headings_above(blocks, part.line or 0):
            if heading.line not in drawn:
                drawn.add(heading.line)
                page.gap()
                page.text(styled_text.line(redact(heading.text), f"bold {styled_text.ACCENT}"), "  ")
        block = by_line.get(part.line or 0)
        kind = block.kind if block else BlockKind.PARAGRAPH
        if kind is not previous or kind not in (BlockKind.BULLET, BlockKind.ROW):
            page.gap()
        draw_part(page, part, findings.get(part.key, ()), block)
        previous = kind


def draw_part(page: Page, part: Memory, findings: Sequence[Finding], block: Block | None = None) -> None:
    """The margin has the sign of its worst finding, and its stale references are underlined."""
    lead = Content("  ")
    if findings:
        mark = finding_mark(findings[0])
        lead = Content.styled(f"{mark.sign} ", mark.colour)
    source = part.content[:LONGEST_TEXT] + ("…" if len(part.content) > LONGEST_TEXT else "")
    if block and block.kind in (BlockKind.CODE, BlockKind.HTML):
        text = styled_text.literal(source, styled_text.INFO)
    else:
        text = Content("").join(_emphasised(_SOFT_BREAK.sub(" ", source)))
    if block and block.kind is BlockKind.BULLET:
        lead += "  " * len(block.parents) + "• "
    for finding in findings:
        text = styled_text.stressed(text, [finding.ref], f"underline {finding_mark(finding).colour}")
    page.text(text, lead)


def _headings_above(blocks: Sequence[Block], line: int) -> list[Block]:
    """Return the last run of headings before a line, so that the sections of parts not shown are left out."""
    before = blocks[: bisect_left(blocks, line, key=lambda block: block.line)]
    runs = groupby(reversed(before), lambda block: block.kind is BlockKind.HEADING)
    return next((list(run)[::-1] for is_heading, run in runs if is_heading), [])


def _emphasised(text: str) -> Iterator[Content]:
    position = 0
    for found in _STRONG.finditer(text):
        if found["words"]:
            yield styled_text.literal(text[position : found.start()])
            yield styled_text.literal(found["words"], "bold")
            position = found.end()
    yield styled_text.literal(text[position:])
