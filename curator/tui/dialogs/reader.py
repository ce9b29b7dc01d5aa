"""A page to read: help, a transcript, a file, a preview."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from textual import events
from textual.widget import Widget

from curator.tui.dialogs.base import Dialog
from curator.tui.page import Drawing
from curator.tui.widgets.lines import PageView

_NARROWEST = 20
_LINES = {"j": 1, "down": 1, "k": -1, "up": -1, "g": -(10**9), "home": -(10**9), "G": 10**9, "end": 10**9}
_PAGES = {"pagedown": 1, "space": 1, "pageup": -1}


class Offer(NamedTuple):
    """An offer is a key that closes the reader. The reader then answers with that key."""

    key: str
    label: str


class ReaderDialog(Dialog[str]):
    DEFAULT_CLASSES = "-large"

    def __init__(
        self,
        title: str,
        drawing: Drawing,
        offers: Sequence[Offer] = (),
        back: str = "close",
    ) -> None:
        super().__init__(title, [(key, label, f"answer('{key}')") for key, label in offers], back)
        self._offers = {offer.key for offer in offers}
        self._view = PageView(drawing)

    @property
    def is_ready(self) -> bool:
        """A page cannot be scrolled before it is laid out, which in a tiny terminal it never is."""
        return super().is_ready and (bool(self._view.page.lines) or self.app.size.width < _NARROWEST)

    def body(self) -> Iterable[Widget]:
        yield self._view

    def on_key(self, event: events.Key) -> None:
        if event.key in self._offers:
            self.action_answer(event.key)
        elif event.key in _LINES:
            self.call_after_refresh(self._view.step, _LINES[event.key])
        elif event.key in _PAGES:
            self.call_after_refresh(self._view.step, _PAGES[event.key] * (self._view.size.height - 1))
        elif event.key in ("q", "question_mark"):
            self.action_back()
        else:
            return
        event.stop()

    def action_answer(self, key: str) -> None:
        self.dismiss(key)
