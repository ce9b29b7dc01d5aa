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
from curator.review.cards import Card, card_for
from curator.review.lists import Counts, ListKind, counts
from curator.tui import styled_text
from curator.tui.empty import draw_empty
from curator.tui.session import AppSession
from curator.tui.tab_state import TabState
from curator.tui.tally import Tally
from curator.tui.widgets.bars import Rim, meter
from curator.tui.widgets.card_view import CardView
from curator.tui.widgets.filter_box import FilterBox
from curator.tui.widgets.memory_list import MemoryList
from curator.workspace import Workspace

_TITLES = {ListKind.QUEUE: "Most harmful first", ListKind.GRAVE: "Latest first"}
_CALM_FACTOR = 8
"""After a change the lists are read again, once the keys have rested this many times as long as that takes."""
_LONGEST_CALM_SECONDS = 3.0
_PATIENCE_SECONDS = 0.5

_Cards = tuple[list[int], dict[int, list[int]]]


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
        """The whole queue has this many cards, whatever the filter."""
        self.settling: set[int] = set()
        """These cards' verdicts are not written yet, so a list read meanwhile would bring them back."""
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
        self._frame, self._rim = Vertical(self.filter_box, self.list.header, self.list, id="frame"), Rim()
        self._title: Content | None = None
        self._changes = self._forgotten = self._shown = 0
        """These count changes to the store: all so far, those that the browser knows, and those on screen."""
        self._seconds_to_list = 0.0
        self._wanted: Sequence[int] = ()

    @property
    def _is_outdated(self) -> bool:
        return self._shown != self._changes

    @property
    def _calm(self) -> float:
        return min(self._seconds_to_list * _CALM_FACTOR, _LONGEST_CALM_SECONDS)

    def compose(self) -> ComposeResult:
        yield Vertical(self._frame, self._rim, id="list-side")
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

    def move_to(self, position: int) -> None:
        self.tab_state.move_to(position)
        self.redraw()

    def redraw(self, *, follow: bool = True) -> None:
        state, session = self.tab_state, self.session
        self.list.redraw(follow=follow)
        self._label()
        if session and (card := self._current_card(session.workspace)):
            self.card_view.show_card(session, card, None if self.filter_box.has_focus else state.following)
        else:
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

    @work(exclusive=True)
    async def _list(self, calm: float, *, rereads: bool = True) -> None:
        await asyncio.sleep(calm)
        session, state = self.session, self.tab_state
        if session is None:
            return
        with suppress(TimeoutError):
            await asyncio.wait_for(session.writer.drained(), _PATIENCE_SECONDS)
        await session.lister.drained()
        afresh = rereads and self._is_outdated
        try:
            keys, members = await (self._reread if afresh else self._read)(session, state)
        except CuratorError as error:
            keys, members = [], {}
            self.post_message(self.Failed(str(error)))
        follow = self.awaited or self.list.shows_cursor
        state.replace([key for key in keys if key not in self.settling] if self.settling else keys, members)
        state.seek(self._wanted)
        self._wanted, self.awaited = (), False
        self.list.take(state, afresh=afresh)
        if afresh:
            self.card_view.ahead = {}
        self.redraw(follow=follow)
        if self._is_outdated and not rereads:
            self._list(self._calm)

    async def _read(self, session: AppSession, state: TabState) -> _Cards:
        gone = set(self.judged) if self._forgotten != self._changes else set()
        keys, members, state.fuzzy = await session.lister.run(partial(_cards, session, state, gone))
        return keys, members

    async def _reread(self, session: AppSession, state: TabState) -> _Cards:
        start = time.monotonic()
        if self._forgotten != self._changes:  # Once, though each key pressed meanwhile starts this over.
            self._forgotten = self._changes
            session.browser.forget()
            if not self.settling:
                self.judged.clear()
        cards = await self._read(session, state)
        self.counts, queue = await session.lister.run(partial(_totals, session))
        self.queued = len(queue) - len(self.settling.intersection(queue))
        self._seconds_to_list, self._shown = time.monotonic() - start, self._changes
        self.post_message(self.Reloaded())
        return cards

    def _current_card(self, workspace: Workspace) -> Card | None:
        """Return None if the list is empty, or if the entry has just left the checkout."""
        key = self.tab_state.current
        try:
            if key and workspace.store.memories.get_many([key]):
                return card_for(workspace, key, self.tab_state.members.get(key, ()))
        except CuratorError as error:
            self.post_message(self.Failed(str(error)))
        return None

    def _label(self) -> None:
        state = self.tab_state
        title = styled_text.dotted(
            _TITLES.get(state.shelf) or f"By {state.order}",
            Content.styled("close matches", styled_text.WARN) if state.fuzzy and state.keys else None,
            Content.styled(f"{len(state.selected):,} selected", styled_text.KEY) if state.selected else None,
        )
        done = self.tally.cards if state.shelf is ListKind.QUEUE else 0
        if title != self._title:
            self._frame.border_title = self._title = title
        place = styled_text.dotted(
            f"{state.cursor + 1:,} of {len(state.keys):,}" if state.keys else None,
            f"{done:,} done " + meter(done, done + max(self.queued, len(state.keys))) if done else None,
        )
        self._rim.show(place)


def _cards(
    session: AppSession, state: TabState, gone: set[int], _: Workspace
) -> tuple[list[int], dict[int, list[int]], bool]:
    listing = session.browser.browse(state.shelf, state.query, state.order, all_projects=session.all_projects)
    return *(listing.without(gone) if gone else listing).cards(), listing.fuzzy


def _totals(session: AppSession, workspace: Workspace) -> tuple[Counts, list[int]]:
    queue = session.browser.browse(ListKind.QUEUE, all_projects=session.all_projects)
    return counts(workspace, all_projects=session.all_projects), queue.cards()[0]
