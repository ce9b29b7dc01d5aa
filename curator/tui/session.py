"""The app's connections to the store, and the threads that keep slow work off the keys."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import TypeVar

from curator.review.dismissals import Dismissals
from curator.review.lists import Browser
from curator.workspace import Workspace

Result = TypeVar("Result")


class WorkerThread:
    """A thread with a workspace of its own, which does its jobs in the order given."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace.reopen()
        self.waiting = 0
        self._thread = ThreadPoolExecutor(1)

    def run(self, job: Callable[[Workspace], Result]) -> Awaitable[Result]:
        """Queue a job. It is done whether or not anyone waits for it."""
        self.waiting += 1
        future = asyncio.get_running_loop().run_in_executor(self._thread, job, self.workspace)
        future.add_done_callback(self._finished)
        return asyncio.shield(future)

    async def drained(self) -> None:
        while self.waiting:
            await asyncio.sleep(0.005)

    def close(self) -> None:
        self._thread.shutdown()
        self.workspace.close()

    def _finished(self, job: "asyncio.Future[Result]") -> None:
        self.waiting -= 1
        if not job.cancelled():
            job.exception()  # Or asyncio would print the error of a job that nobody waits for any more.


class AppSession:
    """Rows and cards are read on the app's own thread: in WAL mode a reader never waits for a writer."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.writer = WorkerThread(workspace)
        """This thread writes verdicts, in the order in which the person gave them."""
        self.lister = WorkerThread(workspace)
        self.helper = WorkerThread(workspace)
        """This thread does the work that needs git or other programs' files."""
        self.browser = Browser(self.lister.workspace)
        self.dismissals = Dismissals()
        self.all_projects = False
        self.stop_asking: Event | None = None
        """While an agent is being asked, setting this ends the run."""

    async def apart(self, job: Callable[[Workspace], Result]) -> Result:
        """Run a long job on a thread of its own, so that nothing queues behind it."""
        thread = WorkerThread(self.workspace)
        try:
            return await thread.run(job)
        finally:
            await asyncio.to_thread(thread.close)

    def follow(self, fresh: Workspace) -> None:
        """Take over the settings and project that another thread has reloaded."""
        for one in self.workspace, self.writer.workspace, self.lister.workspace, self.helper.workspace:
            one.settings, one.project, one.view = fresh.settings, fresh.project, fresh.view

    def close(self) -> None:
        if self.stop_asking:
            self.stop_asking.set()
        for thread in self.writer, self.lister, self.helper:
            thread.close()
        self.workspace.close()
