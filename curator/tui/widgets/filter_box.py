"""The filter's input line, which completes the terms of the filter language."""

from textual.suggester import Suggester
from textual.widgets import Input

from curator.model.query import CHOICE_FIELDS


class _Terms(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        field, _, typed = value.rpartition(" ")[2].lstrip("-").partition(":")
        fitting = (choice for choice in CHOICE_FIELDS.get(field, ()) if typed and choice.startswith(typed))
        return next((value + choice.removeprefix(typed) for choice in fitting), None)


class FilterBox(Input):
    """The box takes up a line only while it has the focus or holds a filter."""

    def __init__(self) -> None:
        hint = "words, is: owner: type: source: path:"
        super().__init__(
            placeholder=hint, suggester=_Terms(case_sensitive=True), select_on_focus=False, compact=True
        )
        self.cursor_blink = False
        self.display = False

    @property
    def content_width(self) -> int:
        """Every text that fits has the same width, since a new width lays the whole screen out again."""
        return max(super().content_width, self.size.width)

    def set_query(self, query: str) -> None:
        if query != self.value.strip():
            self.value = query
        self.display = bool(query) or self.screen.focused is self

    def open(self) -> None:
        self.display = True
        self.screen.set_focus(self)
        self.value = f"{self.value.strip()} ".lstrip()
        self.cursor_position = len(self.value)

    def on_blur(self) -> None:
        self.set_query(self.value.strip())
