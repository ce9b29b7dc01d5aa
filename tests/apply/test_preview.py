"""The preview is the write, and nothing leaves an origin without a verdict against it and a copy of it."""

import shutil
import subprocess

import pytest

from curator import apply
from curator.clients import claude_slug
from curator.errors import CuratorError
from curator.review import verdicts
from curator.sharing.share import share
from tests.support import write_files

NOTES = "# Shop\n\n- Prices are in cents.\n- Release by hand.\n\nDeploy on weekdays only."


@pytest.fixture
def notes(shop, reviewer):
    shop.write({"memory.md": NOTES})
    reviewer.scan()
    return shop.root / "memory.md"


def test_git_makes_of_the_diff_what_apply_writes(home, shop, notes, reviewer):
    reviewer.approve("cents")
    (shared,) = share(reviewer.workspace, [reviewer.memory("cents").key])
    reviewer.bury("cents", "weekdays")
    reviewer.supersede("by hand", "Release like so:\n\n```sh\nmake clean\nmake release\n```")
    copy = shutil.copytree(shop.root, home / "copy")
    diff = apply.plan(reviewer.workspace).diff()
    subprocess.run(["git", "apply", "-p0"], input=diff, cwd=copy, text=True, check=True)
    reviewer.apply()
    for name in "memory.md", shared:
        assert (copy / name).read_bytes() == (shop.root / name).read_bytes()
    assert "- Release like so:\n\n  ```sh\n  make clean\n  make release\n  ```\n" in notes.read_text()


def test_the_diff_shows_a_deleted_topic_and_its_index_line(home, shop, reviewer):
    folder = home / ".claude/projects" / claude_slug(shop.root) / "memory"
    write_files(folder, {"MEMORY.md": "- [Money](money.md)\n", "money.md": "Prices are in cents.\n"})
    reviewer.scan()
    reviewer.bury("cents")
    diff = apply.plan(reviewer.workspace).diff()
    assert "money.md\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-Prices are in cents.\n" in diff
    assert "MEMORY.md\n@@ -1,1 +0,0 @@\n-- [Money](money.md)\n" in diff


def test_a_write_that_would_now_do_more_than_its_preview_is_refused(home, shop, reviewer):
    folder = home / ".claude/projects" / claude_slug(shop.root) / "memory"
    write_files(folder, {"money.md": "- Prices are in cents.\n- Round down.\n"})
    reviewer.scan()
    reviewer.bury("cents")
    previewed = apply.plan(reviewer.workspace)
    write_files(folder, {"money.md": "- Prices are in cents.\n"})
    (refused,) = apply.carry_out(reviewer.workspace, previewed).refused
    assert "since the preview" in refused.problem and (folder / "money.md").exists()


def test_a_near_copy_stays_after_an_approval_and_goes_only_when_it_is_buried(shop, reviewer):
    original = "- Prices are in cents.\n- Prices are always in cents.\n"
    shop.write({"memory.md": original})
    reviewer.scan()
    kept, copy = reviewer.memory("Prices are in cents."), reviewer.memory("always")
    verdicts.approve(reviewer.workspace, [kept.key], copies={kept.key: [copy.key]})
    assert reviewer.memory("always").superseded_by == kept.id
    assert apply.plan(reviewer.workspace).is_empty
    reviewer.bury("always")
    reviewer.apply()
    assert (shop.root / "memory.md").read_text() == "- Prices are in cents.\n"


def test_nothing_leaves_an_origin_once_our_store_is_deleted(notes, reviewer):
    reviewer.bury("cents")
    previewed = apply.plan(reviewer.workspace)
    reviewer.workspace.store.path.unlink()
    with pytest.raises(CuratorError):
        apply.carry_out(reviewer.workspace, previewed)
    assert notes.read_text() == NOTES
