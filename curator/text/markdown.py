"""A Markdown file as entries: one for each bullet, paragraph, table row, code block or comment."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from curator.errors import SourceError
from curator.text.decoding import split_lines
from curator.text.frontmatter import Frontmatter, read_frontmatter
from curator.text.generated_blocks import without_generated_blocks
from curator.text.own_block import without_own_blocks

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_LINES = 200_000
MAX_LINE_LENGTH = 100_000
MAX_NESTING = 40
MAX_TITLE_LENGTH = 1000

_OTHER_BULLET = re.compile(r"^([ \t]*)[•◦▪▫‣●○■□·–—][ \t\xa0]")
_OTHER_NUMBER = re.compile(r"^([ \t]*)(?:\(\d{1,3}\)[ \t]|（\d{1,3}）|\d{1,3}[、．）](?!\d))")
_NO_BREAK_SPACE_AFTER_MARKER = re.compile(r"^([ \t]*(?:[-*+]|\d+[.)]|#+))\xa0")
_TASK_BOX = re.compile(r"^\[[ xX]\][ \t]+")


class BlockKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    BULLET = "bullet"
    ROW = "row"
    CODE = "code"
    HTML = "html"


@dataclass(frozen=True, slots=True, kw_only=True)
class Block:
    kind: BlockKind
    text: str
    """Without marker, fence or indentation. Its line n is the file's line `line + n`."""
    line: int
    span: tuple[int, int]
    """The slice of the file's lines that it takes up, fences included."""
    headings: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    """The bullets it is nested under, outermost first."""
    lead: str | None = None
    """The paragraph that introduces its list or code block; for a row, the table's header."""
    language: str = ""

    @property
    def title(self) -> str | None:
        return title_of(self.headings)


@dataclass(frozen=True, slots=True)
class Document:
    frontmatter: Frontmatter
    blocks: list[Block]

    @property
    def entries(self) -> list[Block]:
        """The blocks that are memories. Headings are only their context."""
        return [block for block in self.blocks if block.kind is not BlockKind.HEADING]


def title_of(headings: tuple[str, ...]) -> str | None:
    """Every entry repeats its title, so a heading of absurd length is left out of it."""
    return " › ".join(heading for heading in headings if len(heading) <= MAX_TITLE_LENGTH) or None


@lru_cache(maxsize=64)  # Several checks read each file. None changes the result.
def parse_markdown(text: str, name: str = "the file") -> Document:
    """Raises SourceError for a file beyond the limits on lines and nesting."""
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise SourceError(f"{name} is over the limit of {MAX_LINES:,} lines", "Split it into smaller files.")
    lines = [line.rstrip("\r\n") for line in split_lines(text)]
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            cause = f"Line {number} of {name} is over the limit of {MAX_LINE_LENGTH:,} characters"
            raise SourceError(cause, "Break it into shorter lines.")
    frontmatter = read_frontmatter(lines)
    lines[: frontmatter.line_count] = [""] * frontmatter.line_count
    lines = [_usual_marker(line) for line in without_generated_blocks(without_own_blocks(lines))]
    tokens = _parser().parse("\n".join(lines) + "\n")
    if any(token.level > 2 * MAX_NESTING for token in tokens):
        raise SourceError(f"{name} is nested over {MAX_NESTING} levels deep", "Flatten its lists.")
    return Document(frontmatter, _Walker(lines).walk(tokens))


@cache
def _parser() -> "MarkdownIt":
    # Imported late: most commits are audited without parsing any Markdown.
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 4})
    return parser.enable("table").disable(["inline", "text_join", "reference"])


def _usual_marker(line: str) -> str:
    line = _NO_BREAK_SPACE_AFTER_MARKER.sub(r"\1 ", line)
    return _OTHER_NUMBER.sub(r"\g<1>1. ", _OTHER_BULLET.sub(r"\1- ", line))


@dataclass
class _Walker:
    lines: list[str]
    blocks: list[Block] = field(default_factory=list)
    headings: dict[int, str] = field(default_factory=dict)
    items: list[str | None] = field(default_factory=list)
    """The text of each open list item; None until its first paragraph."""
    lead: str | None = None

    def walk(self, tokens: list["Token"]) -> list[Block]:
        for index, token in enumerate(tokens):
            if token.type == "list_item_close":
                self.items.pop()
            if token.map is None:
                continue
            start, end = token.map
            match token.type:
                case "list_item_open":
                    self.items.append(None)
                case "heading_open":
                    self._heading(int(token.tag[1]), tokens[index + 1].content, start, end)
                case "paragraph_open":
                    self._paragraph(tokens[index + 1].content, start, end)
                case "tr_open" if tokens[index - 1].type == "thead_open":
                    self.lead = self.lines[start].strip()
                case "tr_open":
                    self._add(BlockKind.ROW, self.lines[start].strip(), start, end)
                case "fence" | "code_block":
                    self._add(BlockKind.CODE, token.content.rstrip(), start, end, token)
                case "html_block":
                    self._add(BlockKind.HTML, token.content.strip(), start, end)
        return self.blocks

    def _heading(self, level: int, text: str, start: int, end: int) -> None:
        self.headings = {above: title for above, title in self.headings.items() if above < level}
        self.lead = None
        self._add(BlockKind.HEADING, text, start, end)
        self.headings[level] = text

    def _paragraph(self, content: str, start: int, end: int) -> None:
        text = "\n".join(line.strip() for line in content.split("\n"))
        if not self.items:
            self.lead = None
            self._add(BlockKind.PARAGRAPH, text, start, end)
            self.lead = text
        elif self.items[-1] is None:
            text = _TASK_BOX.sub("", text)
            self._add(BlockKind.BULLET, text, start, end)
            self.items[-1] = text
        else:
            self._add(BlockKind.PARAGRAPH, text, start, end)

    def _add(self, kind: BlockKind, text: str, start: int, end: int, code: "Token | None" = None) -> None:
        if not text.strip():
            return
        while code is None and not self.lines[start].strip():
            start += 1
        while code is None and not self.lines[end - 1].strip():  # An unclosed comment runs to the file's end.
            end -= 1
        fenced = code is not None and code.type == "fence"
        self.blocks.append(
            Block(
                kind=kind,
                text=text if code else text.strip(),
                line=start + 1 + fenced,
                span=(start, end),
                headings=tuple(self.headings.values()),
                parents=tuple(item for item in self.items if item),
                lead=self.lead,
                language=code.info.strip().partition(" ")[0].lower() if code else "",
            )
        )
