"""All projects at once, and personal memory outside a repository."""

import json

from curator.agents.hooks import answer
from curator.clients import CLAUDE_CODE
from curator.ingest.any_folder import in_other_projects, open_anywhere, open_for_memory, open_for_undo
from curator.ingest.outside_changes import open_workspace
from curator.ingest.refresh import refresh
from curator.model.memory import UNASSIGNED_PROJECT
from curator.review import verdicts
from curator.review.lists import browse, rows_for
from curator.review.undo import undo
from curator.store.listing import ListKind
from tests.helpers import approved, propose
from tests.support import Checkout


def queue_of_all(workspace):
    problems = in_other_projects(workspace, refresh)
    refresh(workspace)
    rows = rows_for(workspace, browse(workspace, ListKind.QUEUE, all_projects=True).keys, {})
    return problems, [[finding.rule for finding in row.findings] for row in rows.values()]


def test_the_queue_of_all_projects_is_current_from_any_folder(workspace, shop, home, monkeypatch):
    shop.commit({"src/mail.py": "a = 1\n"})
    memory = approved(workspace, "Mail is sent from `src/mail.py`.")
    blog = Checkout(home / "blog")
    blog.commit({"a.md": "A"})
    monkeypatch.chdir(home)
    with open_anywhere(None, None) as outside, open_workspace(blog.root) as other:
        shop.commit({"src/mail.py": None})
        assert queue_of_all(outside) == queue_of_all(other) == ([], [["deleted-path"]])
        shop.commit({"src/mail.py": "a = 1\n"})
        blog.write({".memcurate/config.toml": "["})
        (problem,), queue = queue_of_all(outside)
        assert queue == [] and problem.startswith("blog is shown as it was last seen")
    with open_for_memory(memory.id[:8], None, None) as found:
        assert found.repo.root == shop.root


def test_only_personal_memory_is_served_outside_a_repository(workspace, home):
    approved(workspace, "Totals are cents.")
    approved(workspace, "Keep notes in `docs/notes.md`, and use pnpm.", is_global=True)
    event = {"hook_event_name": "SessionStart", "cwd": str(home)}
    packet = json.loads(answer(CLAUDE_CODE, event, None, None))["hookSpecificOutput"]["additionalContext"]
    assert packet.startswith("# Personal memory") and "pnpm" in packet
    assert "cents" not in packet and "doubt" not in packet
    with open_anywhere(None, None, folder=home) as outside:
        assert propose(outside, "A note.").project_id == UNASSIGNED_PROJECT


def test_outside_a_repository_undo_goes_back_through_all_projects(workspace, home, monkeypatch):
    memories = [propose(workspace, "Be brief.", is_global=True), propose(workspace, "Totals are cents.")]
    monkeypatch.chdir(home)
    for memory in memories:
        with open_for_memory(memory.id, None, None) as found:
            verdicts.bury(found, [memory.key])
    for memory in reversed(memories):
        with open_for_undo(None, None) as found:
            assert [one.id for one in undo(found).outcome.changed] == [memory.id]
