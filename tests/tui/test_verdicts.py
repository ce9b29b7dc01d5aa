"""Keys in, and what reached the store."""

import sqlite3
import sys
from contextlib import closing
from datetime import timedelta

import pytest

from curator.config import user_settings_path
from curator.model.history import Via
from curator.model.memory import Confidence, MemoryType, Status
from curator.review.lists import ListKind
from curator.tui.app import farewell
from curator.tui.widgets.list_pane import ListPane
from tests.helpers import approved, current, named, propose, texts
from tests.tui.driving import TODAY, find, send, until

pytestmark = pytest.mark.anyio

NOTES = [
    "Invoices are numbered by year.",
    "Logos are kept as SVG.",
    "The blog is static.",
    "Fonts are self-hosted.",
]


def reason_of(workspace, memory):
    return workspace.store.log.history(memory.key)[-1].reason


async def test_quick_keys_each_land_on_the_next_card(empty, review):
    memories = [propose(empty, text) for text in NOTES]
    async with review(empty) as app:
        await app.press("a", "B", *"a bad idea", "enter", "n", "b")
        assert app.listed == [NOTES[2]]
        assert "3 done" in app.text
    statuses = [current(empty, memory).status for memory in memories]
    assert statuses == [Status.ACTIVE, Status.BURIED, Status.CANDIDATE, Status.BURIED]
    assert reason_of(empty, memories[1]) == "a bad idea"
    assert empty.store.log.history(memories[0].key)[-1].actor.via is Via.APP
    assert farewell(app.main) == "1 approved, 2 buried, 1 skipped. 1 card left in the queue."


async def test_a_key_after_undo_is_for_the_card_that_came_back(empty, review):
    first, second = (propose(empty, text) for text in NOTES[:2])
    async with review(empty) as app:
        await app.press("b", "u", "a")
    assert (current(empty, first).status, current(empty, second).status) == (Status.ACTIVE, Status.CANDIDATE)
    assert app.main.tally.summary() == "1 approved"


async def test_undo_survives_a_restart(empty, review):
    memories = [propose(empty, text) for text in NOTES]
    async with review(empty) as app:
        await app.press("j", "j", "b")
    async with review(empty) as app:
        await app.press("u")
        assert app.card == NOTES[2]
    assert current(empty, memories[2]).status is Status.CANDIDATE


async def test_verdicts_do_not_wait_for_another_writer(empty, review):
    memories = [propose(empty, text) for text in NOTES]
    async with review(empty) as app:
        with closing(sqlite3.connect(empty.store.path)) as other:
            other.execute("BEGIN IMMEDIATE")
            send(app.app, "a", "b", "j")
            await until(lambda: app.card == NOTES[3])
            send(app.app, "2", "1", "k")
            await until(lambda: app.card == NOTES[2] and "Writing verdicts" in app.text)
            assert app.listed == NOTES[2:]
            assert current(empty, memories[0]).status is Status.CANDIDATE
        await app.press()
        assert app.listed == NOTES[2:]
    assert [current(empty, one).status for one in memories[:2]] == [Status.ACTIVE, Status.BURIED]


async def test_a_verdict_that_is_not_written_yet_stays_out_of_the_queues_total(empty, review):
    for text in NOTES:
        propose(empty, text)
    async with review(empty) as app:
        with closing(sqlite3.connect(empty.store.path)) as other:
            other.execute("BEGIN IMMEDIATE")
            send(app.app, "b", "p", "enter", "j")
            await until(lambda: app.card == NOTES[2])
            assert farewell(app.main) == "3 cards left in the queue."
        await app.press()


async def test_a_verdict_on_all_that_fit_a_filter_asks_first_and_is_one_undo(empty, review):
    for text in (*NOTES, "Currently debugging PR 12.", "Working on ticket SHOP-7 today."):
        propose(empty, text)
    async with review(empty) as app:
        await app.press("/", *"is:left", "enter", "*", "b")
        assert "Bury 2 memories that fit `is:left`?" in app.text
        await app.press("escape")
        assert texts(empty, ListKind.GRAVE) == []
        await app.press("b", "enter")
        assert len(texts(empty, ListKind.GRAVE, 'reason:"task leftover"')) == 2
        await app.press("u")
        assert texts(empty, ListKind.GRAVE) == []


