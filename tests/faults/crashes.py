"""Commands killed at random points: `python -m tests.faults.crashes [KILLS] [SEED]`.

Each command runs in a fork of this process, which has imported everything, so that kills land in the work
and not in the start-up. After each kill the command is run again, and must reach what an unhurt run reaches.
"""

import os
import pkgutil
import random
import shutil
import signal
import sqlite3
import sys
import time
import traceback
from contextlib import closing
from importlib import import_module

import curator
from curator.cli.main import main
from tests.benchmarks.measure import throwaway_home
from tests.sources.kit import make_rekal, sql
from tests.support import Checkout

ROWS, NOTES, CITED = 300, 40, 6


def import_everything():
    for module in pkgutil.walk_packages(curator.__path__, "curator."):
        if not module.name.startswith(("curator.tui", "curator.agents", "curator.__main__")):
            import_module(module.name)
    for library in "git", "sqlite_utils", "markdown_it", "rapidfuzz":
        import_module(library)


def memcurate(*args, kill_after=None):
    """The exit code, or minus the signal."""
    sys.stdout.flush()
    if not (child := os.fork()):
        sys.argv[1:] = args
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
        try:
            main()
        except SystemExit as ending:
            os._exit(ending.code or 0)
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        os._exit(70)
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


class World:
    """A repository, an agent's store and files, and memcurate's store, all of which can be put back."""

    def __init__(self, home):
        self.home, self.db = home / "world", home / "world" / "memory.db"
        os.environ.update(
            HOME=str(self.home), MEMCURATE_DB=str(self.db), GIT_CONFIG_GLOBAL=str(home / ".gitconfig")
        )
        self.shop = Checkout(self.home / "shop")
        modules = {f"src/part{number}.py": f"SIZE = {number}\n" * 5 for number in range(CITED)}
        cited = [f"Part {number} is built in `{path}`." for number, path in enumerate(modules)]
        self.shop.commit({**modules, "AGENTS.md": "".join(f"- {line}\n" for line in cited[:3])})
        self.shop.move("src", "lib")
        self.shop.commit()
        self.shop.write(
            {
                "memory.md": "".join(
                    f"- Aisle {number} is swept at {number % 12}.\n" for number in range(NOTES)
                )
            }
        )
        self.rekal = make_rekal(
            self.home, *cited[3:], *(f"Shelf {n} holds item {n * 7919}." for n in range(ROWS))
        )
        self.files = [self.shop.root / "AGENTS.md", self.shop.root / "memory.md"]

    def ids(self, pattern):
        return [row[0] for row in sql(self.db, "SELECT id FROM memories WHERE content GLOB ?", pattern)]

    def save(self, name):
        shutil.copytree(self.home, self.home.with_name(name))

    def load(self, name):
        os.chdir("/")
        shutil.rmtree(self.home)
        shutil.copytree(self.home.with_name(name), self.home)
        os.chdir(self.shop.root)

    def verdicts(self):
        if not self.db.exists() or not sql(self.db, "SELECT 1 FROM sqlite_master"):
            return []
        return sql(self.db, "SELECT content, status FROM memories WHERE NOT tracked ORDER BY 1, 2")

    def origins(self):
        return [
            *(path.read_bytes() for path in self.files),
            sql(self.rekal, "SELECT * FROM memories ORDER BY id"),
        ]

    def assert_whole(self):
        for path in filter(os.path.exists, (self.db, self.rekal)):
            assert sql(path, "PRAGMA integrity_check") == [("ok",)]
        with closing(sqlite3.connect(self.rekal)) as rekal:
            rekal.execute("INSERT INTO memories_fts (memories_fts, rank) VALUES ('integrity-check', 1)")


def steps(world):
    """Each command, and whether all of its changes to the store are one transaction."""
    yield ["scan"], False
    yield ["approve", *world.ids("Shelf 1*")], True
    yield ["bury", *world.ids("Shelf 2*"), *world.ids("Aisle 1*")], True
    yield ["supersede", *world.ids("Aisle 5 *"), "--with", "Aisle 5 is mopped."], True
    yield ["audit", "--fix"], False
    yield ["apply", "--yes"], True
    yield ["restore", *world.ids("Shelf 2*"), *world.ids("Aisle 1*")], True
    yield ["apply", "--yes"], True
    yield ["sweep", "--as-of", "2y"], True


def hurt(world, number, args, is_atomic, kills, chance):
    """Returns how many kills landed before the command had ended."""
    world.save(f"before-{number}")
    world.load(f"before-{number}")
    verdicts_before, origins_before = world.verdicts(), world.origins()
    started = time.monotonic()
    assert memcurate(*args) == 0, args
    duration, verdicts_after, origins_after = time.monotonic() - started, world.verdicts(), world.origins()
    assert (verdicts_before, origins_before) != (verdicts_after, origins_after), args
    judged = {row for row in verdicts_before if row[1] != "candidate"} & set(verdicts_after)
    landed = 0
    while landed < kills:
        world.load(f"before-{number}")
        landed += memcurate(*args, kill_after=chance.uniform(0, duration)) == -signal.SIGKILL
        world.assert_whole()
        verdicts = world.verdicts()
        assert judged <= set(verdicts), f"{args[0]} lost a verdict"
        assert not is_atomic or verdicts in (verdicts_before, verdicts_after), f"{args[0]} was half done"
        for now, *whole in zip(world.origins(), origins_before, origins_after, strict=True):
            assert now in whole, f"{args[0]} left an origin half written"
        assert memcurate(*args) == 0 or (args[0] == "restore" and verdicts == verdicts_after), args
        assert memcurate("scan") == 0
        assert (world.verdicts(), world.origins()) == (verdicts_after, origins_after), (
            f"{args[0]} did not finish"
        )
        assert not list(world.shop.root.glob(".*-tmp")), f"{args[0]} left a scratch file"
    return landed


def crash_everything(home, kills, seed):
    import_everything()
    world, chance, each = World(home), random.Random(seed), -(-kills // 9)
    return sum(hurt(world, number, *step, each, chance) for number, step in enumerate(steps(world)))


if __name__ == "__main__":
    kills, seed = (int(value) for value in [*sys.argv[1:], *("200", "1")[len(sys.argv) - 1 :]])
    with throwaway_home() as home:
        landed = crash_everything(home, kills, seed)
    print(f"{landed} kills: no verdict lost, every file whole, every next run complete")
