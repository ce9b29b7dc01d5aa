"""Verdicts written back to Markdown and JSON files."""

import json
import stat

import pytest

from curator import apply
from curator.clients import claude_slug
from curator.ingest.refresh import refresh
from curator.model.memory import Attention, Status
from curator.review import verdicts
from curator.review.undo import undo
from curator.review.verdicts import bury, mend
from curator.sharing.share import share
from curator.sources.files.markdown_lines import MarkdownLines
from curator.text.markdown import parse_markdown
from tests.helpers import named, shelved
from tests.sources.kit import texts_of
from tests.support import write_files

NOTES = "# Shop\n\n- Prices are in cents.\n- The database is PostgreSQL.\n\nDeploy on weekdays only.\n"
INDEX = "- [Money](money.md) — prices are cents\n- [Database](db.md) — we run PostgreSQL\n- Loose note.\n"
TOPIC = (
    "---\nname: db\ndescription: We run PostgreSQL\n---\n\nThe database is PostgreSQL.\n\n**Why:** habit.\n"
)


@pytest.fixture
def notes(shop, reviewer):
    shop.write({"memory.md": NOTES})
    reviewer.scan()
    return shop.root / "memory.md"


@pytest.fixture
def claude(home, shop, reviewer):
    folder = home / ".claude" / "projects" / claude_slug(shop.root) / "memory"
    write_files(folder, {"MEMORY.md": INDEX, "db.md": TOPIC, "money.md": "- Use cents.\n- Round down.\n"})
    reviewer.scan()
    return folder


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("encoding", "newline", "text"),
    [
        ("utf-8", "\n", "金额以分为单位"),
        ("utf-8-sig", "\r\n", "金额以分为单位"),
        ("utf-16", "\r\n", "金额以分为单位"),
        ("gbk", "\n", "金额以分为单位"),
        ("latin-1", "\r", "Les prix sont arrondis au café"),
    ],
)
def test_only_the_buried_entrys_bytes_go_and_come_back(shop, reviewer, encoding, newline, text):
    def saved(markdown):
        return markdown.replace("\n", newline).encode(encoding)

    original = saved(NOTES.replace("Prices are in cents.", text))
    shop.write({"memory.md": original})
    reviewer.scan()
    reviewer.bury(text)
    reviewer.apply()
    assert (shop.root / "memory.md").read_bytes() == saved(NOTES.replace("- Prices are in cents.\n", ""))
    reviewer.restore(text)
    reviewer.apply()
    assert (shop.root / "memory.md").read_bytes() == original


def test_a_link_stays_a_link_and_the_mode_is_kept(home, reviewer):
    write_files(home, {"dotfiles/claude.md": NOTES, ".claude/settings.json": "{}"})
    target, link = home / "dotfiles/claude.md", home / ".claude/CLAUDE.md"
    target.chmod(0o640)
    link.symlink_to(target)
    reviewer.scan()
    reviewer.bury("cents")
    reviewer.apply()
    assert link.is_symlink() and "cents" not in target.read_text()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_verdict_or_an_expiry_alone_touches_nothing(notes, reviewer):
    reviewer.bury("cents")
    assert apply.pending_count(reviewer.workspace) == apply.plan(reviewer.workspace).size == 1
    undo(reviewer.workspace)
    assert apply.pending_count(reviewer.workspace) == 0
    assert notes.read_text() == NOTES


def test_a_verdict_taken_back_after_the_preview_is_not_carried_out(notes, reviewer):
    reviewer.bury("cents")
    previewed = apply.plan(reviewer.workspace)
    reviewer.restore("cents")
    reviewer.bury("weekdays")
    assert apply.carry_out(reviewer.workspace, previewed).done == []
    assert notes.read_text() == NOTES


