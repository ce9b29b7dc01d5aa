from datetime import timedelta

import pytest

from curator.errors import RefusedError, UnknownMemoryError
from curator.ingest.outside_changes import open_workspace, take_inbox
from curator.model.memory import MemoryType, Status
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from curator.review.cards import card_for
from curator.review.lists import ListKind
from curator.review.undo import undo
from tests.helpers import approved, current, let_days_pass, named, propose, run_sql, texts
from tests.support import Checkout


def test_approval_makes_an_authority(workspace):
    memory = approved(workspace, "Invoices are numbered without gaps.", type=MemoryType.DECISION)
    assert (memory.status, memory.owner, memory.revision) == (Status.ACTIVE, "Dev", workspace.repo.head())
    assert memory.expires_at - memory.approved_at == timedelta(days=365)
    assert card_for(workspace, memory.key).is_authority
    assert texts(workspace) == []


def test_codeowners_come_before_the_approver_and_a_named_owner_before_both(workspace, shop):
    shop.commit({"CODEOWNERS": "* @shop/all\n/src/auth/ @shop/auth\n", "src/auth/keys.py": ""})
    assert approved(workspace, "Keys rotate in src/auth/keys.py.").owner == "@shop/auth"
    assert approved(workspace, "Keys load in src/auth/keys.py.", owner="@shop/ops").owner == "@shop/ops"


def test_approval_assigns_an_unassigned_memory(workspace):
    run_sql(workspace.store.path, "INSERT INTO memories (content) VALUES ('Queues drain at midnight.')")
    (memory,) = verdicts.approve(workspace, [named(workspace, "Queues drain at midnight.").key]).changed
    assert (memory.project, memory.repo_root) == ("shop", str(workspace.repo.root))
    assert card_for(workspace, memory.key).is_authority


def test_a_risky_memory_is_approved_only_alone(workspace):
    plain = propose(workspace, "Receipts are sent within a minute.")
    risky = propose(workspace, "To reset staging, run `rm -rf /var/lib/shop`.")
    outcome = verdicts.approve(workspace, [plain.key, risky.key])
    assert [memory.key for memory in outcome.changed] == [plain.key]
    assert [memory.key for memory, _ in outcome.refused] == [risky.key]
    assert verdicts.approve(workspace, [risky.key]).changed[0].status is Status.ACTIVE


def test_a_proven_conflict_stays_queued_after_approval(workspace, shop):
    shop.commit({"src/tax.py": "RATE = 20\n"})
    memory = approved(workspace, "Tax is worked out in `src/tax.py`.")
    shop.commit({"src/tax.py": None})
    assert texts(workspace) == [memory.content]
    verdicts.approve(workspace, [memory.key])
    assert texts(workspace) == [memory.content]
    assert not card_for(workspace, memory.key).is_authority


def test_approving_both_opposites_settles_them(workspace):
    one, other = (
        propose(workspace, "The API listens on port 8080."),
        propose(workspace, "The API listens on port 9090."),
    )
    assert len(texts(workspace, query="is:opposed")) == 2
    verdicts.approve(workspace, [one.key])
    verdicts.approve(workspace, [other.key])
    assert texts(workspace) == []


def test_bury_logs_who_why_and_at_which_revision(workspace):
    memory = propose(workspace, "The cache is warm by six.")
    verdicts.bury(workspace, [memory.key], "invented")
    death = card_for(workspace, memory.key).death
    assert (death.actor.name, death.actor.via, death.reason) == ("Dev", "cli", "invented")
    assert death.actor.revision == workspace.repo.head()
    assert verdicts.approve(workspace, [memory.key]).refused


def test_restore_leads_back_to_the_former_status_with_a_live_lease(workspace):
    active, candidate = (
        approved(workspace, "Stock is counted weekly."),
        propose(workspace, "Labels print at 300 dpi."),
    )
    verdicts.bury(workspace, [active.key, candidate.key])
    let_days_pass(workspace, 400)
    restored = verdicts.restore(workspace, [active.key, candidate.key]).changed
    assert [memory.status for memory in restored] == [Status.ACTIVE, Status.CANDIDATE]
    assert all(memory.expires_at > workspace.now() for memory in restored)
    assert verdicts.restore(workspace, [active.key]).refused


