"""Eight processes on one new store: `python -m tests.faults.writers [OPERATIONS]`."""

import asyncio
import json
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from tests.benchmarks.measure import throwaway_home
from tests.support import MEMCURATE, PROJECT, Checkout

PATIENCE_SECONDS = 600


def note(name, number):
    """A text that resembles no other writer's."""
    return f"Ledger {name}-{number} closes with code {number * 7919 % 10007}."


def insert(name, root, db, operations):
    """As any program may: plain SQLite with its default timeout."""
    while not db.exists() or not _has_table(db):
        time.sleep(0.01)
    for number in range(operations):
        with closing(sqlite3.connect(db)) as connection, connection:
            connection.execute(
                "INSERT INTO memories (content, project) VALUES (?, 'shop')", (note(name, number),)
            )
        yield note(name, number), "candidate"


def scan(name, root, db, operations):
    from curator.ingest.outside_changes import open_workspace
    from curator.ingest.scan import scan_named

    source = root.parent / f"{name}.jsonl"
    for first in range(0, operations, 5):
        texts = [note(name, number) for number in range(first, min(first + 5, operations))]
        with source.open("a") as file:
            file.writelines(
                json.dumps({"id": text, "content": text, "project": "shop"}) + "\n" for text in texts
            )
        with open_workspace(root, db) as workspace:
            (result,) = scan_named(workspace, [str(source)], {})
        assert result.error is None, result.error
        yield from ((text, "candidate") for text in texts)


def judge(name, root, db, operations):
    """What `add`, then `approve` or `bury`, do."""
    from curator.ingest.outside_changes import open_workspace
    from curator.review import verdicts
    from tests.helpers import propose

    for number in range(operations // 2):
        with open_workspace(root, db) as workspace:
            key = propose(workspace, note(name, number)).key
            (memory,) = (verdicts.bury if number % 10 else verdicts.approve)(workspace, [key]).changed
        yield memory.content, memory.status


def hook(name, root, db, operations):
    from curator.agents.hooks import answer
    from curator.clients import CLAUDE_CODE

    for number in range(operations):
        answer(
            CLAUDE_CODE,
            {"hook_event_name": "SessionStart", "session_id": str(number), "cwd": str(root)},
            root,
            db,
        )
    return ()


def mcp(name, root, db, operations):
    from mcp import ClientSession, StdioServerParameters, stdio_client

    async def remember():
        arguments = [*MEMCURATE[1:], "mcp", "--repo", str(root), "--db", str(db)]
        server = StdioServerParameters(command=MEMCURATE[0], args=arguments)
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            for number in range(operations):
                result = await session.call_tool("remember", {"text": note(name, number)})
                assert not result.is_error, result

    asyncio.run(remember())
    return [(note(name, number), "candidate") for number in range(operations)]


def app(name, root, db, operations):
    """The real app, approving its own share of the queue key by key."""
    from curator.ingest.outside_changes import open_workspace
    from curator.tui.app import ReviewApp
    from tests.helpers import propose
    from tests.tui.driving import send

    with open_workspace(root, db) as workspace:
        keys = [propose(workspace, note(name, number), tags=(name,)).key for number in range(operations // 2)]

        def approved():
            return sum(memory.status == "active" for memory in workspace.store.memories.get_many(keys))

        async def review():
            running = ReviewApp(root, db, query=f"tag:{name}")
            async with running.run_test() as pilot:
                deadline = time.monotonic() + PATIENCE_SECONDS
                while approved() < len(keys):
                    assert time.monotonic() < deadline
                    if running.typeahead.is_empty:
                        send(running, "a")
                    await pilot.pause(0.02)

        asyncio.run(review())
    return [(note(name, number), "active") for number in range(len(keys))]


WRITERS = {
    "app": app,
    "hook": hook,
    "mcp": mcp,
    "scan": scan,
    "rescan": scan,
    "judge": judge,
    "insert": insert,
    "reinsert": insert,
}


def _has_table(db):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'memories'").fetchone()


def write_together(home, operations):
    """Fails unless every acknowledged write is there exactly once. Returns how many memories there are."""
    shop, db = Checkout(home / "shop"), home / "memory.db"
    shop.commit({"README.md": "# Shop\n"})
    share = str(operations // len(WRITERS))
    command = [sys.executable, "-m", "tests.faults.writers"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    running = [
        subprocess.Popen([*command, name, shop.root, db, share], cwd=PROJECT, **pipes) for name in WRITERS
    ]
    outputs = [process.communicate()[0] for process in running]
    acknowledged = Counter()
    for process, output in zip(running, outputs, strict=True):
        assert process.returncode == 0 and "locked" not in output, output[-3000:]
        acknowledged.update(map(tuple, json.loads(output.splitlines()[-1])))
    records = shop.json("list", "--status", "all", "--all-projects", "--json", "--db", db)
    assert Counter((record["content"], record["status"]) for record in records) == acknowledged
    with closing(sqlite3.connect(db)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        births = connection.execute("SELECT count(*) FROM log WHERE action = 'propose'").fetchone()
        assert births == (len(records),)
    return len(records)


if __name__ == "__main__":
    if len(sys.argv) > 2:
        name, root, db, operations = sys.argv[1:]
        print(json.dumps(list(WRITERS[name](name, Path(root), Path(db), int(operations)))))
    else:
        operations = int(sys.argv[1]) if sys.argv[1:] else 10_000
        with throwaway_home() as home:
            memories = write_together(home, operations)
        print(
            f"{operations:,} operations by {len(WRITERS)} processes: {memories:,} memories, each there once"
        )
