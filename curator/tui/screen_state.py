"""What the commands and the hints may know about the main screen, without importing it."""

from enum import StrEnum
from typing import Protocol

from textual.geometry import Size

from curator.model.memory import Status
from curator.review.cards import Card
from curator.review.groups import Group
from curator.review.lists import Counts
from curator.tui.session import AppSession
from curator.tui.tab_state import TabState
from curator.tui.watcher import Watcher


class Tab(StrEnum):
    QUEUE = "queue"
    MEMORIES = "memories"
    GRAVE = "grave"
    HEALTH = "health"

    @classmethod
    def of(cls, status: Status) -> "Tab":
        """Return the tab that lists memories of this status."""
        return {Status.CANDIDATE: cls.QUEUE, Status.ACTIVE: cls.MEMORIES}.get(status, cls.GRAVE)


TABS = tuple(Tab)


class ScreenState(Protocol):
    tab: Tab
    session: AppSession
    watcher: Watcher
    pending: int

    @property
    def tab_state(self) -> TabState: ...

    @property
    def card(self) -> Card | None: ...

    @property
    def group(self) -> Group | None: ...

    @property
    def counts(self) -> Counts: ...

    @property
    def is_filtering(self) -> bool: ...

    @property
    def size(self) -> Size: ...
