"""Two people, each with a clone and a store, and a bare repository between them."""

import pytest

from curator.errors import RefusedError
from curator.model.memory import Evidence, MemoryType, Role, Status
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from curator.review.lists import ListKind
from curator.review.undo import undo
from curator.serving import build_packet
from curator.sharing.share import pending_tombstones, set_trust, share
from tests.helpers import approved, current, named, propose, run_sql, texts
from tests.sharing.team import RULE, exchange


def test_a_share_a_supersession_and_a_burial_travel(team):
    first, second = team
    old, doomed = approved(first.workspace, "We use PostgreSQL."), approved(first.workspace, RULE)
    first.run("share", old.id, doomed.id[:8])
    second.share("Deploys are on Tuesdays.")
    exchange(first, second)
    assert first.active == second.active == ["Deploys are on Tuesdays.", RULE, "We use PostgreSQL."]

    verdicts.supersede(second.workspace, second.key(old.content), "We use MySQL.")
    verdicts.bury(first.workspace, [doomed.key])
    for mate in team:
        mate.run("apply", "--yes")
    exchange(first, second)
    assert first.active == second.active == ["Deploys are on Tuesdays.", "We use MySQL."]
    assert current(first.workspace, old).superseded_by == named(second.workspace, "We use MySQL.").id
    assert build_packet(first.workspace).text.count("MySQL") == 1


def test_the_details_travel_and_nothing_private_does(team, home):
    first, second = team
    details = {"type": MemoryType.DECISION, "title": "Yes: no", "tags": ("a, b", "付款"), "scope": "null"}
    memory = approved(first.workspace, "Pay in `src/pay.py`.\n\n---\n  Indented.", **details)
    with first.workspace.store.transaction():
        quote = Evidence(quote="my own words", role=Role.HUMAN, event="1", file=str(home / "chat"))
        first.workspace.store.evidence.add(memory.key, quote)
    (path,) = share(first.workspace, [memory.key])
    text = (first.checkout.root / path).read_text()
    assert "my own words" not in text and str(home) not in text
    exchange(first, second)
    copy = named(second.workspace, memory.content)
    for name in "id", "owner", "paths", "revision", "expires_at", "source", *details:
        assert getattr(copy, name) == getattr(memory, name)
    assert "references checked" in build_packet(second.workspace).text
    share(second.workspace, [copy.key])
    assert second.checkout.git("status", "--porcelain") == ""


def test_what_may_not_be_shared(workspace, shop):
    shop.commit({"AGENTS.md": "- Tracked.\n"})
    fine = approved(workspace, "Fine.")
    for memory, reason in [
        (propose(workspace, "Unreviewed."), "candidate"),
        (approved(workspace, "Mine.", is_global=True), "personal"),
        (named(workspace, "Tracked."), "AGENTS.md"),
        (approved(workspace, f"Data is in {shop.root}/data."), "path on this machine"),
        (approved(workspace, r"Keys are in C:\Users\dev\keys."), "path on this machine"),
        (approved(workspace, "Never commit\n<<<<<<< HEAD"), "conflict markers"),
    ]:
        with pytest.raises(RefusedError, match=reason):
            share(workspace, [fine.key, memory.key])
    assert not (shop.root / ".memcurate").exists()


def test_without_trust_they_are_candidates(team):
    first, second = team
    set_trust(second.workspace, False)
    first.share(RULE)
    exchange(first, second)
    assert texts(second.workspace) == [RULE] and build_packet(second.workspace).is_empty
    assert "1 active" in second.run("trust").stdout
    second.run("trust", "--revoke")
    set_trust(first.workspace, False)
    assert (first.active, second.active) == ([RULE], [])
    set_trust(second.workspace, True)
    assert second.active == [RULE]


def test_what_is_not_committed_is_a_candidate(sharing):
    _, second = sharing
    (path,) = (second.checkout.root / ".memcurate/memories").iterdir()
    path.write_text(path.read_text().replace("need", "need no"))
    second.checkout.write(
        {".git/info/exclude": "new.md", path.with_name("new.md"): "---\ntype: bug\n---\nIgnored."}
    )
    assert build_packet(second.workspace).is_empty
    assert sorted(texts(second.workspace)) == ["Ignored.", "Refunds need no approval."]
    second.checkout.git("checkout", ".")
    assert second.active == [RULE]


def test_committing_undoes_no_edit_and_apply_carries_it(team):
    first, second = team
    memory = first.share(RULE)
    verdicts.edit(first.workspace, [memory.key], Adjustments(pinned=True))
    exchange(first, second)
    assert current(first.workspace, memory).pinned and not named(second.workspace, RULE).pinned
    first.apply()
    exchange(first, second)
    assert named(second.workspace, RULE).pinned


def test_a_detail_edited_in_the_file_counts_once_committed(sharing):
    _, second = sharing
    (path,) = (second.checkout.root / ".memcurate/memories").iterdir()
    path.write_text(path.read_text().replace("owner: first", "owner: Payments"))
    assert named(second.workspace, RULE).owner == "first"
    second.checkout.commit()
    assert named(second.workspace, RULE).owner == "Payments"


