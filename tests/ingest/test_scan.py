import os
import sys

import pytest

from curator import apply
from curator.clients import CLAUDE_CODE, claude_slug
from curator.ingest.inventory import inventory
from curator.ingest.outside_changes import open_workspace
from curator.ingest.scan import forget, scan, scan_named
from curator.model.memory import Status
from curator.review import verdicts
from curator.review.cards import card_for
from curator.review.lists import ListKind
from curator.review.undo import undo
from tests.helpers import current, named, shelved, texts, write_store
from tests.support import write_files

NOTES = ["Parcels leave at four.", "Returns go to the second depot.", "Gift cards never expire."]


def bullets(lines):
    return "".join(f"- {line}\n" for line in lines)


def changes(results):
    return [sum(getattr(result, name) for result in results) for name in ("new", "edited", "vanished")]


def approve_all(workspace):
    verdicts.approve(workspace, [memory.key for memory in shelved(workspace, ListKind.QUEUE)])


def test_a_second_scan_adds_nothing(workspace, shop):
    shop.write({"memory.md": "# Shipping\n\n" + bullets(NOTES)})
    assert changes(scan(workspace)) == [3, 0, 0]
    last = workspace.store.log.last_id()
    assert changes(scan(workspace)) == [0, 0, 0]
    assert workspace.store.log.last_id() == last
    memory = named(workspace, NOTES[1])
    assert (memory.title, memory.file, memory.line) == ("Shipping", "memory.md", 4)


def test_only_the_new_and_the_edited_are_queued_again(workspace, shop):
    shop.write({"memory.md": bullets(NOTES)})
    scan(workspace)
    approve_all(workspace)
    before = named(workspace, NOTES[0])
    shop.write(
        {"memory.md": bullets(["Receipts are emailed.", NOTES[2], "Parcels leave at five.", NOTES[1]])}
    )
    assert changes(scan(workspace)) == [1, 1, 0]
    assert sorted(texts(workspace)) == ["Parcels leave at five.", "Receipts are emailed."]
    assert card_for(workspace, before.key).previous_text == NOTES[0]
    assert named(workspace, NOTES[1]).line == 4


def test_identical_texts_are_one_memory_with_one_verdict_and_one_undo(workspace, home):
    rows = [(str(number), "The user owns a parrot.", "shop") for number in range(668)]
    scan_named(workspace, [str(write_store(home / "agent.db", rows))], {})
    (memory,) = shelved(workspace, ListKind.QUEUE)
    assert memory.sightings == len(card_for(workspace, memory.key).occurrences) == 668
    verdicts.bury(workspace, [memory.key])
    undo(workspace)
    assert texts(workspace) == [memory.content]


def test_an_edit_of_one_copy_leaves_the_approved_text(workspace, home):
    path = write_store(home / "agent.db", [("1", NOTES[0], "shop"), ("2", NOTES[0], "shop")])
    scan_named(workspace, [str(path)], {})
    approve_all(workspace)
    write_store(path, [("1", NOTES[0], "shop"), ("2", "Couriers wear red.", "shop")])
    assert changes(scan(workspace)) == [0, 1, 0]
    assert texts(workspace, ListKind.ACTIVE) == [NOTES[0]]
    assert card_for(workspace, named(workspace, "Couriers wear red.").key).previous_text == NOTES[0]


def test_a_move_to_another_project_needs_a_new_approval(workspace, home):
    path = write_store(home / "agent.db", [("1", NOTES[0], "shop")])
    scan_named(workspace, [str(path)], {})
    approve_all(workspace)
    write_store(path, [("1", NOTES[0], "blog")])
    scan(workspace)
    memory = named(workspace, NOTES[0])
    assert (memory.project, memory.status) == ("blog", Status.CANDIDATE)


def test_an_approved_entry_that_vanishes_is_queued_and_an_unreviewed_one_expires(workspace, shop):
    shop.write({"memory.md": bullets(NOTES)})
    scan(workspace)
    verdicts.approve(workspace, [named(workspace, NOTES[0]).key])
    shop.write({"memory.md": bullets(NOTES[2:])})
    assert changes(scan(workspace)) == [0, 0, 2]
    assert texts(workspace, query="is:vanished") == [NOTES[0]]
    assert texts(workspace, ListKind.GRAVE) == [NOTES[1]]
    shop.write({"memory.md": bullets(NOTES)})
    scan(workspace)
    assert sorted(texts(workspace)) == sorted(NOTES[1:])


