"""The app with 90,000 memories, as a real process on a pseudo-terminal: `python -m tests.benchmarks.app`.

The CPU of a key is the whole process's, background threads and git included. It is read from /proc (Linux).
"""

import os
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.landfill import Recipe, lay_landfill
from tests.benchmarks.measure import Run, median, report, throwaway_home
from tests.support import MEMCURATE
from tests.tui.terminal import Terminal

EMPTY_APP = """
import typer
def main():
    from textual.app import App
    from textual.widgets import Static
    class Empty(App):
        def compose(self):
            yield Static("painted")
    Empty().run()
typer.run(main)
"""
FRAME, FIRST_CARD = "Health", "Expires"
KEY_SECONDS = 0.25
"""Four keys a second: faster than anyone reads cards."""


class TimedTerminal(Terminal):
    def __init__(self, command, home):
        self._start = time.perf_counter()
        super().__init__(command, home / "shop", {"HOME": str(home)})

    def watch(self, seconds):
        """The CPU seconds spent meanwhile."""
        before, end = self._cpu(), time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.read(left)
        self.output = ""
        return self._cpu() - before

    def press(self, key, seconds=KEY_SECONDS):
        before = self._cpu()
        self.type(key)
        self.watch(seconds)
        return self._cpu() - before

    def rest(self):
        """The CPU seconds spent until the app is quiet."""
        spent = [self.watch(1) for _ in range(6)]  # The lists are read again up to five seconds after a key.
        while sum(spent[-2:]) > 0.15:
            spent.append(self.watch(1))
        return sum(spent)

    def wait_after(self, key):
        """The seconds until the cursor is drawn in its new place."""
        self.watch(KEY_SECONDS)
        start = time.perf_counter()
        self.type(key)
        self.wait_for("▌")
        return time.perf_counter() - start

    def peak(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def stop(self):
        wall, peak = time.perf_counter() - self._start, self.peak()
        os.kill(self.process.pid, signal.SIGKILL)
        usage = os.wait4(self.process.pid, 0)[2]
        self.close()
        return Run(wall, usage.ru_utime + usage.ru_stime, peak)

    def _cpu(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def scanned_home(folder, size):
    """`size` distinct memories, a fifth of them junk, all in the queue."""
    stale, leftovers, near_copies = size // 60 * 3, size // 7, size // 200
    recipe = Recipe(size - stale - leftovers - near_copies, stale, leftovers, near_copies, copies=size // 100)
    folder.mkdir()
    repo, environment = lay_landfill(folder, recipe), os.environ | {"HOME": str(folder)}
    for verb in ["scan"], ["list", "id:none"]:
        subprocess.run([*MEMCURATE, *verb], cwd=repo, env=environment, check=True, capture_output=True)
    return folder


def until(command, home, text):
    terminal = TimedTerminal(command, home)
    terminal.wait_for(text)
    return terminal.stop()


def first_paints(small, large, repeats=7):
    cases = {
        "empty": ([sys.executable, "-c", EMPTY_APP], small, "painted"),
        ("frame", "small"): (MEMCURATE, small, FRAME),
        ("frame", "large"): (MEMCURATE, large, FRAME),
        ("card", "small"): (MEMCURATE, small, FIRST_CARD),
        ("card", "large"): (MEMCURATE, large, FIRST_CARD),
    }
    rounds = [{name: until(*case) for name, case in cases.items()} for _ in range(repeats)]
    runs = {name: median(one[name] for one in rounds) for name in cases}
    for what, name, budget in ("frame", "First paint", 1.2), ("card", "First rows and card", 1.3):
        report(f"{name}, against an empty app", runs[what, "large"], runs["empty"], 1.5)
        report(f"{name}, against a hundredth of the store", runs[what, "large"], runs[what, "small"], budget)


def keys(home):
    terminal = TimedTerminal(MEMCURATE, home)
    terminal.wait_for(FIRST_CARD)
    terminal.rest()
    print(f"Idle: {terminal.watch(10) * 100:.0f} ms of CPU a second")
    for name, pressed in ("Move", "j" * 40), ("Page", ["\x1b[6~"] * 20), ("Verdict", "ab" * 20):
        _tell(name, [terminal.press(key) for key in pressed], 50)
        print(f"  then {terminal.rest() * 1000:.0f} ms until quiet")
    for typed in "timestamps ledger", "is:conflict path:src/tax", "exponentail":
        terminal.press("/")
        _tell(f"Filter {typed!r}", [terminal.press(key, 0.6) for key in typed], 100)
        terminal.press("\x1b")
        terminal.rest()
    for key in "bb/":
        terminal.press(key)
    _tell("Filter straight after verdicts", [terminal.press(key, 0.6) for key in "ledger"], 100)
    terminal.press("\x1b")
    terminal.rest()
    print(f"Peak memory: {terminal.peak():.0f} MB (target 200)")
    subprocess.run(
        ["git", "commit", "--quiet", "--allow-empty", "-m", "Move on"], cwd=home / "shop", check=True
    )
    terminal.wait_for("Auditing")
    waits = [terminal.wait_after("j") for _ in range(20)]
    print(
        f"A move while everything is audited again: shown after {statistics.median(waits) * 1000:.0f} ms (wall)"
    )
    terminal.rest()
    print(f"Peak memory after that audit: {terminal.stop().megabytes:.0f} MB (target 200)")


def _tell(name, costs, target):
    middle, mean, most = (1000 * measure(costs) for measure in (statistics.median, statistics.mean, max))
    print(
        f"{name}: median {middle:.0f} ms, mean {mean:.0f}, at most {most:.0f} (target {target})", flush=True
    )


def main(size=90_000):
    with throwaway_home() as home:
        small, large = scanned_home(home / "small", size // 100), scanned_home(home / "large", size)
        first_paints(small, large)
        keys(large)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
