"""A made-up landfill: a rekal store of copies, near-copies, task leftovers and stale references around good notes.

`python -m tests.benchmarks.landfill HOME` lays out 10,000 records and their repository, HOME/shop.
`python -m tests.benchmarks.landfill HOME --score` then says what a review in it has buried and kept.
"""

import itertools
import random
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from curator.demo.story import DemoCommit, DemoNote
from curator.demo.writers import commit, write_rekal
from curator.model.times import now

AREAS = """billing search catalog checkout shipping invoice coupon basket review wishlist inventory supplier
warehouse pricing tax receipt newsletter gallery feed sitemap ledger payout courier locale""".split()  # noqa: SIM905
PARTS = "parser client worker cache router mapper queue report importer scheduler".split()  # noqa: SIM905
GOOD = (
    "The {name} lives in {path}; keep its public functions documented.",
    "Write a regression test before changing the {name}, as in {path}.",
    "We chose polling for the {name} because webhooks arrived out of order.",
    "The {name} must stay free of network calls so that it runs offline.",
    "Ask the platform team before adding a dependency to the {name}.",
    "Timestamps in the {name} are UTC, converted only for display.",
    "Slow start-up in the {name} comes from loading every locale at once.",
    "Log lines of the {name} carry the order number, which support searches for.",
    "Feature flags for the {name} are read once, when the process starts.",
    "Retries in the {name} use exponential backoff with jitter.",
)
STALE = (
    "The {name} is implemented in {path}.",
    "Look at {path} to see how the {name} handles errors.",
    "Settings for the {name} are defined in `{path}`.",
)
LEFTOVERS = (
    "Currently debugging the {name} in PR {number}.",
    "Working on ticket SHOP-{number} for the {name}.",
    "Next steps: finish the {name} and reply on issue {number}.",
    "PR #{number} is awaiting review ({name}).",
    "The user asked me to look at line {number} of the {name}.",
    "Left off at step {number} of the {name} rewrite.",
    "Just pushed build {number} of the {name}.",
)
INVENTIONS = tuple(
    f"user {habit} {thing}"
    for habit, things in {
        "is a": ("retired pilot from Lisbon", "dentist with two cats", "student of marine biology"),
        "enjoys": ("hiking on weekends", "jazz from the fifties", "baking sourdough bread", "chess puzzles"),
        "owns": ("a red bicycle", "three mechanical keyboards", "a cabin by a lake"),
        "dreams of": ("opening a bakery", "sailing around the world"),
    }.items()
    for thing in things
)
OPENINGS = (
    "The {}",
    "{}",
    "Note: the {}",
    "Remember that the {}",
    "The {} ",
    "Note that the {}",
    "FYI, the {}",
)
ENDINGS = (".", "", "!", " too.", ", really.", " as well.")


@dataclass(frozen=True)
class Recipe:
    good: int = 200
    stale: int = 1_200
    leftovers: int = 2_600
    near_copies: int = 500
    copies: int = 5_480
    good_saved_twice: int = 20


LANDFILL = Recipe()


def names(chance):
    """Endless names of components, each with its file."""
    syllables = ["".join(pair) for pair in itertools.product("bdfgklmnprstvz", "aeiou")]
    pairs = list(itertools.product(AREAS, PARTS))
    chance.shuffle(pairs)
    for number in itertools.count():
        area, part = pairs[number % len(pairs)]
        words = [area, part] if number < len(pairs) else ["".join(chance.choices(syllables, k=4)), area, part]
        yield " ".join(words), f"src/{area}/{'_'.join(words)}.py"


def records(recipe):
    """Each kind's texts, the files that stay, and the files that a commit deletes."""
    chance = random.Random(8)
    components = names(chance)
    good = list(itertools.islice(components, recipe.good))
    gone = list(itertools.islice(components, recipe.stale // len(STALE)))
    wordings = [
        opening.format(fact).strip() + ending
        for ending in ENDINGS
        for opening in OPENINGS
        for fact in INVENTIONS
    ]
    texts = {
        "good": [
            GOOD[number % len(GOOD)].format(name=name, path=path) for number, (name, path) in enumerate(good)
        ],
        "stale": [text.format(name=name, path=path) for name, path in gone for text in STALE],
        "leftovers": [
            chance.choice(LEFTOVERS).format(name=chance.choice(good)[0], number=100 + number)
            for number in range(recipe.leftovers)
        ],
        "near-copies": wordings[: recipe.near_copies],
        "copies": chance.choices(wordings[: len(INVENTIONS)], k=recipe.copies),
    }
    kept = [path for (_, path), text in zip(good, texts["good"], strict=True) if path in text]
    return texts, kept, [path for _, path in gone]


def lay_landfill(home, recipe=LANDFILL):
    """Returns the repository."""
    texts, kept, gone = records(recipe)
    repo, today = Path(home) / "shop", now()
    commit(repo, DemoCommit(60, "Open the shop", {path: f"# {path}\n" for path in kept + gone}), today)
    commit(repo, DemoCommit(5, "Remove unused modules", dict.fromkeys(gone)), today)
    every = Counter([*itertools.chain(*texts.values()), *texts["good"][: recipe.good_saved_twice]])
    notes = [DemoNote(10 + number % 40, text, copies) for number, (text, copies) in enumerate(every.items())]
    random.Random(8).shuffle(notes)
    write_rekal(Path(home), notes, today)
    return repo


def score(db, recipe=LANDFILL):
    """For each kind: how many of its records are buried, and how many there are."""
    with closing(sqlite3.connect(db)) as store:
        buried = {text for (text,) in store.execute("SELECT content FROM memories WHERE status = 'buried'")}
    return {
        kind: (sum(text in buried for text in texts), len(texts))
        for kind, texts in records(recipe)[0].items()
    }


if __name__ == "__main__":
    if "--score" in sys.argv:
        from curator.config import store_path

        for kind, (dead, total) in score(store_path()).items():
            print(f"{kind}: {dead:,} of {total:,} buried")
    else:
        print(lay_landfill(sys.argv[1]))