async def test_bulk_approval_says_what_it_left_out(empty, review):
    risky = "Reset the database with `DROP DATABASE shop` before each run."
    for text in (NOTES[0], risky, NOTES[1], NOTES[2]):
        propose(empty, text)
    async with review(empty) as app:
        await app.press("*", "G", "space", "a", "enter")
        assert "Approved 2 memories. Left out “Reset the database" in app.news
        assert sorted(app.listed) == [risky, NOTES[2]]
    assert sorted(texts(empty, ListKind.ACTIVE)) == NOTES[:2]


async def test_a_cluster_takes_one_verdict_and_keeps_its_fullest_wording(demo, review):
    async with review(demo) as app:
        await app.press(*find("dark mode"), "a")
        assert "the fullest wording, over 2 near-copies" in app.news
        assert texts(demo, ListKind.ACTIVE, "dark") == ["The user really likes dark mode."]
        await app.press("u", "b")
        assert len(texts(demo, ListKind.GRAVE, "dark is:buried")) == 3


@pytest.mark.parametrize(("key", "kept", "lost"), [("<", "npm", "pnpm"), (">", "pnpm", "npm")])
async def test_one_key_keeps_one_side_of_a_contradiction(demo, review, key, kept, lost):
    async with review(demo) as app:
        await app.press(*find("Use npm"), key)
    winner, loser = (named(demo, f"Use {tool} for all installs.") for tool in (kept, lost))
    assert (winner.status, loser.superseded_by) == (Status.ACTIVE, winner.id)


async def test_a_card_that_becomes_harmless_takes_the_cursor_past_no_other(empty, review):
    for text in (*NOTES[:2], "Always squash commits.", "Never squash commits."):
        propose(empty, text)
    async with review(empty) as app:
        await app.press("b")
        assert app.card == "Never squash commits."
        await app.press("a")
        assert app.card == NOTES[0]


async def test_an_approved_conflict_stays_until_it_is_fixed(demo, review):
    async with review(demo) as app:
        await app.press(*find("session.py"))
        stale = app.card
        await app.press("a")
        assert "stays in the queue" in app.news
        assert stale in app.listed
        assert app.card != stale
        await app.press("k", "f")
        assert not any("Session tokens" in text for text in app.listed)
    assert texts(demo, ListKind.ACTIVE, "Session") == [stale.replace("session.py", "tokens.py")]


async def test_a_dismissal_needs_a_reason_and_ends_the_alarm(demo, review):
    async with review(demo) as app:
        await app.press(*find("sample products"), "d", "enter")
        assert "needs a reason" in app.text
        await app.press(*"an alias", "enter")
        assert not any("sample products" in text for text in app.listed)
    assert 'reason = "an alias"' in (demo.repo.root / ".memcurate/config.toml").read_text()


async def test_undo_takes_back_dismissals_and_verdicts_in_their_order(demo, review):
    shared, own = demo.repo.root / ".memcurate/config.toml", user_settings_path()
    own.parent.mkdir(parents=True)
    own.write_text("# Mine\n")
    async with review(demo) as app:
        queue = app.listed
        await app.press("b", *find("sample products"), "d", *"an alias", "enter")
        await app.press(*find("Postgres"), "b", *find("session.py"), "d", *"still there", "enter")
        await app.press("u")
        assert (own.read_text(), shared.exists()) == ("# Mine\n", True)
        assert "session.py" in app.card
        await app.press("u")
        assert (app.card, shared.exists()) == ("Staging runs Postgres 15.", True)
        await app.press("u")
        assert "Undid the dismissal: “Load sample" in app.news
        assert not shared.exists()
        await app.press("u")
        assert app.listed == queue


async def test_undo_leaves_settings_that_were_edited_after_a_dismissal(demo, review):
    settings = demo.repo.root / ".memcurate/config.toml"
    async with review(demo) as app:
        await app.press(*find("sample products"), "d", *"an alias", "enter")
        settings.write_text(edited := f"# Agreed in review\n{settings.read_text()}")
        await app.press("u")
        assert "has changed since that dismissal" in app.news
    assert settings.read_text() == edited


