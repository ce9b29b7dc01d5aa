"""The filter, the list and the card, which the queue, the memories and the grave share."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from textual import on, work
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input

from curator.errors import CuratorError
from curator.review.cards import card_for
from curator.review.groups import GroupedListing
from curator.review.lists import Counts, ListKind, counts
from curator.tui import styled_text
from curator.tui.empty import draw_empty
from curator.tui.session import AppSession
from curator.tui.tab_state import TabState
from curator.tui.tally import Tallied, Tally
from curator.tui.widgets.bars import ListBorder, meter
from curator.tui.widgets.card_view import CardView
from curator.tui.widgets.filter_box import FilterBox
from curator.tui.widgets.memory_list import MemoryList
from curator.workspace import Workspace

_TITLES = {ListKind.QUEUE: "Most harmful first", ListKind.GRAVE: "Latest first"}
_CALM_FACTOR = 8
"""After a change the lists are read again, once the keys have rested this many times as long as that takes."""
_LONGEST_CALM_SECONDS = 3.0
_PATIENCE_SECONDS = 0.5


class ListPane(Container):
    class Changed(Message):
        """The cursor, the card or the totals have changed."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, ListPane.Changed)

    class Reloaded(Message):
        """The lists have been read again after a change to the store."""

    @dataclass
    class Failed(Message):
        problem: str

    def __init__(self, deck: TabState, tally: Tally) -> None:
        super().__init__()
        self.tab_state, self.tally = deck, tally
        self.session: AppSession | None = None
        self.counts = Counts()
        self.queued = 0
        """The whole queue has this many rows, whatever the filter."""
        self.settling: set[int] = set()
        """These rows' verdicts are not written yet, so a list read meanwhile would bring them back."""
        self.judged: set[int] = set()
        """Verdicts have taken these memories off the list since the browser last read it."""
        self.first_look_over = False
        self.awaited = False
        """The person has asked for a list that is not here yet, so their next key waits for it."""
        self.filter_box, self.list, self.card_view = (
            FilterBox(),
            MemoryList(deck, tally.skipped),
            CardView(),
        )
        self._frame, self._border_line = (
            Vertical(self.filter_box, self.list.header, self.list, id="frame"),
            ListBorder(),
        )
        self._title: Content | None = None
        self._changes = self._forgotten = self._shown = 0
        """These count changes to the store: all so far, those that the browser knows, and those on screen."""
        self._seconds_to_list = 0.0
        self._uncounted: Tallied | None = None
        self._wanted: Sequence[int] = ()
        self.listing_lock = asyncio.Lock()
        """A verdict that is written in several steps holds this, so that no list shows it half done."""

    @property
    def is_read(self) -> bool:
        """The totals are unknown until the lists have been read once."""
        return self._shown > 0

    @property
    def _is_outdated(self) -> bool:
        return self._shown != self._changes

    @property
    def _calm(self) -> float:
        return min(self._seconds_to_list * _CALM_FACTOR, _LONGEST_CALM_SECONDS)

    def compose(self) -> ComposeResult:
        yield Vertical(self._frame, self._border_line, id="list-side")
        yield self.card_view

    def attach(self, session: AppSession) -> None:
        self.session, self.list.workspace = session, session.workspace
        self.reload()

    def detach(self) -> None:
        self.session = self.list.workspace = None
        self.workers.cancel_node(self)
        self.workers.cancel_node(self.card_view)

    def show_deck(self, deck: TabState, seek: Sequence[int] = ()) -> None:
        """Show a tab's list as it is filtered now, with the cursor on the first of `seek` that is there."""
        self.tab_state = deck
        self.filter_box.set_query(deck.query)
        self.set_class(deck.shelf is ListKind.GRAVE, "-grave")
        self._wanted, self.awaited = seek, True
        self._list(0)

    def reload(self, seek: Sequence[int] = ()) -> None:
        """The store has changed, and the person waits to see how."""
        self._changes += 1
        self.show_deck(self.tab_state, seek)

    def reload_when_calm(self) -> None:
        self._changes += 1
        self._list(0 if self.awaited else self._calm)

    def count_settled_in(self, batch: Tallied) -> None:
        """Credit a batch with the rows that the queue has lost when it is next read."""
        self._uncounted = batch

    def move_to(self, position: int) -> None:
        self.tab_state.move_to(position)
        self.redraw()

    def redraw(self, *, follow: bool = True, asks_git: bool = True) -> None:
        state, session = self.tab_state, self.session
        self.list.redraw(follow=follow)
        self._label()
        if session is None or not self._show_current(session, asks_git):
            self.card_view.show_instead(
                lambda page: draw_empty(page, state, self.counts, busy=not self.first_look_over)
            )
        self.post_message(self.Changed())

    @on(Input.Changed)
    def filter_typed(self) -> None:
        """A keystroke narrows the list as it was last read, since ordering it again takes far longer."""
        if (query := self.filter_box.value.strip()) != self.tab_state.query:
            self.tab_state.filter_by(query)
            self._wanted, self.awaited = (), True
            self._list(0, rereads=False)

    @on(Input.Submitted)
    def leave_filter(self) -> None:
        self.screen.set_focus(self.list)
        if self._is_outdated:
            self.show_deck(self.tab_state)
        else:
            self.redraw()

    @work(exclusive=True)
    async def _list(self, calm: float, *, rereads: bool = True) -> None:
        await asyncio.sleep(calm)
        async with self.listing_lock:
            session, state = self.session, self.tab_state
        if session is None:
            return
        with suppress(TimeoutError):
            await asyncio.wait_for(session.writer.drained(), _PATIENCE_SECONDS)
        await session.lister.drained()
        afresh = rereads and self._is_outdated
        try:
            if not self.is_read and state.shelf is ListKind.QUEUE and not state.query and not state.keys:
                await self._show_first_rows(session, state)
            rows = await (self._reread if afresh else self._read)(session, state)
        except CuratorError as error:
            rows = GroupedListing([])
            self.post_message(self.Failed(str(error)))
        follow = self.awaited or self.list.shows_cursor
        keys = [key for key in rows.keys if key not in self.settling] if self.settling else rows.keys
        state.replace(keys, rows.members, rows.groups)
        state.fuzzy = rows.fuzzy
        state.seek(self._wanted)
        self._wanted, self.awaited = (), False
        self.list.take(state, afresh=afresh)
        if afresh:
            self.card_view.forget()
        # The next letter of a filter will bring another card, so git is asked once the typing is over.
        self.redraw(follow=follow, asks_git=rereads or not self.filter_box.has_focus)
        if self._is_outdated and not rereads:
            self._list(self._calm)

    async def _show_first_rows(self, session: AppSession, state: TabState) -> None:
        """Show the top of a long queue at once. Keys go on waiting for the whole of it."""
        rows = await session.lister.run(
            lambda _: session.browser.first_rows(all_projects=session.all_projects)
        )
        if rows is None:
            return
        state.replace(rows.keys, rows.members, rows.groups)
        state.starts_over = True
        self.list.take(state, afresh=True)
        self.redraw()
        drawn = asyncio.Event()
        self.call_after_refresh(drawn.set)
        await drawn.wait()

    async def _read(self, session: AppSession, state: TabState) -> GroupedListing:
        gone = set(self.judged) if self._forgotten != self._changes else set()
        return await session.lister.run(partial(_rows, session, state, gone))

    async def _reread(self, session: AppSession, state: TabState) -> GroupedListing:
        start = time.monotonic()
        if self._forgotten != self._changes:  # Once, though each key pressed meanwhile starts this over.
            self._forgotten = self._changes
            session.browser.forget()
            if not self.settling:
                self.judged.clear()
        rows = await self._read(session, state)
        self.counts, queue = await session.lister.run(partial(_totals, session, state))
        queued = len(queue) - len(self.settling.intersection(queue))
        if self._uncounted:
            self._uncounted.cards = max(self.queued - queued, 0)
        self.queued, self._uncounted = queued, None
        self._seconds_to_list, self._shown = time.monotonic() - start, self._changes
        self.post_message(self.Reloaded())
        return rows

    def _show_current(self, session: AppSession, asks_git: bool) -> bool:
        """Return False if the list is empty, or if the entry has just left the checkout."""
        state, workspace = self.tab_state, session.workspace
        key = state.current
        try:
            if key in state.groups:
                self.card_view.show_group(session, state.groups[key], state.groups)
            elif key and workspace.store.memories.get_many([key]):
                is_worth_asking = not self.filter_box.has_focus and state.following not in state.groups
                card = card_for(workspace, key, state.members.get(key, ()))
                self.card_view.show_card(
                    session, card, state.following if is_worth_asking else None, asks_git
                )
            else:
                return False
        except CuratorError as error:
            self.post_message(self.Failed(str(error)))
            return False
        return True

    def _label(self) -> None:
        state = self.tab_state
        title = styled_text.dotted(
            _TITLES.get(state.shelf) or f"By {state.order}",
            Content.styled("close matches", styled_text.WARN) if state.fuzzy and state.keys else None,
            Content.styled(f"{len(state.selected):,} selected", styled_text.KEY) if state.selected else None,
            Content.styled(f"{len(state.spared):,} spared", styled_text.KEY) if state.spared else None,
        )
        done = self.tally.cards if state.shelf is ListKind.QUEUE else 0
        if title != self._title:
            self._frame.border_title = self._title = title
        place = styled_text.dotted(
            f"{state.cursor + 1:,} of {len(state.keys):,}" if state.keys and self.is_read else None,
            f"{done:,} done " + meter(done, done + max(self.queued, len(state.keys))) if done else None,
        )
        self._border_line.show(place)


def _rows(session: AppSession, state: TabState, gone: set[int], _: Workspace) -> GroupedListing:
    return session.browser.rows(
        state.shelf,
        state.query,
        state.order,
        all_projects=session.all_projects,
        without=gone,
        kept_apart=frozenset(state.kept_apart),
    )


def _totals(session: AppSession, state: TabState, workspace: Workspace) -> tuple[Counts, list[int]]:
    queue = session.browser.rows(
        ListKind.QUEUE, all_projects=session.all_projects, kept_apart=frozenset(state.kept_apart)
    )
    return counts(workspace, all_projects=session.all_projects), queue.keys