def test_an_entry_that_changed_is_refused_and_the_rest_applied(notes, reviewer):
    reviewer.bury("cents", "PostgreSQL")
    previewed = apply.plan(reviewer.workspace)
    edited = "- Added on top.\n" + NOTES.replace("PostgreSQL", "PostgreSQL 16")
    notes.write_text(edited)
    applied = apply.carry_out(reviewer.workspace, previewed)
    (refused,) = applied.refused
    assert "PostgreSQL" in refused.memory.content and "changed" in refused.problem
    assert notes.read_text() == edited.replace("- Prices are in cents.\n", "")


def test_a_replacement_is_written_once_and_undone_byte_for_byte(notes, reviewer):
    reviewer.supersede("PostgreSQL", "The database is MySQL.")
    reviewer.supersede("PostgreSQL", "The database is MySQL.")
    reviewer.apply()
    assert notes.read_text() == NOTES.replace("PostgreSQL", "MySQL")
    assert reviewer.memory("MySQL").status is Status.ACTIVE
    undo(reviewer.workspace)
    reviewer.apply()
    assert notes.read_text() == NOTES


@pytest.mark.parametrize("applies_each_undo", [True, False])
def test_a_chain_of_replacements_is_undone(notes, reviewer, applies_each_undo):
    for old, new in ("PostgreSQL", "MySQL"), ("MySQL", "SQLite"):
        reviewer.supersede(old, f"The database is {new}.")
        reviewer.apply()
    assert notes.read_text() == NOTES.replace("PostgreSQL", "SQLite")
    undo(reviewer.workspace)
    if applies_each_undo:
        reviewer.apply()
        assert notes.read_text() == NOTES.replace("PostgreSQL", "MySQL")
    undo(reviewer.workspace)
    reviewer.apply()
    assert notes.read_text() == NOTES


@pytest.mark.parametrize(
    ("saved", "old", "new", "reason"),
    [
        ("- Prix arrondis au café.\n- Kept.\n".encode("latin-1"), "Prix", "金额以分为单位", "UTF-8"),
        (b"<!-- An old rule -->\nKept.\n", "old rule", "A new rule.", "by hand"),
        (b"| Task | Rule |\n|---|---|\n| deploy | Fridays |\n", "Fridays", "Deploy on Mondays.", "one row"),
        (b"- An old rule.\n", "old rule", "# Rules\n\nA new rule.", "heading"),
    ],
)
def test_a_replacement_that_cannot_be_written_is_refused_in_the_preview(
    shop, reviewer, saved, old, new, reason
):
    shop.write({"memory.md": saved})
    reviewer.scan()
    reviewer.supersede(old, new)
    previewed = apply.plan(reviewer.workspace)
    assert reason in previewed.origins[0].changes[0].problem and previewed.files == []
    assert not apply.carry_out(reviewer.workspace, previewed).is_complete
    assert (shop.root / "memory.md").read_bytes() == saved


def test_a_mended_candidate_is_written_too(notes, reviewer):
    mend(reviewer.workspace, reviewer.memory("cents").key, "Prices are in pence.", "renamed")
    reviewer.apply()
    assert notes.read_text() == NOTES.replace("cents", "pence")


def test_every_copy_of_a_text_goes_with_one_verdict(shop, reviewer):
    original = "".join(f"- Said again.\n- Note {number}.\n" for number in range(300))
    shop.write({"memory.md": original})
    reviewer.scan()
    reviewer.bury("Said again")
    assert len(reviewer.apply().done) == 300
    assert (shop.root / "memory.md").read_text() == original.replace("- Said again.\n", "")
    reviewer.restore("Said again")
    reviewer.apply()
    assert (shop.root / "memory.md").read_text() == original


