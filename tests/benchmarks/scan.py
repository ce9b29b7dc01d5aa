"""A first scan of a large store against a plain copy with a full-text index, and an unchanged rescan.

python -m tests.benchmarks.scan [ROWS]
"""

import json
import random
import sqlite3
import sys
from contextlib import closing
from datetime import datetime, timedelta
from itertools import accumulate

from tests.benchmarks.measure import against_floor, median, report, run, throwaway_home
from tests.sources.kit import make_rekal
from tests.support import MEMCURATE, PROJECT, Checkout

ROWS = 90_000
REPEATS = 3

PLAIN_COPY = """
import sqlite3, sys
copy = sqlite3.connect(sys.argv[2])
copy.executescript('''
    CREATE TABLE memories (id TEXT PRIMARY KEY, content, project, tags, created_at, updated_at);
    CREATE VIRTUAL TABLE search USING fts5 (content, tags, project, content = 'memories');
''')
with copy:
    rows = sqlite3.connect(sys.argv[1]).execute("SELECT * FROM memories")
    copy.executemany("INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?)", rows)
    copy.execute("INSERT INTO search (search) VALUES ('rebuild')")
"""

WITHOUT_RELATING = """
from curator.cli.main import main
from curator.ingest import relate
relate.relate = lambda *_: None
main()
"""

_TEMPLATES = (
    "Always {} the {} before {} in the {} {}, and never {} the {}.",
    "The {} {} is handled by {}_{}() in src/{}/{}.py since the {} change.",
    "We decided to {} {} with {} because the {} {} was too {} for {}.",
    "Run `pnpm {}` when the {} or {} of a {} {} fails with {} {}.",
    "{} {} uses {} for {}; its {} lives beside the {} {}.",
)


def sentences(count, chance):
    """Made-up words, as uneven in frequency as real ones. One text in fifty is a small edit of another."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    words = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(20_000)]
    weights = list(accumulate(1 / (rank + 10) for rank in range(len(words))))
    texts = []
    for number in range(count):
        if number % 50 == 49:
            texts.append(f"{chance.choice(texts)[:-1]} {chance.choice(words)}.")
        else:
            texts.append(chance.choice(_TEMPLATES).format(*chance.choices(words, cum_weights=weights, k=7)))
    return texts


def build_store(home, count):
    chance, start = random.Random(1), datetime.now() - timedelta(days=200)
    path = make_rekal(home)
    with closing(sqlite3.connect(path)) as db, db:
        for number, text in enumerate(sentences(count, chance)):
            saved = (start + timedelta(days=200 * number / count)).isoformat(" ", "seconds")
            tags = json.dumps(chance.sample(["api", "cart", "ci", "db", "deploy", "style", "tests"], 2))
            row = (f"{chance.getrandbits(64):016x}", text, "shop", tags, saved, saved)
            db.execute("INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?)", row)
    return path


def main(count=ROWS):
    with throwaway_home() as home:
        shop = Checkout(home / "shop")
        shop.commit({"src/cart.py": "def total(): ...\n"})
        store = build_store(home, count)
        scan = ["scan", "--repo", shop.root, "--db"]
        copies, unrelated, whole = [], [], []
        for turn in range(REPEATS):
            copies.append(run([sys.executable, "-c", PLAIN_COPY, store, home / f"copy-{turn}.db"]))
            unrelated.append(
                run([sys.executable, "-c", WITHOUT_RELATING, *scan, home / f"a-{turn}.db"], PROJECT)
            )
            whole.append(run([*MEMCURATE, *scan, home / f"b-{turn}.db"], PROJECT))
        report(f"First scan of {count:,} rows, without relating", median(unrelated), median(copies), 12)
        report(f"First scan of {count:,} rows", median(whole), median(copies), 20)
        report("Unchanged rescan", *against_floor([*MEMCURATE, *scan, home / "b-0.db"], PROJECT), 1.5)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
