import shutil
from contextlib import asynccontextmanager

import pytest

from curator.demo import build_demo
from curator.ingest.outside_changes import open_workspace
from curator.tui import watcher
from tests.tui.driving import TODAY, Review, app_on, settle, steady_ids


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def looks_only_when_woken(monkeypatch):
    """A look that the clock starts would land before a check on one run, and after it on another."""
    monkeypatch.setattr(watcher, "GLANCE_SECONDS", 3600)


@pytest.fixture(scope="session")
def demo_place(tmp_path_factory):
    return tmp_path_factory.mktemp("demo").resolve()


@pytest.fixture
def demo(demo_place, monkeypatch):
    """The demo, built once and put back for each test. Its store knows its paths, so it cannot move."""
    home, pristine = demo_place / "home", demo_place / "pristine"
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(home))
    with steady_ids():
        if not pristine.exists():
            build_demo(home, TODAY)
            shutil.copytree(home, pristine)
        shutil.rmtree(home)
        shutil.copytree(pristine, home)
    with steady_ids(seed=1), open_workspace(home / "shop", home / "memcurate.db") as workspace:
        workspace.now = lambda: TODAY
        yield workspace


@pytest.fixture
def empty(shop):
    shop.commit({"src/cart.py": "def total():\n    return 0\n"}, date="2026-11-01T12:00:00Z")
    with steady_ids(), open_workspace(shop.root) as workspace:
        workspace.now = lambda: TODAY
        yield workspace


@pytest.fixture
def review():
    """Opens the app on a workspace's repository and store."""

    @asynccontextmanager
    async def opened(workspace, size=(120, 32), **options):
        app = app_on(workspace.repo.root, workspace.store.path, **options)
        async with app.run_test(size=size) as pilot:
            await settle(pilot)
            yield Review(pilot)

    return opened
