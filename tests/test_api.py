"""The supported Python interface, used as a script would."""

import pytest

from curator import api

NOTES = "- The blog is static.\n- Totals are in `src/cart.py`.\n"


@pytest.fixture
def store(shop):
    shop.commit({"src/cart.py": "def total():\n    return 0\n", ".gitignore": "CLAUDE.local.md\n"})
    shop.write({"CLAUDE.local.md": NOTES})
    with api.open_store(str(shop.root)) as opened:
        assert sum(source.new for source in opened.scan()) == 2
        yield opened


def test_a_burial_is_previewed_written_and_undone(shop, store):
    notes = shop.root / "CLAUDE.local.md"
    (memory,) = store.list("blog")
    assert [one.status for one in store.bury(memory.id, reason="It has comments now.").changed] == ["buried"]
    preview = store.apply(dry_run=True)
    assert "\n-- The blog is static.\n" in preview.diff
    assert notes.read_text() == NOTES
    assert store.apply() == preview == api.ApplyResult(changes=1, diff=preview.diff, problems=())
    assert "blog" not in notes.read_text()
    assert [one.id for one in store.list(status="buried")] == [memory.id]
    store.undo()
    store.apply()
    assert notes.read_text() == NOTES


def test_an_agent_gets_a_successor_and_not_what_it_replaced(store):
    memory = store.add("Releases are on Mondays.", type="decision")
    assert "Mondays" not in store.context()
    assert store.approve(memory.id).changed[0].expires_at is not None
    assert "Mondays" in store.context()
    successor = store.supersede(memory.id, "Releases are on Fridays.").successor
    assert store.get(memory.id[:8]).superseded_by == successor.id
    assert "Fridays" in store.context() and "Mondays" not in store.context()


def test_a_refusal_gives_its_reason(store):
    (memory,) = store.list("blog")
    store.bury(memory.id)
    assert "restore it first" in store.approve(memory.id).refused[memory.id]
    assert store.restore(memory.id).changed[0].status == "candidate"


def test_the_audit_names_the_commit_that_moved_a_path(shop, store):
    shop.commit({"AGENTS.md": "Read `src/cart.py` first.\n"})
    shop.move("src/cart.py", "src/basket.py")
    assert [one.file for one in api.audit(shop.root, staged=True)] == ["AGENTS.md"]
    commit = shop.commit()
    finding = api.audit(shop.root)[0]
    assert (finding.rule, finding.severity, finding.broken_by) == ("moved-path", "error", commit)
    assert store.list("Totals")[0].findings[0].replacement == "src/basket.py"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda store: store.get("nothing"), "No memory has the id"),
        (lambda store: store.list(status="dead"), "no status"),
        (lambda store: store.add("A text.", type="poem"), "no type"),
        (lambda store: api.audit(staged=True, since="HEAD"), "exclude each other"),
    ],
)
def test_bad_input_names_its_cause(store, call, cause):
    with pytest.raises(api.CuratorError, match=cause):
        call(store)
