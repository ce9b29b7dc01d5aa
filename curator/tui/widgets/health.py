"""The Health tab: small bar charts whose bars lead to their memories, and the state of each source."""

from collections.abc import Sequence
from dataclasses import replace

from textual import work
from textual.content import Content
from textual.geometry import Region

from curator.errors import CuratorError
from curator.ingest.inventory import SourceState, inventory
from curator.text.display import home_relative
from curator.tui import styled_text
from curator.tui.charts import Bar, Chart, charts_for, draw_bar
from curator.tui.page import Page
from curator.tui.session import AppSession
from curator.tui.widgets.lines import PageView
from curator.workspace import Workspace

_CHART_WIDTH = 36
_MOST_COLUMNS = 4
_GAP = "   "


class HealthView(PageView):
    def __init__(self) -> None:
        super().__init__(self._draw)
        self._charts: list[Chart] = []
        self._sources: list[SourceState] | None = None
        self._notice = Content.styled("Counting…", styled_text.MUTED)
        self.is_counting = True
        """This is true until the first charts are shown."""
        self._cursor = 0
        self._cursor_line = 0

    @property
    def bars(self) -> list[Bar]:
        return [bar for chart in self._charts for bar in chart.bars]

    @property
    def current(self) -> Bar | None:
        return self.bars[self._cursor] if self._cursor < len(self.bars) else None

    @work(exclusive=True)
    async def load(self, session: AppSession) -> None:
        def measure(workspace: Workspace) -> tuple[tuple[str, list[Chart]], list[SourceState]]:
            seen = replace(workspace, view=replace(workspace.view, all_projects=session.all_projects))
            return charts_for(seen), inventory(workspace)

        try:
            (headline, self._charts), self._sources = await session.helper.run(measure)
        except CuratorError as error:
            self._charts, self._sources, self._notice = (
                [],
                None,
                styled_text.line(str(error), styled_text.BAD),
            )
        else:
            self.border_title = styled_text.line(headline)
        self._cursor = max(min(self._cursor, len(self.bars) - 1), 0)
        self.redraw()
        self.call_after_refresh(setattr, self, "is_counting", False)

    def step(self, lines: int) -> None:
        """Move to another bar. Past the first or the last bar, scroll on to the sources."""
        wanted = self._cursor + lines
        self._cursor = max(min(wanted, len(self.bars) - 1), 0)
        self.redraw()
        if wanted == self._cursor:
            around = Region(0, max(self._cursor_line - 2, 0), 1, 5)
            self.scroll_to_region(around, animate=False, immediate=True)
        else:
            super().step(lines if abs(lines) == 1 else lines * len(self.page.lines))

    def next_chart(self) -> None:
        start = 0
        for chart in self._charts:
            if start > self._cursor:
                break
            start += len(chart.bars)
        self.step((start if start < len(self.bars) else 0) - self._cursor)

    def action_open(self, number: int) -> None:
        self.step(number - self._cursor)
        self.call_next(self.screen.run_action, "command('open_source')")

    def _draw(self, page: Page) -> None:
        if self._sources is None:
            page.text(self._notice)
            return
        if unreadable := [source for source in self._sources if source.error]:
            _draw_sources(page, "Could not be read", unreadable)
        across = max(min(page.width // _CHART_WIDTH, _MOST_COLUMNS), 1)
        number = 0
        for start in range(0, len(self._charts), across):
            page.gap()
            columns = page.split(across, _GAP)
            for column, chart in zip(columns, self._charts[start : start + across], strict=False):
                column.heading(chart.title)
                for bar in chart.bars:
                    if number == self._cursor:
                        self._cursor_line = len(page.lines) + len(column.lines)
                    line = draw_bar(chart, bar, column.width, chosen=number == self._cursor)
                    column.lines.append(styled_text.clickable(line, f"open({number})"))
                    number += 1
                if not chart.bars:
                    column.text(Content.styled(" none", styled_text.MUTED))
            page.join(columns, _GAP)
        _draw_sources(page, "Sources", self._sources)


def _draw_sources(page: Page, title: str, sources: Sequence[SourceState]) -> None:
    page.heading(title)
    if not sources:
        page.text(
            Content.styled(" None found. The palette (:) can scan one that you name.", styled_text.MUTED)
        )
    for source in sources:
        sign, colour = ("✗", styled_text.BAD) if source.error else ("✓", styled_text.GOOD)
        amount = (
            "unreadable" if source.error else "not scanned" if source.amount is None else source.amount_text
        )
        lead = (
            Content.styled(f" {sign} ", colour)
            + styled_text.cell(styled_text.line(source.kind), 16)
            + f"{amount:>15}  "
        )
        page.text(styled_text.line(home_relative(source.location)), lead)
        read_only = source.read_only and not source.error and f"read-only: {source.read_only}"
        for remark in filter(None, (source.error, source.note, read_only)):
            page.text(
                styled_text.remark(str(remark), styled_text.BAD if source.error else styled_text.MUTED),
                "     ",
            )
