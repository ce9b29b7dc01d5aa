"""Which blocks of a Markdown file take their meaning from another, and how a new text fits a block's place."""

from collections.abc import Iterator

from curator.errors import RefusedError
from curator.text.markdown import Block, BlockKind, Document, parse_markdown


def dependencies(document: Document) -> Iterator[tuple[Block, Block]]:
    """Yield each bullet with every block under it, and each paragraph with every block that it introduces.

    A paragraph introduces the lists, tables and code that follow it, up to the next paragraph or heading.
    """
    bullets: dict[int, Block] = {}
    paragraphs: dict[int, Block] = {}
    for block in document.blocks:
        depth = len(block.parents)
        if block.kind is BlockKind.HEADING:
            paragraphs.clear()
            continue
        if depth - 1 in bullets:
            yield bullets[depth - 1], block
        if block.kind is BlockKind.PARAGRAPH:
            paragraphs[depth] = block
        elif block.kind is not BlockKind.HTML and depth in paragraphs:
            yield paragraphs[depth], block
        if block.kind is BlockKind.BULLET:
            bullets[depth] = block
            paragraphs = {level: lead for level, lead in paragraphs.items() if level <= depth}


def replacement_lines(block: Block, text: str) -> list[str]:
    """Return the lines of a text that is to take this block's place, or raise RefusedError."""
    lines = [line if line.strip() else "" for line in text.strip("\r\n").splitlines()]
    if block.kind is BlockKind.ROW and (len(lines) > 1 or not text.lstrip().startswith("|")):
        raise RefusedError(
            "It is a table row, and its replacement is not",
            "Supersede the replacement with one row, written as | a | b |, or bury it to remove the row.",
        )
    return lines


def as_read_in_place_of(block: Block, lines: list[str]) -> Document:
    """Parse the lines as they will be read where a paragraph or a bullet stands now."""
    is_in_list = block.kind is BlockKind.BULLET or bool(block.parents)
    document = parse_markdown("- " + "\n  ".join(lines) if is_in_list else "\n".join(lines))
    in_entries = {number for entry in document.entries for number in range(*entry.span)}
    # No verdict could ever take such a line out again.
    if any(line and number not in in_entries for number, line in enumerate(lines)):
        raise RefusedError(
            "Its replacement holds a heading, a table's header or a rule, which cannot stand inside an entry",
            "Supersede the replacement with a text that has none, or edit the file by hand.",
        )
    return document
