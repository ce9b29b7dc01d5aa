"""The packet against the floor, and a recall against an empty MCP call plus the bare full-text query.

python -m tests.benchmarks.context [MEMORIES [ACTIVE]]
"""

import asyncio
import os
import random
import sqlite3
import statistics
import sys
import time
from contextlib import closing

from mcp import Client, StdioServerParameters

from curator.ingest.outside_changes import open_workspace
from curator.model.history import Action
from curator.model.memory import Memory, MemoryType, Status
from curator.store.search import any_word_of
from tests.benchmarks.measure import FLOOR, against_floor, median, report, run, throwaway_home
from tests.benchmarks.scan import sentences
from tests.support import MEMCURATE, Checkout

MEMORIES, ACTIVE = 90_000, 5_000
MODULES = 500
REPEATS = 9
QUERIES = 100
PAUSED_QUERIES = 15
PAUSE_SECONDS = 1.1

EMPTY_SERVER = """
from mcp.server.mcpserver import MCPServer
server = MCPServer("empty", log_level="WARNING")
@server.tool()
def nothing() -> str:
    return ""
server.run()
"""
BARE_QUERY = "SELECT rowid FROM active_text WHERE active_text MATCH ? ORDER BY rank LIMIT 10"


def fill(shop, count, active):
    """Returns the active texts. Three in five cite a file, a function or a script, which must be checked."""
    chance = random.Random(1)
    texts = sentences(count, chance)
    for number in range(0, count, 5):
        module = chance.randrange(MODULES)
        texts[number] += f" See `step_{module}()` in `src/part_{module}.py`."
    with open_workspace(shop.root) as workspace, workspace.batch(Action.PROPOSE) as batch:
        chosen, lease = set(chance.sample(range(count), active)), workspace.settings.policy.lease_end
        common = {
            "source": "manual",
            "owner": "Dev",
            "revision": workspace.repo.head(),
            "created_at": batch.at,
        }
        memories = [
            Memory(
                id=f"{chance.getrandbits(64):016x}",
                content=text,
                type=chance.choice(list(MemoryType)),
                status=Status.ACTIVE if number in chosen else Status.CANDIDATE,
                paths=(f"src/part_{number % MODULES}.py",),
                expires_at=lease(MemoryType.FACT, batch.at),
                **common,
                **workspace.project.memory_fields,
            )
            for number, text in enumerate(texts)
        ]
        batch.create(memories, placed_in=workspace.project.id)
    return workspace.store.path, [texts[number] for number in sorted(chosen)]


def time_context(shop, task):
    command = [*MEMCURATE, "context", task, "--path", "src/part_7.py"]
    run(command, shop.root)
    report("context, checkout unchanged", *against_floor(command, shop.root, repeats=REPEATS), 1.5)
    pairs = []
    for number in range(REPEATS):
        shop.commit({"src/part_1.py": f"def step_1():\n    return {number}\n"})
        pairs.append((run(command, shop.root), run(FLOOR)))
    report("context, first after a commit", *map(median, zip(*pairs, strict=True)), 1.5)


async def time_recall(shop, store, queries):
    def server(*command):
        return Client(
            StdioServerParameters(command=command[0], args=command[1:], env=os.environ, cwd=shop.root)
        )

    async def compare(name, queries, pause=0.0):
        rounds = []
        for query in queries:
            await asyncio.sleep(pause)
            start = time.perf_counter()
            await empty.call_tool("nothing")
            db.execute(BARE_QUERY, (any_word_of(query),)).fetchall()
            middle = time.perf_counter()
            answer = await ours.call_tool("recall", {"query": query})
            rounds.append((time.perf_counter() - middle, middle - start))
            assert not answer.is_error and answer.content[0].text.startswith("- [")
        recall, base = (statistics.median(times) * 1000 for times in zip(*rounds, strict=True))
        print(f"{name}: {recall / base:.2f}x wall (target 2x); {recall:.1f} ms against {base:.1f} ms")

    with closing(sqlite3.connect(store)) as db:
        async with server(*MEMCURATE, "mcp") as ours, server(sys.executable, "-c", EMPTY_SERVER) as empty:
            await compare("recall, new words each time", queries)
            await compare("recall, asked before", queries)
            await compare("recall, after a pause", queries[:PAUSED_QUERIES], PAUSE_SECONDS)


def main(count=MEMORIES, active=ACTIVE):
    with throwaway_home() as home:
        shop = Checkout(home / "shop")
        shop.write({"AGENTS.md": "# Shop\n\n- The first step is in `src/part_1.py`.\n"})
        shop.commit({f"src/part_{number}.py": f"def step_{number}(): ...\n" for number in range(MODULES)})
        store, texts = fill(shop, count, active)
        queries = [" ".join(text.split()[:5]) for text in random.Random(2).sample(texts, QUERIES)]
        time_context(shop, queries[0])
        asyncio.run(time_recall(shop, store, queries))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
