"""A first scan of transcripts against `json.loads` on every line, and a rescan against the floor.

    python -m tests.benchmarks.transcripts [MEGABYTES] [--from FOLDER]

The sessions are made up, with the mix of rows and sizes found in public Claude Code transcripts.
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
from tests.benchmarks.measure import against_floor, median, report, run, throwaway_home
from tests.support import MEMCURATE, PROJECT, Checkout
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
SOURCE_LINES = [
    line for path in sorted(PROJECT.glob("curator/*/*.py")) for line in path.read_text().splitlines()
]
THINGS = ["cart", "invoice", "session", "search", "export", "webhook", "coupon", "login", "ledger", "upload"]
REQUESTS = [
    "can you look at why the {0} test fails on CI? it passed before the {1} change",
    "ok, now do the same for {0}. don't touch the {1} page for now",
    "the {0} button should always be disabled while the {1} form is saving",
    "commit that and push",
    "I get this when I open {0}:\nTypeError: Cannot read properties of undefined (reading '{1}')\n    at f (a.js:1:2)",
    "I think we should split the {0} handler. It does too much, and the {1} part is hard to follow. What do you say?",
]
RULES = [
    "no, never mock the {0} service in {1} tests",
    "we use `{0}-cli` for the {1} migrations, remember that",
]


def code(rng, size):
    start = rng.randrange(len(SOURCE_LINES) - 1000)
    return "\n".join(SOURCE_LINES[start : start + min(1000, 1 + int(rng.expovariate(40 / size)))])


def write_turn(rng, session):
    things = rng.sample(THINGS, 2)
    session.say(rng.choice(RULES if rng.random() < 0.05 else REQUESTS).format(*things))
    for _ in range(rng.randrange(2, 18)):
        if rng.random() < 0.6:
            session.assistant({"type": "thinking", "thinking": code(rng, 700), "signature": "s" * 700})
        if rng.random() < 0.5:
            session.reply(
                f"The {things[0]} code reads its settings too early, so I will move that call. " * 3
            )
        kind = rng.random()
        if kind < 0.3:
            session.run(f"go test ./{rng.choice(THINGS)}/...", int(rng.random() < 0.1), code(rng, 1500))
        elif kind < 0.55:
            edit = {"file_path": "src/a.go", "old_string": code(rng, 500), "new_string": code(rng, 700)}
            session.call("Edit", edit, code(rng, 4000))
        else:
            session.call("Read", {"file_path": "src/a.go"}, code(rng, 8000))
        for _ in range(rng.randrange(2)):
            session.row("progress", data={"type": "agent_progress", "message": {"content": code(rng, 7000)}})


def write_sessions(shop, megabytes):
    rng, written = random.Random(1), 0
    while written < megabytes * 1e6:
        session = ClaudeSession(shop.root)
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


def first_scan(name, home, shop, repeats=3):
    pairs = []
    for attempt in range(repeats):
        scan = [*MEMCURATE, "scan", "--db", home / f"{name} {attempt}.db"]
        pairs.append((run(scan, shop.root), run([sys.executable, "-c", PARSE_EVERY_LINE, home / ".claude"])))
    report(name, median(ours for ours, _ in pairs), median(base for _, base in pairs), 1.0)


def add_long_line(shop):
    session = ClaudeSession(shop.root)
    session.run("cat build.log", 0, 'step "ok" \N{ROCKET}\n' * (25_000_000 // 18))
    session.say("Never commit the build log.")
    session.save()


def rescan(home, shop):
    """A quarter of the files are Codex's for another repository, which only a look inside tells."""
    shutil.rmtree(home / ".claude")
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
            write_sessions(shop, arguments.megabytes)
        size = sum(path.stat().st_size for path in (home / ".claude").rglob("*.jsonl"))
        first_scan(f"First scan of {size / 1e6:,.0f} MB", home, shop)
        add_long_line(shop)
        first_scan("The same with a line of 50 MB", home, shop, repeats=1)
        rescan(home, shop)


if __name__ == "__main__":
    main()
