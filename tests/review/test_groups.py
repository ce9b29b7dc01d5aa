"""The queue's rows: documents, alike documents and causes, the most harmful first."""

import pytest

from curator.findings.run import run_audit
from curator.model.rank import Rank
from curator.review import verdicts
from curator.review.cited_code import citations_of
from curator.review.group_cards import details_of, group_card
from curator.review.group_words import links_text, reasons_of, tally_of
from curator.review.lists import Browser, ListKind
from curator.store import listing
from tests.helpers import propose, texts
from tests.review.topics import BODY, Topics, lay_game, topic


@pytest.fixture
def topics(workspace, home):
    return Topics(workspace, home)


def test_documents_causes_and_alike_plans_get_one_row_each(topics, shop, workspace):
    lay_game(topics, shop)
    propose(workspace, "Prices are in cents.")
    cause, *others = topics.titles()
    assert cause.endswith("Move to game/")
    assert others == ["fog.md", "clock.md", "water.md", "Documents named *plan.md", "Prices are in cents."]
    fog, rows = topics.group("fog.md"), topics.rows()
    assert (tally_of(fog), [one.line for one in workspace.store.memories.get_many(fog.children)]) == (
        "1 false, 1 moved",
        [5, 7, 11, 12],
    )
    assert (fog.rank, topics.group("clock.md").rank) == (Rank.FALSE, Rank.MOVED)
    assert len(topics.group("fog.md").members) > len(topics.rows("slider").groups[fog.key].members) == 1

    card = group_card(workspace, fog, rows.groups).document
    (details,) = details_of(
        workspace, [group_card(workspace, topics.group("clock.md"), {}).document]
    ).values()
    assert reasons_of(fog)[0].text == "`src/sky.py` was deleted"
    assert card.summaries[1].text == "How `src/fog.py` hides the far map"
    assert (card.burial, links_text(details.links_in)) == ("the file and its index line", "fog.md")
    (excerpt,) = citations_of(workspace, card.parts)[0].excerpts
    assert (excerpt.path, excerpt.lines[1]) == ("game/fog.py", "def draw():")


def test_what_is_false_or_always_loaded_comes_before_what_only_moved(workspace, shop, topics):
    shop.commit({"src/fog.py": BODY, "src/sky.py": "SKY = 1\n"})
    propose(workspace, "Stock is counted weekly.")
    propose(workspace, "Fog is drawn in `src/fog.py`.")
    shop.write({"CLAUDE.local.md": "- Staging needs the VPN.\n"})
    propose(workspace, "The sky is painted by `src/sky.py`.")
    shop.git("mv", "src/fog.py", "src/mist.py")
    shop.git("rm", "--quiet", "src/sky.py")
    shop.git("commit", "--quiet", "--message", "Tidy")
    expected = ["The", "Staging", "Fog", "Stock"]
    assert [title.split()[0] for title in topics.titles()] == expected
    assert [text.split()[0] for text in texts(workspace)] == expected


def test_a_document_in_hand_joins_no_group_and_a_contradicted_one_has_its_own_row(topics, workspace):
    topics.write(
        a_notes=topic("A", "Invoices go out nightly."),
        b_notes=topic("B", "Logos are kept as SVG."),
        c_notes=topic("C", "Fonts are self-hosted."),
        d_notes=topic("D", "Use pnpm, not npm.", "Stock is counted weekly."),
        e_notes=topic("E", "Photos are resized on upload."),
    )
    propose(workspace, "Use npm, not pnpm.")
    assert topics.titles() == ["d_notes.md", "Use npm, not pnpm.", "Documents named *notes.md"]
    in_hand = topics.group("a_notes.md").key
    assert in_hand in Browser(workspace).rows(ListKind.QUEUE, kept_apart={in_hand}).keys


def test_a_topic_that_the_index_does_not_name_is_pointed_out(topics, workspace):
    topics.write(
        ["refunds"], weights=topic("W", "Weights are in grams."), refunds=topic("R", "Refunds take a week.")
    )
    weights, refunds = (
        group_card(workspace, topics.group(name), {}).document for name in ("weights.md", "refunds.md")
    )
    assert (weights.remarks, weights.cost.endswith("in every conversation")) == ([], True)
    assert refunds.remarks == ["No line of MEMORY.md names it, so Claude Code is not told of it"]
    assert refunds.burial == "the file"


def test_an_outdated_tracked_record_is_buried_whole(topics, shop, workspace):
    journal = "# Fog\n\nWe added `src/fog.py`.\n\nIt took a week.\n"
    shop.commit({"src/fog.py": BODY, ".claude/memory/fog.md": journal})
    shop.commit({"src/fog.py": None})
    record = topics.group("fog.md (tracked)")
    assert (len(record.members), len(record.rest)) == (1, 1)
    verdicts.bury(workspace, record.members + record.rest)
    assert topics.titles() == []


def test_a_topic_deleted_outside_is_one_row_with_no_conflicts(topics, shop, workspace):
    lay_game(topics, shop)
    assert texts(workspace, query="is:conflict sky") == ["Its colour comes from `src/sky.py`."]
    (topics.folder / "fog.md").unlink()
    fog = topics.group("fog.md")
    assert (fog.is_deleted, tally_of(fog)) == (True, "deleted outside")
    assert texts(workspace, query="is:conflict sky") == []
    assert "src/sky.py" not in [finding.ref for finding in run_audit(workspace.repo, None).findings]
    verdicts.bury(workspace, fog.members)
    topics.apply()
    assert "fog.md" not in topics.files["MEMORY.md"]
    assert "fog.md" not in topics.titles()


def test_the_audit_names_dangling_links_and_unlisted_topics(topics, workspace):
    topics.write(
        ["refunds"],
        weights=topic("W", "Grams, as for [[Refunds]].", "See [[stock]].", "```sh\n[[code]]\n```"),
        refunds=topic("R", "Refunds take a week."),
    )
    assert {(one.rule, one.ref, one.line) for one in run_audit(workspace.repo, None).findings} == {
        ("unlisted-topic", "refunds.md", 5),
        ("dangling-link", "[[stock]]", 7),
    }


def test_a_long_queue_gives_its_first_rows_early(topics, shop, workspace, monkeypatch):
    lay_game(topics, shop)
    whole = topics.rows()
    assert Browser(workspace).first_rows() is None
    monkeypatch.setattr(listing, "_FEW", 1)
    assert Browser(workspace).first_rows().keys == whole.keys[:4]
