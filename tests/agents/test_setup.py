import json
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.agents.setup import installations, plan
from curator.agents.setup.json_settings import JsonSettings
from curator.clients import CLIENTS
from curator.errors import CuratorError
from curator.repo.repository import Repository
from tests.support import write_files

COMMENTED_JSON = """\
// Mine.
{
\t"theme": "dark", // easy on the eyes
\t"url": "https://example.com/*not a comment*/",
\t"hooks": {
\t\t"SessionStart": [
\t\t\t{"hooks": [{"type": "command", "command": "echo hello"}]}, /* greet */
\t\t],
\t},
\t"mcpServers": {"other": {"command": "other"}},
\t"mcp": {
\t\t"other": {"type": "local"} // last
\t}
}
"""
COMMENTED_TOML = """\
# Mine.
model = "k2"  # the usual

[[hooks]]
event = "Stop"
command = "say done"

[mcp_servers.other]
command = "other"
args = [
  ["nested"],
]

# The key.
[providers.mine]
api_key = "sk-live-4eC39HqLyjWDarjtT1zdp7dc"
"""
FILES = {
    "kimi-code": [".kimi-code/config.toml", ".kimi-code/mcp.json"],
    "kimi-cli": [".kimi/mcp.json"],
    "claude-code": [".claude/settings.json", ".claude.json"],
    "codex": [".codex/hooks.json", ".codex/config.toml"],
    "gemini-cli": [".gemini/settings.json"],
    "opencode": [".config/opencode/opencode.json"],
    "copilot-cli": [".copilot/settings.json", ".copilot/mcp-config.json"],
}


def set_up(target, folder=None, db=None, remove=False):
    edits = plan(target, folder, db, remove=remove)
    for edit in edits:
        edit.write()
    return edits


def installed(target, repo=None):
    return {one.part: one for one in installations(repo) if one.target == target and one.program}


@pytest.mark.parametrize("client", FILES)
def test_in_an_empty_home_it_is_repeatable_and_leaves_nothing_behind(home, client):
    skills = [] if client == "kimi-cli" else [(home / FILES[client][0]).parent / "skills/memcurate/SKILL.md"]
    written = [*(home / name for name in FILES[client]), *skills]
    assert [edit.path for edit in set_up(client)] == written
    hooks = [] if client in ("kimi-cli", "opencode") else ["hook"]
    assert set(installed(client)) == {"MCP server", *hooks, *("skill" for _ in skills)}
    assert not any(one.problem for one in installed(client).values())
    assert set_up(client) == []
    set_up(client, remove=True)
    assert not any(path.exists() for path in written)
    assert set_up(client, remove=True) == []


def test_a_skill_of_the_same_name_that_is_not_ours_is_left_alone(home):
    write_files(home, {".codex/skills/memcurate/SKILL.md": "Mine.\n"})
    with pytest.raises(CuratorError, match="did not write"):
        set_up("codex")
    assert set_up("codex", remove=True) == []


@pytest.mark.parametrize("client", FILES)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_other_settings_and_comments_stay_and_come_back_byte_for_byte(home, client, encoding, newline):
    texts = {name: COMMENTED_TOML if name.endswith("toml") else COMMENTED_JSON for name in FILES[client]}
    originals = {name: text.replace("\n", newline).encode(encoding) for name, text in texts.items()}
    write_files(home, originals)
    edits = set_up(client)
    assert "sk-live" not in str([edit.diff() for edit in edits])
    assert "MCP server" in installed(client) and set_up(client) == []
    for name in texts:
        text = (home / name).read_bytes().decode(encoding)
        assert "Mine." in text and text.count("\n") == text.count(newline)
    set_up(client, remove=True)
    assert {name: (home / name).read_bytes() for name in texts} == originals


@pytest.mark.parametrize(
    ("client", "name", "text"),
    [
        ("claude-code", ".claude/settings.json", '{\n  "hooks": {}\n}\n'),
        ("claude-code", ".claude/settings.json", '{"hooks": {"SessionStart": []}, "model": "opus"}'),
        ("claude-code", ".claude.json", "{ }"),
        ("gemini-cli", ".gemini/settings.json", '{\n "hooks": {},\n "apiKey": "hush",\n "mcpServers": {}\n}'),
        ("kimi-cli", ".kimi/mcp.json", ""),
        ("codex", ".codex/config.toml", ""),
        ("codex", ".codex/config.toml", 'model = "o"'),
    ],
)
def test_what_was_empty_before_is_there_again_after_removal(home, client, name, text):
    write_files(home, {name: text})
    set_up(client)
    set_up(client, db=home / "other.db")
    records = list(home.glob(".local/share/memcurate/setup/*"))
    assert "hush" not in "".join(record.read_text() for record in records)
    set_up(client, remove=True)
    assert (home / name).read_text() == text and not any(record.exists() for record in records)


def test_a_file_that_was_there_before_stays_although_its_client_has_emptied_it(home):
    write_files(home, {".kimi/mcp.json": '{"old": 1}'})
    (edit,) = set_up("kimi-cli")
    edit.path.write_text(json.dumps({"mcpServers": json.loads(edit.after)["mcpServers"]}))
    set_up("kimi-cli", remove=True)
    assert edit.path.read_text() == "{}\n"


@pytest.mark.parametrize("client", ["kimi-code", "codex"])
def test_what_is_written_below_our_table_survives_removal(home, client):
    path = CLIENTS[client].root / "config.toml"
    write_files(home, {path: "a = 1\n"})
    set_up(client)
    path.write_text(path.read_text() + "\n# About b.\n[b]\nc = 2\n")
    set_up(client, remove=True)
    assert path.read_text() == "a = 1\n\n# About b.\n[b]\nc = 2\n"


