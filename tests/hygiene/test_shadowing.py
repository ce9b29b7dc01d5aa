import pytest

from curator.findings.full import audit_everything
from tests.support import write_files

RULES = "- Amounts are whole cents.\n"
OTHER = "- Staging needs the VPN.\n"


@pytest.mark.parametrize(
    ("installed", "tracked", "untracked", "blamed"),
    [
        ([".claude"], {}, {"CLAUDE.local.md": OTHER}, "CLAUDE.local.md"),
        ([".claude", ".codex"], {}, {".claude/CLAUDE.md": OTHER}, ".claude/CLAUDE.md"),
        ([".claude"], {}, {"../CLAUDE.md": OTHER}, "~/CLAUDE.md"),
        ([".claude"], {"CLAUDE.md": OTHER}, {}, "CLAUDE.md"),
        ([".codex"], {}, {"AGENTS.override.md": OTHER}, "AGENTS.override.md"),
        ([".claude"], {}, {}, None),
        ([".codex"], {}, {"CLAUDE.local.md": OTHER}, None),
        ([".claude", ".codex"], {"CLAUDE.md": OTHER}, {}, None),
        ([".claude"], {}, {"CLAUDE.local.md": "@AGENTS.md\n"}, None),
        ([".claude"], {"CLAUDE.md": "Read AGENTS.md first.\n"}, {}, None),
        ([".claude"], {"CLAUDE.md": RULES + OTHER}, {}, None),
    ],
)
def test_a_file_that_another_keeps_from_loading_is_pointed_out(
    workspace, shop, home, installed, tracked, untracked, blamed
):
    for folder in installed:
        (home / folder).mkdir()
    shop.commit({"AGENTS.md": RULES, **tracked})
    write_files(shop.root, untracked)
    findings = audit_everything(workspace.repo, workspace.settings, None).findings
    told = [(one.file, f"finds {blamed};" in one.message) for one in findings if one.rule == "not-loaded"]
    assert told == ([("AGENTS.md", True)] if blamed else [])
