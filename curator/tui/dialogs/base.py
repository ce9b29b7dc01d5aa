"""What every dialog shares: a titled box, a line of keys, and Escape to back out."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from curator.tui import styled_text

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """A dialog answers None when the person backs out."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+c", "back", priority=True)]

    def __init__(self, title: str, keys: Iterable[tuple[str, str, str]], back: str = "cancel") -> None:
        """Each of `keys` is a key, its label, and the action that a click on it runs."""
        super().__init__()
        self._box_title, self._keys = title, [*keys, ("esc", back, "back")]
        self._shown = False

    @property
    def is_ready(self) -> bool:
        return self._shown

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = styled_text.line(self._box_title)
            yield from self.body()
            yield Static(id="problem")
            hints = (
                styled_text.clickable(styled_text.hint(key, label), f"screen.{action}")
                for key, label, action in self._keys
            )
            keys = Static(Content("   ").join(hints), id="keys")
            keys.auto_links = False
            yield keys

    @abstractmethod
    def body(self) -> Iterable[Widget]:
        """Return the widgets that stand between the title and the line of keys."""

    def on_mount(self) -> None:
        self.set_focus(self.focus_chain[0] if self.focus_chain else None)
        self._shown = True

    def complain(self, problem: str) -> None:
        line = self.query_one("#problem", Static)
        line.update(styled_text.line(f"✗ {problem}"))
        line.display = bool(problem)

    def action_back(self) -> None:
        self.dismiss(None)


def message(text: Content | str) -> Static:
    return Static(styled_text.literal(text) if isinstance(text, str) else text, classes="message")


def text_input(value: str = "", placeholder: str = "", id: str | None = None) -> Input:
    field = Input(value, placeholder, id=id, compact=True)
    field.cursor_blink = False
    return field