def test_a_truncated_file_lists_all_that_it_lost(workspace, shop):
    lines = [f"Depot {number} closes at {number % 12 + 1}." for number in range(100)]
    shop.write({"memory.md": bullets(lines)})
    scan(workspace)
    shop.write({"memory.md": bullets(lines[:12]) + "\n[rest unchanged]\n"})
    scan(workspace)
    assert sorted(texts(workspace, query="is:vanished")) == sorted(lines[12:])


def test_a_missing_or_corrupt_source_has_not_vanished_and_stops_no_other(workspace, shop, home):
    path = write_store(home / "agent.db", [("1", NOTES[0], "shop")])
    scan_named(workspace, [str(path)], {})
    shop.write({"memory.md": bullets(NOTES[1:])})
    for damage in lambda: path.write_bytes(b"SQLite format 3\0" + b"\xff" * 2000), path.unlink:
        damage()
        results = scan(workspace)
        assert [result.location for result in results if result.error] == [str(path)]
        assert sorted(texts(workspace)) == sorted(NOTES)
    forget(workspace, str(path))
    assert not any(result.error for result in scan(workspace))


def test_our_own_store_is_no_source(workspace):
    (result,) = scan_named(workspace, [str(workspace.store.path)], {})
    assert "own store" in result.error


def test_tracked_entries_are_active_and_queued_only_with_a_finding(workspace, shop):
    shop.commit({"src/tax.py": "RATE = 20\n"})
    written = shop.commit({"AGENTS.md": "# Shop\n\n- Tax is in `src/tax.py`.\n- Be brief.\n"})
    memory = named(workspace, "Tax is in `src/tax.py`.")
    assert (memory.status, memory.expires_at, memory.owner) == (Status.ACTIVE, None, "Dev")
    assert (memory.revision, memory.title, memory.line) == (written, "Shop", 3)
    assert texts(workspace) == []
    shop.commit({"src/tax.py": None})
    assert texts(workspace) == [memory.content]


def test_tracked_entries_follow_the_branch_and_their_verdicts_stay(workspace, shop):
    shop.git("switch", "--quiet", "--create", "feature")
    shop.commit({"AGENTS.md": bullets(NOTES)})
    buried = named(workspace, NOTES[0])
    verdicts.bury(workspace, [buried.key])
    shop.git("switch", "--quiet", "main")
    assert texts(workspace, ListKind.ALL) == [NOTES[0]]
    shop.git("switch", "--quiet", "feature")
    assert sorted(texts(workspace, ListKind.ACTIVE)) == sorted(NOTES[1:])
    assert current(workspace, buried).status is Status.BURIED


def test_a_file_that_git_begins_to_track_is_not_counted_twice(workspace, shop):
    shop.write({"AGENTS.md": bullets(NOTES)})
    scan(workspace)
    assert len(texts(workspace)) == 3
    shop.commit()
    assert changes(scan(workspace)) == [0, 0, 0]
    assert texts(workspace) == texts(workspace, ListKind.GRAVE) == []
    assert sorted(texts(workspace, ListKind.ACTIVE)) == sorted(NOTES)


def test_the_first_entry_that_claude_never_loads_says_so(workspace, shop):
    index = CLAUDE_CODE.root / "projects" / claude_slug(shop.root) / "memory" / "MEMORY.md"
    write_files("/", {index: bullets(f"Shelf {number} holds item {number * 7919}." for number in range(238))})
    scan(workspace)
    assert [memory.line for memory in shelved(workspace, query="rule:load-limit")] == [201]


def errors(results):
    return [result.error for result in results if result.error]


def claude_folder(shop):
    return CLAUDE_CODE.root / "projects" / claude_slug(shop.root) / "memory"


def test_a_scan_from_another_worktree_changes_nothing(workspace, shop, home):
    write_files(claude_folder(shop), {"notes.md": bullets(NOTES)})
    scan(workspace)
    approve_all(workspace)
    shop.git("worktree", "add", home / "shop-fix")
    with open_workspace(home / "shop-fix") as other:
        assert changes(scan(other)) == [0, 0, 0]
    assert changes(scan(workspace)) == [0, 0, 0]


