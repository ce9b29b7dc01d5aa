"""Which of a repository's files the audit takes for agents' texts, and which others a scan finds."""

import pytest

from curator.clients import claude_slug
from curator.clients.documents import DocumentRole, role_of
from curator.config import REPO_SETTINGS, load_settings
from curator.findings.full import instruction_files
from curator.findings.run import run_audit
from curator.ingest.inventory import inventory
from curator.ingest.outside_changes import open_workspace
from curator.ingest.scan import scan
from curator.repo.repository import Repository
from tests.audit.support import staged
from tests.support import write_files

SKILL = ".claude/skills/merging"


def audited(shop):
    return set(instruction_files(Repository.open(shop.root), load_settings(shop.root)))


def notes(root):
    """Scan, and return what is said of each source by its location."""
    with open_workspace(root) as workspace:
        scan(workspace)
        return {source.location: source.note for source in inventory(workspace)}


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("web/.claude/AGENTS.md", DocumentRole.INSTRUCTIONS),
        ("AGENTS.override.md", DocumentRole.INSTRUCTIONS),
        (".claude/agents/team/mailer.md", DocumentRole.ON_REQUEST),
        (".claude/commands/ship.md", DocumentRole.ON_REQUEST),
        (".opencode/command/ship.md", DocumentRole.ON_REQUEST),
        (".github/prompts/ship.prompt.md", DocumentRole.ON_REQUEST),
        (".ruler/mail.md", DocumentRole.ON_REQUEST),
        (".claude/memory/maps.md", DocumentRole.RECORD),
        (".claude/agent-memory/reviewer/MEMORY.md", DocumentRole.RECORD),
        ("memory-bank/techContext.md", DocumentRole.INSTRUCTIONS),
        ("memory-bank/progress.md", DocumentRole.RECORD),
        ("docs/agents.md", None),
        ("src/CONTEXT.md", None),
        ("src/commands/ship.md", None),
    ],
)
def test_a_path_tells_the_role(path, role):
    assert role_of(path) is role


def test_imports_are_audited_as_far_as_a_client_follows_them(shop):
    chain = {f"docs/{hop}.md": f"@{hop + 1}.md\n" for hop in range(1, 6)}
    others = {"package.json": "{}", "span.md": "", "plain.md": "", "AGENTS.md": "@plain.md"}
    shop.commit({"CLAUDE.md": "See @docs/1.md and @package.json, not `@span.md`.", **chain, **others})
    assert audited(shop) == {"CLAUDE.md", *list(chain)[:4], "AGENTS.md", "plain.md"}


def test_the_pages_that_a_skill_names_are_audited(shop):
    pages = {
        f"{SKILL}/SKILL.md": "Follow [the recipes](references/recipes.md), and read docs/manual.md.",
        f"{SKILL}/references/recipes.md": "Then see `more.md`.",
        f"{SKILL}/references/more.md": "",
    }
    shop.commit({**pages, f"{SKILL}/CHANGELOG.md": "", "docs/manual.md": ""})
    assert audited(shop) == pages.keys()


def test_the_files_that_a_clients_settings_name_are_audited(shop, home):
    write_files(home, {".codex/config.toml": 'project_doc_fallback_filenames = ["TEAM.md"]'})
    settings = {
        ".gemini/settings.json": '{"context": {"fileName": "RULES.md"}}',
        "opencode.jsonc": '{"instructions": ["guides/*.md"] // for all\n}',
    }
    named = dict.fromkeys(["web/TEAM.md", "RULES.md", "guides/style.md", "api/AGENTS.md"], "")
    shop.commit({**settings, **named, "api/TEAM.md": "", "guides/old/style.md": ""})
    assert audited(shop) == named.keys()


@pytest.mark.parametrize("spelling", [r"\u0000", r"\ud83d"])
def test_a_setting_that_no_file_can_be_named_after_hides_no_other(shop, home, spelling):
    write_files(home, {".claude/settings.json": f'{{"autoMemoryDirectory": "~/{spelling}"}}'})
    settings = f'{{"context": {{"fileName": ["{spelling}", "RULES.md"]}}}}'
    shop.commit({".gemini/settings.json": settings, "RULES.md": ""})
    assert audited(shop) == {"RULES.md"}


def test_the_memory_of_sub_agents_and_a_moved_memory_folder_are_found(shop, home):
    shop.commit({".gitignore": ".claude/agent-memory-local/\n"})
    usual = f".claude/projects/{claude_slug(shop.root)}/memory/MEMORY.md"
    loaded = [
        ".claude/agent-memory/reviewer/MEMORY.md",
        "shop/.claude/agent-memory-local/tester/MEMORY.md",
        "notes/MEMORY.md",
    ]
    write_files(home, {name: f"- A note in {name}\n" for name in (*loaded, usual)})
    write_files(home, {".claude/settings.json": '{"autoMemoryDirectory": "~/notes"}'})
    said = notes(shop.root)
    assert [said[str(home / name)] for name in loaded] == [None] * 3
    assert said[str(home / usual)].startswith("no longer loaded")


def test_memory_that_a_move_of_the_repository_left_behind_says_so(shop, home):
    shop.commit({"a.py": "a"})
    index = home / f".claude/projects/{claude_slug(shop.root)}/memory/MEMORY.md"
    write_files(home, {index: "- Weights are in grams.\n"})
    assert notes(shop.root)[str(index)] is None
    assert notes(shop.root.rename(home / "store"))[str(index)].startswith("no longer loaded")


def test_the_settings_include_further_documents(shop):
    settings = (
        '[audit]\ninclude = ["docs", "./GUIDE.rst", "**/progress.md", "dcos/*.md"]\nexclude = ["docs/old"]'
    )
    included = dict.fromkeys(["docs/a/mail.md", "GUIDE.rst", "memory-bank/progress.md"], "See `src/mail.py`.")
    others = {"docs/old/a.md": "", "docs/conf.py": "", "src/mail.py": "a"}
    shop.commit({REPO_SETTINGS: settings, **included, **others})
    assert audited(shop) == included.keys()
    shop.git("rm", "src/mail.py")
    errors = [finding.file for finding in staged(shop) if finding.severity == "error"]
    assert errors == ["GUIDE.rst", "docs/a/mail.md"]
    assert "dcos/*.md" in run_audit(Repository.open(shop.root), None).notes[0]
