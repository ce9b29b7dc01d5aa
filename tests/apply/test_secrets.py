"""An origin is masked only on proof or on the person's word, and loses nothing that was masked on a guess."""

import json

import pytest

from curator import apply
from curator.clients import claude_slug
from curator.ingest.refresh import refresh
from curator.text.redaction import MASK
from tests.made_up import made_up
from tests.sources.kit import make_rekal, texts_of
from tests.support import write_files

TOKEN = "ghp_" + made_up(36)
GUESS = "k4" + made_up(10)
LINE = f"Log in with password={GUESS} on staging."


@pytest.fixture(params=["markdown", "tracked", "topic", "json", "sqlite"])
def saved(request, home, shop, reviewer):
    """Gives a function that saves a text in one kind of origin, scans it, and returns the origin's path."""

    def save(text):
        if request.param == "sqlite":
            path = make_rekal(home, text)
        elif request.param == "topic":
            path = home / ".claude/projects" / claude_slug(shop.root) / "memory/login.md"
            topic = f"---\ndescription: {text}\n---\n\n{text}\n"
            write_files(path.parent, {"login.md": topic, "MEMORY.md": f"- [Login](login.md) — {text}\n"})
        elif request.param == "json":
            path = shop.root / ".kimimemory.json"
            path.write_text(json.dumps({"facts": [text]}))
        else:
            path = shop.root / ("AGENTS.md" if request.param == "tracked" else "memory.md")
            path.write_text(f"- {text}\n")
        if request.param == "tracked":
            shop.commit()
            refresh(reviewer.workspace)
        reviewer.scan()
        return path

    return save


def is_kept_by_us(reviewer, value):
    return any(value.encode() in file.read_bytes() for file in reviewer.workspace.store.path.parent.iterdir())


def test_a_token_is_masked_unless_kept_and_a_guess_beside_it_only_once_confirmed(saved, reviewer):
    path = saved(f"{LINE} Push with {TOKEN} too.")
    assert apply.plan(reviewer.workspace, mask_secrets=False).is_empty
    diff = apply.plan(reviewer.workspace).diff()
    assert TOKEN not in diff and GUESS not in diff
    reviewer.apply()
    assert texts_of(path) == [f"{LINE} Push with {MASK} too."]
    reviewer.answer("Log in", is_secret=True)
    reviewer.apply()
    assert texts_of(path) == [f"Log in with password={MASK} on staging. Push with {MASK} too."]


@pytest.mark.parametrize("is_secret", [True, False])
def test_a_guess_leaves_its_origin_only_after_the_person_has_answered(saved, reviewer, is_secret):
    path = saved(LINE)
    original = path.read_bytes()
    assert apply.plan(reviewer.workspace).is_empty
    reviewer.bury("Log in")
    (refused,) = reviewer.try_to_apply().refused
    assert f"memcurate secret {refused.memory.id}" in refused.problem
    assert path.read_bytes() == original

    reviewer.answer("Log in", is_secret=is_secret)
    reviewer.apply()
    assert not path.exists() or texts_of(path) == []
    assert is_kept_by_us(reviewer, GUESS) != is_secret
    reviewer.restore("Log in")
    notes = reviewer.apply().notes
    assert texts_of(path) == [LINE.replace(GUESS, MASK) if is_secret else LINE]
    assert any("secret masked" in note for note in notes) == is_secret


def test_a_guess_is_not_written_over_by_a_replacement(saved, reviewer):
    path = saved(LINE)
    reviewer.supersede("Log in", "Ask the vault for the login.")
    assert reviewer.try_to_apply().refused
    assert texts_of(path) == [LINE]


def test_a_password_under_its_name_is_a_guess_too(shop, reviewer):
    original = f"- Staging database password:\n  - {GUESS}\n- Deploy on weekdays.\n"
    shop.write({"memory.md": original})
    reviewer.scan()
    reviewer.bury("Staging", MASK)
    assert GUESS not in apply.plan(reviewer.workspace).diff()
    assert len(reviewer.try_to_apply().refused) == 2
    assert (shop.root / "memory.md").read_text() == original and not is_kept_by_us(reviewer, GUESS)


def test_an_entry_returns_beside_a_line_that_was_masked_meanwhile(shop, reviewer):
    original = f"- {LINE} Push with {TOKEN} too.\n- Prices are in cents.\n- Deploy on weekdays.\n"
    shop.write({"memory.md": original})
    reviewer.scan()
    reviewer.bury("cents")
    reviewer.apply()
    reviewer.restore("cents")
    reviewer.apply()
    assert (shop.root / "memory.md").read_text() == original.replace(TOKEN, MASK)
