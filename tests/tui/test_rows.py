"""Reviewing documents and causes with the keys."""

import sys

import pytest

from curator.review.lists import ListKind
from tests.helpers import texts
from tests.review.topics import Topics, lay_game, topic

pytestmark = pytest.mark.anyio


@pytest.fixture
def game(empty, shop, home):
    topics = Topics(empty, home)
    lay_game(topics, shop)
    return topics


async def test_a_row_unfolds_in_file_order_and_a_spared_part_escapes_the_verdict(game, empty, review):
    async with review(empty) as app:
        await app.press("j", "enter")
        assert [text[:9] for text in app.listed[1:7]] == [
            "fog.md",
            "**Fog** i",
            "Its colou",
            "The defau",
            "A slider ",
            "clock.md",
        ]
        await app.press("j", "j", "space", "b")
        assert app.news.startswith("✓ Buried 3 parts of fog.md")
        assert len(texts(empty, ListKind.GRAVE)) == 3
        assert app.card == "The default distance is 800."
        await app.press("u")
        assert texts(empty, ListKind.GRAVE) == []


async def test_quick_keys_fix_a_cause_and_then_judge_each_document(game, empty, review):
    async with review(empty) as app:
        await app.press("f")
        assert texts(empty, ListKind.ACTIVE) == []
        assert app.listed[0] == "fog.md"
        await app.press("a", "b")
        assert texts(empty, ListKind.GRAVE, "is:buried") == ["Its colour comes from `src/sky.py`."]
        await app.press("/", *"source:clock", "enter", "b")
        assert "[[clock]] · fog.md:5" in app.text
        await app.press("enter", "escape", "w", "enter")
    assert "clock]" not in "".join(game.files.values())
    assert "src/" not in "".join(game.files.values())


async def test_a_fixed_document_stays_under_the_cursor(game, empty, review):
    async with review(empty) as app:
        await app.press("j", "j", "f", "a")
    assert sorted(texts(empty, ListKind.ACTIVE)) == [
        "A day lasts 24 minutes.",
        "Dusk thickens `game/fog.py`.",
    ]


async def test_editing_a_file_applies_first_and_reads_it_again(game, empty, review, monkeypatch, tmp_path):
    script = tmp_path / "editor.py"
    script.write_text("import sys\nopen(sys.argv[1], 'a').write('\\nDawn is at six.\\n')")
    monkeypatch.setenv("EDITOR", f"'{sys.executable}' '{script}'")
    async with review(empty) as app:
        monkeypatch.setattr(type(app.app._driver), "can_suspend", True)
        await app.press("j", "j", "f", "E", "enter")
        assert "Dawn is at six." in app.text
    assert game.files["clock.md"].endswith("Dusk thickens `game/fog.py`.\n\nDawn is at six.\n")


async def test_the_card_and_the_news_name_only_the_parts_that_are_left(game, empty, review):
    async with review(empty) as app:
        await app.press("j", "a")
        assert "A stale reference keeps 1 of the approved here" in app.news
        await app.press("f")
        assert "Its colour comes" in app.text
        assert "A slider" not in app.text
        await app.press("b")
        assert app.news.startswith("✓ Buried 1 part of fog.md")
        await app.press("/", *"source:clock", "enter", "b", "enter", "w")
        assert "1 file to delete" in app.text
        assert "clock.md · 2 parts" in app.text


async def test_a_summary_longer_than_its_field_is_in_sight_and_is_not_typed_over(empty, home, review):
    topics = Topics(empty, home)
    topics.write(water=topic("Water " * 30 + "is flat", "Water is flat.", "There is no shader."))
    async with review(empty, size=(80, 24)) as app:
        await app.press("s", "tab", "!")
        assert "Water is flat!" in app.text
