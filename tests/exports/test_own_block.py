import json
import re
import subprocess
import sys

import pytest

from curator.errors import RefusedError
from curator.exports.formats import export
from curator.exports.written import export_again, export_changes, outdated_exports
from curator.ingest.scan import scan
from curator.model.memory import MemoryType
from curator.review import verdicts
from curator.text.file_changes import StagedFiles
from curator.text.own_block import MANAGED_END, MANAGED_START
from curator.workspace import Workspace
from tests.helpers import approved, texts
from tests.support import Checkout

NOTE = "The staging box needs the VPN."
PLACES = {
    "memory-md": "CLAUDE.local.md",
    "agents-md": "AGENTS.md",
    "constraints": ".kimi/memory.md",
    "skills": ".agents/skills",
    "obsidian": "memory-bank",
    "kimimemory": ".kimimemory.json",
    "json": "all.json",
}
MARKDOWN = ["memory-md", "agents-md", "constraints", "skills", "obsidian"]
FOLDERS = ["skills", "obsidian"]


def export_one(workspace, name, place=None, text="Deploy from main."):
    """Approve a memory and export it. Return the memory, the export's place and the file that holds it."""
    memory = approved(
        workspace, text, type=MemoryType.PROCEDURE if name == "skills" else MemoryType.CONSTRAINT
    )
    done = export(workspace, name, place or workspace.repo.root / PLACES[name])
    return memory, done.place, next(path for path in done.written if text in path.read_text())


def remove_seals(place):
    """Make the files what release 0.1.0 wrote."""
    for path in [place, *place.rglob("*")]:
        if path.is_file():
            path.write_text(re.sub(r'<!-- memcurate:seal .*\n|"seal": "[^"]*",\s*', "", path.read_text()))


@pytest.fixture
def blog(home):
    checkout = Checkout(home / "blog")
    checkout.commit({"README.md": "# Blog\n"})
    with Workspace.open(checkout.root) as opened:
        yield opened


@pytest.mark.parametrize("name", MARKDOWN)
def test_notes_around_the_block_are_scanned_and_outlast_its_memory(workspace, name):
    memory, place, path = export_one(workspace, name)
    path.write_text(path.read_text().replace(MANAGED_START, f"Above.\n\n{MANAGED_START}") + f"\n- {NOTE}\n")
    scan(workspace)
    assert set(texts(workspace)) == {"Above.", NOTE}
    assert export(workspace, name, place).written == []
    verdicts.bury(workspace, [memory.key])
    export(workspace, name, place)
    text = path.read_text()
    assert "Above.\n" in text and text.endswith(f"\n- {NOTE}\n") and "Deploy" not in text
    verdicts.restore(workspace, [memory.key])
    verdicts.approve(workspace, [memory.key])
    export(workspace, name, place)
    assert NOTE in path.read_text() and "Deploy from main." in path.read_text()


def test_what_an_agent_adds_to_a_kimimemory_export_is_scanned_and_kept(workspace):
    memory, place, _ = export_one(workspace, "kimimemory")
    document = json.loads(place.read_text())
    document["constraints"].append(NOTE)
    place.write_text(json.dumps(document | {"ideas": [{"text": "Cache the cart."}]}))
    scan(workspace)
    assert set(texts(workspace)) == {NOTE, "Cache the cart."}
    verdicts.bury(workspace, [memory.key])
    export_again(workspace, place)
    document = json.loads(place.read_text())
    assert (document["constraints"], document["ideas"]) == ([NOTE], [{"text": "Cache the cart."}])


@pytest.mark.parametrize(
    "mention",
    [
        "Run `pnpm memcurate:export` weekly.",
        "<!-- memcurate:export is our script -->",
        "# memcurate:export",
        f"```\n{MANAGED_START}\n<!-- memcurate:export -->\n{MANAGED_END}\n```",
    ],
)
def test_a_mention_of_the_mark_is_no_mark(workspace, shop, mention):
    text = f"{mention}\n\n- {NOTE}\n"
    shop.write({"CLAUDE.local.md": text})
    path = shop.root / "CLAUDE.local.md"
    scan(workspace)
    assert NOTE in texts(workspace)
    with pytest.raises(RefusedError, match="not an export"):
        export(workspace, "memory-md", path)
    export(workspace, "agents-md", path)
    assert path.read_text().startswith(text)


