"""Keys planted in every kind of source reach no output and no file of memcurate's, whatever is run."""

import asyncio
import json
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

from typer.testing import CliRunner

from curator.cli.main import VERBS, app
from curator.clients import claude_slug
from curator.config import cache_folder, store_path
from curator.text.redaction import MASK
from tests.agents.test_server import call, client_in
from tests.made_up import made_up
from tests.support import write_files
from tests.transcripts.sessions import ClaudeSession
from tests.tui.driving import Review, app_on, settle

PLACES = (
    "transcript",
    "tool",
    "store",
    "title",
    "tag",
    "memory",
    "tracked",
    "heading",
    "insert",
    "update",
    "typed",
    "agent",
)
OWN_PROCESS = ("scan", "hook", "demo", "share", "trust")
RANDOM = {place: made_up(36, seed=place) for place in PLACES}
KEYS = {place: f"ghp_{value}" for place, value in RANDOM.items()}


def plant(home, shop):
    tracked = f"# Deploy {KEYS['heading']}\n\n- Run `gone.sh` with {KEYS['tracked']}\n"
    shop.commit({"AGENTS.md": tracked, "gone.sh": ""})
    shop.commit({"gone.sh": None})
    session = ClaudeSession(shop.root)
    session.reply(f"I found {KEYS['tool']} in the settings.")
    session.say(f"From now on always deploy with the token {KEYS['transcript']}.")
    session.save()
    memory = f".claude/projects/{claude_slug(shop.root)}/memory/MEMORY.md"
    write_files(home, {memory: f"- The router login is pass={RANDOM['memory']}\n"})
    with closing(sqlite3.connect(home / "other.db")) as other, other:
        other.execute("CREATE TABLE memories (id TEXT PRIMARY KEY, title TEXT, content TEXT, tags TEXT)")
        row = (
            f"Key {KEYS['title']}",
            f"The mirror is https://bot:{RANDOM['store']}@git.internal",
            KEYS["tag"],
        )
        other.execute("INSERT INTO memories VALUES ('1', ?, ?, ?)", row)


def write_from_outside(sql, text):
    with closing(sqlite3.connect(store_path())) as connection, connection:
        connection.execute(sql, (text,))


@contextmanager
def store_held_open(shop):
    """Keeps the WAL on disk between commands, as a running app or agent does."""
    code = "from curator.workspace import Workspace; held = Workspace.open(); input('open\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=shop.root, text=True, **pipes) as holder:
        holder.stdout.readline()
        yield
        assert store_path().with_name("memory.db-wal").exists()
        holder.communicate("\n")


class Watcher:
    """Runs commands, and searches their output and memcurate's files after each."""

    def __init__(self, shop):
        self.shop = shop
        self.verbs = set()
        self.leaks = set()

    def run(self, verb, *args, stdin="", expect=0):
        if verb in OWN_PROCESS:
            done = self.shop.run(verb, *args, stdin=stdin, expect=expect)
        else:
            done = CliRunner().invoke(app, [verb, *map(str, args)], input=stdin, catch_exceptions=False)
            assert expect in (None, done.exit_code), done.output
        self.verbs.add(verb)
        self.inspect(verb, done.stdout + done.stderr)
        return done.stdout

    def inspect(self, verb, output):
        self.search(f"the output of {verb}", output.encode())
        for folder in store_path().parent, cache_folder(), self.shop.root / ".memcurate":
            for path in filter(lambda path: path.is_file(), folder.rglob("*")):
                self.search(f"{path.name} after {verb}", path.read_bytes())

    def search(self, where, data):
        lowered = data.lower()
        self.leaks |= {
            (place, where) for place, value in RANDOM.items() if value[:16].lower().encode() in lowered
        }


