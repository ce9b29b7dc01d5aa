"""The small dialogs: yes or no, one line of text, one of several."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual import on, work
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, OptionList

from curator.errors import CuratorError
from curator.tui.dialogs.base import Dialog, message, text_input

Value = TypeVar("Value")


class Confirm(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,y", "answer(True)"), Binding("n", "back")]

    def __init__(self, title: str, text: Content | str, verb: str) -> None:
        super().__init__(title, [("enter", verb, "answer(True)")])
        self._text = text

    def body(self) -> Iterable[Widget]:
        yield message(self._text)

    def action_answer(self, answer: bool) -> None:
        self.dismiss(answer)


class PromptDialog(Dialog[str]):
    """A dialog that asks for one line. Typing replaces the offered text, and Enter accepts it."""

    def __init__(
        self, title: str, text: Content | str, verb: str, offered: str = "", required: str | None = None
    ) -> None:
        """`required` is what to say to an empty answer, where one will not do."""
        super().__init__(title, [("enter", verb, "submit")])
        self._text, self._required, self._input = text, required, text_input(offered)

    def body(self) -> Iterable[Widget]:
        yield from (message(self._text), self._input)

    @on(Input.Submitted)
    def action_submit(self) -> None:
        if self._required and not self._input.value.strip():
            self.complain(self._required)
        else:
            self.dismiss(self._input.value.strip())


class Choice(NamedTuple, Generic[Value]):
    value: Value
    text: Content


Search = Callable[[str], Awaitable[Sequence[Choice[Value]]]]


def among(choices: Sequence[Choice[Value]]) -> Search[Value]:
    """Return a search for the choices that hold every typed word. An earlier match ranks higher."""

    async def search(typed: str) -> Sequence[Choice[Value]]:
        words = typed.lower().split()
        fitting = [one for one in choices if all(word in one.text.plain.lower() for word in words)]
        return sorted(fitting, key=lambda one: one.text.plain.lower().find(words[0])) if words else fitting

    return search


class Choose(Dialog[Value]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "step(1)"), Binding("up", "step(-1)")]

    def __init__(self, title: str, search: Search[Value], verb: str = "choose") -> None:
        super().__init__(title, [("enter", verb, "submit"), ("↑↓", "move", "step(1)")])
        self._search = search
        self._choices: Sequence[Choice[Value]] = ()
        self._input, self._options = text_input(placeholder="Type to search"), OptionList(compact=True)
        self._options.can_focus = False
        self._searched: str | None = None

    @property
    def is_ready(self) -> bool:
        return super().is_ready and self._searched == self._input.value

    def body(self) -> Iterable[Widget]:
        yield from (self._input, self._options)

    def on_mount(self) -> None:
        self.look_again()

    @on(Input.Changed)
    def look_again(self) -> None:
        self._offer(self._input.value)

    def action_step(self, rows: int) -> None:
        if self._choices:
            self._options.highlighted = ((self._options.highlighted or 0) + rows) % len(self._choices)

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def action_submit(self) -> None:
        if self._choices:
            self.dismiss(self._choices[self._options.highlighted or 0].value)

    @work(exclusive=True)
    async def _offer(self, typed: str) -> None:
        try:
            self._choices = await self._search(typed)
            self.complain("" if self._choices else "Nothing fits.")
        except CuratorError as error:
            self._choices = ()
            self.complain(str(error))
        self._options.set_options(choice.text for choice in self._choices)
        self._options.highlighted = 0 if self._choices else None
        self._searched = typed
