"""Renders a document's Markdown. Only marks of emphasis are hidden, since an agent reads all the rest."""

import re
from collections.abc import Iterator, Mapping, Sequence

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
    headings = [block for block in blocks if block.kind is BlockKind.HEADING]
    previous = None
    for part in parts:
        while headings and headings[0].line < (part.line or 0):
            page.gap()
            page.text(styled_text.line(redact(headings.pop(0).text), f"bold {styled_text.ACCENT}"), "  ")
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


def _emphasised(text: str) -> Iterator[Content]:
    position = 0
    for found in _STRONG.finditer(text):
        if found["words"]:
            yield styled_text.literal(text[position : found.start()])
            yield styled_text.literal(found["words"], "bold")
            position = found.end()
    yield styled_text.literal(text[position:])