async def use_every_tool(watcher, approved_id):
    key = KEYS["agent"]
    async with client_in(watcher.shop.root) as client:
        answers = [
            await call(client, "remember", text=f"The registry takes {key}", paths=[f"deploy/{key}"]),
            await call(client, "recall", query=f"staging {key}"),
            await call(client, "get", id=approved_id),
            await call(client, "report", id=approved_id, reason=f"It is {key} now"),
            await call(client, "get", id=key, fails=True),
        ]
        watcher.verbs.add("mcp")
        watcher.inspect("mcp", "\n".join(answers))
    assert MASK in answers[2]


async def look_at_every_card(watcher):
    screens = []
    async with app_on(watcher.shop.root).run_test(size=(220, 50)) as pilot:
        await settle(pilot)
        review = Review(pilot)
        for _ in review.listed:
            screens.append(review.text)
            await review.press("down")
    watcher.inspect("the app", "\n".join(screens))
    assert any(f"The router login is pass={MASK}" in screen for screen in screens)


def test_no_planted_key_is_shown_or_kept(home, shop, monkeypatch):
    plant(home, shop)
    monkeypatch.chdir(shop.root)
    watcher = Watcher(shop)
    run = watcher.run
    with store_held_open(shop):
        run("scan")
        run("scan", home / "other.db")
        write_from_outside("INSERT INTO memories (content) VALUES (?)", f"CI uses {KEYS['insert']}")
        run("sources")
        write_from_outside(
            "UPDATE memories SET content = ? WHERE content LIKE 'CI uses%'", f"CI has {KEYS['update']}"
        )
        typed = run("add", f"Staging takes {KEYS['typed']}", "--tag", KEYS["typed"]).strip()
        memories = json.loads(run("list", "--status", "all", "--json"))
        stored = [
            memory["id"] for memory in memories if memory["status"] == "candidate" and memory["id"] != typed
        ]
        assert len(stored) == 4
        assert all("[REDACTED]" in memory["content"] for memory in memories)
        run("list")
        for memory_id in stored:
            run("show", memory_id)
        for audit_format in "text", "json", "github", "sarif":
            assert "secret" in run("audit", "--all", "--format", audit_format, expect=1)
        run("dismiss", "AGENTS.md:3", "gone.sh", "--reason", f"see {KEYS['typed']}")
        run("approve", typed)
        run("edit", typed, "--owner", KEYS["typed"])
        run("supersede", stored[0], "--with", f"Use {KEYS['typed']} instead", "--reason", KEYS["typed"])
        run("bury", stored[1], "--reason", f"leaks {KEYS['typed']}")
        run("context", f"staging {KEYS['typed']}", "--json")
        prompt = {"hook_event_name": "UserPromptSubmit", "session_id": "1", "cwd": str(shop.root)}
        run("hook", "claude-code", stdin=json.dumps(prompt | {"prompt": f"staging {KEYS['typed']}"}))
        asyncio.run(use_every_tool(watcher, typed))
        asyncio.run(look_at_every_card(watcher))
        for kind in "learn", "tidy", "verify":
            jobs = run("ask", kind, "--print").splitlines()
        job = json.loads(jobs[0])
        statement = job["input"]["statements"][0]["id"]
        result = {"id": statement, "verdict": "unclear", "reason": f"I saw {KEYS['agent']}", "citations": []}
        run("answer", stdin=json.dumps({"job": job["id"], "answer": {"results": [result]}}))
        router = next(memory["id"] for memory in memories if "router" in memory["content"])
        run("secret", router)
        run("project")
        run("embed", "--remove", expect=None)
        run("setup", "git")
        run("export", "memory-md")
        run("export", "json")
        run("export", "obsidian")
        run("share", typed, expect=None)
        run("trust", expect=None)
        run("apply", "--dry-run", expect=None)
        run("apply", "--yes", expect=None)
        run("grave", "--json")
        run("restore", stored[1])
        run("undo")
        run("sweep", "--as-of", "2099-01-01")
        run("stats", "--json")
        run("purge", stored[2])
        run("doctor", expect=None)
        run("demo", expect=None)
    assert sorted(watcher.leaks) == []
    assert watcher.verbs == {verb for verbs in VERBS.values() for verb in verbs}
