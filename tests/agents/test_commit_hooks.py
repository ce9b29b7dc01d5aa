"""The audit goes where the team keeps its hooks. The trials marked `programs` install their managers with npm."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from curator.agents.setup import installations, notes_on
from curator.agents.setup.commit_hooks import EVENTS, TEAM_LINE, PreCommitHook
from curator.errors import SettingsError
from curator.repo.repository import Repository
from tests.agents.real_clients import NETWORK_SETTINGS
from tests.agents.test_setup import set_up

FROM_NPM = ["husky", "lefthook", "simple-git-hooks"]
OWN_PROGRAMS = Path(sys.executable).parent
OTHER_HOOK = "touch .git/ran"
PRE_COMMIT = f"""\
# Ours.
repos:
-   repo: local
    hooks:
    -   {{id: other, name: other, entry: {OTHER_HOOK}, language: system, always_run: true, pass_filenames: false}}
"""
MANAGERS = {
    "git": ({}, []),
    "pre-commit": ({".pre-commit-config.yaml": PRE_COMMIT}, ["pre-commit", "install"]),
    "husky": ({".husky/pre-commit": f"{OTHER_HOOK}\n"}, ["husky"]),
    "lefthook": (
        {"lefthook.yml": f"pre-commit:\n  jobs:\n    - run: {OTHER_HOOK}\n"},
        ["lefthook", "install"],
    ),
    "simple-git-hooks": (
        {"package.json": f'{{\n  "simple-git-hooks": {{\n    "pre-commit": "{OTHER_HOOK}"\n  }}\n}}\n'},
        ["simple-git-hooks"],
    ),
}


@pytest.fixture
def npm_programs(request):
    folder = request.config.cache.mkdir("hook-managers")
    if not (folder / "node_modules/.bin").exists():
        # Their install scripts would set up the repository around this folder.
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *FROM_NPM]
        subprocess.run(install, check=True, env=os.environ | NETWORK_SETTINGS)
    return folder / "node_modules/.bin"


@pytest.mark.parametrize(
    "name", ["git", "pre-commit", *(pytest.param(name, marks=pytest.mark.programs) for name in FROM_NPM)]
)
def test_with_the_real_manager(shop, monkeypatch, request, name):
    files, install = MANAGERS[name]
    others = [folder for folder in os.get_exec_path() if not shutil.which("memcurate", path=folder)]
    if name in FROM_NPM:
        others.insert(0, str(request.getfixturevalue("npm_programs")))
    without_memcurate = os.pathsep.join(others)
    monkeypatch.setenv("PATH", f"{OWN_PROGRAMS}{os.pathsep}{without_memcurate}")

    def git(*args, **env):
        done = subprocess.run(
            ["git", *args], cwd=shop.root, env=os.environ | env, text=True, capture_output=True
        )
        return done.returncode, done.stdout + done.stderr

    shop.commit({**files, "src/cart.py": "x = 1\n"})
    shop.git("checkout", "-qb", "topic")
    shop.commit({"src/cart.py": None})
    shop.git("checkout", "-q", "main")
    set_up("git", shop.root)
    shop.commit({"AGENTS.md": "- Totals are in `src/cart.py`.\n"})
    if install:
        assert "to have" in notes_on("git", shop.root)[1]
        subprocess.run(install, cwd=shop.root, check=True, capture_output=True)
    assert set_up("git", shop.root) == []
    (hook,) = [one for one in installations(Repository.open(shop.root)) if one.target == "git"]
    assert hook.program and not hook.problem

    status, output = git("merge", "--no-edit", "topic")
    assert status and "deleted-path" in output, output
    shop.git("reset", "-q", "--hard")
    shop.git("rm", "-q", "src/cart.py")
    status, output = git("commit", "-m", "Only a deletion")
    assert status and "deleted-path" in output, output
    if install:
        (shop.root / ".git/ran").unlink(missing_ok=True)
        status, output = git("commit", "-m", "By a teammate", PATH=without_memcurate)
        assert not status and output.count("Install memcurate") == 1, output
        assert (shop.root / ".git/ran").exists()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".pre-commit-config.yaml", "repos: []\n"),
        (
            ".pre-commit-config.yaml",
            "default_install_hook_types: [commit-msg]\r\nrepos:  # Ours.\r\n  - repo: meta",
        ),
        (".pre-commit-config.yaml", "repos:\n- repo: x\n  hooks:\n  - id: memcurate\n"),
        (".lefthook.yaml", "# Only a comment.\n"),
        (
            "lefthook.yml",
            "pre-commit:\n    parallel: true\n    commands:\n        a:\n            run: b\npre-push:\n",
        ),
        ("lefthook.toml", '[pre-commit.commands.a]\nrun = "b"\n'),
        (".config/lefthook.json", '{"pre-commit": {"commands": {"a": {"run": "b"}}}}\n'),
        (".simple-git-hooks.json", '{"pre-commit": "a || b"}\n'),
        ("package.json", '{"simple-git-hooks": {"pre-commit": "a"}}\n'),
        (".husky/pre-commit", '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\nnpm test\n'),
    ],
)
def test_it_is_added_once_and_removal_gives_the_file_back(shop, file, text):
    shop.write({file: text})
    path = shop.root / file
    assert path in [edit.path for edit in set_up("git", shop.root)]
    assert set_up("git", shop.root) == []
    added = path.read_text()
    if "lefthook.y" in file:
        assert [yaml.safe_load(added)[event]["commands"]["memcurate"] for event in EVENTS] == [
            {"run": TEAM_LINE}
        ] * 2
    elif file.startswith(".pre-commit"):
        assert set(EVENTS) <= set(yaml.safe_load(added)["default_install_hook_types"])
        assert added.count("id: memcurate") == 1
    assert added.find("husky.sh") < added.find("memcurate")
    set_up("git", shop.root, remove=True)
    assert path.read_bytes().decode() == text or "id: memcurate" in text


def test_a_teammate_removes_it_without_a_record_of_the_setup(shop, home):
    text = "pre-commit:\n  commands:\n    a:\n      run: b\n"
    shop.write({"lefthook.yml": text})
    set_up("git", shop.root)
    shutil.rmtree(home / ".local")
    set_up("git", shop.root, remove=True)
    assert (shop.root / "lefthook.yml").read_text() == text


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("lefthook.yml", "pre-commit: {commands: {a: {run: b}}}\n", "not written as an indented block"),
        (".pre-commit-config.yaml", "repos: [\n", "line 2"),
        (".simple-git-hooks.cjs", "module.exports = {}\n", "JavaScript"),
    ],
)
def test_settings_that_cannot_be_edited_are_refused(shop, file, text, cause):
    shop.write({file: text})
    with pytest.raises(SettingsError, match=cause):
        set_up("git", shop.root)


def test_removing_the_only_hook_leaves_settings_that_pre_commit_accepts(shop):
    hook = PreCommitHook(shop.root / ".pre-commit-config.yaml", ())
    assert yaml.safe_load(hook.removed_from(hook.added_to("repos: []\n")))["repos"] == []
