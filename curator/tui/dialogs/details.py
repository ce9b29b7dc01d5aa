"""The form for what is known about a memory, apart from its wording."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Input, Label

from curator.errors import CuratorError
from curator.model.memory import Memory, MemoryType
from curator.review.adjustments import Adjustments, parse_moment
from curator.text.display import one_line
from curator.tui.dialogs.base import Dialog, message, text_input

_FIELDS = {
    "type": ("Type", ", ".join(MemoryType)),
    "owner": ("Owner", "a name or a team"),
    "expires": ("Expires", "90d, 6m, 2027-03-01, or never to pin it"),
    "paths": ("Paths", "those it governs, with commas between"),
    "review_when": ("Review on", "globs whose change asks for a new look"),
    "tags": ("Tags", "with commas between"),
    "project": ("Project", "this, global, or a name"),
}


class DetailsForm:
    """Only a field that the person changes is adjusted."""

    def __init__(self, memory: Memory | None, now: datetime, names: Sequence[str] = tuple(_FIELDS)) -> None:
        self._now = now
        self._initial = {name: one_line(_shown(memory, name)) if memory else "" for name in names}
        self._inputs = {name: text_input(text, _FIELDS[name][1]) for name, text in self._initial.items()}
        self._inputs["type"].suggester = SuggestFromList(list(map(str, MemoryType)))

    def rows(self) -> Iterable[Widget]:
        for name, field in self._inputs.items():
            yield Horizontal(Label(_FIELDS[name][0]), field, classes="field")

    def adjustments(self) -> Adjustments:
        values: dict[str, Any] = {}
        for name, field in self._inputs.items():
            if (text := field.value.strip()) != self._initial[name]:
                values |= self._parsed(name, text)
        return Adjustments(**values)

    def _parsed(self, name: str, text: str) -> dict[str, Any]:
        match name:
            case "type":
                return {"type": _memory_type(text)}
            case "expires" if text.lower() == "never":
                return {"pinned": True}
            case "expires":
                return {"pinned": False, "expires_at": parse_moment(text, self._now) if text else None}
            case "paths" | "review_when" | "tags":
                return {name: tuple(text.split(","))}
            case _:
                return {name: text}


class DetailsDialog(Dialog[Adjustments]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(self, subject: str, form: DetailsForm) -> None:
        super().__init__("Edit", [("enter", "save", "submit"), ("tab", "next field", "focus_next")])
        self._subject, self._form = subject, form

    def body(self) -> Iterable[Widget]:
        yield from (message(self._subject), *self._form.rows())

    @on(Input.Submitted)
    def action_submit(self) -> None:
        try:
            self.dismiss(self._form.adjustments())
        except CuratorError as error:
            self.complain(str(error))


def _shown(memory: Memory, name: str) -> str:
    if name == "expires":
        return "never" if memory.pinned else ""
    value = getattr(memory, name)
    return ", ".join(value) if isinstance(value, tuple) else value or ""


def _memory_type(text: str) -> MemoryType:
    fitting = [kind for kind in MemoryType if kind.startswith(text.lower())]
    if len(fitting) != 1:
        raise CuratorError(f"{text!r} is not a type", f"Give one of {', '.join(MemoryType)}.")
    return fitting[0]
