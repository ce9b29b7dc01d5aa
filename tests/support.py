"""Real repositories and real runs of the command, for tests and benchmarks."""

import gc
import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[1]
SHARED = PROJECT.parent / "shared"
MEMCURATE = [sys.executable, "-m", "curator"]

needs_samples = pytest.mark.skipif(not SHARED.is_dir(), reason="the samples are not beside this checkout")


def live_objects():
    """Return every object that the garbage collector tracks, also those that `conftest.py` has frozen."""
    gc.unfreeze()
    return gc.get_objects()


def zstd_compressed(data):
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd").compress(
        data
    )


class Checkout:
    """A git repository that a test writes to and runs memcurate in."""

    def __init__(self, root, *init_options):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        if not (self.root / ".git").exists():
            self.git("init", "--quiet", "--initial-branch=main", *init_options)

    def git(self, *args, check=True, env=None):
        done = subprocess.run(
            ["git", *map(str, args)],
            cwd=self.root,
            capture_output=True,
            text=True,
            env=os.environ | (env or {}),
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Write each path's text or bytes; None deletes the file."""
        write_files(self.root, files)

    def commit(self, files=None, message="Change", date=None):
        """Write `files`, commit everything, and return the commit's id."""
        self.write(files or {})
        self.git("add", "--all")
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date} if date else {}
        self.git("commit", "--quiet", "--allow-empty", "--no-verify", "-m", message, env=dates)
        return self.git("rev-parse", "HEAD")

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        self.git("mv", old, new)

    def run(self, *args, expect=0, stdin="", env=None):
        """Run memcurate as its own process and check its exit code; `expect=None` takes any."""
        done = subprocess.run(
            [*MEMCURATE, *map(str, args)],
            cwd=self.root,
            input=stdin,
            capture_output=True,
            text=True,
            env=os.environ | (env or {}),
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert expect is None or done.returncode == expect, done.stdout + done.stderr
        return done

    def json(self, *args, expect=0):
        return json.loads(self.run(*args, expect=expect).stdout)


def write_files(folder, files):
    for name, content in files.items():
        path = Path(folder) / name
        if content is None:
            path.unlink()
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def lay_sample(home, *names):
    """Lay real programs' samples out under `home`, and return their repository."""
    subprocess.run([sys.executable, SHARED / "bin" / "lay-sample", home, *names], check=True)
    return Checkout(Path(home) / "shop")
