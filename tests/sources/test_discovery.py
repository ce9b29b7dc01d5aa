"""Finding a repository's sources with no configuration."""

import json
import shutil

import pytest

from curator.clients import claude_slug
from curator.clients.description import NOT_LOADED, WORKTREE_REMOVED
from curator.errors import SourceError
from curator.model.memory import MemoryType
from curator.repo.repository import Repository
from curator.sources.discovery import discover, open_folder, open_source
from tests.sources.kit import SQLITE_SAMPLES, make_rekal
from tests.support import lay_sample, needs_samples, write_files

NOTE = "- Use cents.\n"
GRAPH = '{"type":"entity","name":"shop","entityType":"project","observations":["Use cents."]}'


def found(shop):
    """By location, relative to the home folder."""
    repo = Repository.open(shop.root)
    sources = discover(repo.root, repo.worktrees(), repo.untracked_files())
    return {source.location.removeprefix(f"{shop.root.parent}/"): source for source in sources}


def claude_memory(folder):
    return f".claude/projects/{claude_slug(folder)}/memory"


def test_an_empty_machine_has_none(shop):
    assert found(shop) == {}


@needs_samples
def test_stores_are_found_in_their_default_places(home):
    names = [name for name in SQLITE_SAMPLES if name != "rekal-1"]
    assert sorted(source.kind for source in found(lay_sample(home, *names)).values()) == names


@pytest.mark.parametrize(
    ("variable", "value", "place"),
    [
        ("REKAL_DB_PATH", "~/moved/a.db", "moved/a.db"),
        ("AI_MEMORY_DB", "~/moved/a.db", "moved/a.db"),
        ("MCP_MEMORY_BASE_DIR", "~/moved", "moved/sqlite_vec.db"),
        ("MNEMON_VAULT_DIR", "~/moved", "moved/default.sqlite"),
        ("MNEME_DB_PATH", "~/moved/a.db", "moved/a.db"),
        ("MNEMO_DATA_DIR", "~/moved", "moved/memory.db"),
        ("MEMORY_DB_PATH", "~/moved/a.db", "moved/a.db"),
        ("MCP_DATA_PATH", "~/moved", "moved/memory-store/memories.db"),
        ("CLAUDE_MEM_DATA_DIR", "~/moved", "moved/claude-mem.db"),
    ],
)
def test_a_variable_moves_a_store_and_its_columns_tell_its_kind(
    home, shop, monkeypatch, variable, value, place
):
    (home / place).parent.mkdir(parents=True)
    make_rekal(home, "Use cents.").rename(home / place)
    monkeypatch.setenv(variable, value)
    assert {location: source.kind for location, source in found(shop).items()} == {place: "rekal"}


def test_a_programs_settings_move_its_store(home, shop):
    write_files(home, {".engram/config.json": '{"dataDir": "~/moved"}', ".kimi/mneme/config.json": "{broken"})
    make_rekal(home).parent.rename(home / "moved")
    assert list(found(shop)) == ["moved/memory.db"]


def test_agents_files_are_found_with_their_owners(home, shop, monkeypatch):
    ours = {
        f"{claude_memory(shop.root)}/MEMORY.md": "claude-memory",
        ".gemini/tmp/shop/memory/MEMORY.md": "gemini-memory",
        ".kimi-code/memories/shop/memory.md": "kimi-memory",
        "shop/.kimi-code/memory.md": "markdown",
        "shop/.serena/memories/style.md": "serena",
        "shop/memory-bank/progress.md": "cline",
        "shop/été 2/CLAUDE.local.md": "markdown",
    }
    personal = {
        ".claude/CLAUDE.md": "markdown",
        ".codex/memories/memory_summary.md": "codex-memory",
        ".kimi-code/memory.md": "kimi-memory",
        ".serena/memories/global/tone.md": "serena",
    }
    others = [
        f"{claude_memory(home / 'blog')}/MEMORY.md",
        ".kimi-code/memories/blog/memory.md",
        "shop/node_modules/left-pad/CLAUDE.md",
        "shop/notes.md",
    ]
    shop.commit({"AGENTS.md": NOTE, ".gitignore": ".serena/\nCLAUDE.local.md\n", "été 2/a.py": ""})
    write_files(home, dict.fromkeys([*ours, *personal, *others], NOTE))
    write_files(home, {".gemini/tmp/shop/.project_root": str(shop.root)})
    sources = found(shop)

    assert {location: source.kind for location, source in sources.items()} == ours | personal
    for location, source in sources.items():
        again = open_source(source.location, source.options)
        (entry,) = again.read()
        assert type(again) is type(source) and entry.line == 1
        assert (entry.project, entry.is_global) == (
            (str(shop.root), False) if location in ours else (None, True)
        )
    assert [source.kind for source in sources.values() if source.read_only] == ["codex-memory"]


def test_json_stores_are_found(home, shop, monkeypatch):
    npx = ".npm/_npx/0a1b/node_modules/@modelcontextprotocol/server-memory/dist/memory.jsonl"
    shop.commit({".kimimemory.json": '{"facts": ["Use cents."]}'})
    write_files(home, {npx: GRAPH, "graph": GRAPH, ".agentmemory/standalone.json": '{"mem:memories": {}}'})
    assert list(found(shop)) == ["shop/.kimimemory.json", ".agentmemory/standalone.json", npx]
    monkeypatch.setenv("MEMORY_FILE_PATH", str(home / "graph"))
    assert found(shop)["graph"].kind == "server-memory"