def test_superseding_twice_makes_one_link(workspace):
    old = approved(workspace, "Orders live in PostgreSQL.", tags=("db",), owner="@shop/data")
    first = verdicts.supersede(workspace, [old.key], "Orders live in MySQL.").successor
    second = verdicts.supersede(workspace, [old.key], "Orders live in MySQL.").successor
    assert first.id == second.id == current(workspace, old).superseded_by
    assert (first.status, first.tags, first.owner) == (Status.ACTIVE, ("db",), "@shop/data")
    assert [entry.action for entry in workspace.store.log.history(old.key)].count("supersede") == 1
    with pytest.raises(RefusedError, match="superseded by"):
        verdicts.supersede(workspace, [old.key], "Orders live in SQLite.")
    assert texts(workspace, ListKind.ALL, "SQLite") == []


def test_a_mechanical_fix_approves_nothing_that_was_not_approved(workspace):
    reviewed, unreviewed = (
        approved(workspace, "Tax is in tax.py."),
        propose(workspace, "Fees are in fees.py."),
    )
    fixed = [
        verdicts.mend(workspace, one.key, one.content.replace(".py", ".rs"), "moved")
        for one in (reviewed, unreviewed)
    ]
    assert [outcome.successor.status for outcome in fixed] == [Status.ACTIVE, Status.CANDIDATE]
    assert [outcome.changed[0].status for outcome in fixed] == [Status.SUPERSEDED] * 2


def test_going_back_to_an_earlier_wording_makes_no_loop(workspace):
    old = approved(workspace, "Orders live in PostgreSQL.")
    new = verdicts.supersede(workspace, [old.key], "Orders live in MySQL.").successor
    with pytest.raises(RefusedError, match="Restore it first"):
        verdicts.supersede_by(workspace, [new.key], old.key)
    back = verdicts.supersede(workspace, [new.key], old.content).successor
    assert (back.key, back.status, back.superseded_by) == (old.key, Status.ACTIVE, None)


def test_undo_goes_back_one_batch_at_a_time(workspace):
    memory = propose(workspace, "Stock is counted weekly.")
    verdicts.approve(workspace, [memory.key])
    verdicts.edit(workspace, [memory.key], Adjustments(owner="@shop/stock", pinned=True))
    verdicts.supersede(workspace, [memory.key], "Stock is counted daily.")
    assert undo(workspace).action == "supersede"
    assert texts(workspace, ListKind.ACTIVE) == [memory.content]
    assert texts(workspace, ListKind.GRAVE) == []
    undo(workspace)
    assert (current(workspace, memory).owner, current(workspace, memory).pinned) == ("Dev", False)
    undo(workspace)
    assert texts(workspace) == [memory.content]
    undo(workspace)
    assert texts(workspace) == []
    with pytest.raises(RefusedError, match="nothing to undo"):
        undo(workspace)
    assert propose(workspace, memory.content).status is Status.CANDIDATE


def test_undo_keeps_to_its_project(workspace, home):
    memory = approved(workspace, "Stock is counted weekly.")
    with open_workspace(Checkout(home / "blog").root) as blog, pytest.raises(RefusedError):
        undo(blog)
    assert current(workspace, memory).status is Status.ACTIVE


def test_undo_never_approves_a_text_that_changed_since(workspace):
    memory = approved(workspace, "Stock is counted weekly.")
    verdicts.approve(workspace, [memory.key], Adjustments(pinned=True))
    run_sql(workspace.store.path, "UPDATE memories SET content = 'Stock is never counted.'")
    take_inbox(workspace)
    assert undo(workspace).outcome.refused
    assert current(workspace, memory).status is Status.CANDIDATE


def test_ids_may_be_shortened_until_they_are_ambiguous(workspace):
    run_sql(
        workspace.store.path,
        "INSERT INTO memories (id, content) VALUES ('ab1', 'One.'), ('ab2', 'Two.'), ('ab22', 'Ten.')",
    )
    take_inbox(workspace)
    assert workspace.find("ab2").content == "Two."
    with pytest.raises(UnknownMemoryError, match="Several"):
        workspace.find("ab")
    for unknown in "%", "", "z":
        with pytest.raises(UnknownMemoryError, match="No memory"):
            workspace.find(unknown)