@pytest.mark.parametrize(
    "text",
    [
        "- Always do these.\n- Never do these.\n  - Push to main.\n",
        "Never do these:\n\n- Push to main.\n",
        "**Never do these**\n1. Push to main.\n",
        "Never do this:\n\n```\nPush to main\n```\n",
        "Never do these:\n\n| Act |\n|---|\n| Push to main |\n",
    ],
)
def test_a_lead_in_goes_and_returns_only_with_what_it_introduces(shop, reviewer, text):
    path = shop.root / "memory.md"
    path.write_text(text)
    reviewer.scan()
    reviewer.bury("Never do")
    (refused,) = reviewer.try_to_apply().refused
    assert "Bury what stands under it" in refused.problem and path.read_text() == text
    reviewer.bury("Push to main")
    reviewer.apply()
    reviewer.restore("Push to main")
    (refused,) = reviewer.try_to_apply().refused
    assert "Restore that as well" in refused.problem and "Push" not in path.read_text()
    reviewer.restore("Never do")
    reviewer.apply()
    assert path.read_text() == text


def test_a_removal_that_would_garble_its_neighbours_is_refused_alone(shop, reviewer):
    tangled = "# List\n- Parent.\n\n\n     - Child.\n       - Grandchild.\n"
    shop.write({"memory.md": "Plain one.\n\n" + tangled})
    reviewer.scan()
    reviewer.bury("Parent", "Plain")
    (refused,) = reviewer.try_to_apply().refused
    assert refused.memory.content == "Parent." and "by hand" in refused.problem
    assert (shop.root / "memory.md").read_text() == tangled


def test_a_buried_text_that_is_saved_again_is_removed_again_and_restored_once(notes, reviewer):
    reviewer.bury("cents")
    reviewer.apply()
    notes.write_text(NOTES)
    reviewer.scan()
    reviewer.apply()
    assert "cents" not in notes.read_text()
    reviewer.restore("cents")
    reviewer.apply()
    assert notes.read_text() == NOTES


def test_a_burial_still_finds_its_text_after_a_stray_byte_has_garbled_the_file(shop, reviewer):
    shop.write({"memory.md": "- Größe immer prüfen — niemals raten.\n- Use pnpm.\n"})
    reviewer.scan()
    reviewer.bury("niemals")
    path = shop.root / "memory.md"
    garbled = path.read_bytes() + b"- Don\x92t push to main.\n"
    path.write_bytes(garbled)
    reviewer.scan()
    reviewer.apply()
    assert path.read_bytes() == b"- Use pnpm.\n- Don\x92t push to main.\n"
    undo(reviewer.workspace)
    reviewer.apply()
    assert path.read_bytes() == garbled


def test_a_scan_reports_a_buried_entry_that_was_reworded_before_apply(notes, reviewer):
    reviewer.bury("cents")
    notes.write_text(NOTES.replace("in cents", "in whole cents"))
    (result,) = reviewer.scan()
    assert "was reworded there before your verdict was applied" in result.notice


def test_what_an_agent_truncated_is_put_back_under_its_heading(shop, reviewer):
    shop.write({"memory.md": "# Money\n\n- Use cents.\n- Round down.\n\n# Deploys\n\n- Weekdays only.\n"})
    reviewer.scan()
    reviewer.approve("Round down", "Weekdays")
    shop.write({"memory.md": "# Money\n\n- Use cents.\n\n# Other\n\n[rest unchanged]\n"})
    reviewer.scan()
    assert reviewer.memory("Round down").attention is Attention.VANISHED
    assert apply.pending_count(reviewer.workspace) == 0
    reviewer.restore("Round down", "Weekdays")
    reviewer.apply()
    expected = "# Money\n\n- Use cents.\n- Round down.\n\n# Other\n\n[rest unchanged]\n\n- Weekdays only.\n"
    assert (shop.root / "memory.md").read_text() == expected
    assert not reviewer.memory("Round down").put_back


def test_copies_that_remain_are_named(home, notes, reviewer):
    write_files(home, {"dump.csv": "content,project\nPrices are in cents.,shop\nPrices are in cents.,blog\n"})
    reviewer.scan(home / "dump.csv")
    reviewer.bury("cents")
    (read_only,) = apply.plan(reviewer.workspace).read_only
    assert "copy" in read_only.read_only
    copies = reviewer.apply().copies
    assert [copy.location for copy in copies] == [str(home / "dump.csv")] * 2
    assert "blog" in copies[1].why