@pytest.mark.parametrize(
    ("client", "text"),
    [
        ("kimi-code", "hooks = []\n\n[b]\nc = 2\n"),
        ("kimi-code", 'hooks = [\n  {event = "Stop", command = "x"},\n]\n'),
        ("codex", 'mcp_servers = {other = {command = "x"}}\n'),
        ("codex", 'mcp_servers.other.command = "x"'),
    ],
)
def test_inline_toml(home, client, text):
    path = CLIENTS[client].root / "config.toml"
    write_files(home, {path: text})
    set_up(client)
    assert len(installed(client)) == 3 and set_up(client) == []
    set_up(client, remove=True)
    assert tomllib.loads(path.read_text()) == tomllib.loads(text)


@pytest.mark.parametrize("client", ["kimi-code", "claude-code", "codex"])
def test_a_command_that_is_gone_is_told_and_mended(home, client):
    edits = set_up(client)
    program = installed(client)["hook"].program
    for edit in edits:
        edit.path.write_text(edit.after.replace(str(Path(program).parent), "/gone"))
    assert all("no longer exists" in one.problem for one in installed(client).values())
    set_up(client)
    assert [edit.path.read_text() for edit in edits] == [edit.after for edit in edits]


def test_a_named_store_and_a_moved_client_folder(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    set_up("claude-code", db=home / "my store.db")
    server = json.loads((home / "work/.claude.json").read_text())["mcpServers"]["memcurate"]
    assert server["args"][-3:] == ["mcp", "--db", str(home / "my store.db")]
    assert f"--db '{home}/my store.db'" in (home / "work/settings.json").read_text()


@pytest.mark.parametrize(
    "text", ['{"a": 1', "[]", '{"mcpServers": 3}', '{"a" 1}', "{} {}", "/* open", "[" * 5000, "\0\1\2\0\0"]
)
def test_a_file_that_cannot_be_understood_stops_every_edit(home, text):
    write_files(home, {".claude.json": text})
    with pytest.raises(CuratorError, match=r"\.claude\.json"):
        set_up("claude-code")
    assert (home / ".claude.json").read_text() == text and not (home / ".claude").exists()


def test_a_file_that_changed_after_the_preview_is_not_overwritten(home):
    (edit,) = plan("kimi-cli", None, None)
    write_files(home, {".kimi/mcp.json": '{"new": 1}'})
    with pytest.raises(CuratorError, match="has changed"):
        edit.write()


def test_a_linked_file_stays_a_link(home):
    write_files(home, {"dotfiles/claude.json": "{}\n"})
    (home / ".claude.json").symlink_to("dotfiles/claude.json")
    set_up("claude-code")
    assert "memcurate" in (home / "dotfiles/claude.json").read_text()
    set_up("claude-code", remove=True)
    assert (home / ".claude.json").is_symlink() and (home / ".claude.json").read_text() == "{}\n"


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@settings(deadline=None, database=None)
@given(st.dictionaries(st.text(max_size=3), VALUES, min_size=1), st.sampled_from([None, 0, 2, "\t"]))
def test_any_json_takes_an_entry_and_gives_it_back(document, indent):
    original = json.dumps(document, indent=indent)
    edited = JsonSettings(original)
    edited.set(["ours", "list", 0], {"a": 1})
    assert json.loads(edited.text) == document | {"ours": {"list": [{"a": 1}]}}
    edited.remove(["ours", "list", 0])
    assert edited.text == original
    first, *rest = document
    edited.remove([first])
    assert json.loads(edited.text) == {name: document[name] for name in rest}


def test_the_commit_hook_blocks_a_commit_and_keeps_an_existing_script(shop):
    shop.commit({"AGENTS.md": "- Totals are in `src/cart.py`.\n", "src/cart.py": "x = 1\n"})
    script, hook = "#!/usr/bin/env bash\nexec touch .git/ran\n", shop.root / ".git/hooks/pre-commit"
    write_files(shop.root, {hook: script})
    assert "+# memcurate:start" in shop.run("setup", "git", "--dry-run").stdout
    assert hook.read_text() == script
    shop.run("setup", "git")
    assert set_up("git", shop.root) == []
    assert installed("git", Repository.open(shop.root))["hook"].problem is None
    shop.git("commit", "--allow-empty", "-m", "Fine")
    assert (shop.root / ".git/ran").exists()
    shop.git("rm", "--quiet", "src/cart.py")
    shop.git("commit", "-m", "Stale", check=False)
    assert shop.git("log", "-1", "--format=%s") == "Fine"
    set_up("git", shop.root, remove=True)
    assert hook.read_text() == script


def test_the_commit_hook_follows_hooks_path_but_not_out_of_the_repository(shop, home):
    shop.git("config", "core.hooksPath", ".githooks")
    assert [edit.path.name for edit in set_up("git", shop.root)] == ["pre-commit", "pre-merge-commit"]
    assert sys.prefix not in (shop.root / ".githooks/pre-commit").read_text()
    set_up("git", shop.root, remove=True)
    assert not (shop.root / ".githooks/pre-commit").exists()
    shop.write({".githooks/pre-commit": "#!/usr/bin/env python3\n"})
    with pytest.raises(CuratorError, match="not a shell script"):
        set_up("git", shop.root)
    shop.git("config", "core.hooksPath", home / "hooks")
    with pytest.raises(CuratorError, match="outside the repository"):
        set_up("git", shop.root)


def test_a_new_setting_keeps_the_files_indent_and_leaves_a_comment_on_its_line():
    settings = JsonSettings('{\n\t"theme": "dark" // at night\n}\n')
    settings.set(["hooks", "start"], 1)
    assert settings.text == '{\n\t"theme": "dark", // at night\n\t"hooks": {\n\t\t"start": 1\n\t}\n}\n'
