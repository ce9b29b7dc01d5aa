"""The list of rows. It holds keys only, and reads the rows that come into view."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from curator.errors import CuratorError
from curator.review.lists import Row, rows_for
from curator.tui import styled_text
from curator.tui.rows import Column, columns_of, group_text, header_text, row_text
from curator.tui.tab_state import TabState
from curator.tui.widgets.bars import ListHeader
from curator.tui.widgets.lines import LineView
from curator.workspace import Workspace

_ROWS_KEPT = 2000
_ROWS_AHEAD = 3
"""This many rows stay in view beyond the cursor."""


class _RowState(NamedTuple):
    key: int
    at_cursor: bool
    selected: bool
    skipped: bool
    spared: bool
    depth: int
    is_unfolded: bool

    @property
    def sign(self) -> str:
        if self.spared:
            return "○"
        if self.selected:
            return "●"
        return "»" if self.skipped else " "


class MemoryList(LineView):
    COMPONENT_CLASSES = {"list--cursor", "list--selected"}  # noqa: RUF012

    @dataclass
    class Clicked(Message):
        position: int
        selects: bool
        opens: bool

    def __init__(self, deck: TabState, skipped: set[int]) -> None:
        super().__init__()
        self.skipped = skipped
        self.tab_state = deck
        self.header = ListHeader()
        self.columns: list[Column] = []
        self.workspace: Workspace | None = None
        self._basis: object = None
        self._centred_for: object = None
        self._laid_out_for = 0
        self._theme = ""
        self._rows: dict[int, Row | None] = {}
        self._strips: dict[_RowState | None, Strip] = {}
        self._drawn: dict[int, _RowState | None] = {}

    @property
    def shows_cursor(self) -> bool:
        """The cursor is in view unless the mouse wheel has scrolled it away."""
        return 0 <= self.tab_state.cursor - self.scroll_offset.y < self.size.height

    def take(self, deck: TabState, *, afresh: bool) -> None:
        """Show a new list. Drawn rows are kept while a filter is typed, unless it changes what they say."""
        basis = (deck.shelf, deck.order, deck.members, deck.groups, bool(deck.keys))
        self.tab_state = deck
        if afresh or basis != self._basis:
            self._basis = basis
            self._forget_rows()

    def _forget_rows(self) -> None:
        self._rows.clear()
        self._strips.clear()
        if self.workspace:
            self._laid_out_for = self.scrollable_content_region.width
            width = self._laid_out_for - 3
            self.columns = columns_of(self.tab_state, width, self.workspace.project.id, self.workspace.now())
        self.header.show(header_text(self.columns if self.tab_state.keys else []))
        self.refresh()

    def notify_style_update(self) -> None:
        """Textual also calls this on each change of focus, which changes no row."""
        super().notify_style_update()
        if self.app.theme != self._theme:
            self._theme = self.app.theme
            self._strips.clear()

    def redraw(self, *, follow: bool = True) -> None:
        length = len(self.tab_state.keys)
        unnoticed = min((length - self.tab_state.cursor) // 100, self.size.height // 2)
        if not 0 < self.virtual_size.height - length < unnoticed:  # No scroll bar would show that.
            self.set_length(length)
        if (
            follow
            and (view := (self.tab_state.shelf, self.tab_state.query, self.size.height)) != self._centred_for
        ):
            self._centred_for = view
            self.scroll_to(
                y=self.tab_state.cursor - self.size.height // 2, animate=False, force=True, immediate=True
            )
        elif follow:
            margin = min(_ROWS_AHEAD, self.size.height // 4)
            around = Region(0, max(self.tab_state.cursor - margin, 0), 1, 2 * margin + 1)
            self.scroll_to_region(around, animate=False, force=True, immediate=True, x_axis=False)
        top = self.scroll_offset.y
        self.refresh_rows(
            [y for y in range(self.size.height) if self._drawn.get(y) != self._state_at(top + y)]
        )

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self._laid_out_for:
            self._forget_rows()
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (position := offset.y + self.scroll_offset.y) < len(self.tab_state.keys):
            self.post_message(self.Clicked(position, event.ctrl or offset.x < 2, event.chain == 2))

    def render_line(self, y: int) -> Strip:
        position = y + self.scroll_offset.y
        shown = self._drawn[y] = self._state_at(position)
        if shown not in self._strips:
            row = self._row(position) if shown else None
            self._strips[shown] = self._strip(row, shown) if row and shown else self.strip_of(Content(""))
        return self._strips[shown]

    def _state_at(self, position: int) -> _RowState | None:
        state = self.tab_state
        if position >= len(state.keys):
            return None
        key = state.keys[position]
        return _RowState(
            key,
            at_cursor=position == state.cursor,
            selected=key in state.selected,
            skipped=key in self.skipped,
            spared=key in state.spared,
            depth=state.depth_of(key),
            is_unfolded=key in state.unfolded,
        )

    def _strip(self, row: Row, shown: _RowState) -> Strip:
        if group := self.tab_state.groups.get(shown.key):
            text = group_text(self.columns, group, row, shown.depth, is_unfolded=shown.is_unfolded)
        else:
            text = row_text(self.columns, row, shown.depth)
        text = Content.styled(("▌" if shown.at_cursor else " ") + shown.sign, styled_text.ACCENT) + text
        part = "list--cursor" if shown.at_cursor else "list--selected" if shown.selected else None
        return self.strip_of(text, self.get_visual_style(part) if part else None)

    def _row(self, position: int) -> Row | None:
        key = self._memory_key(self.tab_state.keys[position])
        if key not in self._rows and self.workspace:
            if len(self._rows) > _ROWS_KEPT:
                self._rows.clear()
                self._strips.clear()
            nearby = self.tab_state.keys[max(position - 8, 0) : position + self.size.height + 8]
            missing = [one for one in map(self._memory_key, nearby) if one not in self._rows]
            self._rows |= dict.fromkeys(missing)
            with suppress(CuratorError):  # The card says what is wrong with the store.
                self._rows |= rows_for(self.workspace, missing, self.tab_state.members)
        return self._rows.get(key)

    def _memory_key(self, key: int) -> int:
        group = self.tab_state.groups.get(key)
        return group.lead if group else key
