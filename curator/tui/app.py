"""The review app: opening the workspace after the first paint, and closing it with a summary."""

import gc
import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from textual import events
from textual.app import App

from curator.config import user_settings
from curator.errors import CuratorError
from curator.model import times
from curator.model.history import Via
from curator.text.display import count, one_line
from curator.tui import keymap, themes
from curator.tui.commands import COMMANDS
from curator.tui.screen import ReviewScreen
from curator.tui.screen_state import Tab
from curator.tui.session import AppSession
from curator.tui.typeahead import Typeahead

_THREAD_TURN_SECONDS = 0.0005
"""A key's handling gives up the interpreter at each query, and a scan would keep it for 5 ms each time."""
_COLLECTION_THRESHOLDS = (4000, 1, 100)
"""A frame makes thousands of objects. Small, even collections keep any one key from paying for many."""


class ReviewApp(App[None]):
    TITLE = "memcurate"
    CSS_PATH = ["styles/screen.tcss", "styles/dialogs.tcss"]  # noqa: RUF012
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self,
        folder: Path | None,
        db: Path | None,
        *,
        tab: str = "queue",
        query: str = "",
        scan: bool = True,
        now: Callable[[], datetime] = times.now,
    ) -> None:
        super().__init__()
        self._folder, self._db, self._now = folder, db, now
        keymap.choose(user_settings().keys, {name: command.keys for name, command in COMMANDS.items()})
        self.failure: CuratorError | None = None
        self.main = ReviewScreen(self._connect, Tab(tab), one_line(query), scans=scan)
        self.typeahead = Typeahead(self, super().on_event, self._takes_keys)
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        self.theme = themes.starting_theme(self.available_themes)

    def get_default_screen(self) -> ReviewScreen:
        return self.main

    def on_ready(self) -> None:
        if keymap.chosen:
            self.set_keymap(keymap.chosen)
        self.run_worker(self._start())

    async def on_event(self, event: events.Event) -> None:
        is_typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if is_typed and getattr(event, "key", None) != "ctrl+q":
            self.typeahead.add(event)
            if self.main.pane.session:
                self.main.watcher.hush()
        else:
            await super().on_event(event)

    async def on_unmount(self) -> None:
        await self.main.close_project()

    async def _start(self) -> None:
        try:
            await self.main.open_project(self._folder)
        except CuratorError as error:
            self.failure = error
            self.exit()
            return
        self.run_worker(self.typeahead.run(), name="typeahead")

    def _connect(self, folder: Path | None) -> AppSession:
        # Imported late: the first paint comes first.
        from curator.ingest.outside_changes import open_workspace

        workspace = open_workspace(folder, self._db, Via.APP)
        workspace.now = self._now
        return AppSession(workspace)

    def _takes_keys(self, event: events.Event) -> bool:
        if self.screen is self.main:
            return self.main.takes(getattr(event, "key", None))
        return bool(getattr(self.screen, "is_ready", True))


def run_app(
    folder: Path | None, db: Path | None, *, tab: str = "queue", query: str = "", scan: bool = True
) -> None:
    """Run the app. If the store or repository cannot be opened, restore the terminal and raise CuratorError."""
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    app = ReviewApp(folder, db, tab=tab, query=query, scan=scan)
    app.run()
    if app.failure:
        raise app.failure
    if app.return_code:
        raise SystemExit(CuratorError.exit_code)
    print(farewell(app.main))


def farewell(screen: ReviewScreen) -> str:
    done = screen.tally.summary()
    left = (
        f"{count(screen.pane.queued, 'card')} left in the queue"
        if screen.pane.queued
        else "The queue is empty"
    )
    lines = [f"{done}. {left}." if done else f"{left}."]
    if screen.pending:
        lines.append(f"Agents' own files lack {count(screen.pending, 'change')}. Run `memcurate apply`.")
    return "\n".join(lines)
