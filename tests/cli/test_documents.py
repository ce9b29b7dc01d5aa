"""Documents and causes from the command line."""

import pytest

from curator.errors import CuratorError
from curator.review.named_files import memories_in_file
from tests.review.topics import Topics, lay_game
from tests.support import write_files


@pytest.fixture
def game(workspace, shop, home):
    topics = Topics(workspace, home)
    lay_game(topics, shop)
    return topics


def test_the_grouped_list_names_what_the_other_verbs_take(game, shop):
    rows = shop.json("list", "--grouped", "--json")
    assert [(row["kind"], row["rank"], len(row["ids"])) for row in rows] == [
        ("cause", "false", 4),
        ("document", "false", 4),
        ("document", "moved", 2),
        ("document", "moved", 1),
        ("alike", "none", 4),
    ]
    listed = shop.run("list", "--grouped").stdout
    assert f"memcurate audit --cause {rows[0]['commit'][:7]}" in listed
    assert "doors_plan.md glass_plan.md wheels_plan.md" in listed

    shown = shop.run("show", "clock.md").stdout
    assert all(text in shown for text in ("The clock of the game", "fog.md", "A day lasts 24 minutes."))
    assert "[[clock]] in fog.md:5 will dangle" in shop.run("bury", "clock.md").stderr
    shop.run("undo")
    shop.run("bury", "clock.md", "--unlink")
    assert shop.json("show", "fog.md", "--json")["parts"][0]["content"].endswith("and follows clock.")


def test_a_fix_says_what_waits_for_apply(game, shop):
    before = game.files
    assert "waits for `memcurate apply`" in shop.run("audit", "--fix", expect=None).stderr
    assert game.files == before


def test_a_file_is_named_by_as_much_of_its_path_as_tells_it_apart(game, workspace):
    write_files(game.folder, {"old/water.md": "Water was a blue square.\n"})
    game.rows()
    assert [one.content for one in memories_in_file(workspace, "old/water.md")] == [
        "Water was a blue square."
    ]
    with pytest.raises(CuratorError, match="Give more of its path"):
        memories_in_file(workspace, "water.md")
    with pytest.raises(CuratorError, match="No living memory stands in fire"):
        memories_in_file(workspace, "fire.md")
