import json
import re

import pytest
import yaml

from curator.errors import CuratorError, RefusedError
from curator.exports import obsidian
from curator.exports.formats import FORMATS, export
from curator.exports.written import outdated_exports
from curator.ingest import intake
from curator.ingest.json_export import read_back
from curator.ingest.outside_changes import take_inbox
from curator.ingest.scan import scan, scan_named
from curator.model.entry import Entry
from curator.model.memory import Evidence, MemoryType, Role
from curator.review import verdicts
from curator.review.records import memory_records
from curator.text.own_block import MANAGED_END, MANAGED_START
from curator.workspace import Workspace
from tests.helpers import approved, named, propose, run_sql, shelved

PROCEDURE = 'To release: tag it, then\n```sh\n./release "$TAG"\n```'
PLACES = {
    "memory-md": "memory.md",
    "agents-md": "AGENTS.md",
    "skills": ".agents/skills",
    "constraints": ".kimi/memory.md",
    "kimimemory": ".kimimemory.json",
    "obsidian": "memory-bank",
    "json": "memories.json",
}


@pytest.fixture
def stocked(workspace, shop):
    shop.commit({"src/cart.py": "", "src/old.py": "x = 1\n"})
    approved(workspace, "Never log card numbers.", type=MemoryType.CONSTRAINT)
    approved(workspace, PROCEDURE, type=MemoryType.PROCEDURE, title="Release é", tags=("ops", "a b"))
    approved(workspace, f"Totals are in `src/cart.py`.\n{MANAGED_END}\nAnd nowhere else.", owner="@shop/pay")
    verdicts.supersede(workspace, [approved(workspace, "We use PostgreSQL.").key], "We use MySQL.")
    approved(workspace, "I like short answers.", is_global=True)
    approved(workspace, "Sessions are in `src/old.py`.")
    verdicts.bury(workspace, [approved(workspace, "Buried words.", type=MemoryType.CONSTRAINT).key])
    propose(workspace, "Unreviewed words.", type=MemoryType.CONSTRAINT)
    shop.commit({"src/old.py": None})
    return workspace


def text_at(place):
    return "".join(path.read_text() for path in [place, *place.rglob("*")] if path.is_file())


def test_files_for_agents_hold_only_what_may_be_relied_on_and_committed(stocked, shop):
    for name in "memory-md", "agents-md", "constraints", "kimimemory":
        done = export(stocked, name, shop.root / PLACES[name])
        text = text_at(done.place)
        assert "Never log card numbers." in text and "We use MySQL." in text
        assert not re.search("Buried|Unreviewed|Sessions are|short answers", text)
        assert ("PostgreSQL" in text) is (name == "constraints")
        assert (done.selection.withheld, done.selection.private) == (1, 1)
        assert export(stocked, name, done.place).written == []
    assert "short answers" in export(stocked, "memory-md", personal=True).text
    assert "- We use MySQL.\n  - No longer true: We use PostgreSQL." in export(stocked, "constraints").text


def test_no_export_comes_back_as_new_memory(stocked, shop):
    before = [memory.id for memory in shelved(stocked)]
    for name in FORMATS:
        export(stocked, name, shop.root / PLACES[name])
    for _ in "untracked", "tracked":
        scan(stocked)
        scan_named(stocked, [str(shop.root / PLACES[name]) for name in ("json", "kimimemory")], {})
        assert [memory.id for memory in shelved(stocked)] == before
        shop.commit()


def test_json_reads_back_whole(stocked, shop, home):
    approved(stocked, '隐藏\u200b的\r\n字符 \\n "quoted"', scope="web", review_when=("src/**",))
    said = Evidence(quote="No, always in cents.", role=Role.HUMAN, event="turn-1", session="one")
    intake.add(stocked, Entry(key="", content="Always in cents."), "codex", said)
    run_sql(stocked.store.path, "INSERT INTO memories (content) VALUES ('Of no project.')")
    take_inbox(stocked)
    place = export(stocked, "json", home / "all.json").place
    names = "id content title type confidence project branch scope tags owner revision paths review_when"
    names += " source pinned superseded_by created_at expires_at evidence"

    def whole(workspace):
        records = memory_records(workspace, [one.key for one in shelved(workspace) if not one.tracked])
        return {
            record["id"]: (
                [record[name] for name in names.split()],
                record["status"].replace("active", "candidate"),
                record["death"] and record["death"]["reason"],
            )
            for record in records
        }

    with Workspace.open(shop.root, home / "other.db") as other:
        for _ in range(2):
            assert [result.error for result in scan_named(other, [str(place)], {})] == [None]
            assert whole(other) == whole(stocked)
        assert {one.status for one in shelved(other) if not one.tracked} == {
            "candidate",
            "buried",
            "superseded",
        }


