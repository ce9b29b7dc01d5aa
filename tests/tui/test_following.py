"""The app follows the world, and shows whatever the world holds as plain text."""

import re

import pytest
from rich.cells import cell_len

from curator.ingest.outside_changes import open_workspace
from curator.model.memory import Status
from curator.review import verdicts
from curator.tui import watcher
from curator.tui.screen import ReviewScreen
from curator.tui.widgets import card_view
from tests.helpers import approved, current, named, propose, run_sql
from tests.support import Checkout
from tests.tui.driving import find, send, until

pytestmark = pytest.mark.anyio

NOTES = ["Invoices are numbered by year.", "Logos are kept as SVG.", "The blog is static."]


@pytest.fixture(autouse=True)
def attentive(monkeypatch):
    monkeypatch.setattr(watcher, "GLANCE_SECONDS", 0.05)
    monkeypatch.setattr(watcher, "SCAN_SECONDS", 0.2)


async def test_other_programs_writes_show_up_and_the_cursor_stays(empty, review):
    memories = [propose(empty, text) for text in NOTES]
    async with review(empty) as app:
        await app.press("j")
        run_sql(
            empty.store.path, "INSERT INTO memories (content, confidence) VALUES ('Tabs are wide.', 'high')"
        )
        await until(lambda: app.listed[0] == "Tabs are wide.")
        (empty.repo.root / "memory.md").write_text("- Fonts are self-hosted.\n")
        await until(lambda: "Fonts are self-hosted." in app.listed)
        assert app.card == NOTES[1]
        verdicts.bury(empty, [memories[1].key])
        await until(lambda: app.card == NOTES[2])


async def test_a_commit_and_a_branch_switch_show_up(empty, shop, review):
    approved(empty, "Totals are computed in src/cart.py.")
    async with review(empty) as app:
        shop.git("switch", "--quiet", "--create", "tidy")
        shop.move("src/cart.py", "src/basket.py")
        moved = shop.commit()
        await until(lambda: f"tidy {moved[:8]}" in app.text and "→ moved" in app.text)
        shop.git("switch", "--quiet", "main")
        await until(lambda: "Nothing to review" in app.text)


async def test_a_commit_waits_for_no_pause_in_the_typing(empty, shop, review, monkeypatch):
    monkeypatch.setattr(watcher, "_HUSH_SECONDS", 3600)
    approved(empty, "Totals are computed in src/cart.py.")
    async with review(empty) as app:
        await app.press("j")
        shop.move("src/cart.py", "src/basket.py")
        shop.commit()
        await until(lambda: "→ moved" in app.text)


async def test_broken_settings_are_told_and_verdicts_go_on(empty, shop, review):
    memory = propose(empty, NOTES[0])
    async with review(empty) as app:
        shop.write({".memcurate/config.toml": "[lifecycle"})
        await until(lambda: "Cannot use the settings" in app.news)
        await app.press("a")
    assert current(empty, memory).status is Status.ACTIVE


async def test_switching_projects(empty, home, review):
    propose(empty, NOTES[0])
    with open_workspace(Checkout(home / "blog").root) as blog:
        propose(blog, NOTES[2])
        async with review(empty) as app:
            await app.press("p", *"all pro", "enter")
            assert app.listed == [NOTES[0], NOTES[2]]
            await app.press("4")
            assert "2 living memories" in app.text
            await app.press("1", "p")
            assert "▸ all projects" in app.text
            await app.press(*"blog", "enter", "a")
        assert named(blog, NOTES[2]).status is Status.ACTIVE
    assert named(empty, NOTES[0]).status is Status.CANDIDATE


async def test_the_queue_of_all_projects_is_current_for_each(empty, home, review):
    blog = Checkout(home / "blog")
    blog.commit({"src/feed.py": "a = 1\n"})
    with open_workspace(blog.root) as workspace:
        memory = approved(workspace, "The feed is built in `src/feed.py`.")
    blog.commit({"src/feed.py": None})
    async with review(empty) as app:
        await app.press("p", *"all pro", "enter")
        await until(lambda: app.listed == [memory.content])


