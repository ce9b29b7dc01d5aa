"""The columns of a list, by tab and width."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from textual.content import Content

from curator.review.group_words import size_of, tally_of, title_of
from curator.review.groups import Group
from curator.review.lists import ListKind, Order, Row
from curator.tui import styled_text
from curator.tui.marks import VANISHED, finding_mark, mark_of, status_mark
from curator.tui.tab_state import TabState

_ROOMY = 92
_ENOUGH = 58
_TEXT_TITLE = "Memory"


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    width: int
    text: Callable[[Row], Content]


def columns_of(deck: TabState, width: int, project_id: int, now: datetime) -> list[Column]:
    """The memory's text takes whatever width the others leave."""
    source_width = 18 if width >= _ROOMY + 10 else 11 if width >= _ENOUGH + 10 else 9

    def origin(row: Row) -> Content:
        memory = row.memory
        name = memory.source if memory.project_id == project_id else memory.project
        return styled_text.path(name or "", source_width, styled_text.MUTED)

    source = Column("Source", source_width, origin)
    owner = Column("Owner", 14, lambda row: _muted(row.memory.owner))
    lease = Column("Lease", 5, lambda row: Content.styled(_lease(row, now).rjust(5), styled_text.MUTED))
    before = [Column("Why" if deck.shelf is ListKind.QUEUE else "State", 10, _mark)]
    if deck.shelf is ListKind.GRAVE:
        before = [Column("Died", 10, _date), Column("How", 12, _mark)]
        after = [Column("Reason", 21, _reason)] * (width >= _ENOUGH + 20)
    elif deck.shelf is ListKind.QUEUE:
        after = [source] * (width >= _ENOUGH) + [owner] * (width >= _ROOMY) + [lease]
    elif deck.order is Order.PATH:
        path = Column("Path", width // 4, partial(_path, width=width // 4))
        after = [path] + [owner] * (width >= _ROOMY) + [lease]
    else:
        after = [owner] + [source] * (width >= _ROOMY) + [lease]
    room = width - sum(column.width + 1 for column in (*before, *after))
    return [*before, Column(_TEXT_TITLE, max(room, 1), _text), *after]


def row_text(columns: list[Column], row: Row, depth: int = 0) -> Content:
    """`depth` counts the unfolded groups that the row lies in."""
    cells = []
    for column in columns:
        text = _indent(depth) + column.text(row) if column.title == _TEXT_TITLE else column.text(row)
        cells.append(styled_text.cell(text, column.width))
    return Content(" ").join(cells)


def group_text(columns: list[Column], group: Group, lead: Row, depth: int, *, is_unfolded: bool) -> Content:
    """A group's row has a mark, and gives all other columns to its name, its size and why it is here."""
    mark = finding_mark(group.findings[0][1]) if group.findings else status_mark(lead.memory)
    mark = VANISHED if group.is_deleted else mark
    room = sum(column.width + 1 for column in columns[1:]) - 1
    arrow = Content.styled("▾ " if is_unfolded else "▸ ", styled_text.ACCENT)
    name = _indent(depth) + arrow + styled_text.line(title_of(group), "bold")
    if len(group.members) == 1 and not group.is_deleted:
        text = name + "  " + _text(lead)
    else:
        size = Content.styled(f" {size_of(group)}", styled_text.MUTED)
        text = styled_text.spread(name + "  " + _muted(tally_of(group)), size, room)
    return styled_text.cell(mark.label, columns[0].width) + " " + styled_text.cell(text, room)


def header_text(columns: list[Column]) -> Content:
    return Content(" ").join(styled_text.cell(Content(column.title), column.width) for column in columns)


def _indent(depth: int) -> Content:
    return Content.styled("│ " * depth, styled_text.FAINT)


def _mark(row: Row) -> Content:
    return mark_of(row.memory, row.findings).label


def _text(row: Row) -> Content:
    text = styled_text.line(row.memory.content, limit=240)
    if row.death and row.memory.asked_again:
        return Content.styled(f"↻{row.memory.asked_again} ", f"bold {styled_text.WARN}") + text
    return (
        Content.styled(f"×{row.copies:,} ", f"bold {styled_text.ACCENT}") + text if row.copies > 1 else text
    )


def _date(row: Row) -> Content:
    return _muted(f"{row.death.at:%Y-%m-%d}" if row.death else None)


def _reason(row: Row) -> Content:
    return _muted(row.death.reason if row.death else None)


def _path(row: Row, width: int) -> Content:
    return styled_text.path(
        row.memory.paths[0] if row.memory.paths else row.memory.file or "", width, styled_text.MUTED
    )


def _muted(text: str | None) -> Content:
    return styled_text.line(text or "", styled_text.MUTED)


def _lease(row: Row, now: datetime) -> str:
    if row.memory.pinned or row.memory.expires_at is None:
        return "∞"
    days = round((row.memory.expires_at - now).total_seconds() / 86400)
    return f"{days}d" if abs(days) < 1000 else f"{days // 365}y"
