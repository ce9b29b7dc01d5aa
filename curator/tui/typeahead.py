"""Keys, one at a time.

Textual sends each key to whatever has the focus when it arrives. Keys typed faster than a dialog opens or
a filter runs would land on the wrong widget or card, so each waits here until the one before has had its effect.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.events import Event

_POLL_SECONDS = 0.004
_PATIENCE_SECONDS = 0.5


class Typeahead:
    def __init__(
        self, app: App[Any], deliver: Callable[[Event], Awaitable[None]], is_ready: Callable[[Event], bool]
    ) -> None:
        self._app, self._deliver, self._is_ready = app, deliver, is_ready
        self._keys: deque[Event] = deque()
        self._arrived = asyncio.Event()

    @property
    def is_empty(self) -> bool:
        return not self._keys

    def add(self, key: Event) -> None:
        self._keys.append(key)
        self._arrived.set()

    async def run(self) -> None:
        while await self._arrived.wait():
            self._arrived.clear()
            while self._keys:
                while not self._is_ready(self._keys[0]):
                    await asyncio.sleep(_POLL_SECONDS)
                await self._deliver(self._keys[0])
                # Once for the key to bubble up to its binding, and once for the message which that sends.
                await self._let_messages_bubble()
                await self._let_messages_bubble()
                self._keys.popleft()

    async def _let_messages_bubble(self) -> None:
        for node in (self._app.focused or self._app.screen).ancestors_with_self:
            handled = asyncio.Event()
            if node.call_later(handled.set):
                with suppress(TimeoutError):  # A widget that is being removed never answers.
                    await asyncio.wait_for(handled.wait(), _PATIENCE_SECONDS)
