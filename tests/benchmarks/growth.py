"""Each reader at a usual size and at ten times that. Linear growth gives ratios of ten or less.

python -m tests.benchmarks.growth [CASE]...
"""

import csv
import io
import json
import random
import secrets
import sys
import tempfile
from functools import partial

from tests.benchmarks.measure import median, run, throwaway_home
from tests.benchmarks.scan import sentences
from tests.support import MEMCURATE, Checkout
from tests.transcripts.sessions import ClaudeSession

REPEATS = 3
ENTRIES_PER_HEADING = 20
AWKWARD_PIECES = (" ", "a", "1", "a.", "a/", "a_", "-", "`", "[", "(", "*", "://", "pass=", "never ", "用")


def texts(count):
    return sentences(count, random.Random(1))


def markdown(count):
    lines = []
    for number, text in enumerate(texts(count)):
        if number % ENTRIES_PER_HEADING == 0:
            lines.append(f"\n## Part {number}\n")
        lines.append(f"- {text}")
    return "\n".join(lines) + "\n"


def awkward_line(length):
    """Long runs of what makes a careless pattern backtrack."""
    share = length // len(AWKWARD_PIECES)
    return "- Always run " + "".join(piece * (share // len(piece)) for piece in AWKWARD_PIECES) + "\n"


def json_lines(count):
    records = ({"id": number, "memory": text, "project": "shop"} for number, text in enumerate(texts(count)))
    return "".join(json.dumps(record) + "\n" for record in records)


def spreadsheet(count):
    file = io.StringIO()
    rows = ((number, text, "shop", "2026-03-14") for number, text in enumerate(texts(count)))
    csv.writer(file, delimiter=";").writerows([("id", "content", "project", "created_at"), *rows])
    return file.getvalue()


def scan_of(name, make, shop, size):
    shop.write({name: make(size)})
    return ["scan", name]


def audit_of(make, shop, size):
    shop.commit({"AGENTS.md": make(size)})
    return ["audit"]


def scan_of_transcript(shop, turns):
    session = ClaudeSession(shop.root)
    for text in texts(turns):
        session.say(text)
        session.run("pnpm test", output=f"{text}\n" * 40)
        session.reply(text)
    session.save()
    return ["scan"]


def scan_of_long_prompt(shop, length):
    session = ClaudeSession(shop.root)
    session.say(awkward_line(length))
    session.save()
    return ["scan"]


CASES = {
    "markdown-scan": (partial(scan_of, "notes.md", markdown), 1000, "entries"),
    "markdown-audit": (partial(audit_of, markdown), 1000, "entries"),
    "json-lines": (partial(scan_of, "export.jsonl", json_lines), 3000, "records"),
    "csv": (partial(scan_of, "export.csv", spreadsheet), 3000, "rows"),
    "transcript": (scan_of_transcript, 500, "turns"),
    "long-line-scan": (partial(scan_of, "notes.md", awkward_line), 9900, "characters"),
    "long-line-audit": (partial(audit_of, awkward_line), 9900, "characters"),
    "long-line-prompt": (scan_of_long_prompt, 9900, "characters"),
}


def first_run(prepare, size, cache):
    """In a new repository, with no store yet."""
    with throwaway_home() as home:
        shop = Checkout(home / "shop")
        shop.commit({"src/cart.py": "def total(): ...\n"})
        return run([*MEMCURATE, *prepare(shop, size)], cwd=shop.root, env={"XDG_CACHE_HOME": cache})


def add_of_a_token(shop, size):
    return ["add", f"The build is tagged {secrets.token_urlsafe(size)}."]


def main(names, repeats=REPEATS):
    with tempfile.TemporaryDirectory() as cache:
        first_run(add_of_a_token, 32, cache)  # The secret scanner compiles its rules once per installation.
        for name in names or CASES:
            prepare, size, unit = CASES[name]
            start, usual, large = (
                median(first_run(prepare, amount, cache) for _ in range(repeats))
                for amount in (1, size, 10 * size)
            )
            time = f"{usual.cpu:.2f} s and {large.cpu:.2f} s, of which {start.cpu:.2f} s to start"
            print(
                f"{name}, {size:,} and {10 * size:,} {unit}: {large.cpu / usual.cpu:.1f}x CPU ({time}), "
                f"{large.megabytes / usual.megabytes:.1f}x memory ({usual.megabytes:.0f} and {large.megabytes:.0f} MB)",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
