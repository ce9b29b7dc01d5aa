"""Apply, sweep, and what the palette offers."""

from datetime import timedelta

import pytest

from curator.ingest.scan import scan, scan_named
from curator.model.memory import Status
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from curator.review.lists import ListKind
from curator.tui.app import farewell
from tests.helpers import approved, current, named, propose, texts
from tests.sources.kit import texts_of
from tests.sources.small_stores import STORES
from tests.tui.driving import TODAY, find

pytestmark = pytest.mark.anyio

LOGOS, BLOG = "Logos are kept as SVG.", "The blog is static."


@pytest.fixture
def notes(empty):
    path = empty.repo.root / "memory.md"
    path.write_text(f"- {LOGOS}\n- {BLOG}\n")
    scan(empty)
    return path


async def test_apply_writes_only_after_its_preview(empty, notes, review):
    async with review(empty) as app:
        await app.press("b")
        assert "w apply (1)" in app.text
        await app.press("w", "escape")
        assert LOGOS in notes.read_text()
        await app.press("w", "enter")
        assert notes.read_text() == f"- {BLOG}\n"
        await app.press("w")
        assert "Nothing to apply" in app.news


async def test_an_untried_write_is_asked_about_apart(empty, home, review):
    store = STORES["ai-memory"].build(home / "memory.db")
    scan_named(empty, [str(store)], {})
    async with review(empty) as app:
        await app.press("b", "w", "enter")
        assert "Write to ai-memory, now and later?" in app.text
        await app.press("escape", "enter")
        assert len(texts_of(store)) == 2
        await app.press("w", "enter", "enter")
        assert len(texts_of(store)) == 1


@pytest.mark.parametrize(("answer", "is_applied"), [("w", True), ("q", False)])
async def test_leaving_offers_to_apply(empty, notes, review, answer, is_applied):
    async with review(empty) as app:
        await app.press("b", "q", "escape")
        assert app.app.return_code is None
        await app.press("q", answer)
        assert app.app.return_code == 0
    assert (LOGOS not in notes.read_text()) == is_applied
    assert ("memcurate apply" not in farewell(app.main)) == is_applied


async def test_what_vanished_is_put_back(empty, notes, review):
    verdicts.approve(empty, [named(empty, LOGOS).key])
    notes.write_text(f"- {BLOG}\n")
    async with review(empty) as app:
        assert "∅ vanished" in app.text
        await app.press("r", "w", "enter")
    assert LOGOS in notes.read_text()


async def test_a_sweep_is_offered_and_then_burial(empty, review):
    memory = propose(empty, LOGOS, expires_at=TODAY - timedelta(days=1))
    async with review(empty) as app:
        assert "x sweeps 1 memory" in app.text
        await app.press("x", "enter", "escape")
        assert current(empty, memory).status is Status.EXPIRED
        await app.press("x", "enter")
    assert current(empty, memory).status is Status.BURIED


async def test_add_edit_and_pin(empty, review):
    async with review(empty) as app:
        await app.press("+", *LOGOS, "enter", "a", "2", "e", "down", "down", "down", *"art/, www/", "enter")
        await app.run("pin")
    memory = named(empty, LOGOS)
    assert (memory.status, memory.paths, memory.pinned) == (Status.ACTIVE, ("art/", "www/"), True)


async def test_a_global_memory_moves_to_this_project(empty, review):
    memory = propose(empty, LOGOS, is_global=True)
    async with review(empty) as app:
        await app.run("move")
    assert current(empty, memory).project_id == empty.project.id


async def test_purge_takes_its_name_to_confirm(empty, review):
    memory = propose(empty, LOGOS)
    async with review(empty) as app:
        await app.run("purge")
        await app.press("enter")
        assert not current(empty, memory).purged
        await app.run("purge")
        await app.press(*"purge", "enter", "3")
        assert "Logos" not in app.text
    assert current(empty, memory).purged


async def test_share_export_and_trust(empty, review):
    approved(empty, LOGOS)
    root = empty.repo.root
    async with review(empty, tab="memories") as app:
        await app.run("share")
        await app.press("enter")
        await app.run("export")
        await app.press(*"memory-md", "enter", *"out.md", "enter")
        await app.run("trust")
        await app.press("y")
        (shared,) = (root / ".memcurate/memories").glob("*.md")
        assert LOGOS in shared.read_text()
        assert LOGOS in (root / "out.md").read_text()
        await app.press("b", "w")
        assert "~ share" in app.text
    assert empty.store.projects.get(empty.project.id).trusted


async def test_a_named_source_is_scanned(empty, review, tmp_path):
    export = tmp_path / "export.jsonl"
    export.write_text(f'{{"content": "{LOGOS}"}}\n')
    async with review(empty) as app:
        await app.run("scan a path")
        await app.press(*"nowhere.db", "enter")
        assert "nowhere.db" in app.news
        await app.run("scan a path")
        await app.press(*str(export), "enter")
        assert app.listed == [LOGOS]


async def test_mine_and_order(empty, review):
    verdicts.approve(empty, [propose(empty, LOGOS).key], Adjustments(owner="Zed", paths=("art",)))
    approved(empty, BLOG)
    async with review(empty, tab="memories") as app:
        assert app.listed == [LOGOS, BLOG]
        await app.press("o")
        assert app.listed == [BLOG, LOGOS]
        await app.press("m")
        assert app.listed == [BLOG]
        await app.press("m")
        assert app.listed == texts(empty, ListKind.ACTIVE)


async def test_every_bar_of_health_leads_to_as_many_memories_as_it_counts(demo, review):
    async with review(demo, tab="health") as app:
        bars = [
            bar
            for chart in app.main.health._charts
            if "limit" not in chart.title and "Tokens" not in chart.title
            for bar in chart.bars
        ]
        await app.press("j", "enter")
        assert (app.main.tab, len(app.listed)) == ("memories", int(bars[1].figure))
    for bar in bars:
        assert len(texts(demo, app.main.tab_states[bar.tab].shelf, bar.query)) == int(bar.figure), bar


async def test_enter_opens_the_place_that_a_memory_came_from(demo, review):
    async with review(demo) as app:
        await app.press(*find("British"), "enter")
        assert "Write the receipt email." in app.text
        for transcript in demo.repo.root.parent.glob(".claude/projects/*/*.jsonl"):
            transcript.unlink()
        await app.press("escape", "enter")
        assert "The transcript is gone" in app.text
        assert "British spelling" in app.text
