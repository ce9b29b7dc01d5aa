"""The numbers of `stats` as bar charts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from textual.content import Content

from curator.health.costs import ClientLoad
from curator.health.stats import Bucket, stats
from curator.model.memory import Status
from curator.review.lists import ListKind
from curator.text.display import count, home_relative
from curator.tui import styled_text
from curator.tui.marks import STATUS_MARKS
from curator.tui.screen_state import Tab
from curator.workspace import Workspace

_MOST_BARS = 9
_SHORTEST_BAR = 5


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    share: float
    """The bar fills this share of its full length."""
    figure: str
    tab: Tab
    query: str
    is_alarming: bool = False
    has_limit: bool = False


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    colour: str
    bars: list[Bar]
    of_files: bool = False


def charts_for(workspace: Workspace) -> tuple[str, list[Chart]]:
    """Return a headline and the charts."""
    numbers = stats(workspace)
    dearest = max((one.tokens for one in numbers.files), default=0) or 1
    files = [
        Bar(
            home_relative(one.path),
            one.tokens / dearest,
            f"{one.tokens:,}",
            Tab.MEMORIES,
            f"{one.query} is:living",
        )
        for one in numbers.files[:_MOST_BARS]
    ]
    saving = numbers.tokens_apply_saves
    headline = count(numbers.living, "living memory") + (
        f" · apply saves {count(saving, 'token')}" if saving else ""
    )
    return headline, [
        _chart("Needs a look", styled_text.WARN, numbers.attention),
        _chart("Deaths by cause", styled_text.BAD, numbers.deaths),
        _chart("Type", styled_text.INFO, numbers.by_type),
        _chart("Age", styled_text.INFO, numbers.age),
        _chart("Expiry", styled_text.ACCENT, numbers.expiry),
        _chart("Reuse", styled_text.GOOD, numbers.reuse),
        Chart("Load against each client's limit", styled_text.GOOD, list(map(_load, numbers.loads))),
        _chart("Owner", styled_text.INFO, numbers.by_owner),
        replace(_chart("Source", styled_text.INFO, numbers.by_source), of_files=True),
        Chart("Tokens by file", styled_text.ACCENT, files, of_files=True),
    ]


def draw_bar(chart: Chart, bar: Bar, width: int, *, chosen: bool) -> Content:
    figure_width = max(len(one.figure) for one in chart.bars)
    longest = max(Content(one.label).cell_length for one in chart.bars)
    label_width = min(longest, max(width - figure_width - 3 - _SHORTEST_BAR, width // 3))
    room = max(width - label_width - figure_width - 3, 1)
    drawn = "■" * math.ceil(min(bar.share, 1) * room)
    style = "" if bar.share else styled_text.MUTED
    label = (
        styled_text.path(bar.label, label_width, style)
        if chart.of_files
        else styled_text.line(bar.label, style)
    )
    line = Content.assemble(
        ("▌" if chosen else " ", styled_text.ACCENT),
        styled_text.cell(label, label_width),
        f" {bar.figure:>{figure_width}} ",
        (drawn, styled_text.BAD if bar.is_alarming else chart.colour),
        (("┄" if bar.has_limit else " ") * (room - len(drawn)), styled_text.FAINT),
    )
    return line.stylize_before("on $primary 25%") if chosen else line


def _chart(title: str, colour: str, buckets: Sequence[Bucket]) -> Chart:
    most = max((bucket.count for bucket in buckets), default=0) or 1
    bars = [
        Bar(_signed(one.label), one.count / most, f"{one.count:,}", Tab.GRAVE, one.query)
        if one.shelf is ListKind.GRAVE
        else Bar(one.label, one.count / most, f"{one.count:,}", Tab.MEMORIES, one.query)
        for one in buckets[:_MOST_BARS]
    ]
    return Chart(title, colour, bars)


def _signed(death: str) -> str:
    status, _, reason = death.partition(": ")
    return f"{STATUS_MARKS[Status(status)].sign} {reason or status}"


def _load(load: ClientLoad) -> Bar:
    share = load.amount / load.limit if load.limit else 0
    figure = "no limit" if not load.limit else "<1%" if share < 0.01 else f"{share:.0%}"
    if load.lost_entries:
        figure = f"! {load.lost_entries:,} lost, {figure}"
    return Bar(
        load.client if load.place.endswith("/") else f"{load.client} {Path(load.place).name}",
        share,
        figure,
        Tab.MEMORIES,
        f"{load.query} is:living",
        load.lost_entries > 0,
        bool(load.limit),
    )
