"""Relating a landfill: growth, the cost against comparing all pairs, late arrivals, and copies.

Run as `python -m tests.benchmarks.relate [SIZE]`. The comparison with `cdist` needs numpy.
"""

import itertools
import random
import re
import shutil
import sqlite3
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

from rapidfuzz import fuzz, process

from curator.ingest.outside_changes import open_workspace
from curator.ingest.relate import relate
from curator.relations.tokens import chunk_tokens
from tests.benchmarks.measure import Run, median, report, run, throwaway_home, timed
from tests.support import Checkout

COPIES = 668
RELATE = """
import sys
from pathlib import Path
from curator.ingest.relate import relate
from curator.workspace import Workspace
relate(Workspace.open(db=Path(sys.argv[1])))
"""
PROSE = re.compile(r"^[ \t#]*([A-Za-z][\w`(),.'/-]*(?: [\w`(),.'/-]+){6,})$", re.MULTILINE)


def real_texts(size):
    """Lines of prose from Python's own library, topped up with spliced ones; 2% are one-word edits."""
    chance = random.Random(1)
    library = Path(sysconfig.get_path("stdlib"))
    files = sorted(path for path in library.rglob("*.py") if "site-packages" not in path.parts)
    lines = sorted({line for path in files for line in PROSE.findall(path.read_text(errors="replace"))})
    chance.shuffle(lines)
    texts = dict.fromkeys(lines[: size // 2])
    while len(texts) < size * 0.98:
        first, second = (line.split() for line in chance.sample(lines, 2))
        texts[" ".join(first[:7] + second[-7:])] = None
    originals = list(texts)
    while len(texts) < size:
        words = chance.choice(originals).split()
        words.insert(chance.randrange(len(words)), chance.choice(("always", "never", "the", "quickly")))
        texts[" ".join(words)] = None
    return chance.sample(list(texts), size)


def form_texts(size):
    """The worst case for blocking: one sentence, filled in from a small vocabulary."""
    chance = random.Random(2)
    services = ["billing", "cart", "search", "ledger", "mail", "export", "stock", "audit", "report", "media"]
    verbs = ["caches", "signs", "batches", "compresses", "archives", "replays", "samples", "encrypts"]
    things = ["invoices", "events", "orders", "refunds", "sessions", "uploads", "receipts", "coupons"]
    return [
        f"The {chance.choice(services)} worker {chance.choice(verbs)} {chance.choice(things)} in shard {number}."
        for number in range(size)
    ]


def near_copies():
    parts = (
        ("The user", "User", "the user", "This user", "Note: the user", "Remember that the user", "Our user"),
        ("likes", "prefers", "loves", "really likes", "always prefers", "wants"),
        ("dark mode", "the dark theme", "a dark theme", "Dark Mode"),
        (".", "", "!", " everywhere."),
    )
    return [f"{who} {verb} {what}{end}" for who, verb, what, end in itertools.product(*parts)][:COPIES]


def propose(shop, db, texts):
    open_workspace(shop.root, db).close()
    with closing(sqlite3.connect(db)) as connection, connection:
        rows = [(text, str(shop.root)) for text in texts]
        connection.executemany("INSERT INTO memories (content, repo_root) VALUES (?, ?)", rows)
    open_workspace(shop.root, db).close()
    return db


def relating(shop, db):
    """A whole process, less one that finds nothing left to relate. Each is the median of three."""
    copies = [shutil.copy(db, db.with_suffix(f".{attempt}")) for attempt in range(2)]
    busy, idle = (
        median(run([sys.executable, "-c", RELATE, path], cwd=shop.root) for path in (db, *copies))
        for _ in range(2)
    )
    return Run(busy.wall - idle.wall, busy.cpu - idle.cpu, busy.megabytes)


def all_pairs(texts):
    """Extrapolated from 1,000 texts against all, and halved, since each pair counts once."""
    lowered = [text.lower() for text in texts]
    sample = timed(
        lambda: process.cdist(lowered[:1000], lowered, scorer=fuzz.ratio, score_cutoff=90, dtype="uint8")
    )
    scale = len(texts) / 1000 / 2
    return Run(sample.wall * scale, sample.cpu * scale, 0)


def in_process(shop, db):
    """The best of three, on copies of the store, with imports paid for and no word yet known."""
    runs = []
    for attempt in range(3):
        with open_workspace(shop.root, shutil.copy(db, db.with_suffix(f".{attempt}"))) as workspace:
            chunk_tokens.cache_clear()
            runs.append(timed(lambda: relate(workspace)))
            cards = workspace.store.db.value("SELECT count(DISTINCT coalesce(cluster, key)) FROM memories")
    return min(runs, key=lambda one: one.cpu), cards


def main(size=90_000):
    with throwaway_home() as home:
        shop = Checkout(home / "shop")
        relating(shop, propose(shop, home / "warm-up.db", real_texts(100)))
        for name, make in (("real", real_texts), ("forms", form_texts)):
            texts = make(size + 10)
            small = relating(shop, propose(shop, home / f"{name}-small.db", make(size // 10)))
            large = relating(shop, propose(shop, home / f"{name}.db", texts[:size]))
            late = relating(shop, propose(shop, home / f"{name}.db", texts[size:]))
            report(f"{name}: {size:,} against {size // 10:,}", large, small, 12)
            report(f"{name}: against all pairs", large, all_pairs(texts), 0.05)
            print(f"{name}: 10 more afterwards took {late.cpu:.3f} s", flush=True)
        copies, cards = in_process(shop, propose(shop, home / "copies.db", near_copies()))
        distinct, _ = in_process(shop, propose(shop, home / "distinct.db", real_texts(COPIES)))
        report(f"{COPIES} near-copies ({cards} card) against as many distinct texts", copies, distinct, 1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
