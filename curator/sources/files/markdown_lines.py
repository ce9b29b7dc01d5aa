"""Taking one block out of a Markdown file, or rewording it, so that the blocks around it read as before."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from curator.errors import RefusedError
from curator.model.memory import text_hash
from curator.sources.base import PlaceEditedError
from curator.sources.files.markdown_structure import replacement_lines
from curator.sources.files.pieces import Cut, OtherTexts, Piece, Pieces
from curator.text.decoding import split_lines
from curator.text.markdown import Block, BlockKind, parse_markdown
from curator.text.redaction import redact

_MARKER = r"(?:[-*+•◦▪▫‣●○■□·–—]|\d{1,9}[.)]|\(\d{1,3}\))(?=[ \t\xa0])|（\d{1,3}）|\d{1,3}[、．）]"
_ITEM = re.compile(rf"([ \t>]*)(?:{_MARKER})")
_ENDS_A_PARAGRAPH = re.compile(r" {0,3}(?:[-*+•]|#{1,6})[ \t]+\S")
_TASK_BOX = re.compile(r"\[[ xX]\][ \t]+$")


class MarkdownLines(Pieces):
    def __init__(self, text: str, cuts: Iterable[Cut] = (), other_texts: OtherTexts = lambda *_: ()) -> None:
        cuts = list(cuts)
        super().__init__(split_lines(text), cuts, other_texts)
        ends = (_ending(line) for line in [*split_lines(text), *(cut["texts"][0] for cut in cuts)])
        self.newline = next(filter(None, ends), "\n")
        self.appended: list[str] = []
        self._had_children = {first: self._has_children(first) for first in self.hidden}

    def bounds(self, block: Block) -> tuple[int, int]:
        start, end = block.span
        return self.position(self.present[start]), self.position(self.present[end - 1]) + 1

    def joined(self, bounds: list[tuple[int, int]]) -> tuple[int, int]:
        """Return the bounds of several neighbouring blocks, or raise PlaceEditedError if text parts them."""
        ordered = sorted(bounds)
        for (_, above), (below, _) in pairwise(ordered):
            if any(line.text.strip() for line in self.all[above:below]):
                raise PlaceEditedError
        start, end = ordered[0][0], ordered[-1][1]
        return start, self._anchor_at(end - 1, -1) + 1

    def remoteness(self, cut: Cut, block: Block) -> tuple[int, int]:
        """Return a sort key that is lowest for the block that stands where the cut was made."""
        start, end = self.bounds(block)
        return -self.likeness(cut, start, end), abs(start - cut["at"])

    def whole_text(self) -> str:
        """Return the file as it would be if nothing had been removed from it. Its line n is `all[n]`."""
        return "".join(line.text.rstrip("\r\n") + "\n" for line in self.all)

    def hidden_positions(self) -> set[int]:
        return {
            self.position(first) + offset
            for first, cut in self.hidden.items()
            for offset in range(len(cut["texts"]))
        }

    def remove(self, block: Block) -> Cut:
        start, end = self.bounds(block)
        above = self._text_at(start - 1)
        is_parent = block.kind is BlockKind.BULLET and any(self._children(start, end))
        takes_gap = self._is_gap(end) and (is_parent or not above.strip())
        fillers = [self._bare_marker(start)] if is_parent else []
        if above.strip() and (takes_gap or self._would_join(block, above, self._text_at(end))):
            fillers.append([self.newline])
        else:
            fillers.append([])
        cut = self.cut(start, end + takes_gap)
        cut["fillers"] = fillers
        self.all[start].shown = "".join(fillers[0])
        return cut

    def reword(self, block: Block, text: str) -> Cut:
        start, end = self.bounds(block)
        old = [line.text for line in self.present[slice(*block.span)]]
        first, count = block.line - 1 - block.span[0], block.text.count("\n") + 1
        lead = old[first][: max(0, old[first].rfind(block.text.partition("\n")[0]))]
        opening, *rest = replacement_lines(block, text)
        marker = _ITEM.match(lead)
        if marker and block.kind is BlockKind.BULLET and _ITEM.match(opening):
            lead = marker[1]  # The new text brings its own marker.
        indent = re.sub(r"[^\t>]", " ", _TASK_BOX.sub("", lead))
        body = self.newline.join([opening, *(indent + line if line else indent.rstrip() for line in rest)])
        ending = _ending(old[min(first + count, len(old)) - 1])
        self.show(start, end, "".join([*old[:first], lead + body + ending, *old[first + count :]]))
        return self.describe(start, end)

    def mask(self, start: int, end: int, mask: Callable[[str], str] = redact) -> None:
        lines = [line for line in self.all[start:end] if len(split_lines(line.shown)) == 1]
        for line, text in zip(lines, masked([line.shown for line in lines], mask), strict=True):
            line.shown = text

    def restore(self, cut: Cut) -> None:
        """Put a cut back. A paragraph gets a blank line wherever new text has come to touch it."""
        first = self.put_back(cut)
        if _ITEM.match(first.text) or first.text.lstrip().startswith("|"):
            return
        start, end = self.place_of(cut)
        touched_above, touched_below = any(cut["before"][:1]), any(cut["after"][:1])
        if self._text_at(start - 1).strip() and not touched_above:
            first.shown = self.newline + first.shown
        if self._text_at(end).strip() and cut["texts"][-1].strip() and not touched_below:
            self.all[end - 1].shown = self._terminated(self.all[end - 1].shown) + self.newline

    def add(
        self, text: str, after: Block | None, *, as_bullet: bool = True, is_one_entry: bool = False
    ) -> None:
        """At the end of the file, unless a block is given."""
        plain = is_one_entry or _is_one_paragraph(text)
        if not plain:
            fence = "`" * (1 + max([2, *map(len, re.findall("`+", text))]))
            lines = ["", fence, *text.splitlines(), fence]
        else:
            lines = ("- " + text.replace("\n", "\n  ") if as_bullet else "\n" + text).split("\n")
        new = "".join(line + self.newline for line in lines)
        if after is None:
            self.appended.append(new)
            return
        end = self.bounds(after)[1]
        if self._text_at(end).strip() and not _ENDS_A_PARAGRAPH.match(self._text_at(end)):
            new += self.newline
        gap = "" if after.kind is BlockKind.BULLET or not plain else self.newline
        self.all[end - 1].shown = self._terminated(self.all[end - 1].shown) + gap + new

    def render(self) -> str:
        # From the bottom up, since a child's own bare marker counts as a child.
        for first in sorted(self.hidden, key=self.position, reverse=True):
            fillers = self.hidden[first].get("fillers", [])
            has_children = self._has_children(first)
            if len(fillers) > 1 and has_children != self._had_children.get(first):
                first.shown = "".join(fillers[0] if has_children else fillers[1])
                self._had_children[first] = has_children
        lines = self.shown()
        ends_in_prose = lines and lines[-1].strip() and not _ITEM.match(lines[-1])
        if ends_in_prose and self.appended and self.appended[0].startswith("-"):
            lines.append(self.newline)
        lines += self.appended
        if any(above.endswith("\r") and below.startswith("\n") for above, below in pairwise(lines)):
            raise RefusedError(
                "The change would join two line ends into one", "Save the file with one kind of them."
            )
        return "".join([*map(self._terminated, lines[:-1]), *lines[-1:]])

    def _terminated(self, text: str) -> str:
        return text if not text or _ending(text) else text + self.newline

    def _text_at(self, position: int) -> str:
        return self.all[position].text if 0 <= position < len(self.all) else ""

    def _is_gap(self, position: int) -> bool:
        return (
            position < len(self.all)
            and self.all[position].shown.isspace()
            and self._text_at(position).isspace()
        )

    def _children(self, start: int, end: int) -> Iterator[Piece]:
        """The lines below a bullet that are indented under it."""
        depth = _indent(self.all[start].text)
        for position in range(end, len(self.all)):
            line = self.all[position]
            if line.text.strip():
                if _indent(line.text) <= depth:
                    return
                yield line

    def _has_children(self, first: Piece) -> bool:
        """Whether anything still stands under a bullet that is cut."""
        start, cut = self.position(first), self.hidden[first]
        below = self._children(start, start + len(cut["texts"])) if len(cut.get("fillers", [])) > 1 else ()
        return any(line.shown.strip() for line in below)

    def _bare_marker(self, start: int) -> list[str]:
        """An empty bullet keeps its children from being read as those of the bullet above."""
        line, above = self.all[start].text, self._text_at(start - 1)
        found = _ITEM.match(line)
        indent = found[1] if found else line[: len(line) - len(line.lstrip())]
        marker = found.group().removeprefix(indent) if found else "-"
        if not marker.isascii() or marker.startswith("("):
            marker = "1." if any(map(str.isdigit, marker)) else "-"
        # Right under text, a lone dash would turn that text into a heading.
        bare = indent + marker + self.newline
        return [self.newline, bare] if above.strip() else [bare]

    @staticmethod
    def _would_join(block: Block, above: str, below: str) -> bool:
        if block.kind is BlockKind.ROW or not below.strip() or _ENDS_A_PARAGRAPH.match(below):
            return False
        own, other = _ITEM.match(above), _ITEM.match(below)
        if other and other.group().endswith(("-", "*", "+")):
            return False
        return not (own and other and len(own[1]) >= len(other[1]))


def masked(lines: list[str], mask: Callable[[str], str] = redact) -> list[str]:
    """Redaction keeps line ends, and needs the lines together to see a key that spans them."""
    whole = "".join(lines)
    clean = mask(whole)
    return lines if clean == whole else split_lines(clean)


def _is_one_paragraph(text: str) -> bool:
    blocks = parse_markdown(text).blocks
    return (
        len(blocks) == 1
        and blocks[0].kind in (BlockKind.PARAGRAPH, BlockKind.HTML)
        and text_hash(blocks[0].text) == text_hash(text)
    )


def _ending(line: str) -> str:
    return "\r\n" if line.endswith("\r\n") else line[-1:] if line.endswith(("\r", "\n")) else ""


def _indent(line: str) -> int:
    expanded = line.expandtabs(4)
    return len(expanded) - len(expanded.lstrip(" >"))
