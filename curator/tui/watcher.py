"""A thread that scans and audits in the background, and says when there is something new to show."""

import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from textual.message import Message
from textual.message_pump import MessagePump

from curator.errors import CuratorError
from curator.repo.state import head_stamp
from curator.workspace import Workspace

GLANCE_SECONDS = 0.3
"""The store and git's own files are checked this often, which costs next to nothing."""
SCAN_SECONDS = 4.0
"""The work tree and the sources are read at most this often."""
_REST_FACTOR = 30
"""After each look the thread rests this many times as long, so that it keeps no core busy."""
_LONGEST_REST = 8
"""A rest lasts at most this many times SCAN_SECONDS."""
_HUSH_SECONDS = 1.0
_PROGRESS_SECONDS = 0.1
_INTERIM_SECONDS = 3.0


@dataclass
class Working(Message):
    task: str
    done: int
    total: int | None
    is_worth_showing: bool
    """The work has taken so long that the app should list what it has found so far."""


@dataclass
class Looked(Message):
    watcher: "Watcher"
    changed: bool
    problem: str | None


class _Glance(NamedTuple):
    store: int | None
    """This value changes with each write to the store."""
    head: object
    """This value changes with each commit and each switch of branch."""


class _StoppedError(Exception):
    """This ends a scan that the app no longer waits for."""


class Watcher(threading.Thread):
    def __init__(self, workspace: Workspace, listener: MessagePump, *, scans: bool) -> None:
        super().__init__(daemon=True)
        self.workspace = workspace.reopen()
        self._listener, self._scans = listener, scans
        self._woken = threading.Event()
        self._scan_asked = self._stopping = False
        self.unreadable = 0
        """The last scan could not read this many sources."""
        self.all_projects = False
        """While this is set, the other projects are audited too."""
        self.place = ""
        """The top bar shows this branch and commit."""
        self._next_interim = math.inf
        self._looking = True
        self._seen = self._glance()
        self._last_look = self._next_full_look = self._hushed_until = self._quiet_until = 0.0

    @property
    def is_resting(self) -> bool:
        return not (self._looking or self._woken.is_set())

    def start_once(self) -> None:
        if self.ident is None and not self._stopping:
            self.start()

    def wake(self, *, scan: bool = False) -> None:
        self._scan_asked |= scan
        self._woken.set()

    def hush(self) -> None:
        """Note that a key was pressed. Background work then waits for a pause in the typing."""
        self._hushed_until = time.monotonic() + _HUSH_SECONDS

    def stop(self) -> None:
        self._stopping = True
        self._woken.set()

    def run(self) -> None:
        with self.workspace, suppress(_StoppedError):
            while not self._stopping:
                self._looking = True
                self._woken.clear()
                self._listener.post_message(self._look())
                self._last_look, self._looking = time.monotonic(), False
                while not (self._woken.wait(GLANCE_SECONDS) or self._is_time_to_look()):
                    pass

    def _is_time_to_look(self) -> bool:
        """A new HEAD waits for no pause, since it changes what the next verdict rests on."""
        now, glance = time.monotonic(), self._glance()
        if now < self._hushed_until:
            return glance.head != self._seen.head
        return now > self._next_full_look or glance != self._seen

    def _glance(self) -> _Glance:
        store = None
        with suppress(CuratorError):
            store = self.workspace.store.db.outside_version()
        return _Glance(store, head_stamp(self.workspace.repo))

    def _look(self) -> Looked:
        start, glance, is_first = time.monotonic(), self._glance(), not self._last_look
        changed, self._seen = glance != self._seen, glance
        is_full = start > self._next_full_look
        scans, self._scan_asked = self._scan_asked or (is_full and self._scans), False
        # A look that is over at once shows no progress, so that an idle app does not flicker.
        self._quiet_until = -math.inf if is_first else start + 0.5
        self._next_interim, problem = start + _INTERIM_SECONDS, None
        try:
            repo = self.workspace.repo
            self.place = f"{repo.branch() or 'detached'} {(repo.head() or '')[:8]}".strip()
            changed |= self._catch_up(scans)
            if self.all_projects and (is_full or scans):
                others_changed, problem = self._catch_up_elsewhere()
                changed |= others_changed
        except (CuratorError, OSError) as error:
            problem = str(error)
        if is_full:
            rest = (
                0
                if is_first
                else min((time.monotonic() - start) * _REST_FACTOR, SCAN_SECONDS * _LONGEST_REST)
            )
            self._next_full_look = time.monotonic() + max(rest, SCAN_SECONDS)
        return Looked(self, changed, problem)

    def _catch_up(self, scans: bool) -> bool:
        from curator.ingest.refresh import refresh  # Imported late: after the first paint.
        from curator.ingest.scan import scan

        results = scan(self.workspace, self._report) if scans else []
        if scans:
            self.unreadable = sum(result.error is not None for result in results)
        refreshed = refresh(self.workspace, self._report)
        return refreshed or any(result.new or result.edited or result.vanished for result in results)

    def _catch_up_elsewhere(self) -> tuple[bool, str | None]:
        """Return whether another project has changed, and why one could not be audited."""
        from curator.ingest.any_folder import in_other_projects
        from curator.ingest.refresh import refresh

        changes = []
        problems = in_other_projects(
            self.workspace, lambda other: changes.append(refresh(other, self._report))
        )
        return any(changes), next(iter(problems), None)

    def _report(self, task: str, done: int, total: int | None) -> None:
        if self._stopping:
            raise _StoppedError
        now = time.monotonic()
        if now >= self._quiet_until:
            self._quiet_until, is_worth_showing = now + _PROGRESS_SECONDS, now > self._next_interim
            if is_worth_showing:
                self._next_interim = now + _INTERIM_SECONDS * 4
            self._listener.post_message(Working(task, done, total, is_worth_showing))
