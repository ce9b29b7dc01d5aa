"""The main screen. It runs commands, and keeps its regions in step with the store."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input

from curator.errors import CuratorError
from curator.review.cards import Card
from curator.review.groups import Group
from curator.review.lists import Counts, ListKind
from curator.tui import guidance, styled_text
from curator.tui.commands import COMMANDS, MOVES, command_for, with_keys
from curator.tui.screen_state import Tab
from curator.tui.session import AppSession
from curator.tui.tab_state import TabState
from curator.tui.tally import Tally
from curator.tui.watcher import Looked, Watcher, Working
from curator.tui.widgets.bars import KeyBar, StatusBar, TopBar
from curator.tui.widgets.list_pane import ListPane
from curator.tui.widgets.memory_list import MemoryList
from curator.workspace import Workspace

if TYPE_CHECKING:
    from curator.tui.dialogs.base import Dialog
    from curator.tui.widgets.health import HealthView

Answer = TypeVar("Answer")

_LIST_KINDS = {Tab.QUEUE: ListKind.QUEUE, Tab.MEMORIES: ListKind.ACTIVE, Tab.GRAVE: ListKind.GRAVE}
_SIDE_BY_SIDE_FROM = 110
_SLOW_SECONDS = 0.5
_CHART_COMMANDS = {*MOVES, "other_pane", "open_source"}
_NO_KEY = "unassigned"
"""Textual remaps only bindings that exist, so a command with no key is bound to one that nobody can press."""


class ReviewScreen(Screen[None], inherit_bindings=False):
    BINDINGS = [  # noqa: RUF012
        Binding(one.keys or f"{_NO_KEY}_{name}", f"command('{name}')", id=name)
        for name, one in COMMANDS.items()
    ]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_SIDE_BY_SIDE_FROM, "-wide")]  # noqa: RUF012
    AUTO_FOCUS = "MemoryList"

    session: AppSession
    watcher: Watcher

    def __init__(
        self, connect: Callable[[Path | None], AppSession], tab: Tab, query: str, *, scans: bool
    ) -> None:
        super().__init__()
        self._connect, self._scans = connect, scans
        self.tab: Tab = tab
        self.tally = Tally()
        self.tab_states = {
            name: TabState(kind, query if name is tab else "") for name, kind in _LIST_KINDS.items()
        }
        self.pane = ListPane(self.tab_states.get(tab, self.tab_states[Tab.QUEUE]), self.tally)
        self.health: HealthView | None = None
        self.top_bar, self.status_bar, self.key_bar = TopBar(tab), StatusBar(), KeyBar()
        self.pending = 0
        """Apply would make this many changes."""
        self.commands_running = 0
        self._slow_from = math.inf
        self._touched = False
        self._problem: str | None = None
        self._place = ""

    @property
    def tab_state(self) -> TabState:
        return self.pane.tab_state

    @property
    def card(self) -> Card | None:
        return None if self.tab is Tab.HEALTH else self.pane.card_view.card

    @property
    def group(self) -> Group | None:
        """This is the document, the alike documents or the cause under the cursor."""
        state = self.tab_state
        return None if self.tab is Tab.HEALTH else state.groups.get(state.current or 0)

    @property
    def counts(self) -> Counts:
        return self.pane.counts

    @property
    def is_filtering(self) -> bool:
        return self.focused is self.pane.filter_box

    @property
    def is_ready(self) -> bool:
        """Whether a key would land where the person expects."""
        if self.pane.session is None or self.commands_running:
            return False
        return self.is_filtering or not self.pane.awaited

    def takes(self, key: str | None) -> bool:
        """Whether this key can be delivered now. Moves pass a slow command, but wait for the charts."""
        command = command_for(key) if key else None
        charts_are_loading = self.health and self.tab is Tab.HEALTH and self.health.is_counting
        if charts_are_loading and command in _CHART_COMMANDS:
            return False
        if self.is_ready:
            return True
        return command in MOVES and time.monotonic() > self._slow_from

    def compose(self) -> ComposeResult:
        # Textual applies the breakpoints only after a first frame in neither layout.
        self.add_class("-wide" if self.app.size.width >= _SIDE_BY_SIDE_FROM else "-narrow")
        yield from (self.top_bar, self.pane, self.status_bar, self.key_bar)

    async def open_project(self, folder: Path | None) -> None:
        session = await asyncio.to_thread(self._connect, folder)
        await self.close_project()
        self.session, self.watcher = session, Watcher(session.workspace, self, scans=self._scans)
        self.pane.first_look_over = self._touched = False
        self.pane.attach(session)
        if self.tab is Tab.HEALTH:
            await self.show_tab(self.tab)

    async def close_project(self) -> None:
        """Close the project. This waits for verdicts that are still being written, but not for a scan."""
        if self.pane.session:
            self.pane.detach()
            self.watcher.stop()
            await asyncio.to_thread(self.session.close)

    def action_command(self, name: str) -> None:
        if self.pane.session is None:
            return
        command = COMMANDS[name]
        self._touch()
        self.status_bar.tell(Content(""))
        if command.needs.holds(self):
            self.commands_running += 1
            self._run(command.action)
        else:
            self.say(with_keys(command.needs.otherwise), "·", styled_text.MUTED)

    async def ask(self, dialog: "Dialog[Answer]") -> Answer | None:
        """Show a dialog and return its answer, or None if the person backs out."""
        return await self.app.push_screen_wait(dialog)

    def say(self, news: str, sign: str = "✓", colour: str = styled_text.GOOD) -> None:
        self.status_bar.tell(Content.styled(f"{sign} ", colour) + styled_text.remark(news))

    def warn(self, news: str) -> None:
        self.say(news, "!", f"bold {styled_text.WARN}")

    async def working(self, task: str, job: Awaitable[Answer]) -> Answer:
        """Wait for a command's job. If it turns out slow, say so and let the cursor move meanwhile."""
        self._slow_from = time.monotonic() + _SLOW_SECONDS
        try:
            return await self.status_bar.waiting_for(task, job)
        finally:
            self._slow_from = math.inf

    def hold_keys(self, job: Awaitable[None]) -> None:
        """Carry on with something whose effect the next key must see."""
        self.commands_running += 1
        self._run(lambda _: job)

    def in_background(self, job: Awaitable[None]) -> None:
        """Carry on with something that no key should wait for."""
        self.run_worker(self._guarded(job))

    async def show_tab(self, tab: Tab, query: str | None = None, seek: Sequence[int] = ()) -> None:
        self.tab = tab
        if tab is Tab.HEALTH and self.health is None:
            from curator.tui.widgets.health import HealthView  # Imported late: it is not in the first paint.

            self.health = HealthView()
            await self.mount(self.health, after=self.pane)
        self.pane.display = tab is not Tab.HEALTH
        if self.health:
            self.health.display = tab is Tab.HEALTH
        if self.health and tab is Tab.HEALTH:
            self.set_focus(self.health)
            self.health.load(self.session)
        else:
            self.set_focus(self.pane.list)
            if query is not None:
                self.tab_states[tab].filter_by(query)
            self.pane.show_deck(self.tab_states[tab], seek)
        self.update_bars()

    @on(MemoryList.Clicked)
    def row_clicked(self, click: MemoryList.Clicked) -> None:
        self._touch()
        self.pane.move_to(click.position)
        if click.selects or click.opens:
            self.action_command("select" if click.selects else "open_source")

    @on(Input.Changed)
    def filter_typed(self) -> None:
        if self.is_filtering:
            self.status_bar.tell(Content(""))

    @on(ListPane.Failed)
    def listing_failed(self, failure: ListPane.Failed) -> None:
        self.warn(failure.problem)

    @on(ListPane.Reloaded)
    def count_pending(self) -> None:
        self.call_after_refresh(self._count_pending)  # The list is drawn before any slow work starts.

    @on(Working)
    def show_progress(self, progress: Working) -> None:
        self.status_bar.show_work(progress.task, progress.done, progress.total)
        if progress.is_worth_showing:
            self.tab_state.starts_over |= not self._touched
            self.pane.reload_when_calm()

    @on(Looked)
    def follow_the_world(self, look: Looked) -> None:
        if self.pane.session is None or look.watcher is not self.watcher:
            return
        self.session.follow(look.watcher.workspace)
        self.status_bar.show_work(None)
        if look.problem and look.problem != self._problem:
            self.warn(look.problem)
        if self.watcher.place != self._place:
            self.pane.card_view.distances.clear()
        self._problem, self._place = look.problem, self.watcher.place
        if not self.pane.first_look_over:
            self.pane.first_look_over = True
            self.tab_state.starts_over |= look.changed and not self._touched
            self.pane.redraw(follow=False)
        self.update_bars()
        if look.changed:
            self.pane.reload_when_calm()
            if self.health and self.tab is Tab.HEALTH:
                self.health.load(self.session)

    @on(ListPane.Changed)
    def update_bars(self) -> None:
        if self.pane.session is None:
            return
        project = "all projects" if self.session.all_projects else self.session.workspace.project.name
        totals = {Tab.QUEUE: self.pane.queued, Tab.MEMORIES: self.counts.active, Tab.GRAVE: self.counts.grave}
        self.top_bar.update(self.tab, project, self.watcher.place, totals if self.pane.is_read else {})
        self.key_bar.offer(*guidance.key_hints(self))
        self.status_bar.show(guidance.offer(self))

    def on_descendant_focus(self) -> None:
        self.update_bars()

    def _touch(self) -> None:
        """Until the person acts, the cursor goes to the top of whatever the first scan finds."""
        if not self._touched:
            self._touched, self.tab_state.starts_over = True, False

    @work(group="pending", exclusive=True)
    async def _count_pending(self) -> None:
        if self.pane.session:
            self.watcher.start_once()
            browser = self.session.browser
            self.session.lister.run(lambda _: browser.prepare_for_typing())  # Nothing waits for this.
            with suppress(CuratorError):  # The preview says what is wrong.
                self.pending = await self.session.helper.run(_pending_count)
            self.update_bars()

    @work
    async def _run(self, action: Callable[["ReviewScreen"], Awaitable[None]]) -> None:
        try:
            await self._guarded(action(self))
        finally:
            self.commands_running -= 1

    async def _guarded(self, job: Awaitable[None]) -> None:
        try:
            await job
        except CuratorError as error:
            self.warn(str(error))
        except OSError as error:
            self.warn(f"{error.strerror or error}: {error.filename or 'check the disk and its permissions'}")


def _pending_count(workspace: Workspace) -> int:
    # Imported here, on the helper's thread: neither the first paint nor the first key should wait for them.
    from curator.apply import pending_count

    for name in "down", "approve", "start_filter":
        _ = COMMANDS[name].action
    return pending_count(workspace)