def test_an_untrusted_tombstone_only_asks(sharing):
    first, second = sharing
    set_trust(first.workspace, False)
    verdicts.bury(second.workspace, second.key(RULE))
    second.apply()
    exchange(second, first)
    assert first.active == texts(first.workspace) == [RULE]
    assert pending_tombstones(first.workspace) == []
    set_trust(first.workspace, True)
    assert first.active == []


def test_a_restore_and_a_revert_travel_but_ones_own_burial_wins(sharing):
    first, second = sharing
    verdicts.bury(first.workspace, first.key(RULE))
    first.apply()
    first.checkout.commit()
    burial = first.checkout.git("rev-parse", "HEAD")
    exchange(first, second)
    second.checkout.git("revert", "--no-edit", burial)
    exchange(second, first)
    assert (first.active, second.active) == ([], [RULE])
    first.apply()
    exchange(first, second)
    assert second.active == []
    verdicts.restore(first.workspace, first.key(RULE))
    first.apply()
    exchange(first, second)
    assert first.active == second.active == [RULE]


def test_an_undone_supersession_travels(sharing):
    first, second = sharing
    verdicts.supersede(first.workspace, first.key(RULE), "Refunds are automatic.")
    first.apply()
    exchange(first, second)
    assert second.active == ["Refunds are automatic."]
    undo(first.workspace)
    first.apply()
    exchange(first, second)
    assert first.active == second.active == [RULE]


def test_sharing_a_successor_is_enough_even_over_an_unshared_wording(sharing):
    first, second = sharing
    verdicts.supersede(first.workspace, first.key(RULE), "A draft.")
    verdicts.supersede(first.workspace, first.key("A draft."), "Refunds are automatic.")
    share(first.workspace, first.key("Refunds are automatic."))
    exchange(first, second)
    assert texts(second.workspace, ListKind.GRAVE) == [RULE] and second.active == ["Refunds are automatic."]


def test_the_same_burial_and_the_same_outside_id_cause_no_merge_conflict(sharing):
    for number, mate in enumerate(sharing):
        verdicts.bury(mate.workspace, mate.key(RULE), f"reason {number}")
        mate.apply()
        run_sql(mate.db, "INSERT INTO memories (id, content) VALUES ('7', ?)", (f"Note {number}.",))
        verdicts.approve(mate.workspace, mate.key(f"Note {number}."))
        share(mate.workspace, mate.key(f"Note {number}."))
    exchange(*sharing)
    assert sharing[0].active == sharing[1].active == ["Note 0.", "Note 1."]


def test_a_text_that_both_shared_is_one_memory(team):
    for mate in team:
        mate.share(RULE)
    exchange(*team)
    assert team[0].active == team[1].active == [RULE]
    verdicts.bury(team[0].workspace, team[0].key(RULE))
    team[0].apply()
    exchange(*team)
    assert team[1].active == []


def test_a_repository_has_no_say_over_other_projects(workspace, shop):
    personal = approved(workspace, "I like short answers.", is_global=True)
    folder = ".memcurate/memories"
    shop.commit({f"{folder}/{personal.id}.md": "---\ntype: fact\n---\nTheirs.\n"})
    set_trust(workspace, True)
    assert named(workspace, "Theirs.").id != personal.id
    shop.commit({f"{folder}/{personal.id}.md": "---\nstatus: buried\n---\n"})
    assert texts(workspace, ListKind.GRAVE) == ["Theirs."]
    assert current(workspace, personal) == personal


@pytest.mark.parametrize("link", [".memcurate/memories", ".memcurate/memories/a.md"])
def test_links_lead_neither_reads_nor_writes_outside(workspace, shop, home, link):
    outside = home / "outside/.memcurate/memories/a.md"
    shop.write({outside: "---\nid: a\n---\nPrivate.\n"})
    (shop.root / link).parent.mkdir(parents=True, exist_ok=True)
    (shop.root / link).symlink_to(home / "outside" / link)
    shop.commit()
    set_trust(workspace, True)
    assert texts(workspace, ListKind.ALL) == []
    if not link.endswith(".md"):
        with pytest.raises(RefusedError, match="link"):
            share(workspace, [approved(workspace, RULE).key])
    assert list(outside.parent.iterdir()) == [outside]


def test_conflict_markers_are_a_clear_error_and_change_nothing(sharing):
    _, second = sharing
    (path,) = (second.checkout.root / ".memcurate/memories").iterdir()
    path.write_text(path.read_text() + "<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> other\n")
    assert f"{path.name}:16: It holds git's conflict markers" in second.run("context").stderr
    assert named(second.workspace, RULE).status is Status.ACTIVE
    with pytest.raises(RefusedError, match="conflict markers"):
        share(second.workspace, second.key(RULE))


def test_the_audit_checks_them_with_no_database(team, home):
    first, _ = team
    memory = first.share("Payments are in `src/pay.py`.")
    first.checkout.commit()
    first.checkout.commit({"src/pay.py": None})
    (finding,) = first.checkout.json("audit", "--format", "json", expect=1)["findings"]
    assert (finding["memory"], finding["ref"]) == (memory.id, "src/pay.py")
    assert (
        "src/pay.py" in (first.checkout.root / finding["file"]).read_text().split("\n")[finding["line"] - 1]
    )
    assert not list(home.rglob("memory.db"))
