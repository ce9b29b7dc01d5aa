import gc
import os

import pytest
from hypothesis.internal.conjecture import providers

from curator.ingest.outside_changes import open_workspace
from tests.agents.real_clients import bare_agent  # noqa: F401 (It is a fixture.)
from tests.support import Checkout

# Everything else goes, so that no client's or store's path variable can lead a test to real data.
KEPT_VARIABLES = ("PATH", "TMPDIR", "SYSTEMROOT", "PYTEST_", "PIP_", "UV_", "NPM_", "npm_", "SSL_", "HF_")
# Besides a name, the kind of personal settings that change what git prints.
GIT_SETTINGS = """
[user]
name = Dev
email = dev@example.com
[gc]
auto = 0
[blame]
ignoreRevsFile = .git-blame-ignore-revs
showEmail = true
[color]
diff = always
[diff]
external = false
noprefix = true
renames = false
[i18n]
logOutputEncoding = GBK
[log]
date = relative
decorate = full
showRoot = false
"""

# Hypothesis draws on the constants of whichever modules are loaded, so a seeded run would depend on earlier tests.
providers._get_local_constants = providers.Constants


def pytest_collection_finish():
    # The garbage collector would otherwise walk every module and test again and again.
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return throwaway_home(tmp_path, monkeypatch)


def throwaway_home(tmp_path, monkeypatch):
    """Make a home folder, in an environment that points nowhere else."""
    for name in list(os.environ):
        if not name.startswith(KEPT_VARIABLES):
            monkeypatch.delenv(name)
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    (folder / ".gitconfig").write_text(GIT_SETTINGS)
    settings = {
        "HOME": folder,
        "USERPROFILE": folder,
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "GIT_CONFIG_NOSYSTEM": 1,
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    return folder


@pytest.fixture
def shop(home):
    """An empty repository named shop."""
    return Checkout(home / "shop")


@pytest.fixture
def workspace(shop):
    """The shop with one commit, opened on a new store. `workspace.now` can be set to another clock."""
    shop.commit({"README.md": "# Shop\n"})
    with open_workspace(shop.root) as opened:
        yield opened
