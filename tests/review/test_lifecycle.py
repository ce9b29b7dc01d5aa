"""Leases, renewal, decay and the grave's memory."""

from datetime import timedelta

from curator.ingest.renewal import Renewer
from curator.ingest.scan import scan, scan_named
from curator.model.history import Action
from curator.model.memory import MemoryType, Status
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from curator.review.cards import card_for
from curator.review.lists import ListKind
from curator.review.sweep import run_out, sweep
from tests.helpers import approved, current, let_days_pass, named, propose, run_sql, texts


def reuse(workspace, memory, event):
    with workspace.system_batch(Action.REUSE) as batch:
        return Renewer(workspace).reused(batch, memory.key, event, workspace.now())


def test_an_ended_lease_is_asked_again_and_served_through_the_grace_period(workspace):
    memory = approved(workspace, "Stock is counted weekly.")
    let_days_pass(workspace, 100)
    assert texts(workspace, query="is:due") == [memory.content]
    assert card_for(workspace, memory.key).is_authority
    assert sweep(workspace) == []
    let_days_pass(workspace, 5)
    assert not card_for(workspace, memory.key).is_authority
    assert [expired.status for expired in sweep(workspace)] == [Status.EXPIRED]


def test_an_unreviewed_memory_gets_no_grace_and_a_pinned_one_never_runs_out(workspace):
    note = propose(workspace, "The demo went well.", type=MemoryType.SUMMARY)
    pinned = approved(workspace, "Money is whole cents.")
    verdicts.edit(workspace, [pinned.key], Adjustments(pinned=True))
    assert run_out(workspace, workspace.now() + timedelta(days=13)) == []
    assert run_out(workspace, workspace.now() + timedelta(days=15)) == [note]
    assert run_out(workspace, workspace.now() + timedelta(days=5000)) == [note]
    assert current(workspace, note).status is Status.CANDIDATE


def test_settings_change_the_leases(workspace, shop):
    shop.write({".memcurate/config.toml": "[lifecycle]\ngrace_days = 0\nlease_days = { fact = 7 }\n"})
    workspace.reload()
    memory = approved(workspace, "Stock is counted weekly.")
    let_days_pass(workspace, 8)
    assert run_out(workspace) == [memory]


def test_a_first_scan_of_an_old_store_expires_nothing(workspace, home):
    path = home / "old.db"
    run_sql(
        path, "CREATE TABLE memories AS SELECT 'a' id, 'Fax the orders.' content, '2019-01-01' created_at"
    )
    scan_named(workspace, [str(path)], {})
    assert named(workspace, "Fax the orders.").created_at.year == 2019
    assert sweep(workspace) == []


def test_reuse_renews_once_for_each_event(workspace):
    memory = approved(workspace, "Stock is counted weekly.")
    let_days_pass(workspace, 60)
    assert reuse(workspace, memory, "turn-1")
    renewed = current(workspace, memory)
    assert renewed.expires_at == workspace.now() + timedelta(days=90)
    let_days_pass(workspace, 10)
    assert not reuse(workspace, memory, "turn-1")
    assert current(workspace, memory) == renewed
    assert [entry.event for entry in workspace.store.log.history(memory.key) if entry.action == "reuse"] == [
        "turn-1"
    ]


def test_renewal_stops_a_year_after_approval(workspace):
    memory = approved(workspace, "Stock is counted weekly.")
    for turn in range(6):
        let_days_pass(workspace, 60)
        reuse(workspace, memory, f"turn-{turn}")
    assert current(workspace, memory).expires_at == memory.approved_at + timedelta(days=365)


def test_a_memory_in_conflict_is_not_renewed(workspace, shop):
    shop.commit({"src/tax.py": "RATE = 20\n"})
    memory = approved(workspace, "Tax is worked out in `src/tax.py`.")
    shop.commit({"src/tax.py": None})
    let_days_pass(workspace, 60)
    reuse(workspace, memory, "turn-1")
    assert current(workspace, memory).expires_at == memory.expires_at


def test_new_evidence_queues_the_expired_again_but_not_the_buried(workspace):
    expired, buried = (
        propose(workspace, "Stock is counted weekly."),
        propose(workspace, "Labels print at 300 dpi."),
    )
    verdicts.bury(workspace, [buried.key])
    let_days_pass(workspace, 91)
    sweep(workspace)
    for memory in expired, buried:
        propose(workspace, memory.content)
    assert texts(workspace) == [expired.content]
    assert texts(workspace, ListKind.GRAVE, "is:wanted") == [buried.content]
    assert sweep(workspace) == []


def test_the_grave_knows_a_text_its_rewording_and_its_opposite(workspace, shop):
    shop.write({"memory.md": "- Always squash commits before merging.\n"})
    scan(workspace)
    buried = named(workspace, "Always squash commits before merging.")
    verdicts.bury(workspace, [buried.key])
    shop.write(
        {
            "CLAUDE.local.md": "- Always squash commits before merging.\n- Always squash the commits before merging.\n"
        }
    )
    scan(workspace)
    opposite = propose(workspace, "Never squash commits before merging.")
    rewording = named(workspace, "Always squash the commits before merging.")
    assert current(workspace, buried).status is Status.BURIED
    assert sorted(texts(workspace)) == [rewording.content, opposite.content]
    assert buried.key in [one.memory.key for one in card_for(workspace, rewording.key).related]
    assert buried.key not in [one.memory.key for one in card_for(workspace, opposite.key).related]
