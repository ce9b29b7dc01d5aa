"""Widgets that draw only the lines in view, and again only those that have changed."""

from rich.segment import Segment
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style

from curator.tui import styled_text
from curator.tui.page import Drawing, Page


def _parsed(style: str | Style) -> Style:
    return Style.parse(style) if isinstance(style, str) else style


class LineView(ScrollView, can_focus=True, inherit_bindings=False):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        # Each of these is slow to ask for, so they are read once a frame and not once a line.
        self.line_width = 0
        self.line_style = Style()

    def render_lines(self, crop: Region) -> list[Strip]:
        self.line_width, self.line_style = self.scrollable_content_region.width, self.visual_style
        return super().render_lines(crop)

    def strip_of(self, content: Content, style: Style | None = None) -> Strip:
        pieces = styled_text.cell(content, self.line_width).render(style or self.line_style, "", _parsed)
        return Strip([Segment(text, look.rich_style) for text, look in pieces], self.line_width)

    def refresh_rows(self, rows: list[int]) -> None:
        """Draw these rows again. They are counted from the top of the view."""
        width = self.size.width
        if rows:
            self.refresh(*(Region(0, y, width, 1) for y in rows))

    def set_length(self, lines: int) -> None:
        """Set the length. All lengths that fit in view count as one, since a new one lays out the screen."""
        self.virtual_size = Size(0, lines if lines > self.size.height or self.styles.is_auto_height else 0)


class PageView(LineView):
    """This view lays its page out again whenever its size changes."""

    def __init__(self, drawing: Drawing | None = None) -> None:
        super().__init__()
        self.page = Page(0)
        self._drawing = drawing

    def show(self, drawing: Drawing, *, keep_place: bool = False) -> None:
        self._drawing = drawing
        self.redraw(keep_place=keep_place)

    def on_resize(self) -> None:
        if self.page.width != self.scrollable_content_region.width:
            self.redraw(keep_place=bool(self.page.lines))
        self.set_length(len(self.page.lines))

    def redraw(self, *, keep_place: bool = True) -> None:
        width = self.scrollable_content_region.width
        if self._drawing is None or not width:
            return
        before, self.page = self.page, Page(width)
        self._drawing(self.page)
        self.set_length(len(self.page.lines))
        if not keep_place and (self.page.anchor or self.scroll_y):
            self.scroll_to(y=self.page.anchor, animate=False, force=True, immediate=not self.page.anchor)
        rows = range(self.size.height)
        self.refresh_rows([y for y in rows if not self._line(before, y).is_same(self._line(self.page, y))])

    def render_line(self, y: int) -> Strip:
        return self.strip_of(self._line(self.page, y))

    def _line(self, page: Page, y: int) -> Content:
        number = y if y < page.pinned else y + self.scroll_offset.y
        return page.lines[number] if number < len(page.lines) else Content("")

    def step(self, lines: int) -> None:
        self.scroll_to(y=self.scroll_y + lines, animate=False, immediate=True)
