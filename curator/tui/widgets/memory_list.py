"""The list of cards. It holds keys only, and reads the rows that come into view."""

from dataclasses import dataclass
from datetime import datetime

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from curator.curation.shelves import Order, Row, Shelf, rows_for
from curator.curation.workspace import Workspace
from curator.model.memory import Memory
from curator.tui import ink
from curator.tui.deck import Deck
from curator.tui.marks import mark_of
from curator.tui.page import strip_of

_ROWS_KEPT = 2000
_ROWS_AHEAD = 3
"""How many rows stay in view beyond the cursor."""
_ROOMY = 84


class MemoryList(ScrollView, can_focus=True, inherit_bindings=False):
    COMPONENT_CLASSES = {"list--cursor", "list--selected"}  # noqa: RUF012
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        position: int
        selects: bool
        opens: bool

    def __init__(self, deck: Deck) -> None:
        super().__init__()
        self.auto_links = False
        self.deck = deck
        self.workspace: Workspace | None = None
        self._rows: dict[int, Row | None] = {}
        self._strips: dict[tuple[object, ...], Strip] = {}

    @property
    def shows_cursor(self) -> bool:
        """False once the mouse wheel has scrolled it out of view."""
        return 0 <= self.deck.cursor - self.scroll_offset.y < self.size.height

    def forget_rows(self) -> None:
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
        look = (key, at_cursor, selected, width)
        if look not in self._strips:
            gutter = Content.styled(("▌" if at_cursor else " ") + ("●" if selected else " "), ink.ACCENT)
            part = "list--cursor" if at_cursor else "list--selected" if selected else None
            style = self.get_visual_style(part) if part else self.visual_style
            text = _row_text(self.workspace, deck, row, width - 3)
            self._strips[look] = strip_of(self, gutter + text, width, style)
        return self._strips[look]

    def _row(self, position: int) -> Row | None:
        key = self.deck.keys[position]
        if key not in self._rows and self.workspace:
            if len(self._rows) > _ROWS_KEPT:
                self.forget_rows()
            nearby = self.deck.keys[max(position - 8, 0) : position + self.size.height + 8]
            missing = [one for one in nearby if one not in self._rows]
            self._rows |= dict.fromkeys(missing) | rows_for(self.workspace, missing)
        return self._rows.get(key)


def _row_text(workspace: Workspace, deck: Deck, row: Row, width: int) -> Content:
    memory, now = row.memory, workspace.now()
    mark, text = mark_of(memory, row.findings).label, ink.line(memory.content, limit=width)
    origin = memory.source if memory.project_id == workspace.project.id else memory.project
    if deck.shelf is Shelf.GRAVE:
        date = f"{row.death.at:%Y-%m-%d} " if row.death else ""
        left = Content.styled(date, ink.MUTED) + ink.cell(mark, 13)
        if memory.asked_again:
            text = Content.styled(f"↻{memory.asked_again} ", ink.WARN) + text
        reason = row.death.reason if row.death else None
        right = _column(reason, 22) if width >= _ROOMY else Content("")
    else:
        left = ink.cell(mark, 11)
        copies = memory.sightings + len(deck.members.get(memory.key, (memory.key,))) - 1
        if copies > 1:
            text = Content.styled(f"×{copies:,} ", f"bold {ink.ACCENT}") + text
        right = _facts(deck, memory, origin, width) + Content.styled(_lease(memory, now).rjust(6), ink.MUTED)
    return ink.spread(left + text, right, width)


def _facts(deck: Deck, memory: Memory, origin: str | None, width: int) -> Content:
    if deck.shelf is Shelf.ACTIVE and deck.order is Order.PATH:
        return _column(memory.paths[0] if memory.paths else memory.file, width // 4)
    owner = _column(memory.owner, 15)
    if deck.shelf is Shelf.ACTIVE:
        return owner
    return _column(origin, 11) + owner if width >= _ROOMY else _column(origin, 11 if width > 70 else 6)


def _column(text: str | None, width: int) -> Content:
    return " " + ink.cell(ink.line(text or "", ink.MUTED), width)


def _lease(memory: Memory, now: datetime) -> str:
    if memory.pinned or memory.expires_at is None:
        return "∞"
    days = round((memory.expires_at - now).total_seconds() / 86400)
    return f"{days}d" if abs(days) < 1000 else f"{days // 365}y"
