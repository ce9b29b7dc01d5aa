"""Shared memory follows the checkout, and trying a branch leaves no mark."""

from dataclasses import replace

import pytest

from curator.findings.run import run_audit
from curator.ingest.outside_changes import open_workspace, sync_shared
from curator.model.history import Action, Via
from curator.model.memory import Status
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from curator.review.lists import ListKind
from curator.serving import build_packet
from curator.serving.items import Serving
from curator.sharing.share import pending_tombstones, set_trust, share
from curator.sources.shared.history import changes_between, shared_at
from curator.store.shared import SharedRow, SharedRows
from tests.helpers import approved, current, named, propose, shelved, texts
from tests.sharing.team import RULE, exchange

NEW_RULE = "Refunds are automatic."


def supersede_on_a_branch(author, reviewer):
    author.git("checkout", "-qb", "topic")
    verdicts.supersede(author.workspace, author.key(RULE), NEW_RULE)
    author.apply()
    author.checkout.commit(message="Automate refunds")
    author.git("push", "-q", "origin", "topic")
    reviewer.git("fetch", "-q")


def everything(mate):
    log = mate.workspace.store.log
    return [(replace(one, updated_at=None), log.history(one.key)) for one in shelved(mate.workspace)]


def test_trying_a_supersession_leaves_no_mark(sharing):
    author, reviewer = sharing
    before = everything(reviewer)
    supersede_on_a_branch(author, reviewer)
    reviewer.git("checkout", "-q", "topic")
    assert reviewer.active == [NEW_RULE] and texts(reviewer.workspace, ListKind.GRAVE) == [RULE]
    reviewer.git("checkout", "-q", "main")
    assert everything(reviewer) == before and texts(reviewer.workspace, ListKind.GRAVE) == []
    author.git("checkout", "-q", "main")
    assert author.active == [] and pending_tombstones(author.workspace) == []
    assert propose(reviewer.workspace, NEW_RULE).status is Status.CANDIDATE


@pytest.mark.parametrize("is_trusted", [True, False])
def test_trying_a_rewording_takes_no_approval_and_no_edit_away(sharing, is_trusted):
    _, reviewer = sharing
    set_trust(reviewer.workspace, is_trusted)
    (key,) = reviewer.key(RULE)
    (memory,) = verdicts.approve(reviewer.workspace, [key], Adjustments(tags=("mine",))).changed
    before = everything(reviewer)
    reviewer.git("checkout", "-qb", "topic")
    file = reviewer.file_of(memory)
    file.write_text(file.read_text().replace(RULE, NEW_RULE).replace("owner: first", "owner: other"))
    reviewer.checkout.commit()
    assert reviewer.active == ([NEW_RULE] if is_trusted else [])
    reviewer.git("checkout", "-q", "main")
    assert everything(reviewer) == before
    assert [one.key for one in pending_tombstones(reviewer.workspace)] == [key]


def test_a_branch_that_shares_ones_own_text_does_not_take_it_away(team):
    author, reviewer = team
    own = propose(reviewer.workspace, RULE)
    author.git("checkout", "-qb", "topic")
    author.share(RULE)
    author.checkout.commit()
    reviewer.git("fetch", "-q", author.checkout.root, "topic:topic")
    reviewer.git("checkout", "-q", "topic")
    assert [one.key for one in reviewer.served()] == [own.key]
    reviewer.git("checkout", "-q", "main")
    assert reviewer.served() == []
    assert replace(current(reviewer.workspace, own), updated_at=own.updated_at) == own


def test_a_share_is_ones_own_again_only_if_it_was_never_committed(team):
    author, _ = team
    author.git("checkout", "-qb", "topic")
    author.share(RULE)
    author.checkout.commit()
    author.share(NEW_RULE)
    author.git("clean", "-qfd")
    author.git("checkout", "-q", "main")
    assert author.active == [NEW_RULE]
    verdicts.restore(author.workspace, author.key(RULE))
    assert author.active == [NEW_RULE, RULE]


def test_two_worktrees_are_each_served_their_own(sharing, home):
    author, reviewer = sharing
    supersede_on_a_branch(author, reviewer)
    reviewer.git("worktree", "add", "-q", home / "review", "topic")
    with open_workspace(home / "review", reviewer.db) as other:
        for _ in range(2):
            assert NEW_RULE in (text := build_packet(other).text) and RULE not in text
            assert RULE in (text := build_packet(reviewer.workspace).text) and NEW_RULE not in text


