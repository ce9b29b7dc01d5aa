import asyncio
import gc
import threading

import pytest

from curator.errors import CuratorError
from curator.tui.session import WorkerThread

pytestmark = pytest.mark.anyio


async def test_a_job_that_fails_after_its_waiter_has_left_is_not_reported(workspace):
    reports, may_fail, thread = [], threading.Event(), WorkerThread(workspace)
    asyncio.get_running_loop().set_exception_handler(lambda _, report: reports.append(report))

    def fail(_):
        may_fail.wait()
        raise CuratorError("A filter that has been typed over")

    thread.run(fail).cancel()
    await asyncio.sleep(0)
    may_fail.set()
    await thread.drained()
    thread.close()
    gc.collect()
    assert reports == []
