"""What apply took out returns to its own place, on its own branch, wherever the repository is by then."""

import shutil

import pytest

from curator import apply
from curator.ingest.outside_changes import open_workspace
from curator.ingest.refresh import refresh
from curator.review.undo import undo
from tests.sources.kit import Reviewer, make_rekal, texts_of
from tests.support import Checkout

STEPS = "# Release\n\n- Freeze the schema.\n- Take a backup.\n- Migrate.\n- Thaw the schema.\n"
WITHOUT_BACKUP = STEPS.replace("- Take a backup.\n", "")


def switch(shop, reviewer, *arguments):
    shop.git("switch", *arguments)
    reviewer.workspace.reload()
    refresh(reviewer.workspace)


@pytest.fixture(params=["memory.md", "AGENTS.md"])
def steps(request, shop, reviewer):
    """An untracked file, and a tracked one."""
    shop.commit({".gitignore": "memory.md\n", request.param: STEPS})
    reviewer.scan()
    refresh(reviewer.workspace)
    return shop.root / request.param


def test_steps_return_in_order_after_a_replacement_was_buried_with_its_neighbour(steps, reviewer):
    reviewer.supersede("backup", "Copy the volume.")
    reviewer.apply()
    reviewer.bury("Copy the volume.", "Migrate")
    reviewer.apply()
    undo(reviewer.workspace)
    undo(reviewer.workspace)
    reviewer.apply()
    assert steps.read_text() == STEPS


def test_an_entry_returns_below_the_last_line_of_a_neighbour_that_grew(steps, reviewer):
    reviewer.bury("Migrate")
    reviewer.apply()
    reviewer.supersede("backup", "Copy the volume,\nand check the copy.")
    reviewer.supersede("Thaw", "Open the schema again.")
    reviewer.apply()
    for _ in range(3):
        undo(reviewer.workspace)
    reviewer.apply()
    assert steps.read_text() == STEPS


def test_an_entry_returns_below_the_right_one_of_several_code_fences(steps, reviewer):
    reviewer.bury("Migrate")
    reviewer.apply()
    reviewer.bury("Thaw")
    reviewer.supersede("Freeze", "Lock the schema:\n\n```sh\nmake lock\n```")
    reviewer.supersede("backup", "Copy the volume:\n\n```sh\nmake copy\n```")
    reviewer.apply()
    for _ in range(4):
        undo(reviewer.workspace)
    reviewer.apply()
    assert steps.read_text() == STEPS


def test_restoring_a_row_that_was_superseded_twice_leaves_nothing_to_apply(home, reviewer):
    store = make_rekal(home, "Invoices go out monthly.")
    reviewer.scan()
    for old, new in ("monthly", "Invoices go out weekly."), ("weekly", "Invoices go out daily."):
        reviewer.supersede(old, new)
        reviewer.apply()
    reviewer.restore("monthly", "weekly")
    reviewer.apply()
    assert texts_of(store) == ["Invoices go out monthly."]
    assert apply.pending_count(reviewer.workspace) == 0


@pytest.mark.parametrize(
    "edited",
    [
        WITHOUT_BACKUP.replace("- Migrate", "- Warn the team.\n- Migrate"),
        WITHOUT_BACKUP.replace("Freeze the schema", "Stop all writes"),
    ],
)
def test_a_restore_into_an_edited_place_is_refused_until_the_edit_is_taken_back(steps, reviewer, edited):
    reviewer.bury("backup")
    reviewer.apply()
    steps.write_text(edited)
    reviewer.restore("backup")
    (refused,) = reviewer.try_to_apply().refused
    assert "edited since" in refused.problem and steps.read_text() == edited
    steps.write_text(WITHOUT_BACKUP)
    reviewer.apply()
    assert steps.read_text() == STEPS


def test_an_entry_returns_after_the_repository_has_moved(home, steps, reviewer):
    reviewer.approve("Migrate")
    reviewer.bury("backup")
    reviewer.apply()
    moved = steps.parent.rename(home / "moved")
    with open_workspace(moved) as workspace:
        there = Reviewer(workspace)
        assert [one for one in there.scan() if one.new or one.edited or one.vanished or one.error] == []
        there.restore("backup")
        there.apply()
    assert (moved / steps.name).read_text() == STEPS


def test_another_repository_at_the_old_path_is_not_given_the_entry(home, steps, reviewer):
    reviewer.bury("backup")
    reviewer.apply()
    reviewer.restore("backup")
    shutil.rmtree(steps.parent)
    Checkout(steps.parent).commit({".gitignore": "memory.md\n", steps.name: WITHOUT_BACKUP}, "Another start")
    with open_workspace(steps.parent) as workspace:
        Reviewer(workspace).scan()
        assert apply.plan(workspace).is_empty


class TestBranches:
    @pytest.fixture
    def agents(self, shop, reviewer):
        """On the branch `feature`, the backup has been buried and removed, but that is not committed."""
        shop.commit({"AGENTS.md": STEPS})
        switch(shop, reviewer, "--create", "feature")
        reviewer.bury("backup")
        reviewer.apply()
        return shop.root / "AGENTS.md"

    def test_a_restore_waits_for_its_branch_and_says_so(self, shop, agents, reviewer):
        shop.commit()
        switch(shop, reviewer, "main")
        undo(reviewer.workspace)
        plan = apply.plan(reviewer.workspace)
        assert plan.is_empty and "on the branch feature" in plan.waiting[0]
        switch(shop, reviewer, "feature")
        reviewer.apply()
        assert agents.read_text() == STEPS

    def test_a_removal_that_was_carried_over_uncommitted_is_undone_where_it_is(self, shop, agents, reviewer):
        switch(shop, reviewer, "main")
        undo(reviewer.workspace)
        reviewer.apply()
        assert agents.read_text() == STEPS

    def test_a_removal_is_undone_after_its_branch_was_merged_and_deleted(self, shop, agents, reviewer):
        shop.commit()
        switch(shop, reviewer, "main")
        shop.git("merge", "feature")
        shop.git("branch", "--delete", "feature")
        undo(reviewer.workspace)
        reviewer.apply()
        assert agents.read_text() == STEPS
