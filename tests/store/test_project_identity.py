import hashlib

import pytest

from curator.ingest.outside_changes import open_workspace
from curator.ingest.scan import scan_named
from curator.review import verdicts
from tests.helpers import named, propose, shelved, texts, write_store
from tests.support import Checkout


def scan_rows(workspace, home, rows):
    scan_named(workspace, [str(write_store(home / "agent.db", rows))], {})


@pytest.mark.parametrize(
    "spelling", ["label", "capitals", "path", "subfolder", "hash", "remote", "owner and name"]
)
def test_a_store_may_name_the_project_in_many_ways(shop, home, spelling):
    shop.git("remote", "add", "origin", "git@example.com:team/storefront.git")
    label = {
        "label": "shop",
        "capitals": "Storefront",
        "path": str(shop.root),
        "subfolder": str(shop.root / "src" / "cart"),
        "hash": hashlib.sha256(str(shop.root).encode()).hexdigest()[:16],
        "remote": "https://example.com/team/storefront",
        "owner and name": "team/storefront",
    }[spelling]
    with open_workspace(shop.root) as workspace:
        scan_rows(workspace, home, [("1", "Carts expire after a week.", label)])
        assert [memory.project for memory in shelved(workspace)] == ["shop"]


def test_another_projects_memories_wait_for_its_repository(workspace, home):
    scan_rows(workspace, home, [("1", "Posts are drafted in content/drafts/.", "blog")])
    assert texts(workspace) == []
    blog = Checkout(home / "blog")
    commit = blog.commit(
        {"CODEOWNERS": "content/ @blog/editors\n", "content/drafts/a.md": ""}, date="2020-01-01T00:00Z"
    )
    with open_workspace(blog.root) as other:
        (memory,) = shelved(other)
    assert (memory.owner, memory.revision, memory.revision_inferred) == ("@blog/editors", commit, True)


def test_a_label_that_fits_two_repositories_is_queued_in_both_until_approved(workspace, home):
    scan_rows(workspace, home, [("1", "Carts expire after a week.", "shop")])
    with open_workspace(Checkout(home / "client" / "shop").root) as namesake:
        assert texts(workspace) == texts(namesake) == ["Carts expire after a week."]
        (memory,) = verdicts.approve(namesake, [named(namesake, "Carts expire after a week.").key]).changed
        assert memory.project_id == namesake.project.id != workspace.project.id
    assert shelved(workspace) == []


def test_worktrees_and_clones_of_one_remote_share_a_project(shop, home):
    shop.commit()
    shop.git("remote", "add", "origin", "https://example.com/team/shop.git")
    shop.git("worktree", "add", "--quiet", home / "hotfix")
    clone = Checkout(home / "second")
    clone.git("remote", "add", "origin", "git@example.com:team/shop")
    with open_workspace(home / "hotfix") as worktree:
        propose(worktree, "Carts expire after a week.")
    for root in shop.root, clone.root:
        with open_workspace(root) as workspace:
            assert texts(workspace) == ["Carts expire after a week."]


def test_a_moved_repository_keeps_its_memories(workspace, shop, home):
    propose(workspace, "Carts expire after a week.")
    shop.root.rename(home / "storefront")
    with open_workspace(home / "storefront") as moved:
        assert [memory.project for memory in shelved(moved)] == ["storefront"]
