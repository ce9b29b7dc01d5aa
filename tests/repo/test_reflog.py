from datetime import UTC, datetime

from curator.repo.reflog import BranchHistory
from curator.repo.repository import Repository


def test_knows_the_branch_of_each_day(shop):
    first = shop.commit({"a": "1"}, date="2026-01-02T00:00:00Z")
    for day, target in (4, ["-b", "topic"]), (6, [first]), (8, ["main"]):
        shop.git("checkout", *target, env={"GIT_COMMITTER_DATE": f"2026-01-0{day}T00:00:00Z"})
    history = BranchHistory(Repository.open(shop.root))
    branches = [history.branch_at(datetime(2026, 1, day, tzinfo=UTC)) for day in (1, 3, 5, 7, 9)]
    assert branches == [None, "main", "topic", None, "main"]


def test_knows_nothing_before_the_first_commit(shop):
    assert BranchHistory(Repository.open(shop.root)).branch_at(datetime.now(UTC)) is None
