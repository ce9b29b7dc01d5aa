import json
import sqlite3
from contextlib import closing

from curator.config import cache_folder, store_path
from curator.ingest import intake
from curator.ingest.refresh import refresh
from curator.ingest.scan import scan
from curator.model.entry import Entry
from curator.model.memory import Status
from curator.review import verdicts
from curator.review.lists import browse
from curator.review.purge import purge

TEXT = "The customer Zebulonia pays late, see `billing/zebulonia.py`."


def holders():
    files = [*store_path().parent.iterdir(), *cache_folder().rglob("*")]
    return [path.name for path in files if path.is_file() and b"zebulon" in path.read_bytes().lower()]


def add(workspace, text, **fields):
    return intake.add(workspace, Entry(key="", content=text, **fields))


def test_no_byte_of_it_remains_and_it_does_not_come_back(workspace):
    memory = add(workspace, TEXT, title="Zebulonia", tags=("zebulonia",))
    verdicts.approve(workspace, [memory.key])
    refresh(workspace)
    verdicts.bury(workspace, [memory.key], f"Wrong: {TEXT}")
    assert holders()
    assert purge(workspace, memory.key).is_finished
    assert holders() == []
    assert add(workspace, TEXT).purged
    assert verdicts.restore(workspace, [memory.key]).refused
    assert holders() == []


def test_copies_go_with_it_and_those_that_quote_it_are_named(workspace):
    memory, copy = add(workspace, TEXT), add(workspace, TEXT, is_global=True)
    quoting = add(workspace, f"{TEXT} Remind them monthly.")
    purged = purge(workspace, memory.key)
    assert [(one.key, one.status) for one in purged.memories] == [
        (memory.key, Status.BURIED),
        (copy.key, Status.BURIED),
    ]
    assert [one.key for one in purged.similar] == [quoting.key]


def test_a_tracked_entry_stays_out_while_its_file_still_holds_it(shop, workspace):
    shop.commit({"billing/zebulonia.py": "", "AGENTS.md": f"- {TEXT}\n"})
    shop.commit({"billing/zebulonia.py": None})
    refresh(workspace)
    (key,) = browse(workspace, "all", "pays").keys
    assert purge(workspace, key).origins == ["AGENTS.md (and its git history)"]
    assert holders() == []
    shop.commit({"other.txt": ""})
    refresh(workspace)
    assert [name for name in holders() if name.startswith("memory.db")] == []


def test_a_reader_delays_the_end_until_the_next_purge(workspace):
    memory = add(workspace, TEXT)
    with closing(sqlite3.connect(store_path())) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM memories").fetchall()
        assert not purge(workspace, memory.key).is_finished
    assert purge(workspace, memory.key).is_finished
    assert holders() == []


def test_the_verb_says_which_origins_still_hold_it(home, shop, workspace):
    source = home / "notes.jsonl"
    source.write_text(json.dumps({"id": "1", "content": TEXT}) + "\n")
    shop.run("scan", source)
    (memory,) = shop.json("list", "--json")
    done = shop.run("purge", memory["id"][:8])
    assert done.stdout == f"Purged {memory['id']}\nStill held by ~/notes.jsonl\n"
    source.write_text(source.read_text() + json.dumps({"id": "2", "content": TEXT}) + "\n")
    scan(workspace)
    assert holders() == []
