"""Timing whole processes against the floor."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

# sqlite-utils imports numpy and pandas where they are installed, which would make the floor easier to meet.
_FLOOR_PROGRAM = """
import sys, typer
sys.modules.update(numpy=None, pandas=None)
def main():
    import git, sqlite_utils
typer.run(main)
"""
FLOOR = [sys.executable, "-c", _FLOOR_PROGRAM]
"""A Typer command that only imports git and sqlite-utils."""

# A child's peak memory starts at its parent's, so a small process starts the command and reports on it.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
cpu = usage.ru_utime + usage.ru_stime
print(time.perf_counter() - start, cpu, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float
    """Seconds, children included. Steadier than `wall` on a busy machine."""
    megabytes: float
    status: int = 0


def run(command, cwd=None, env=None, allowed=(0, 1)):
    done = subprocess.run(
        [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=True,
    )
    wall, cpu, peak, status = done.stdout.split()
    assert int(status) in allowed and "Traceback" not in done.stderr, done.stderr
    return Run(
        float(wall), float(cpu), int(peak) / (1024**2 if sys.platform == "darwin" else 1024), int(status)
    )


def median(runs):
    runs = list(runs)
    middle = [statistics.median(getattr(one, name) for one in runs) for name in ("wall", "cpu")]
    return Run(*middle, max(one.megabytes for one in runs))


def against_floor(command, cwd=None, env=None, repeats=7):
    """The medians of a command and of the floor, run in turn so that both meet the same load."""
    pairs = [(run(command, cwd, env), run(FLOOR)) for _ in range(repeats)]
    return median(ours for ours, _ in pairs), median(floor for _, floor in pairs)


def timed(work):
    """One call's time in this process."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return Run(time.perf_counter() - wall, time.process_time() - cpu, 0)


def report(name, ours, base, target):
    memory = f", {ours.megabytes:.0f} MB" if ours.megabytes else ""
    print(
        f"{name}: {ours.cpu / base.cpu:.2f}x CPU, {ours.wall / base.wall:.2f}x wall (target {target}x); "
        f"{ours.cpu:.3f} s against {base.cpu:.3f} s{memory}",
        flush=True,
    )


@contextmanager
def throwaway_home():
    """Point this process and its children at an empty home folder, and at nothing else."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        (home / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n")
        os.environ.clear()
        os.environ.update(PATH=before["PATH"], HOME=str(home), LANG="C.UTF-8")
        try:
            yield home
        finally:
            os.environ.clear()
            os.environ.update(before)
