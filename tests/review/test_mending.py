"""Fixing is not approving, and a topic stays whole with its index line, its description and its links."""

import pytest

from curator.errors import RefusedError
from curator.model.memory import Status
from curator.review import mending, verdicts
from curator.review.approval import approve_document
from curator.review.links import links_lost_with
from curator.review.undo import undo
from curator.sources.files.topics import SummaryPart, links_in
from tests.helpers import texts
from tests.review.topics import BODY, Topics, lay_game, lay_unproven_move, topic


@pytest.fixture
def topics(workspace, home):
    return Topics(workspace, home)


def test_a_fix_of_a_cause_changes_only_references_and_is_one_undo(topics, shop, workspace):
    lay_game(topics, shop)
    verdicts.approve(workspace, topics.group("water.md").members)
    before, cause = topics.files, topics.group("Move to game/")
    old = {memory.key: memory for memory in workspace.store.memories.get_many(cause.members)}
    outcome = mending.fix(workspace, cause.members, cause.commit.id)
    assert mending.extent_of(outcome) == "3 memories and 2 summaries"
    for key, new in outcome.mended.items():
        kept = ("status", "title", "file", "line", "approved_at")
        assert [getattr(new, name) for name in kept] == [getattr(old[key], name) for name in kept]
    assert topics.files == before
    topics.apply()
    assert topics.files == {name: text.replace("src/fog.py", "game/fog.py") for name, text in before.items()}
    assert topics.titles()[0] == "fog.md"
    undo(workspace)
    topics.apply()
    assert topics.files == before


def test_approving_a_document_leaves_its_false_part_in_the_queue(topics, shop, workspace):
    lay_game(topics, shop)
    mending.fix(workspace, topics.group("fog.md").members)
    outcome = approve_document(workspace, workspace.store.memories.get_many(topics.group("fog.md").members))
    (left,) = workspace.store.memories.get_many(topics.group("fog.md").members)
    assert (len(outcome.changed), left.content, left.status) == (
        3,
        "Its colour comes from `src/sky.py`.",
        Status.CANDIDATE,
    )


def test_a_burial_names_its_links_and_can_make_plain_words_of_them(topics, workspace):
    topics.write(
        game_clock=topic("The clock", "A day lasts 24 minutes.", "Night falls at nine."),
        fog=topic(
            "Fog", "It follows [[game-clock|the clock]].", "See [time](game_clock.md), not `[[game_clock]]`."
        ),
    )
    before, keys = topics.files, topics.group("game_clock.md").members
    assert links_lost_with(workspace, keys[:1]) == []
    assert [link.written for link in links_lost_with(workspace, keys)] == [
        "[[game-clock|the clock]]",
        "[time](game_clock.md)",
    ]
    mending.bury_and_unlink(workspace, keys)
    topics.apply()
    assert topics.files == {
        "MEMORY.md": "- [fog](fog.md) — Fog\n",
        "fog.md": topic("Fog", "It follows the clock.", "See time, not `[[game_clock]]`."),
    }
    undo(workspace)
    topics.apply()
    assert topics.files == before


def test_a_correction_rewords_the_summaries_with_the_text(topics, workspace):
    topics.write(water=topic("Flat water, no shader yet", "Water is flat.", "There is no shader yet."))
    before, keys = topics.files, topics.group("water.md").members
    with pytest.raises(RefusedError, match="must link to its topic"):
        verdicts.correct(workspace, keys, None, {SummaryPart.INDEX_LINE: "Waves"})
    summaries = {SummaryPart.INDEX_LINE: "[water](water.md) — Waves", SummaryPart.DESCRIPTION: "Water: waves"}
    verdicts.correct(workspace, keys, "Water has waves.\n\nA shader draws them.", summaries)
    topics.apply()
    assert topics.files == {
        "MEMORY.md": "- [water](water.md) — Waves\n",
        "water.md": topic('"Water: waves"', "Water has waves.", "A shader draws them.") + "\n",
    }
    assert topics.titles() == []
    undo(workspace)
    topics.apply()
    assert topics.files == before


@pytest.mark.parametrize(
    "text", ["if [[ -f a ]]; then", "m[[1, 2]]", "`[[code]]`", "[site](https://example.com/a.md)"]
)
def test_what_only_looks_like_a_link_is_none(text):
    assert list(links_in(text)) == []


def test_a_fix_does_not_contradict_the_copy_that_keeps_the_old_path(topics, shop, workspace):
    text = "The fog shader is in `src/fog.py`."
    shop.commit({"src/fog.py": BODY, ".claude/memory/fog.md": f"{text}\n"})
    topics.write(fog=topic("Fog", text))
    shop.move("src/fog.py", "game/fog.py")
    assert mending.fix(workspace, topics.group("fog.md").members).mended
    assert texts(workspace, query="is:opposed") == []


def test_a_move_that_git_cannot_prove_is_written_only_when_agreed(topics, shop, workspace):
    lay_unproven_move(topics, shop)
    keys = topics.group("fog.md").members
    assert [(one.ref, one.fix) for one in mending.probable_moves(workspace, keys)] == [
        ("draw/fog.py", "game/fog.py")
    ]
    assert not mending.fix(workspace, keys).mended
    (fixed,) = mending.fix(workspace, keys, probable=True).mended.values()
    assert (fixed.content, fixed.status) == ("Fog is drawn in `game/fog.py`.", Status.CANDIDATE)
