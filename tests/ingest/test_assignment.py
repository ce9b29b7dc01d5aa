import pytest

from curator.errors import CuratorError
from curator.ingest.inventory import inventory
from curator.ingest.mining.assignment import assign_folder, likely_own_folders, unassigned_folders
from curator.ingest.mining.mine import mine_transcripts
from curator.ingest.scan import forget
from tests.ingest.test_mine import RULE, memories, session_saying
from tests.support import Checkout
from tests.transcripts.sessions import SESSIONS, ClaudeSession


@pytest.mark.parametrize("kind", SESSIONS)
def test_sessions_of_a_moved_repository_are_read_once_assigned(workspace, home, kind):
    session_saying(kind, home / "old/shop/src")
    session_saying(kind, Checkout(home / "blog").root, "Never use tabs.")
    mine_transcripts(workspace)
    assert (memories(workspace), unassigned_folders(workspace)) == ({}, [str(home / "old/shop/src")])
    assign_folder(workspace, "~/old/shop")
    mine_transcripts(workspace)
    assert (list(memories(workspace)), unassigned_folders(workspace)) == ([RULE], [])


def test_a_folder_that_exists_counts_without_what_lies_below(workspace, home):
    (home / "notes").mkdir()
    session_saying(ClaudeSession, home)
    session_saying(ClaudeSession, home / "notes", "Never use tabs.")
    assign_folder(workspace, "~")
    mine_transcripts(workspace)
    assert (list(memories(workspace)), unassigned_folders(workspace)) == ([RULE], [str(home / "notes")])


def test_forgetting_a_folder_keeps_its_memories_and_reads_no_more(workspace, home):
    session = session_saying(ClaudeSession, home / "old")
    assign_folder(workspace, "~/old")
    mine_transcripts(workspace)
    assert forget(workspace, "~/old")
    session.say("Never use tabs.")
    session.save()
    mine_transcripts(workspace)
    assert list(memories(workspace)) == [RULE]
    assert [one.location for one in inventory(workspace) if one.kind == "unassigned"] == [str(home / "old")]


@pytest.mark.parametrize("location", ["~/blog", "~/nowhere", "~"])
def test_a_folder_in_which_no_unassigned_session_ran_is_refused(workspace, home, location):
    session_saying(ClaudeSession, Checkout(home / "blog").root)
    session_saying(ClaudeSession, home / "old")
    with pytest.raises(CuratorError, match="No unassigned transcripts"):
        assign_folder(workspace, location)


def test_a_repository_with_transcripts_hears_only_of_folders_with_its_name(workspace, shop, home):
    Checkout(home)  # Its owner keeps their settings in git.
    for folder in "downloads", "old/shop":
        session_saying(ClaudeSession, home / folder)
    assert likely_own_folders(workspace) == [str(home / "old/shop"), str(home / "downloads")]
    session_saying(ClaudeSession, shop.root)
    mine_transcripts(workspace)
    assert likely_own_folders(workspace) == [str(home / "old/shop")]


def test_a_scan_says_how_to_assign_them(shop, home):
    shop.commit({"README.md": "# Shop\n"})
    session_saying(ClaudeSession, home / "old/shop")
    told = shop.run("scan").stderr
    assert "~/old/shop" in told and "--assign" in told
    assert "1 new" in shop.run("scan", "--assign", home / "old/shop").stdout