def test_a_file_that_no_installed_client_loads_says_so(home, shop):
    shop.write({"memory.md": NOTE, "AGENTS.md": NOTE, "GEMINI.md": NOTE})
    (home / ".claude").mkdir()

    def unloaded():
        return {source.label for source in found(shop).values() if source.note == NOT_LOADED}

    assert unloaded() == {"memory.md", "GEMINI.md"}
    shop.write({"CLAUDE.md": "See @memory.md\n"})
    assert unloaded() == {"AGENTS.md", "GEMINI.md"}


@pytest.mark.parametrize("place", ["shop-checkout", "shop/.claude/worktrees/fix"])
@pytest.mark.parametrize("has_transcript", [True, False])
def test_memory_of_a_removed_worktree_is_still_found(home, shop, place, has_transcript):
    shop.commit()
    shop.git("worktree", "add", home / place)
    location = f"{claude_memory(home / place)}/MEMORY.md"
    write_files(home, {location: NOTE})
    if has_transcript:
        (home / location).parent.with_name("a.jsonl").write_text(
            "{}\n" + json.dumps({"cwd": str(home / place)})
        )
    assert found(shop)[location].note is None
    shop.git("worktree", "remove", home / place)
    source = found(shop)[location]
    assert source.note == WORKTREE_REMOVED and next(source.read()).project == str(shop.root)


def test_a_neighbour_with_a_longer_name_keeps_its_own_memory(home, shop):
    write_files(home, {"shop-admin/a.py": "", f"{claude_memory(home / 'shop-admin')}/MEMORY.md": NOTE})
    assert found(shop) == {}


def test_a_repository_cannot_lead_outside_itself(home, shop):
    write_files(home, {"private/a.md": NOTE, "private/a.json": '{"a": ["Private."]}'})
    database = make_rekal(home, "Private.").rename(home / "private/a.db")
    shop.write({".mneme.json": json.dumps({"db": {"path": str(database)}})})
    links = {"CLAUDE.md": "a.md", ".kimimemory.json": "a.json", "ai-memory.db": "a.db", "memory-bank": ""}
    for name, target in links.items():
        (shop.root / name).symlink_to(home / "private" / target)
    assert found(shop) == {}


def test_a_link_to_a_tracked_file_and_our_own_export_are_no_sources(shop):
    shop.commit({"AGENTS.md": NOTE})
    (shop.root / "CLAUDE.md").symlink_to("AGENTS.md")
    shop.write({"memory.md": f"<!-- memcurate:export -->\n{NOTE}".encode("utf-16")})
    assert found(shop) == {}


def test_a_broken_file_raises_only_when_it_is_read(home, shop):
    write_files(home, {".rekal/memory.db": "garbage" * 50, "shop/memory.md": b"\0\0\0\1\2\0\0\0"})
    (shop.root / "CLAUDE.md").symlink_to("nothing.md")
    sources = found(shop)
    assert len(sources) == 3
    for source in sources.values():
        with pytest.raises(SourceError):
            list(source.read())


def test_a_deleted_topic_is_gone_but_a_missing_folder_is_only_unreadable(home, shop):
    location = f"{claude_memory(shop.root)}/money.md"
    write_files(home, {location: NOTE})
    source = found(shop)[location]
    (home / location).unlink()
    assert list(source.read()) == []
    shutil.rmtree(home / ".claude")
    with pytest.raises(SourceError, match="does not exist"):
        list(source.read())


def test_a_topic_is_titled_by_its_index_line_and_keeps_its_reasons(tmp_path):
    files = {
        "MEMORY.md": "- [Money](money%20rules.md) — in cents\n- [Lost](lost.md) — still loaded\n",
        "money rules.md": "---\nmetadata:\n  type: feedback\n---\n"
        "Use cents.\n\n**Why:** floats drift.\n\nRound down.\n",
    }
    write_files(tmp_path / "memory", files)
    entries = [entry for source in open_folder(tmp_path / "memory") for entry in source.read()]
    assert [(entry.content, entry.title, entry.type) for entry in entries] == [
        ("[Lost](lost.md) — still loaded", None, MemoryType.FACT),
        ("Use cents.\n\n**Why:** floats drift.", "Money — in cents", MemoryType.PREFERENCE),
        ("Round down.", "Money — in cents", MemoryType.PREFERENCE),
    ]


def test_an_entry_keeps_its_key_when_lines_move_around_it(tmp_path):
    def entry(text):
        write_files(tmp_path, {"a.md": text})
        return next(one for one in open_source(str(tmp_path / "a.md")).read() if "cents" in one.content)

    before, after = entry(NOTE), entry("Intro.\n\n# Shop\n\n## Decisions\n\n* Use\n  cents.\n")
    assert before.key == after.key
    assert (after.line, after.title, after.type) == (7, "Shop › Decisions", MemoryType.DECISION)


def test_a_folder_without_memory_files_says_so(tmp_path):
    write_files(tmp_path / "code", {"a.py": ""})
    with pytest.raises(SourceError, match="no memory files"):
        open_folder(tmp_path / "code")
