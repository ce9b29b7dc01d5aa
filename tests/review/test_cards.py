import pytest

from curator.errors import RefusedError
from curator.ingest.outside_changes import take_inbox
from curator.ingest.refresh import refresh
from curator.review import verdicts
from curator.review.approval import approve_card
from curator.review.cards import card_for, likely_reason_for
from curator.review.cited_code import citations_of
from curator.review.git_details import details_without_git, excerpt_for, git_details_for
from tests.helpers import approved, named, propose, run_sql

KEY = "sk-ant-api03-" + "Zq7Lm2Xv9Rt4" * 8


def card_of(workspace, memory):
    refresh(workspace)
    return card_for(workspace, memory.key)


def test_a_broken_memory_has_its_commit_distance_and_hunk(workspace, shop):
    shop.commit({"cart.py": f"KEY = '{KEY}'\ndef cart_total():\n    return 1\n"})
    memory = approved(workspace, "Totals come from `cart_total()`.")
    broke = shop.commit({"cart.py": f"KEY = '{KEY}'\ndef total_in_cents():\n    return 1\n"})
    card, distances = card_of(workspace, memory), {}
    assert card.likely_reason == f"stale since {broke[:8]}"
    assert likely_reason_for(workspace, [memory.key]) == "stale"
    assert details_without_git(card, distances) is None
    git_details = git_details_for(workspace, card, distances)
    assert git_details.behind == 1
    assert "-def cart_total():" in git_details.hunks[card.error.signature]
    assert KEY not in str(git_details)


def test_opposites_are_each_others_rival(workspace):
    one, other = propose(workspace, "Always squash commits."), propose(workspace, "Never squash commits.")
    assert card_of(workspace, one).rival.memory.id == other.id
    assert card_of(workspace, one).alarms == []
    verdicts.bury(workspace, [other.key])
    assert card_of(workspace, one).rival is None


def test_a_cluster_offers_its_fullest_wording(workspace):
    short, full = (
        propose(workspace, "Don't run the build."),
        propose(workspace, "Don't run the build; I do it."),
    )
    refresh(workspace)
    card = card_for(workspace, short.key, [short.key, full.key])
    assert (card.fullest.id, card.rival, card.likely_reason) == (full.id, None, "duplicate")


def test_a_chain_is_the_same_from_each_of_its_links(workspace):
    chain = [propose(workspace, "Staging runs Postgres 14.")]
    for version in 15, 16:
        chain.append(
            verdicts.supersede(workspace, [chain[-1].key], f"Staging runs Postgres {version}.").successor
        )
    for link in chain:
        assert [one.id for one in card_for(workspace, link.key).chain] == [one.id for one in chain]


def test_an_excerpt_is_masked_and_stays_inside_the_repository(workspace, shop, tmp_path):
    shop.commit({"AGENTS.md": f"# Shop\r\n\r\n- Logos are SVG.\r\n- The key is {KEY}\r\n".encode("utf-16")})
    card = card_of(workspace, named(workspace, "Logos are SVG."))
    excerpt = excerpt_for(workspace, card)
    assert excerpt.lines[excerpt.line] == "- Logos are SVG."
    assert KEY not in str(excerpt)
    (tmp_path / "private.md").write_text("a\nb\nc\n")
    (shop.root / "AGENTS.md").unlink()
    (shop.root / "AGENTS.md").symlink_to(tmp_path / "private.md")
    assert excerpt_for(workspace, card) is None


def test_a_text_that_changed_since_it_was_shown_is_not_approved(workspace):
    card = card_of(workspace, propose(workspace, "Logos are SVG."))
    run_sql(workspace.store.path, "UPDATE memories SET content = 'Logos are PNG.'")
    take_inbox(workspace)
    with pytest.raises(RefusedError, match="changed since it was shown"):
        approve_card(workspace, card)
    assert named(workspace, "Logos are PNG.").status == "candidate"


def test_the_excerpt_of_a_cited_file_is_about_the_cited_name(workspace, shop):
    code = "old_cart_total = 0\n" + "\n" * 40 + "def cart_total():\n    return 1\n"
    shop.commit({"src/cart.py": code})
    (cited,) = citations_of(workspace, [propose(workspace, "`cart_total()` in `src/cart.py` adds up.")])
    (excerpt,) = cited.excerpts
    assert "def cart_total" in str(excerpt)
    assert "old_cart_total" not in str(excerpt)
