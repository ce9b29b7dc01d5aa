"""A shared file is a decision record, and what a person sets on a memory reaches it."""

import shutil
from datetime import timedelta

import pytest

from curator.errors import RefusedError
from curator.ingest.renewal import Renewer
from curator.model.history import Action
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from curator.sharing.share import pending_tombstones, set_trust, share
from curator.sharing.writer import Rationale
from tests.helpers import approved, current, let_days_pass, named, propose
from tests.sharing.team import FOLDER, RULE, exchange
from tests.support import PROJECT


def test_the_reasons_outlast_a_teammates_edit_a_burial_and_a_restore(team, home):
    first, second = team
    memory = approved(first.workspace, RULE)
    with pytest.raises(RefusedError, match="path on this machine"):
        share(first.workspace, [memory.key], Rationale(links=(f"{home}/notes.md",)))
    first.run(
        "share", memory.id, "--title", "Refunds", "--why", "Fraud.", "--link", "#7", "--link", "docs/a.md"
    )
    body = f"# Refunds\n\n{RULE}\n\n## Why\n\nFraud.\n\n## Sources\n\n- #7\n- docs/a.md\n"
    exchange(first, second)
    keys = second.key(RULE)
    verdicts.edit(second.workspace, keys, Adjustments(owner="@new", paths=("src",)))
    for verdict in None, verdicts.bury, verdicts.restore:
        if verdict:
            verdict(second.workspace, keys)
        second.apply()
        second.checkout.commit()
        assert second.file_of(memory).read_text().endswith(body) == (verdict is not verdicts.bury)
    exchange(second, first)
    changed = current(first.workspace, memory)
    assert (changed.title, changed.owner, changed.paths) == ("Refunds", "@new", ("src",))


def test_an_edit_leaves_a_teammates_edit_of_the_same_file(sharing):
    first, second = sharing
    set_trust(first.workspace, False)
    verdicts.edit(first.workspace, first.key(RULE), Adjustments(paths=("src",)))
    expiry = second.workspace.now() + timedelta(days=7)
    verdicts.edit(second.workspace, second.key(RULE), Adjustments(expires_at=expiry))
    second.apply()
    exchange(second, first)
    first.apply()
    exchange(first, second)
    memory = named(second.workspace, RULE)
    assert (memory.paths, memory.expires_at) == (("src",), expiry)


def test_neither_accepting_nor_reusing_a_shared_memory_changes_its_file(sharing):
    first, second = sharing
    set_trust(second.workspace, False)
    for mate in sharing:
        let_days_pass(mate.workspace, 10)
    verdicts.approve(second.workspace, second.key(RULE))
    memory = named(first.workspace, RULE)
    with first.workspace.system_batch(Action.REUSE) as batch:
        Renewer(first.workspace).reused(batch, memory.key, "a use", None)
    assert current(first.workspace, memory).expires_at == memory.expires_at
    assert pending_tombstones(first.workspace) == pending_tombstones(second.workspace) == []


def test_a_file_of_format_1_keeps_its_name_and_its_bytes_until_it_is_changed(team):
    mate, _ = team
    folder = shutil.copytree(PROJECT / "tests/fixtures/shared-format-1", mate.checkout.root / FOLDER)
    file = (folder / "7c25e9b1d0a4f368.md").rename(folder / "card-numbers.md")
    mate.checkout.commit()
    keys = mate.key("Never log card numbers.")
    share(mate.workspace, keys)
    assert mate.git("status", "--porcelain") == ""
    verdicts.edit(mate.workspace, keys, Adjustments(owner="@new"))
    mate.apply()
    assert mate.git("status", "--porcelain") == f"M {FOLDER}/card-numbers.md"
    assert "format: 2" in file.read_text() and "@new" in file.read_text()


def test_a_chosen_expiry_holds_through_approval_reuse_and_rewording_until_it_passes(workspace):
    memory, expiry = propose(workspace, "Deploys are frozen."), workspace.now() + timedelta(days=10)
    verdicts.edit(workspace, [memory.key], Adjustments(expires_at=expiry))
    verdicts.approve(workspace, [memory.key])
    with workspace.system_batch(Action.REUSE) as batch:
        Renewer(workspace).reused(batch, memory.key, "a use", None)
    successor = verdicts.supersede(workspace, [memory.key], "No deploys for now.").successor
    assert successor.expires_at == expiry
    let_days_pass(workspace, 11)
    assert verdicts.approve(workspace, [successor.key]).changed[0].expires_at > workspace.now()
