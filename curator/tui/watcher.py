"""Following the world: a thread that scans and audits, and says when there is something new to show."""

import threading
import time
from dataclasses import dataclass

from textual.message import Message
from textual.message_pump import MessagePump

from curator.curation.workspace import Workspace
from curator.errors import CuratorError

LOOK_SECONDS = 1.0
SCAN_SECONDS = 5.0
_REST_FACTOR = 10
"""Work is followed by a rest this many times as long, so that a large repository keeps no core busy."""
_LONGEST_REST = 10
"""Times the usual rest."""
_PROGRESS_SECONDS = 0.1


@dataclass
class Working(Message):
    task: str
    done: int
    total: int | None


@dataclass
class Looked(Message):
    """One round is over."""

    watcher: "Watcher"
    changed: bool
    place: str
    """The branch and commit."""
    problem: str | None


class _Stopped(Exception):  # noqa: N818
    """Unwinds a scan that the app no longer waits for."""


class Watcher(threading.Thread):
    def __init__(self, workspace: Workspace, listener: MessagePump, *, scans: bool) -> None:
        super().__init__(daemon=True)
        self.workspace = workspace.reopen()
        self._listener = listener
        self._scans = scans
        self._next_scan = 0.0 if scans else float("inf")
        self._woken = threading.Event()
        self._stopping = False
        self._seen: tuple[int, str] | None = None
        self._quiet_until = 0.0
        self._is_first = True
        self._looking = True

    @property
    def is_resting(self) -> bool:
        return not (self._looking or self._woken.is_set())

    def start_once(self) -> None:
        if self.ident is None and not self._stopping:
            self.start()

    def wake(self, *, scan: bool = False) -> None:
        if scan:
            self._next_scan = 0.0
        self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self._woken.set()

    def run(self) -> None:
        with self.workspace:
            while not self._stopping:
                self._looking = True
                self._woken.clear()
                try:
                    rest = self._look()
                except _Stopped:
                    return
                self._looking = False
                self._woken.wait(rest)

    def _look(self) -> float:
        """One round. Returns how long to rest."""
        from curator.curation.refresh import refresh  # Imported late, here and below: after the first paint.

        workspace, problem, changed, rest = self.workspace, None, False, LOOK_SECONDS
        # A round that is over at once shows no progress, so that an idle app does not flicker.
        self._quiet_until = time.monotonic() + (0 if self._is_first else 0.5)
        place = ""
        try:
            place = self._place()
            changed = time.monotonic() >= self._next_scan and self._scan()
            start = time.monotonic()
            changed |= refresh(workspace, self._report)
            rest = _rest_after(start, LOOK_SECONDS)
            seen = (workspace.store.db.outside_version(), place)
            changed, self._seen = changed or seen != self._seen, seen
        except (CuratorError, OSError) as error:
            problem, changed, rest = str(error), self._is_first, SCAN_SECONDS
        self._is_first = False
        self._listener.post_message(Looked(self, changed, place, problem))
        return rest

    def _scan(self) -> bool:
        from curator.curation.scan import scan

        start = time.monotonic()
        results = scan(self.workspace, self._report)
        changed = any(result.new or result.edited or result.vanished for result in results)
        rest = SCAN_SECONDS if changed else _rest_after(start, SCAN_SECONDS)
        self._next_scan = time.monotonic() + rest if self._scans else float("inf")
        return changed

    def _place(self) -> str:
        repo = self.workspace.repo
        return f"{repo.branch() or 'detached'} {(repo.head() or '')[:8]}".strip()

    def _report(self, task: str, done: int, total: int | None) -> None:
        if self._stopping:
            raise _Stopped
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _PROGRESS_SECONDS
            self._listener.post_message(Working(task, done, total))


def _rest_after(start: float, usual: float) -> float:
    return min(max((time.monotonic() - start) * _REST_FACTOR, usual), usual * _LONGEST_REST)