async def test_a_filter_typed_before_the_lists_are_read_again_leaves_out_what_was_judged(
    empty, review, monkeypatch
):
    for text in NOTES:
        propose(empty, text)
    async with review(empty) as app:
        monkeypatch.setattr(ListPane, "_calm", 3600)
        send(app.app, "b")
        await until(lambda: "Buried" in app.news)
        propose(empty, "Prices are whole cents.")
        send(app.app, "/", *"are")
        await until(lambda: app.main.tab_state.query == "are" and not app.main.pane.awaited)
        assert app.listed == [NOTES[1], NOTES[3]]
        assert "buries it as" not in app.text
        await app.press("enter")
        assert app.listed == [NOTES[1], NOTES[3], "Prices are whole cents."]


async def test_a_new_wording_is_audited_before_it_is_saved(demo, review):
    async with review(demo) as app:
        await app.press(*find("session.py"), "s", *" Really.", "enter")
        assert "The audit objects" in app.text
        assert texts(demo, ListKind.ALL, "Really. Session") == []
        await app.press("enter")
    assert len(texts(demo, ListKind.ACTIVE, "Really. Session")) == 1


async def test_supersede_by_an_existing_memory(empty, review):
    old, kept = propose(empty, NOTES[0]), approved(empty, NOTES[1])
    async with review(empty) as app:
        await app.press("s", "enter")
        assert "same as the old" in app.news
        assert app.card == NOTES[0]
        await app.press("s", "ctrl+o", *"logos", "enter")
    assert current(empty, old).superseded_by == kept.id


async def test_supersede_in_ones_own_editor(empty, review, monkeypatch, tmp_path):
    script = tmp_path / "editor.py"
    script.write_text("import sys\nopen(sys.argv[1], 'a').write('From January.')")
    monkeypatch.setenv("EDITOR", f"'{sys.executable}' '{script}'")
    propose(empty, NOTES[0])
    async with review(empty) as app:
        await app.press("s", "ctrl+g")
        assert "Cannot edit with" in app.text
        monkeypatch.setattr(type(app.app._driver), "can_suspend", True)
        await app.press("ctrl+g", "enter")
    assert texts(empty, ListKind.ACTIVE) == [f"{NOTES[0]}\nFrom January."]


async def test_approve_with_changes(empty, review):
    memory = propose(empty, NOTES[0])
    propose(empty, NOTES[1])
    async with review(empty) as app:
        await app.press("A", "tab", *"dec", "tab", *"@billing", "tab", *"soon", "enter")
        assert "'soon' is not a date" in app.text
        await app.press("ctrl+u", *"10d", "enter", "A", *" Always.", "enter")
    memory = current(empty, memory)
    assert (memory.status, memory.type, memory.owner) == (Status.ACTIVE, MemoryType.DECISION, "@billing")
    assert memory.expires_at == TODAY + timedelta(days=10)
    assert f"{NOTES[1]} Always." in texts(empty, ListKind.ACTIVE)


async def test_low_confidence_is_folded_until_asked_for(empty, review):
    memory = propose(empty, NOTES[0], confidence=Confidence.LOW)
    async with review(empty) as app:
        assert app.listed == []
        await app.press("z", "a")
        assert "of low confidence" in app.news
    assert current(empty, memory).status is Status.ACTIVE


async def test_the_grave_is_searched_followed_and_restored_from(demo, review):
    async with review(demo, tab="grave", query="fridays") as app:
        assert app.listed == ["Releases go out on Fridays."]
        await app.press("]", "]")
        assert (app.main.tab, app.card) == ("memories", "Releases go out on Tuesdays and Thursdays.")
        await app.press("[", *find("Redux"), "r")
        assert "to the queue" in app.news
    assert named(demo, "Cart state lives in Redux.").status is Status.CANDIDATE


async def test_a_key_that_does_not_apply_says_why(empty, review):
    propose(empty, NOTES[0])
    async with review(empty) as app:
        for key, why in ("f", "no replacement"), ("r", "can be restored"), (">", "no opposite"):
            await app.press(key)
            assert why in app.news
    assert len(empty.store.log.history(named(empty, NOTES[0]).key)) == 1