def test_the_loss_of_a_file_is_told_once_and_marks_its_memories(workspace, shop):
    shop.write({"CLAUDE.local.md": bullets(NOTES)})
    scan(workspace)
    verdicts.bury(workspace, [named(workspace, NOTES[0]).key])
    shop.write({"CLAUDE.local.md": None})
    (error,) = errors(scan(workspace))
    assert "--forget" in error
    assert errors(scan(workspace)) == []
    (place,) = card_for(workspace, named(workspace, NOTES[1]).key).occurrences
    assert place.note.startswith("no longer loaded")
    assert apply.pending_count(workspace) == 0

    shop.write({"CLAUDE.local.md": bullets(NOTES)})
    assert changes(scan(workspace)) == [0, 0, 0]
    assert apply.pending_count(workspace) == 1


def test_a_dangling_link_is_forgotten_once_it_is_removed(workspace, shop):
    (shop.root / "CLAUDE.local.md").symlink_to("nowhere")
    assert "link to nothing" in errors(scan(workspace))[0]
    (shop.root / "CLAUDE.local.md").unlink()
    assert errors(scan(workspace)) == []
    assert inventory(workspace) == []


def test_a_folder_is_forgotten_as_it_was_named(workspace, shop, home):
    write_files(home, {"notes/a.md": bullets(NOTES[:1]), "notes/b.md": bullets(NOTES[1:2])})
    shop.write({"memory.md": bullets(NOTES[2:])})
    scan_named(workspace, [str(home / "notes")], {})
    scan(workspace)
    assert forget(workspace, str(shop.root / ".." / "notes"))
    assert not forget(workspace, str(shop.root / "memory.md"))
    assert [source.location for source in inventory(workspace)] == [str(shop.root / "memory.md")]


def test_verdicts_survive_when_git_begins_to_track_the_file(workspace, shop):
    shop.write({"AGENTS.md": bullets(NOTES)})
    scan(workspace)
    verdicts.bury(workspace, [named(workspace, NOTES[0]).key])
    verdicts.supersede(workspace, [named(workspace, NOTES[1]).key], "Returns go to the third depot.")
    shop.commit()
    scan(workspace)
    assert apply.carry_out(workspace, apply.plan(workspace)).is_complete
    assert (shop.root / "AGENTS.md").read_text() == bullets(["Returns go to the third depot.", NOTES[2]])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_utf_8_stops_no_other_file(workspace, shop):
    folder = os.fsdecode(b"caf\xe9")
    shop.commit({f"{folder}/AGENTS.md": bullets(NOTES[:1])})
    shop.write({f"{folder}/CLAUDE.md": bullets(NOTES[1:2]), "memory.md": bullets(NOTES[2:])})
    assert "not in UTF-8" in errors(scan(workspace))[0]
    assert texts(workspace) == NOTES[2:]


def test_claudes_index_is_known_in_any_letter_case(workspace, shop):
    write_files(claude_folder(shop), {"memory.md": "- [Post](Post.MD)\n", "Post.MD": NOTES[0]})
    scan(workspace)
    assert [(memory.title, memory.content) for memory in shelved(workspace)] == [("Post", NOTES[0])]


def test_bullets_that_vanished_from_a_topic_come_back_as_bullets(workspace, shop):
    write_files(claude_folder(shop), {"post.md": f"# Post\n\n{bullets(NOTES)}\n# Other\n"})
    scan(workspace)
    approve_all(workspace)
    write_files(claude_folder(shop), {"post.md": f"# Post\n\n{bullets(NOTES[:1])}\n# Other\n"})
    scan(workspace)
    verdicts.restore(workspace, [named(workspace, text).key for text in NOTES[1:]])
    apply.carry_out(workspace, apply.plan(workspace))
    assert (claude_folder(shop) / "post.md").read_text() == f"# Post\n\n{bullets(NOTES)}\n# Other\n"


def test_a_file_in_a_subfolder_is_named_with_its_folder(workspace, shop):
    shop.write({"post/AGENTS.md": bullets(NOTES[:1])})
    scan(workspace)
    assert named(workspace, NOTES[0]).source == "post/AGENTS.md"


@pytest.mark.parametrize(
    ("header", "saved", "year"),
    [
        ("", 1718000000, 2024),
        ("---\nmetadata:\n  modified: 2023-05-01\n---\n", 1718000000, 2023),
        ("", 2**33, None),
    ],
)
def test_a_files_memory_is_dated_by_its_header_or_else_its_last_change(workspace, shop, header, saved, year):
    shop.write({"CLAUDE.local.md": f"{header}Maps load lazily.\n"})
    os.utime(shop.root / "CLAUDE.local.md", (saved, saved))
    scan(workspace)
    assert named(workspace, "Maps load lazily.").created_at.year == (year or workspace.now().year)
