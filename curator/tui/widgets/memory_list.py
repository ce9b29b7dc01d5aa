"""The list of cards. It holds keys only, and reads the rows that come into view."""

from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from curator.curation.shelves import Row, rows_for
from curator.curation.workspace import Workspace
from curator.tui import ink
from curator.tui.deck import Deck
from curator.tui.page import strip_of
from curator.tui.rows import Column, columns_of, header_text, row_text

_ROWS_KEPT = 2000
_ROWS_AHEAD = 3
"""How many rows stay in view beyond the cursor."""


class MemoryList(ScrollView, can_focus=True, inherit_bindings=False):
    COMPONENT_CLASSES = {"list--cursor", "list--selected"}  # noqa: RUF012
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        position: int
        selects: bool
        opens: bool

    def __init__(self, deck: Deck, skipped: set[int]) -> None:
        super().__init__()
        self.skipped = skipped
        self.auto_links = False
        self.deck = deck
        self.header = ListHeader(self)
        self.workspace: Workspace | None = None
        self._rows: dict[int, Row | None] = {}
        self._strips: dict[tuple[object, ...], Strip] = {}

    @property
    def shows_cursor(self) -> bool:
        """False once the mouse wheel has scrolled it out of view."""
        return 0 <= self.deck.cursor - self.scroll_offset.y < self.size.height

    def columns(self) -> list[Column]:
        if self.workspace is None:
            return []
        width = self.scrollable_content_region.width - 3
        return columns_of(self.deck, width, self.workspace.project.id, self.workspace.now())

    def forget_rows(self) -> None:
        self.header.refresh()
        self._rows.clear()
        self._strips.clear()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def redraw(self, *, follow: bool = True) -> None:
        self.virtual_size = Size(0, len(self.deck.keys))
        if follow:
            margin = min(_ROWS_AHEAD, self.size.height // 4)
            around = Region(0, max(self.deck.cursor - margin, 0), 1, 2 * margin + 1)
            self.scroll_to_region(around, animate=False, force=True, immediate=True, x_axis=False)
        self.refresh()

    def on_resize(self) -> None:
        self.header.refresh()
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (position := offset.y + self.scroll_offset.y) < len(self.deck.keys):
            self.post_message(self.Clicked(position, event.ctrl or offset.x < 2, event.chain == 2))

    def render_line(self, y: int) -> Strip:
        deck, position, width = self.deck, y + self.scroll_offset.y, self.scrollable_content_region.width
        row = self._row(position) if position < len(deck.keys) else None
        if row is None or self.workspace is None:
            return Strip.blank(width, self.rich_style)
        key = row.memory.key
        at_cursor, selected = position == deck.cursor, key in deck.selected
        look = (key, at_cursor, selected, key in self.skipped, width)
        if look not in self._strips:
            gutter = Content.styled(("▌" if at_cursor else " ") + ("●" if selected else " "), ink.ACCENT)
            part = "list--cursor" if at_cursor else "list--selected" if selected else None
            style = self.get_visual_style(part) if part else self.visual_style
            text = row_text(self.columns(), row)
            if key in self.skipped:
                gutter, text = (
                    gutter[:1] + Content.styled("●" if selected else "»", ink.MUTED),
                    text.stylize("dim"),
                )
            self._strips[look] = strip_of(self, gutter + text, width, style)
        return self._strips[look]

    def _row(self, position: int) -> Row | None:
        key = self.deck.keys[position]
        if key not in self._rows and self.workspace:
            if len(self._rows) > _ROWS_KEPT:
                self.forget_rows()
            nearby = self.deck.keys[max(position - 8, 0) : position + self.size.height + 8]
            missing = [one for one in nearby if one not in self._rows]
            self._rows |= dict.fromkeys(missing) | rows_for(self.workspace, missing, self.deck.members)
        return self._rows.get(key)


class ListHeader(Widget):
    ALLOW_SELECT = False

    def __init__(self, rows: MemoryList) -> None:
        super().__init__()
        self._list = rows

    def render(self) -> Content:
        return "  " + header_text(self._list.columns() if self._list.deck.keys else [])