def test_an_agent_in_another_worktree_cannot_change_what_is_being_served(sharing, home):
    author, reviewer = sharing
    supersede_on_a_branch(author, reviewer)
    reviewer.git("worktree", "add", "-q", home / "review", "topic")
    with (
        open_workspace(home / "review", reviewer.db, Via.APP) as other,
        Serving(reviewer.workspace) as serving,
    ):
        sync_shared(other)
        assert [one.content for one in serving.undisturbed(lambda: serving.servable.outlines())] == [RULE]
        # Two open apps do not take turns.
        apps = other, replace(reviewer.workspace, via=Via.APP)
        marks = [(sync_shared(app), other.store.log.last_id()) for app in apps * 2]
        assert marks[1] == marks[2] == marks[3]


def test_a_tombstone_on_the_default_branch_holds_everywhere_once_it_is_fetched(sharing):
    first, second = sharing
    second.git("checkout", "-qb", "old")
    verdicts.bury(first.workspace, first.key(RULE))
    first.apply()
    first.exchange()
    assert second.active == [RULE]
    second.git("fetch", "-q")
    assert second.active == [] and pending_tombstones(second.workspace) == []
    second.git("checkout", "-q", "main")
    second.git("pull", "-q")
    second.git("revert", "--no-edit", "HEAD")
    assert second.active == [RULE]


def test_the_grave_says_who_and_in_which_commit_after_a_squash_and_in_a_fresh_clone(sharing, join):
    author, reviewer = sharing
    supersede_on_a_branch(author, reviewer)
    reviewer.git("checkout", "-q", "topic")
    assert reviewer.active == [NEW_RULE]
    author.git("checkout", "-q", "main")
    author.git("merge", "-q", "--squash", "topic")
    squashed = author.checkout.commit(message="Automate refunds (#7)")
    author.git("push", "-q")
    reviewer.git("fetch", "-q")
    for mate in reviewer, join("fresh"):
        (memory,) = shelved(mate.workspace, ListKind.GRAVE)
        death = mate.workspace.store.log.status_changes([memory.key])[memory.key]
        assert (memory.content, memory.superseded_by) == (RULE, named(mate.workspace, NEW_RULE).id)
        assert (death.actor.name, death.actor.revision) == ("first", squashed)
        assert death.reason == "Automate refunds (#7)"


def test_an_older_branch_is_not_blocked_by_a_file_that_it_lacks(team):
    author, _ = team
    author.git("branch", "old")
    author.share("Payments are in `src/pay.py`.")
    author.checkout.commit()
    assert author.active
    author.git("checkout", "-q", "old")
    author.git("rm", "-q", "src/pay.py")
    for staged in True, False:
        assert run_audit(author.workspace.repo, author.db, staged=staged).findings == []


def test_a_store_that_kept_another_branchs_state_heals(sharing):
    """It is made as the migration leaves a store of format 1 that once saw a rejected supersession."""
    _, reviewer = sharing
    workspace, rule = reviewer.workspace, named(reviewer.workspace, RULE)
    rejected = approved(workspace, NEW_RULE)
    rows = SharedRows(workspace.store.db, workspace.project.id)
    with workspace.system_batch(Action.SUPERSEDE) as batch:
        fields = {"superseded_by": rejected.id, "stays_in_origin": True, "owner": "other"}
        batch.change(rule, status=Status.SUPERSEDED, **fields)
        for memory in rule, rejected:
            rows.save(SharedRow(memory.id, memory.key, revision="0" * 40))
    rows.set_stamp("of format 1")
    assert [(one.content, one.owner) for one in reviewer.served()] == [(RULE, "first")]
    assert workspace.store.log.history(rule.key)[-1].actor.via is Via.GIT


def test_what_a_range_of_commits_does(team):
    author, _ = team
    repo, memories = author.workspace.repo, [author.share(text) for text in (RULE, "Changed.", "Same.")]
    base = author.checkout.commit()
    verdicts.supersede(author.workspace, [memories[0].key], NEW_RULE)
    verdicts.edit(author.workspace, [memories[1].key], Adjustments(owner="@new"))
    author.apply()
    share(author.workspace, [memories[2].key])
    exchange(author)
    added, changed, retired = changes_between(shared_at(repo, base), shared_at(repo, "HEAD"))
    assert [file.memory.content for file in added] == [NEW_RULE]
    assert [(old.memory.owner, new.memory.owner) for old, new in changed] == [("first", "@new")]
    assert [(old.memory.content, new) for old, new in retired] == [(RULE, added[0])]
