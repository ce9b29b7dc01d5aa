"""`memcurate apply` as a person and a script meet it."""

from curator.ingest.refresh import refresh
from curator.model.memory import LIVING
from curator.review import verdicts
from tests.sources.kit import make_rekal, texts_of
from tests.sources.small_stores import LIVE, STORES


def test_nothing_is_written_without_consent(home, shop, reviewer):
    path = make_rekal(home, "We run PostgreSQL.", "Ring \x1b[31m the bell.")
    reviewer.scan()
    reviewer.supersede("PostgreSQL", "We run MySQL.")
    reviewer.bury("bell")
    before = path.read_bytes()

    preview = shop.run("apply", "--dry-run").stdout
    assert "rekal (~/.rekal/memory.db)" in preview and "with: We run MySQL." in preview
    assert "<U+001B>" in preview and "\x1b" not in preview
    assert "--yes" in shop.run("apply", expect=2).stderr
    assert path.read_bytes() == before

    assert "Applied 2 changes." in shop.run("apply", "--yes").stdout
    assert texts_of(path) == ["We run MySQL."]
    assert shop.run("apply").stdout == "Nothing to apply.\n"


def test_a_refused_write_exits_with_1(shop, reviewer):
    shop.write({"memory.md": "- We run PostgreSQL.\n- Prices are in cents.\n"})
    reviewer.scan()
    reviewer.bury("PostgreSQL", "cents")
    shop.write({"memory.md": "- We run PostgreSQL 16.\n- Prices are in cents.\n"})
    done = shop.run("apply", "--yes", expect=1)
    assert "Applied 1 change; 1 refused." in done.stdout
    assert "has changed" in done.stderr and len(done.stderr.splitlines()) == 1


def test_yes_is_no_consent_to_an_untried_write(home, shop, reviewer):
    path = STORES["vestige"].build(home / "memory.sqlite")
    reviewer.scan(path)
    reviewer.bury(LIVE[0])
    refused = shop.run("apply", "--yes", expect=1)
    assert "never tried" in refused.stdout and "--allow-untried" in refused.stderr and texts_of(path) == LIVE
    assert "Applied 1 change." in shop.run("apply", "--yes", "--allow-untried").stdout


def test_many_copies_that_remain_are_summed_up_by_file(shop, reviewer):
    texts = [f"Shelf {letter} holds the {letter * 6} goods." for letter in "abcdefghijkl"]
    notes = "".join(f"- {text}\n" for text in texts)
    shop.commit({"AGENTS.md": notes})
    shop.write({"memory.md": notes})
    reviewer.scan()
    refresh(reviewer.workspace)
    store = reviewer.workspace.store
    verdicts.bury(reviewer.workspace, store.memories.keys(reviewer.workspace.view, LIVING, tracked=False))
    printed = shop.run("apply", "--yes").stdout
    assert printed.count("A copy of") == 10
    assert "Further copies (2) remain in AGENTS.md." in printed