async def test_markup_and_controls_are_shown_and_never_obeyed(empty, review):
    text = "[/tmp] [b]x[/b] \x1b[31mred \u202eevil 单元测试\t$x [@click=app.quit]go"
    odd = {"owner": "[/o]\x1b[2J", "title": "[/t]\x07", "tags": ("[/g]",)}
    propose(empty, text, **odd)
    async with review(empty, size=(100, 30)) as app:
        assert "[/tmp] [b]x[/b] <U+001B>[31mred <U+202E>evil 单元测试" in app.text
        steps = [("s",), ("escape", "e"), ("escape", "enter"), ("escape", "B"), ("enter", "3"), ("r", "4")]
        for keys in steps:
            await app.press(*keys)
            assert not {"\x1b", "\u202e", "\x07"} & set(app.text)
            assert all(cell_len(strip.text) == 100 for strip in app.app.screen._compositor.render_strips())
        await app.press("1", "s", "!", "enter", "enter")
    assert named(empty, f"{text}!").status is Status.ACTIVE


async def test_the_mouse(empty, review):
    memories = [propose(empty, text) for text in NOTES]
    async with review(empty) as app:
        await app.pilot.click("MemoryList", offset=(20, 2))
        await app.press()
        await app.pilot.click("KeyBar", offset=(4, 0))
        await app.press()
        assert current(empty, memories[2]).status is Status.ACTIVE
        await app.pilot.click("MemoryList", offset=(1, 0))
        await app.press()
        assert app.main.tab_state.selected == {memories[0].key}
        await app.pilot.click("TopBar", offset=(116, 0))
        await app.press()
        await app.pilot.click("HealthView", offset=(8, 2))
        await app.press()
        assert app.main.tab_state.query.startswith("is:risk")


async def test_a_long_memory_and_a_tiny_terminal(empty, review):
    propose(empty, "Start. " + "lorem ipsum " * 2000 + "The end.")
    async with review(empty, size=(80, 24)) as app:
        await app.press("tab", "G")
        assert "first seen" in app.text or "added by" in app.text
        await app.press("enter", "end")
        await until(lambda: "The end." in app.text)
        await app.pilot.resize_terminal(24, 6)
        await app.press("escape", "escape", "4", "1", "?", "escape", "a")
        assert "Approved" in app.news


async def test_long_paths_keep_their_ends(empty, shop, review):
    shop.commit({"packages/storefront/src/features/checkout/payments/AGENTS.md": "- Amounts are cents.\n"})
    async with review(empty, size=(80, 24)) as app:
        await app.press("2")
        assert re.search(r"…\S*/payments\S* +∞", app.text)
        await app.press("4", "G")
        assert re.search(r"…\S*/payments/AGENTS.md \d+ ■", app.text)


async def test_keys_for_the_charts_wait_for_them(demo, review):
    async with review(demo) as app:
        await app.press("4", "j", "enter")
        assert app.main.tab_state.query.startswith("is:conflict")


async def test_the_next_card_comes_with_its_hunk(demo, review, monkeypatch):
    async with review(demo) as app:
        await app.press(*find("cartTotal"), "k")
        monkeypatch.setattr(card_view, "_REST_SECONDS", 3600)
        send(app.app, "j")
        await until(lambda: "+export function totalInCents" in app.text)


async def test_the_first_frame_is_laid_out_for_the_terminals_width(empty, review, monkeypatch):
    monkeypatch.setattr(ReviewScreen, "HORIZONTAL_BREAKPOINTS", [])
    async with review(empty, size=(120, 32)) as app:
        assert "╮╭" in app.text


async def test_the_chosen_theme_is_remembered(empty, review, monkeypatch):
    propose(empty, NOTES[0])
    async with review(empty) as app:
        await app.run("light")
        colours = app.app.export_screenshot()
    async with review(empty) as app:
        assert app.app.theme == "memcurate-light"
        assert app.app.export_screenshot() == colours
    monkeypatch.setenv("TEXTUAL_THEME", "nord")
    async with review(empty) as app:
        assert app.app.theme == "nord"