def test_the_burial_of_a_shared_memory_travels_as_a_tombstone(shop, notes, reviewer):
    reviewer.approve("cents")
    (file,) = share(reviewer.workspace, [reviewer.memory("cents").key])
    shop.git("add", file)
    shop.git("commit", "-m", "Share")
    reviewer.bury("cents")
    assert [change.kind for change in reviewer.apply().done] == ["remove", "share"]
    assert "buried" in (shop.root / file).read_text()


class TestTrackedFiles:
    @pytest.fixture
    def agents(self, shop, reviewer):
        shop.commit({"AGENTS.md": NOTES})
        refresh(reviewer.workspace)
        return shop.root / "AGENTS.md"

    def test_bury_and_restore(self, shop, agents, reviewer):
        reviewer.bury("cents")
        assert "commit it" in reviewer.apply().notes[0]
        assert agents.read_text() == NOTES.replace("- Prices are in cents.\n", "")
        shop.commit()
        refresh(reviewer.workspace)
        key = reviewer.memory("cents").key
        reviewer.restore("cents")
        reviewer.apply()
        assert agents.read_text() == NOTES
        assert reviewer.memory("cents").key == key

    def test_a_replacement_answers_to_later_verdicts(self, agents, reviewer):
        reviewer.supersede("PostgreSQL", "The database is MySQL.")
        reviewer.apply()
        assert agents.read_text() == NOTES.replace("PostgreSQL", "MySQL")
        reviewer.bury("MySQL")
        reviewer.apply()
        assert agents.read_text() == NOTES.replace("- The database is PostgreSQL.\n", "")

    def test_an_entry_edited_since_its_verdict_is_refused(self, agents, reviewer):
        reviewer.bury("cents")
        agents.write_text(NOTES.replace("cents", "euros"))
        (refused,) = reviewer.try_to_apply().refused
        assert "changed" in refused.problem and "euros" in agents.read_text()

    def test_a_file_that_became_a_link_out_is_not_written(self, home, agents, reviewer):
        reviewer.bury("cents")
        agents.rename(home / "outside.md")
        agents.symlink_to(home / "outside.md")
        assert "links outside" in reviewer.try_to_apply().origins[0].problem
        assert (home / "outside.md").read_text() == NOTES


class TestClaudeIndex:
    def test_a_topics_last_entry_takes_its_file_and_its_line(self, claude, reviewer):
        before = snapshot(claude)
        reviewer.bury("Use cents")
        reviewer.apply()
        assert (claude / "MEMORY.md").read_text() == INDEX
        for part in "Round down", "PostgreSQL", "Loose note":
            reviewer.bury(part)
            reviewer.apply()
        assert snapshot(claude) == {"MEMORY.md": b""}
        for part in "Use cents", "Loose note", "PostgreSQL", "Round down":
            reviewer.restore(part)
            reviewer.apply()
        assert snapshot(claude) == before

    def test_a_replacement_reaches_the_index_and_the_description(self, claude, reviewer):
        before = snapshot(claude)
        reviewer.supersede("PostgreSQL", "The database is MySQL.")
        reviewer.apply()
        assert b"PostgreSQL" not in b"".join(snapshot(claude).values())
        assert "- [The database is MySQL.](db.md)\n" in (claude / "MEMORY.md").read_text()
        undo(reviewer.workspace)
        reviewer.apply()
        assert snapshot(claude) == before

    def test_a_topic_that_the_agent_deleted_is_put_back_and_listed(self, claude, reviewer):
        reviewer.approve("PostgreSQL")
        write_files(claude, {"db.md": None, "MEMORY.md": "- Loose note.\n"})
        reviewer.scan()
        reviewer.restore("PostgreSQL")
        reviewer.apply()
        assert (claude / "db.md").read_text() == TOPIC
        assert "](db.md)" in (claude / "MEMORY.md").read_text()


