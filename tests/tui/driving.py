"""Driving the real app: on a clock that stands still, and waiting for what it does instead of sleeping."""

import asyncio
import random
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import groupby
from unittest import mock

from textual import events
from textual.keys import _character_to_key

from curator.review.group_words import title_of
from curator.tui.app import ReviewApp

TODAY = datetime(2026, 12, 1, 12, tzinfo=UTC)
_PATIENCE_SECONDS = 60


def app_on(repo, db=None, **options):
    return ReviewApp(repo, db, now=lambda: TODAY, **options)


@contextmanager
def steady_ids(seed=0):
    """Ids are random, and some are on screen."""
    numbers = random.Random(seed)
    with mock.patch("secrets.token_hex", lambda size: numbers.randbytes(size).hex()):
        yield


def find(text):
    """The keys that go to the card which holds this text."""
    return ["/", *f'"{text}"', "enter", "escape"]


def send(app, *keys):
    """All at once, as a terminal delivers a quick typist's keys."""
    for key in keys:
        name = _character_to_key(key) if len(key) == 1 else key
        app.post_message(events.Key(name, key if len(key) == 1 else None))


async def until(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "the app never got there"
        await asyncio.sleep(0.005)


def is_idle(app):
    main = app.main
    if app._exit:
        return True
    if main.pane.session is None or not (main.pane.first_look_over and main.watcher.is_resting):
        return False
    screen = app.screen
    if screen._layout_required or screen._scroll_required or screen._dirty_widgets or screen._callbacks:
        screen.check_idle()
        return False
    threads = main.session.writer, main.session.lister, main.session.helper
    workers = [one for one in app.workers if one.name != "typeahead" and not one.is_finished]
    waiting_for_answers = main.commands_running if screen is not main else 0
    nodes = [app, *screen.walk_children(with_self=True), *main.walk_children(with_self=True)]
    return (
        app.typeahead.is_empty
        and len(workers) <= waiting_for_answers
        and screen.is_ready
        and not any(thread.waiting for thread in threads)
        and not any(node.message_queue_size for node in nodes)
    )


async def settle(pilot):
    """Wait until every key has had its whole effect, background work included."""
    calm = 0
    while calm < 3:
        calm = calm + 1 if is_idle(pilot.app) else 0
        await until(lambda: is_idle(pilot.app))
        await asyncio.sleep(0.008)


async def press(pilot, *keys):
    send(pilot.app, *keys)
    await settle(pilot)


class Review:
    """An open app, as the person at it knows it."""

    def __init__(self, pilot):
        self.pilot, self.app, self.main = pilot, pilot.app, pilot.app.main

    async def press(self, *keys):
        await press(self.pilot, *keys)

    async def run(self, command):
        await self.press(":", *command, "enter")

    async def press_slowly(self, *keys):
        """Where a list is scrolled to depends on whether it was drawn between two keys."""
        for is_text, run in groupby(keys, lambda key: len(key) == 1):
            for burst in [tuple(run)] if is_text else zip(run):
                await self.press(*burst)

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    @property
    def card(self):
        return self.main.card.memory.content if self.main.card else None

    @property
    def news(self):
        return self.main.status_bar.news.plain

    @property
    def listed(self):
        """A memory's row is its text, and a group's is its title."""
        state, memories = self.main.tab_state, self.main.session.workspace.store.memories
        return [
            title_of(state.groups[key]) if key in state.groups else memories.get(key).content
            for key in state.keys
        ]
