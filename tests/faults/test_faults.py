import os
import shutil
import signal
import subprocess
import sys
from functools import partial

import pytest

from tests.faults.writers import write_together
from tests.sources.kit import make_rekal
from tests.support import MEMCURATE, PROJECT


def run_module(name, *args, prefix=()):
    command = [*prefix, sys.executable, "-m", f"tests.faults.{name}", *map(str, args)]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def test_eight_processes_share_a_new_store(home):
    assert write_together(home, 160) == 120


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the kills need fork")
def test_commands_survive_kills():
    assert run_module("crashes", 18, 7).startswith("18 kills")


def test_commands_survive_a_full_disk():
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*own_mounts, "true"], capture_output=True).returncode:
        pytest.skip("a small disk needs a mount namespace")
    assert "nothing lost" in run_module("full_disk", prefix=own_mounts)


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGINT")
def test_ctrl_c_ends_quietly(shop, home):
    make_rekal(home, *(f"Shelf {number} holds item {number * 7919}." for number in range(2000)))
    shop.run("scan")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell's background job ignores SIGINT, and its children would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    listing = subprocess.Popen([*MEMCURATE, "list", "--json"], cwd=shop.root, preexec_fn=heed, **pipes)
    listing.stdout.read(1)  # It has begun, and cannot end before the pipe is emptied.
    listing.send_signal(signal.SIGINT)
    _, errors = listing.communicate()
    assert (listing.returncode, errors.strip()) == (130, b"")