JSON_FILES = {
    "shop/.kimimemory.json": """{
    "decisions": [ "Use cents",  "Round down",
        {"text": "We run PostgreSQL", "by": "caf\\u00e9", "n": 1.50} ],
    "empty": []
}
""",
    "graph.jsonl": (
        '{"type":"entity","name":"a","entityType":"x","observations":["Use cents","Round down"]}\n'
        '{"type":"entity","name":"b","entityType":"x","observations":["We run PostgreSQL"]}\n'
        '{"type":"relation","from":"a","to":"b","relationType":"uses"}'
    ),
    ".agentmemory/standalone.json": json.dumps(
        {
            "mem:memories": {
                text[:3]: {"content": text} for text in ("Use cents", "Round down", "We run PostgreSQL")
            }
        }
    ),
}


@pytest.mark.parametrize("name", JSON_FILES)
def test_json_files_come_back_byte_for_byte(home, reviewer, name):
    write_files(home, {name: JSON_FILES[name]})
    reviewer.scan(home / name)
    for part, left in ("cents", 2), ("PostgreSQL", 1), ("Round", 0):
        reviewer.bury(part)
        reviewer.apply()
        assert part not in (home / name).read_text() and len(texts_of(home / name)) == left
    for part in "cents", "Round", "PostgreSQL":
        reviewer.restore(part)
        reviewer.apply()
    assert (home / name).read_text() == JSON_FILES[name]


@pytest.mark.parametrize("name", ["shop/.kimimemory.json", "graph.jsonl"])
def test_a_replacement_in_json_changes_one_string(home, reviewer, name):
    write_files(home, {name: JSON_FILES[name]})
    reviewer.scan(home / name)
    reviewer.supersede("PostgreSQL", 'We run "MySQL"')
    reviewer.apply()
    assert (home / name).read_text() == JSON_FILES[name].replace("PostgreSQL", '\\"MySQL\\"')
    undo(reviewer.workspace)
    reviewer.apply()
    assert (home / name).read_text() == JSON_FILES[name]


def test_an_entry_that_alone_showed_the_encoding_comes_back_in_it(shop, reviewer):
    saved = b"- Caf\xe9 opens at nine.\n- The sign reads \x8d\x9a.\n"
    shop.write({"memory.md": saved})
    reviewer.scan()
    for verdict in reviewer.bury, reviewer.restore:
        verdict("The sign")
        reviewer.apply()
    assert (shop.root / "memory.md").read_bytes() == saved


def test_a_change_that_would_garble_the_rest_of_the_file_is_refused(shop, reviewer):
    saved = "# 钱\n\n- 金额一律以分为单位。\n- Prices are final.\n".encode("gbk")
    shop.write({"memory.md": saved})
    reviewer.scan()
    reviewer.bury("金额")
    (refused,) = reviewer.try_to_apply().refused
    assert "UTF-8" in refused.problem
    assert (shop.root / "memory.md").read_bytes() == saved


def test_a_cut_between_two_kinds_of_line_end_is_refused(shop, reviewer):
    saved = b"# Shop\rPrices are final.\n\nDeploy on weekdays only.\n"
    shop.write({"memory.md": saved})
    reviewer.scan()
    reviewer.bury("Prices")
    (refused,) = reviewer.try_to_apply().refused
    assert "line ends" in refused.problem
    assert (shop.root / "memory.md").read_bytes() == saved


def test_a_replacement_that_the_file_has_gained_since_the_scan_is_not_doubled(notes, reviewer):
    reviewer.supersede("PostgreSQL", "The database is MySQL.")
    notes.write_text(f"The database is MySQL.\n\n{NOTES}")
    assert reviewer.try_to_apply().is_complete
    assert (notes.read_text().count("MySQL"), notes.read_text().count("PostgreSQL")) == (1, 0)


