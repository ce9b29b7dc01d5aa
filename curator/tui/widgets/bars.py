"""The one-line bars: tabs at the top; news, progress and keys at the bottom."""

import asyncio
from collections.abc import Awaitable, Sequence
from typing import TypeVar

from textual.content import Content
from textual.widget import Widget

from curator.tui import styled_text
from curator.tui.commands import key_of
from curator.tui.screen_state import TABS, Tab

Result = TypeVar("Result")

_METER_CELLS = 10
_NOTICE_SECONDS = 0.2


class _Bar(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self.content = Content("")

    def show(self, content: Content) -> None:
        if not content.is_same(self.content):
            self.content = content
            self.refresh()


class ListHeader(_Bar):
    def render(self) -> Content:
        return "  " + self.content


class ListBorder(_Bar):
    """This is the list's bottom border. A border's own subtitle would redraw the whole list on each move."""

    def render(self) -> Content:
        label = Content.assemble(" ", self.content, " ") if self.content else self.content
        rule = "─" * (self.size.width - label.cell_length - 3)
        return Content.assemble("╰", rule, label.stylize_before("$foreground 75%"), "─╯")


class TopBar(_Bar):
    def __init__(self, tab: Tab) -> None:
        super().__init__()
        self.tab = tab
        self.project = ""
        self.place = ""
        self.totals: dict[Tab, int] = {}

    def update(self, tab: Tab, project: str, place: str, totals: dict[Tab, int]) -> None:
        if (tab, project, place, totals) != (self.tab, self.project, self.place, self.totals):
            self.tab, self.project, self.place, self.totals = tab, project, place, totals
            self.refresh()

    def render(self) -> Content:
        tabs = Content("").join(self._tab(tab) for tab in TABS)
        project = styled_text.clickable(styled_text.line(self.project, "bold"), "screen.command('project')")
        left = " " + styled_text.dotted(project, styled_text.line(self.place, styled_text.MUTED))
        name = Content.styled(" memcurate ", f"bold {styled_text.ACCENT}")
        if name.cell_length + left.cell_length + tabs.cell_length < self.size.width:
            left = name + left
        return styled_text.spread(left, tabs, self.size.width)

    def _tab(self, tab: Tab) -> Content:
        key = key_of(tab)
        total = f" {self.totals[tab]:,}" if tab in self.totals else ""
        if tab is self.tab:
            label = Content.styled(f" {key} {tab.title()}{total} ", f"bold reverse {styled_text.INFO}")
        else:
            label = Content.assemble(
                (f" {key} ", styled_text.KEY), tab.title(), (f"{total} ", styled_text.MUTED)
            )
        return styled_text.clickable(label, f"screen.command('{tab}')")


class StatusBar(_Bar):
    """This bar tells what the last key did, or else suggests keys. Slow work shows at its right."""

    def __init__(self) -> None:
        super().__init__()
        self.news = self.work = self._background_work = Content("")

    def tell(self, news: Content) -> None:
        if news or self.news:
            self.news = news
            self.update()

    async def waiting_for(self, task: str, job: Awaitable[Result]) -> Result:
        """Wait for a job and show its name meanwhile, unless it is over at once."""
        notice = asyncio.get_running_loop().call_later(_NOTICE_SECONDS, self.show_work, task)
        try:
            return await job
        finally:
            notice.cancel()
            self.show_work(None)

    def show_work(self, task: str | None, done: int = 0, total: int | None = None) -> None:
        work = _progress(task, done, total)
        if work != self.work:
            self.work = work
            self.update()

    def show_background_work(self, task: str | None, done: int = 0, total: int | None = None) -> None:
        """This outlasts other work, and shows whenever there is none."""
        self._background_work = _progress(task, done, total)
        self.update()

    def update(self) -> None:
        self.refresh(layout=self.size.height > 1 or self._text().cell_length > self.size.width)

    def render(self) -> Content:
        return self._text()

    def _text(self) -> Content:
        left, width = self.news or self.content, self.size.width
        work = self.work or self._background_work
        return styled_text.spread(left, work, width) if left.cell_length + work.cell_length < width else left


def _progress(task: str | None, done: int, total: int | None) -> Content:
    amount = meter(done, total) if total else Content(f"{done:,}" if done else "")
    return styled_text.line(f"{task}…", styled_text.MUTED) + " " + amount if task else Content("")


class KeyBar(_Bar):
    """This bar shows the keys that work here. The last ones are left out if the line is too short."""

    def __init__(self) -> None:
        super().__init__()
        self._hints: Sequence[Content] = ()
        self._last = Content("")

    def offer(self, hints: Sequence[Content], last: Content) -> None:
        if hints != self._hints or last != self._last:
            self._hints, self._last = hints, last
            self.refresh()

    def render(self) -> Content:
        shown, room = Content(""), self.size.width - self._last.cell_length
        for hint in self._hints:
            if shown.cell_length + hint.cell_length + 2 <= room:
                shown += hint + "  "
        return styled_text.spread(shown, self._last, self.size.width)


def meter(done: int, total: int) -> Content:
    filled = min(max(_METER_CELLS * done // total, done > 0), _METER_CELLS)
    return Content.assemble(
        ("━" * filled, styled_text.GOOD), ("┄" * (_METER_CELLS - filled), styled_text.MUTED)
    )