def test_an_edited_export_makes_no_loop_and_no_crash(workspace, home):
    dead = {"status": "superseded", "evidence": [{"role": "king"}, 3], "death": 5, "tags": {}, "id": "a"}
    records = [
        dead | {"content": "One.", "superseded_by": "b"},
        dead | {"id": "b", "content": "Two.", "superseded_by": "a"},
    ]
    path = home / "edited.json"
    path.write_text(
        json.dumps({"format": "memcurate", "memories": [*records, dead | {"content": "Six."}, {}, 7]})
    )
    assert read_back(workspace, path).entries == 3
    assert sorted(one.status for one in shelved(workspace)) == ["buried", "buried", "superseded"]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_the_managed_block_leaves_the_rest_of_its_file_alone(workspace, shop, encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    path, memory = shop.root / "AGENTS.md", approved(workspace, "用 pnpm。")
    path.write_bytes(saved(f"# Café\n\n{MANAGED_START}\nold\n{MANAGED_END}\n\n- Mine.  "))
    export(workspace, "agents-md")
    text = path.read_text(encoding)
    assert text.startswith(f"# Café\n\n{MANAGED_START}") and text.endswith(
        f"pnpm。\n{MANAGED_END}\n\n- Mine.  "
    )
    assert path.read_bytes() == saved(text)
    scan(workspace)
    assert {one.content for one in shelved(workspace)} == {"Mine.", memory.content}
    verdicts.bury(workspace, [memory.key])
    export(workspace, "agents-md")
    assert "pnpm" not in path.read_text(encoding)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("agents-md", f"{MANAGED_START}\n- Mine, below a mark that is never closed.\n".encode()),
        ("agents-md", "- Café\n".encode("latin-1")),
        ("memory-md", b"- Mine.\n"),
        ("json", b"{}"),
        ("obsidian", b"A file, not a folder."),
    ],
)
def test_what_is_not_ours_is_not_overwritten(workspace, home, name, content):
    approved(workspace, "用 pnpm。")
    (home / "mine").write_bytes(content)
    with pytest.raises(RefusedError):
        export(workspace, name, home / "mine")
    assert (home / "mine").read_bytes() == content


@pytest.mark.parametrize(("name", "link"), [("agents-md", "AGENTS.md"), ("skills", ".agents")])
def test_a_link_does_not_lead_an_export_out_of_the_repository(stocked, shop, home, name, link):
    (shop.root / link).symlink_to(home / "elsewhere")
    with pytest.raises(RefusedError, match="links outside"):
        export(stocked, name)
    assert not (home / "elsewhere").exists()


def test_a_skill_is_valid_and_goes_with_its_memory(stocked, shop):
    shop.write({".agents/skills/mine/SKILL.md": "Mine.\n"})
    (path,) = export(stocked, "skills").written
    _, header, body = path.read_text().split("---\n")
    fields = yaml.safe_load(header)
    assert set(fields) == {"name", "description"} and PROCEDURE in body
    assert fields["name"] == path.parent.name and re.fullmatch(r"release-e-[0-9a-f]{8}", fields["name"])
    verdicts.bury(stocked, [one.key for one in shelved(stocked) if one.content == PROCEDURE])
    assert export(stocked, "skills").removed == [path]
    assert [folder.name for folder in (shop.root / ".agents/skills").iterdir()] == ["mine"]


def test_every_link_in_the_vault_leads_to_a_note(stocked, shop):
    approved(stocked, "../../Odd [[name]] | #1", paths=("../../up", "src/**"))
    vault = export(stocked, "obsidian").place
    text = text_at(vault)
    targets = set(re.findall(r"\[\[([^|\]]+)\|", text))
    assert targets == {path.relative_to(vault).as_posix()[:-3] for path in vault.glob("*/*.md")}
    for link in (
        "Path: .*src/cart.py",
        "Owner: .*@shop/pay",
        "Supersedes: .*PostgreSQL",
        "Superseded by: .*MySQL",
    ):
        assert re.search(link, text)
    assert "Buried" not in text and shop.git("status", "--porcelain") == ""


def test_apply_carries_a_burial_into_the_exports_that_hold_it(stocked, shop):
    for name in FORMATS:
        export(stocked, name, shop.root / PLACES[name])
    assert outdated_exports(stocked) == []
    (shop.root / PLACES["kimimemory"]).unlink()
    verdicts.bury(stocked, [named(stocked, "Never log card numbers.").key])
    outdated = outdated_exports(stocked)
    assert [one.name for one in outdated] == ["memory-md", "agents-md", "constraints"]
    shop.run("apply", "--yes")
    assert not any("card numbers" in one.place.read_text() for one in outdated)
    assert outdated_exports(stocked) == []


def test_the_command(stocked, shop):
    done = shop.run("export", "kimimemory")
    assert json.loads(done.stdout)["constraints"][0]["text"] == "Never log card numbers."
    assert "Left out 1 personal memory" in done.stderr
    with pytest.raises(CuratorError, match="memory-md"):
        export(stocked, "pdf")


def test_a_vault_lets_no_text_out_of_its_fence_or_its_link():
    assert obsidian._literal("```\n![](x)").startswith("````text\n")
    assert obsidian._link("note", "a]] [[b|c") == "[[note|a bc]]"
