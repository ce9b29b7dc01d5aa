"""The whole job from the command line, as its own processes."""

import subprocess

import pytest

from tests.helpers import write_store
from tests.support import MEMCURATE, Checkout, lay_sample, needs_samples

CONTRACT_FIELDS = {
    *(
        "id",
        "type",
        "project",
        "repo_root",
        "branch",
        "scope",
        "title",
        "content",
        "source",
        "confidence",
        "status",
    ),
    *("superseded_by", "created_at", "updated_at", "tags", "owner", "revision", "paths", "expires_at"),
    *("review_when", "pinned", "findings", "evidence", "related"),
}


def test_from_proposal_to_grave_and_back_before_the_first_commit(shop):
    first = shop.run("add", "Stock is counted weekly.", "--type", "decision").stdout.strip()
    (record,) = shop.json("list", "--json")
    assert record.keys() >= CONTRACT_FIELDS
    assert (record["id"], record["type"], record["revision"]) == (first, "decision", None)

    shop.run("approve", first[:6])
    shop.run("edit", first, "--owner", "@shop/stock", "--review-when", "stock/*.{py,sql},docs/**", "--pin")
    second = shop.run("supersede", first, "--with", "Stock is counted daily.").stdout.strip()
    successor = shop.json("show", second, "--json")
    assert (successor["status"], successor["owner"], successor["pinned"]) == ("active", "@shop/stock", True)
    assert successor["review_when"] == ["stock/*.{py,sql}", "docs/**"]

    shop.run("bury", second, "--reason", "nobody counts")
    assert [record["id"] for record in shop.json("grave", "--json")] == [second, first]
    assert "nobody counts" in shop.run("grave", "daily").stdout
    shop.run("restore", second)
    assert "Now buried" in shop.run("undo").stdout


def test_sweep_as_of_a_date(shop):
    shop.run("add", "Stock is counted weekly.")
    assert "Would expire" in shop.run("sweep", "--dry-run", "--as-of", "2999-01-01").stdout
    assert "Nothing" in shop.run("sweep").stdout
    shop.run("sweep", "--as-of", "1y")
    assert [record["status"] for record in shop.json("grave", "--json")] == ["expired"]


def test_an_empty_queue_says_what_was_searched(shop):
    done = shop.run()
    assert done.stdout == ""
    assert "AGENTS.md" in done.stderr
    assert "memcurate sources" in done.stderr


def test_control_sequences_in_a_memory_are_never_printed(shop):
    text = "Clear \x1b[2J the screen \u202e and \x9b0m more"
    memory_id = shop.run("add", text).stdout.strip()
    outputs = [shop.run(*args).stdout for args in (["list"], ["show", memory_id], ["list", "--json"])]
    assert not {"\x1b", "\u202e", "\x9b"} & set("".join(outputs))
    assert shop.json("list", "--json")[0]["content"] == text


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["show", "f00"], "No memory has the id"),
        (["list", "--repo", ".."], "not in a git work tree"),
        (["list", "--db", "../agent.db"], "memcurate scan"),
        (["list", "is:wrong"], "is: takes"),
        (["add", " "], "cannot be empty"),
        (["scan", "missing.json"], "does not exist"),
        (["sweep", "--as-of", "03/04/27"], "not a date"),
    ],
)
def test_bad_input_gets_one_line(shop, home, args, words):
    write_store(home / "agent.db", [])
    done = shop.run(*args, expect=2)
    assert words in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_closed_pipe_ends_quietly(shop, home):
    rows = [(str(number), f"Shelf {number} holds item {number * 7919}.", "shop") for number in range(300)]
    shop.run("scan", write_store(home / "agent.db", rows))
    listing = subprocess.Popen(
        [*MEMCURATE, "list", "--json"], cwd=shop.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    listing.stdout.close()
    assert listing.stderr.read() == b""
    listing.wait()


def test_the_demo_touches_nothing_of_the_users(home):
    Checkout(home / "shop").write({"memory.md": "- The user's own note.\n"})
    before = sorted(home.rglob("*"))
    queue = Checkout(home / "shop").run("demo", env={"MEMCURATE_DB": str(home / "mine.db")}).stdout
    assert "src/auth/tokens.py" in queue
    assert "own note" not in queue
    assert sorted(home.rglob("*")) == before


@needs_samples
def test_real_stores_and_transcripts(tmp_path):
    home = tmp_path / "sampled"
    shop, env = lay_sample(home, "rekal", "kimi-code", "claude-code"), {"HOME": str(home)}
    queue = shop.run(env=env).stdout
    assert shop.git("rev-parse", "--short", "HEAD") in queue
    assert "src/auth/tokens.py" in queue
    assert "Alembic" in queue
    assert not any(word in queue for word in ("blog", "--force", "yarn"))
    assert "Nothing new" in shop.run("scan", env=env).stdout