@pytest.mark.parametrize("sealed", [True, False])
@pytest.mark.parametrize("name", ["memory-md", "constraints", "kimimemory", "json"])
def test_a_document_that_was_edited_or_is_another_repositorys_stays(workspace, blog, home, name, sealed):
    _, place, _ = export_one(workspace, name, home / "out")
    if not sealed:
        remove_seals(place)
    with pytest.raises(RefusedError, match="another repository"):
        export(blog, name, place)
    edited = place.read_text().replace("from main", "from main on Fridays")
    place.write_text(edited)
    with pytest.raises(RefusedError, match="edited"):
        export(workspace, name, place)
    assert place.read_text() == edited


@pytest.mark.parametrize("name", ["memory-md", "agents-md"])
def test_an_edited_block_is_written_again_once_it_is_emptied(workspace, name):
    _, place, _ = export_one(workspace, name)
    place.write_text(place.read_text().replace(MANAGED_END, f"- {NOTE}\n{MANAGED_END}"))
    with pytest.raises(RefusedError, match="edited"):
        export(workspace, name, place)
    place.write_text(f"{MANAGED_START}\n{MANAGED_END}\n- {NOTE}\n")
    assert export(workspace, name, place).written == [place]


@pytest.mark.parametrize("sealed", [True, False])
@pytest.mark.parametrize("name", FOLDERS)
def test_two_repositories_share_a_folder(workspace, blog, home, name, sealed):
    _, place, _ = export_one(workspace, name, home / "out")
    if not sealed:
        remove_seals(place)
    before = {path: path.read_bytes() for path in place.rglob("*.md")}
    export_one(blog, name, place, "Publish on Mondays.")
    assert {path: path.read_bytes() for path in before} == before


def test_an_edited_skill_stays_and_its_burial_stays_open(workspace):
    memory, place, path = export_one(workspace, "skills")
    path.write_text(path.read_text().replace("name:", "allowed-tools: Bash\nname:"))
    verdicts.bury(workspace, [memory.key])
    with pytest.raises(RefusedError, match="edited"):
        export_again(workspace, place)
    assert "allowed-tools" in path.read_text() and outdated_exports(workspace)
    path.unlink()
    export_again(workspace, place)
    assert outdated_exports(workspace) == []


@pytest.mark.parametrize("name", PLACES)
def test_an_export_without_a_seal_is_still_ours(workspace, name):
    text = "Deploy so:\n- tag\n```sh\n./ship\n```"
    memory = approved(workspace, text, type=MemoryType.PROCEDURE if name == "skills" else MemoryType.BUG)
    place = export(workspace, name, workspace.repo.root / PLACES[name]).place
    remove_seals(place)
    verdicts.bury(workspace, [memory.key])
    done = export(workspace, name, place)
    assert done.kept == [] and (done.written or done.removed)
    assert name == "json" or not any(
        "ship" in path.read_text() for path in [*done.written, *place.rglob("*.md")]
    )


@pytest.mark.parametrize("name", ["memory-md", "agents-md", "skills", "kimimemory"])
def test_the_preview_writes_nothing_and_equals_the_write(workspace, name):
    memory, place, path = export_one(workspace, name)
    verdicts.bury(workspace, [memory.key])
    (change,) = export_changes(workspace, place, StagedFiles())
    assert path.read_bytes() == change.before and outdated_exports(workspace)
    export_again(workspace, place)
    assert (path.read_bytes() if path.exists() else None) == change.after


def test_asking_what_is_outdated_loads_no_format():
    code = "import sys, curator.exports.written; sys.exit('curator.exports.selection' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
