"""A first scan of transcripts against `json.loads` on every line, and a rescan against the floor.

    python -m tests.benchmarks.transcripts [MEGABYTES] [--from FOLDER]

The sessions are made up: a third each by Claude Code, Codex and Kimi Code, timed together and then apart.
With --from, the Claude Code transcripts under FOLDER are scanned instead.
"""

import argparse
import json
import random
import re
import shutil
import sys
from pathlib import Path

from curator.transcripts.discovery import reader_for
from curator.transcripts.readers.claude_code import ClaudeCode
from tests.benchmarks.busy_sessions import BusyClaude, BusyCodex, BusyKimiCode, write_turn
from tests.benchmarks.measure import against_floor, median, report, run, throwaway_home
from tests.support import MEMCURATE, Checkout
from tests.transcripts.sessions import ClaudeSession, CodexSession

PARSE_EVERY_LINE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    with path.open("rb") as file:
        for line in file:
            try:
                json.loads(line)
            except ValueError:
                pass
"""
CLIENTS = {BusyClaude: "CLAUDE_CONFIG_DIR", BusyCodex: "CODEX_HOME", BusyKimiCode: "KIMI_CODE_HOME"}
"""With the variable that moves each one's folder."""


def write_sessions(shop, kind, megabytes):
    rng, written = random.Random(1), 0
    while written < megabytes * 1e6:
        session = kind(shop.root)
        for _ in range(rng.randrange(1, 14)):
            write_turn(rng, session)
        written += session.save().stat().st_size


def copy_sessions(shop, folder):
    """As if they had run in this repository."""
    cwd = b'"cwd":' + json.dumps(str(shop.root)).encode()
    for source in sorted(folder.rglob("*.jsonl")):
        if reader_for(source) is not ClaudeCode:
            continue
        ClaudeSession(shop.root).save().write_bytes(
            re.sub(rb'"cwd": ?"[^"]*"', lambda _: cwd, source.read_bytes())
        )


def first_scan(name, folder, shop, env=None, repeats=3):
    size, pairs = sum(path.stat().st_size for path in folder.rglob("*.jsonl")), []
    for attempt in range(repeats):
        scan = [*MEMCURATE, "scan", "--db", Path.home() / f"{name} {attempt}.db"]
        pairs.append((run(scan, shop.root, env), run([sys.executable, "-c", PARSE_EVERY_LINE, folder])))
    report(
        f"{name}, {size / 1e6:,.0f} MB",
        median(ours for ours, _ in pairs),
        median(base for _, base in pairs),
        1.0,
    )


def first_scan_of_each(home, shop):
    for kind in CLIENTS:
        others = {variable: str(home / "nothing") for other, variable in CLIENTS.items() if other is not kind}
        folder = home / kind(shop.root).path.relative_to(home).parts[0]
        first_scan(f"Only {kind.client}", folder, shop, others)


def add_long_line(shop):
    session = ClaudeSession(shop.root)
    session.run("cat build.log", 0, 'step "ok" \N{ROCKET}\n' * (25_000_000 // 18))
    session.say("Never commit the build log.")
    session.save()


def rescan(home, shop):
    """A quarter of the files are Codex's for another repository, which only a look inside tells."""
    for folder in ".claude", ".codex", ".kimi-code":
        shutil.rmtree(home / folder, ignore_errors=True)
    for number in range(2500):
        for session in ClaudeSession(shop.root), CodexSession(shop.root if number % 2 else home / "blog"):
            session.say(f"Look at ticket {number}")
            session.reply("Done.")
            session.save()
    shop.run("scan")
    report("Unchanged rescan of 5,000 files", *against_floor([*MEMCURATE, "scan"], shop.root), 2.0)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("megabytes", type=int, nargs="?", default=1000)
    parser.add_argument("--from", dest="folder", type=Path)
    arguments = parser.parse_args()
    with throwaway_home() as home:
        shop = Checkout(home / "shop")
        shop.commit({"README.md": "Shop\n"})
        if arguments.folder:
            copy_sessions(shop, arguments.folder)
        else:
            for kind in CLIENTS:
                write_sessions(shop, kind, arguments.megabytes / len(CLIENTS))
        first_scan("First scan", home, shop)
        if not arguments.folder:
            first_scan_of_each(home, shop)
        add_long_line(shop)
        first_scan("The same with a line of 50 MB", home, shop, repeats=1)
        rescan(home, shop)


if __name__ == "__main__":
    main()