def test_a_replacement_in_a_tracked_file_is_no_duplicate_of_itself(shop, reviewer):
    shop.commit({"AGENTS.md": NOTES})
    refresh(reviewer.workspace)
    reviewer.supersede("PostgreSQL", "The database is MySQL.")
    reviewer.apply()
    assert shop.json("audit", "--strict", "--format", "json")["findings"] == []


def test_a_verdict_in_a_project_without_a_repository_is_applied_from_any(shop, reviewer):
    records = [{"content": "Posts appear on Mondays.", "project": "blog"}, "Prices are final."]
    shop.write({".kimimemory.json": json.dumps({"facts": records})})
    saved = (shop.root / ".kimimemory.json").read_bytes()
    reviewer.scan()
    key = named(reviewer.workspace, "Posts appear on Mondays.").key
    bury(reviewer.workspace, [key])
    reviewer.apply()
    assert "Posts" not in (shop.root / ".kimimemory.json").read_text()
    undo(reviewer.workspace)
    reviewer.apply()
    assert (shop.root / ".kimimemory.json").read_bytes() == saved


@pytest.mark.parametrize("then", ["bury", "supersede"])
def test_a_verdict_on_a_tracked_replacement_reaches_the_memory_it_was_written_from(reviewer, shop, then):
    workspace = reviewer.workspace
    shop.commit({"AGENTS.md": "- Ship on Fridays.\n- Be brief.\n"})
    refresh(workspace)
    reviewer.supersede("Fridays", "Ship on Tuesdays.")
    reviewer.apply()
    shop.commit()
    (entry,) = shelved(workspace, query="is:tracked Tuesdays")
    if then == "bury":
        verdicts.bury(workspace, [entry.key])
    else:
        verdicts.supersede(workspace, [entry.key], "Ship on Mondays.")
    reviewer.apply()
    replacement = "" if then == "bury" else "- Ship on Mondays.\n"
    assert (shop.root / "AGENTS.md").read_text() == f"{replacement}- Be brief.\n"
    assert shelved(workspace, query="is:active Tuesdays") == []
    undo(workspace)
    reviewer.apply()
    assert (shop.root / "AGENTS.md").read_text() == "- Ship on Tuesdays.\n- Be brief.\n"


@pytest.mark.parametrize(
    ("old", "text", "new"),
    [
        ("- Use cents.\n", "1. Use euros.", "1. Use euros.\n"),
        ("- [ ] Use cents.\n", "Use euros,\nrounded.", "- [ ] Use euros,\n  rounded.\n"),
    ],
)
def test_a_new_wording_fits_its_items_marker(shop, reviewer, old, text, new):
    shop.write({"memory.md": old})
    reviewer.scan()
    reviewer.supersede("cents", text)
    reviewer.apply()
    assert (shop.root / "memory.md").read_text() == new


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("Round down.", "- Round down.\n"),
        ("Run:\n\n```sh\nmake\n```", "\n````\nRun:\n\n```sh\nmake\n```\n````\n"),
    ],
)
def test_an_added_entry_is_fenced_if_need_be_and_leaves_no_gap_above_a_heading(text, added):
    before = "- Use cents.\n# Deploys\n"
    lines = MarkdownLines(before)
    lines.add(text, parse_markdown(before).blocks[0])
    assert lines.render() == f"- Use cents.\n{added}# Deploys\n"


def test_an_index_line_spells_out_a_space_in_its_files_name(home, shop, reviewer):
    folder = home / ".claude" / "projects" / claude_slug(shop.root) / "memory"
    write_files(folder, {"MEMORY.md": "- [Database](my%20db.md) — PostgreSQL\n", "my db.md": TOPIC})
    reviewer.scan()
    reviewer.supersede("The database is PostgreSQL", "The database is SQLite.")
    reviewer.apply()
    assert "SQLite.](my%20db.md)" in (folder / "MEMORY.md").read_text()
