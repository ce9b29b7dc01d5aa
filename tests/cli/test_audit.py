import json
import shlex
import shutil
import subprocess
import sys

import pytest
import yaml

from curator.config import store_path
from tests.support import MEMCURATE, PROJECT, Checkout

OLD, NEW = "src/auth/session.py", "src/auth/tokens.py"


@pytest.fixture
def shop(shop):
    files = {"AGENTS.md": f"# Shop\n\n- Tokens are checked in `{OLD}`.\n", OLD: "def check(): ...\n"}
    shop.commit({**files, "notes.txt": "1"}, date="2025-01-01T00:00:00Z")
    return shop


@pytest.fixture
def moved(shop):
    shop.move(OLD, NEW)
    return shop.commit(message="Split the \x1b[31mauth module", date="2025-02-03T00:00:00Z")


def commits(shop, *arguments):
    """Whether `git commit` goes through."""
    before = shop.git("rev-parse", "HEAD")
    shop.git("commit", "-m", "Try", *arguments, check=False)
    return shop.git("rev-parse", "HEAD") != before


def assert_guards_every_way_to_commit(shop):
    shop.write({OLD: None, "notes.txt": "2"})
    assert not commits(shop, "-a")
    assert not commits(shop, OLD)
    assert commits(shop, "notes.txt")
    shop.git("add", "--all")
    assert not commits(shop)
    shop.write({"AGENTS.md": "# Shop\n"})
    assert not commits(shop)
    assert commits(shop, "-a")


def test_a_clean_audit_is_one_line_and_creates_no_store(shop):
    assert (
        shop.run("audit").stdout
        == "Audited everything against the work tree (1 instruction file): nothing is wrong.\n"
    )
    assert not store_path().exists()


def test_text_gives_place_evidence_and_the_next_command(shop, moved):
    assert shop.run("audit", expect=1).stdout.splitlines() == [
        "Audited everything against the work tree (1 instruction file).",
        "",
        f"Since {moved[:8]} Split the <U+001B>[31mauth module (Dev, 2025-02-03)",
        f"  AGENTS.md:3: error[moved-path] `{OLD}` was moved to `{NEW}`",
        f"    | - Tokens are checked in `{OLD}`.",
        "    |                          ^^^^^^^^^^^^^^^^^^^",
        "",
        "Found 1 error and 0 warnings.",
        "  Fix 1 from what git recorded: memcurate audit --fix",
        f"  Dismiss a false alarm: memcurate dismiss AGENTS.md:3 {OLD} --reason '...'",
    ]
    shop.run("dismiss", "AGENTS.md:3", OLD, "--reason", "Generated")
    shop.run("audit", "--strict")


def test_the_formats_for_programs(shop, moved):
    (finding,) = shop.json("audit", "--format", "json", expect=1)["findings"]
    assert (finding["ref"], finding["replacement"], finding["broken_by"]) == (OLD, NEW, moved)
    annotation = shop.run("audit", "--format", "github", "--since", "HEAD~", expect=1).stdout
    assert annotation.startswith(f"::error title=memcurate (moved-path),file={NEW},line=1::AGENTS.md:3: ")
    (run,) = shop.json("audit", "--format", "sarif", expect=1)["runs"]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "moved-path"
    place = {"artifactLocation": {"uri": "AGENTS.md"}, "region": {"startLine": 3}}
    assert result["locations"] == [{"physicalLocation": place}]


def test_only_an_approved_memory_blocks_and_fixing_it_supersedes(shop):
    shop.commit({"AGENTS.md": None})
    memory = shop.run("add", f"Sessions are in {OLD}.").stdout.strip()
    shop.move(OLD, NEW)
    shop.run("audit", "--staged")
    shop.git("stash")
    shop.run("approve", memory)
    shop.git("stash", "pop", "--index")
    assert f"{memory[:8]} (manual): error[moved-path]" in shop.run("audit", "--staged", expect=1).stdout
    shop.run("audit", "--staged", "--fix")
    statuses = {one["content"]: one["status"] for one in shop.json("list", "--status", "all", "--json")}
    assert statuses == {f"Sessions are in {OLD}.": "superseded", f"Sessions are in {NEW}.": "active"}


def test_a_fix_in_the_hook_still_has_to_be_staged(shop):
    shop.move(OLD, NEW)
    assert "git add AGENTS.md" in shop.run("audit", "--staged", "--fix", expect=1).stderr
    assert NEW in (shop.root / "AGENTS.md").read_text()


@pytest.mark.parametrize("arguments", [("--all", "--staged"), ("--since", "--output=x")])
def test_misuse_is_one_line(shop, arguments):
    assert len(shop.run("audit", *arguments, expect=2).stderr.splitlines()) == 1


def test_a_plain_git_hook(shop):
    shop.write({".git/hooks/pre-commit": f"#!/bin/sh\nexec {shlex.join(MEMCURATE)} audit\n"})
    (shop.root / ".git/hooks/pre-commit").chmod(0o755)
    assert_guards_every_way_to_commit(shop)


def install_with_pre_commit(shop, hooks):
    config = {"repos": [{"repo": hooks.root.as_uri(), "rev": hooks.commit(), "hooks": [{"id": "memcurate"}]}]}
    shop.commit({".pre-commit-config.yaml": json.dumps(config)})
    subprocess.run(
        [sys.executable, "-m", "pre_commit", "install", "--install-hooks"], cwd=shop.root, check=True
    )


def test_the_hook_definition_under_pre_commit(shop, home):
    """With the program that is already installed, so that it needs no package index."""
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    hook |= {"language": "system", "entry": hook["entry"].replace("memcurate", shlex.join(MEMCURATE))}
    hooks = Checkout(home / "hooks")
    hooks.write({".pre-commit-hooks.yaml": json.dumps([hook])})
    install_with_pre_commit(shop, hooks)
    assert_guards_every_way_to_commit(shop)


@pytest.mark.programs
def test_pre_commit_installs_the_hook_from_a_git_url(shop, home):
    hooks = Checkout(home / "memcurate")
    shutil.copytree(PROJECT / "curator", hooks.root / "curator", ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", ".pre-commit-hooks.yaml":
        shutil.copy(PROJECT / name, hooks.root)
    install_with_pre_commit(shop, hooks)
    assert_guards_every_way_to_commit(shop)


@pytest.mark.parametrize("mode", ["--all", "--staged"])
def test_the_audit_loads_no_heavy_library(shop, mode):
    shop.run("add", "Be brief.")
    shop.move(OLD, NEW)
    imports = shop.run("audit", mode, expect=1, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "curator.audit.checkers" in loaded
    assert loaded.isdisjoint({"textual", "mcp", "sqlite_utils", "urllib3", "redis", "http"})
