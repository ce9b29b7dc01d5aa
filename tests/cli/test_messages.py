"""What the verbs say when there is something to explain."""

import os
import subprocess
import sys

import pytest

from curator.review.verdicts import bury
from tests.helpers import approved, propose, run_sql, write_store
from tests.support import MEMCURATE, Checkout


def test_a_mistyped_verb_gets_a_suggestion(shop):
    assert "Did you mean `approve`?" in shop.run("aprove", expect=2).stderr


def test_help_shows_no_value_for_a_flag(shop):
    assert "<bool>" not in shop.run("scan", "--help").stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("ap", ["approve", "apply"]), ("setup g", ["gemini-cli", "git"]), ("export k", ["kimimemory"])],
)
def test_verbs_and_names_are_completed(shop, typed, offered):
    asked = {
        "_MEMCURATE_COMPLETE": "complete_bash",
        "COMP_WORDS": f"memcurate {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    start = "import sys; sys.argv[0] = 'memcurate'; from curator.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", start], env=os.environ | asked, capture_output=True, text=True
    )
    assert done.stdout.split() == offered


def test_a_scan_says_why_it_queued_nothing(shop, home):
    shop.commit({"AGENTS.md": "- Parcels leave at four.\n"})
    store = write_store(home / "agent.db", [("1", "Posts appear on Mondays.", "blog")])
    said = shop.run("scan", "AGENTS.md", store).stdout
    assert "AGENTS.md: git tracks it" in said
    assert "1 new (1 of other projects)" in said
    assert "--all-projects" in said


def test_the_queue_names_near_duplicates_and_its_summary_comes_last(workspace, shop):
    one = propose(workspace, "All parcels leave the depot at four.")
    other = propose(workspace, "Parcels leave the depot at four")
    log = subprocess.run(
        [*MEMCURATE, "list"], cwd=shop.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ).stdout
    assert one.id[:8] in log and other.id[:8] in log
    assert log.splitlines()[-1].startswith("1 card in the queue")


def test_an_undo_that_changed_nothing_does_not_claim_to(workspace, shop):
    approved(workspace, "Parcels leave at four.")
    run_sql(workspace.store.path, "UPDATE memories SET content = 'Parcels leave at five.'")
    assert shop.run("undo", expect=1).stdout.startswith("Could not undo")


@pytest.mark.skipif(os.name != "posix", reason="arguments are always Unicode there")
def test_an_argument_in_another_encoding_changes_nothing(workspace, shop):
    memory = propose(workspace, "Parcels leave at four.")
    assert "not UTF-8" in shop.run("bury", memory.id, "--reason", os.fsdecode(b"pass\xe9"), expect=2).stderr
    assert workspace.find(memory.id).status == "candidate"


def test_a_rewording_is_listed_beside_its_grave_entry(workspace, shop):
    buried = propose(workspace, "All parcels leave the depot at four.")
    bury(workspace, [buried.key])
    propose(workspace, "Parcels leave the depot at four")
    assert f"a rewording of {buried.id[:8]}, which was buried" in shop.run("list").stdout


def test_a_verdict_on_another_repositorys_memory_says_where_to_apply_it(workspace, home):
    memory = propose(workspace, "Parcels leave at four.")
    assert f"apply --repo {workspace.repo.root}" in Checkout(home / "blog").run("bury", memory.id).stderr


def test_an_error_does_not_repeat_a_secret(shop):
    assert "hunter2x9" not in shop.run("show", "password=hunter2x9", expect=2).stderr
