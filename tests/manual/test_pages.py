"""The manual stays true: its commands, options, links, settings and SQL are the product's."""

import re
import sqlite3
import tomllib
from contextlib import closing

import pytest

from curator.cli.main import VERBS, LazyVerbs
from curator.config import Settings, merge_settings, user_settings_path
from curator.model.lifecycle import DEFAULT_LEASE_DAYS
from tests.helpers import shelved
from tests.support import PROJECT

PAGES = {path: path.read_text("utf-8") for path in [*PROJECT.glob("*.md"), *PROJECT.glob("docs/**/*.md")]}
README = PAGES[PROJECT / "README.md"]
COMMANDS = {name: LazyVerbs().get_command(None, name) for verbs in VERBS.values() for name in verbs}

each_page = pytest.mark.parametrize("page", sorted(PAGES), ids=lambda path: path.name)


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def documented_commands(text):
    """The verb and the rest of each `memcurate VERB ...` in a code span or a shell block."""
    lines = re.findall(r"`([^`\n]+)`", text) + "".join(blocks(text, "sh")).splitlines()
    lines += re.findall(r"^\$ (.*)", "".join(blocks(text, "console")), re.MULTILINE)
    return [
        found.groups()
        for line in lines
        if (found := re.match(r"(?:\S*/)?memcurate ([a-z]+)\b([^#&|]*)", line))
    ]


@each_page
def test_documented_commands_and_options_exist(page):
    for verb, rest in documented_commands(PAGES[page]):
        options = {name for one in COMMANDS[verb].params for name in (*one.opts, *one.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", rest)) <= {*options, "--help"}, f"{verb}{rest}"


def test_every_verb_has_help_and_takes_repo_and_db():
    for command in COMMANDS.values():
        assert command.help
        assert {"--repo", "--db"} <= {name for one in command.params for name in one.opts}


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page], flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", PAGES[path], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]


def test_the_readme_lists_every_page_and_ci_runs_its_test_command():
    pages = [page.relative_to(PROJECT).as_posix() for page in PAGES if page.parent != PROJECT]
    assert [page for page in pages if f"({page})" not in README] == []
    install, test = [line for line in README.splitlines() if ".venv/bin/" in line]
    assert {install, test} <= set((PROJECT / ".ci" / "run").read_text().splitlines())


def test_documented_modules_exist():
    modules = {name for text in PAGES.values() for name in re.findall(r"python -m (tests[\w.]+\w)", text)}
    assert modules
    assert [name for name in modules if not (PROJECT / f"{name.replace('.', '/')}.py").exists()] == []


def test_documented_settings_are_valid():
    examples = [block for text in PAGES.values() for block in blocks(text, "toml")]
    ours = [block for block in examples if tomllib.loads(block).keys() <= {"audit", "lifecycle", "ask"}]
    assert ours
    own_file = str(user_settings_path())
    assert all(merge_settings(Settings(), block.encode(), own_file) != Settings() for block in ours)


def test_documented_leases_are_the_defaults():
    rows = re.findall(r"^\| (`.*`) \| (\d+) \|$", PAGES[PROJECT / "docs" / "lifecycle.md"], re.MULTILINE)
    leases = {name: int(days) for names, days in rows for name in re.findall(r"\w+", names)}
    assert leases == DEFAULT_LEASE_DAYS


def test_the_documented_insert_proposes_a_memory(workspace):
    with closing(sqlite3.connect(workspace.store.path)) as db:
        db.executescript(blocks(PAGES[PROJECT / "docs" / "store.md"], "sql")[0])
    assert [(memory.project, memory.status) for memory in shelved(workspace)] == [("shop", "candidate")]
