"""Laying text out in lines of a known width."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from textual.content import Content

from curator.tui import styled_text

_LABEL_WIDTH = 10
_NARROWEST = 8
_BLANK = Content("")


class Page:
    def __init__(self, width: int) -> None:
        self.width = max(width, _NARROWEST)
        self.lines: list[Content] = []
        self.anchor = 0
        """The page opens at this line."""
        self.pinned = 0
        """This many lines at the top stay in view while the rest scrolls."""

    def pin(self) -> None:
        """Rule off the lines so far, and keep them in view."""
        self.lines.append(Content.styled("─" * self.width, styled_text.FAINT))
        self.pinned = len(self.lines)

    def text(self, body: Content | str, lead: Content | str = "", *, repeat: bool = False) -> None:
        """Wrap `body` beside `lead`, which is on the first line only unless it repeats."""
        lead = Content(lead) if isinstance(lead, str) else lead
        body = Content(body) if isinstance(body, str) else body
        indent = lead if repeat else Content(" " * lead.cell_length)
        room = max(self.width - lead.cell_length, _NARROWEST)
        fits = body.cell_length <= room and "\n" not in body.plain
        for number, wrapped in enumerate([body] if fits else body.wrap(room)):
            self.lines.append((indent if number else lead) + wrapped)

    def gap(self) -> None:
        if len(self.lines) > self.pinned and self.lines[-1]:
            self.lines.append(_BLANK)

    def heading(self, title: str) -> None:
        self.gap()
        name = styled_text.line(title, f"bold {styled_text.MUTED}") + " "
        self.lines.append(name + Content.styled("─" * (self.width - name.cell_length), styled_text.FAINT))

    def field(self, label: str, body: Content | str) -> None:
        self.text(body, Content.styled(label.ljust(_LABEL_WIDTH), styled_text.MUTED))

    def quote(self, body: Content) -> None:
        self.text(body, Content.styled("│ ", styled_text.FAINT), repeat=True)

    def diff(self, old: str, new: str) -> None:
        before, after = styled_text.compared(old, new)
        self.text(before, Content.styled("- ", f"bold {styled_text.BAD}"))
        self.text(after, Content.styled("+ ", f"bold {styled_text.GOOD}"))

    def split(self, count: int, divider: str = " │ ") -> list["Page"]:
        """Return empty pages, to be filled and then given to `join`."""
        return [Page((self.width - len(divider) * (count - 1)) // count) for _ in range(count)]

    def join(self, columns: Sequence["Page"], divider: str = " │ ") -> None:
        between = Content.styled(divider, styled_text.FAINT)
        for row in zip_longest(*(column.lines for column in columns), fillvalue=_BLANK):
            self.lines.append(between.join(styled_text.cell(part, columns[0].width) for part in row))


Drawing = Callable[[Page], None]
