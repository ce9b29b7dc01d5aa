"""A stranger's repository cannot make memcurate run a command, leave the checkout or send control sequences."""

import os

import pytest

from tests.support import write_files

COMMANDS = (
    ["scan"],
    ["list", "--status", "all"],
    ["sources"],
    ["audit"],
    ["audit", "--staged", "--format", "github"],
    ["audit", "--since", "HEAD~1", "--format", "sarif"],
    ["audit", "--fix"],
    ["context", 'NEAR("a" OR'],
    ["stats"],
    ["doctor"],
)


@pytest.fixture
def outside(home):
    write_files(home, {"private/notes.md": "- The diary says PRIVATE_WORDS about `gone.py`.\n"})
    return home / "private"


def all_output(shop):
    return "".join(done.stdout + done.stderr for done in (shop.run(*args, expect=None) for args in COMMANDS))


def test_its_config_runs_nothing(shop, outside):
    text = "- Tax is in `src/tax.py`, in `rate_for()`.\n"
    shop.commit(
        {"AGENTS.md": text, "src/tax.py": "def rate_for(): ...\n", ".gitattributes": "* filter=x diff=x\n"}
    )
    shop.commit({"src/tax.py": "def other(): ...\n"})
    shop.move("src/tax.py", "src/vat.py")
    shop.write({"AGENTS.md": text.replace("Tax", "VAT"), ".git/trap": f"#!/bin/sh\ntouch {outside}/ran\n"})
    trap = shop.root / ".git" / "trap"
    trap.chmod(0o755)
    (shop.root / ".git" / "hooks" / "post-index-change").symlink_to(trap)
    os.utime(shop.root / "src" / "vat.py", (0, 0))
    for name in (
        "filter.x.clean",
        "filter.x.smudge",
        "diff.x.textconv",
        "diff.x.command",
        "diff.external",
        "core.pager",
    ):
        shop.git("config", name, trap)
    shop.git("config", "filter.x.required", "true")
    shop.git("config", "core.fsmonitor", trap)
    assert "src/vat.py" in all_output(shop)
    assert not (outside / "ran").exists()


def test_its_links_names_and_texts_stay_inside_and_stay_text(shop, outside):
    odd = "--output=written\x1b[2J"
    shop.commit({f"{odd}/a.py": "A = 1\n", "gone.py": "B = 1\n"})
    for name in "CLAUDE.md", "memory.md", "GEMINI.md", "CODEOWNERS", ".kimimemory.json":
        (shop.root / name).symlink_to(outside / "notes.md")
    for name in ".serena/memories", ".memcurate/memories", "memory-bank", ".cursor/rules":
        (shop.root / name).parent.mkdir(exist_ok=True)
        (shop.root / name).symlink_to(outside)
    lines = [
        f"@../private/notes.md and @{outside}/notes.md",
        f"See `{odd}/a.py`, `--output=../private/x.py`, `:(top)*` and [this](../private/notes.md).",
        f"Run `touch {outside}/ran` on branch `--output=../private/y` after `gone.py` \x1b]0;title\x07",
        "Two lines\n::error::forged",
        "'); DROP TABLE memories; --",
    ]
    texts = {name: "".join(f"- {line}\n" for line in lines) for name in ("AGENTS.md", f"{odd}/AGENTS.md")}
    shop.commit({**texts, "gone.py": None}, message="Tidy \x1b[31m up")
    (shop.root / "CLAUDE.local.md").symlink_to(outside / "notes.md")
    before = {path: path.read_bytes() for path in outside.iterdir()}
    output = all_output(shop)
    assert "DROP TABLE" in output
    assert "PRIVATE_WORDS" not in output
    assert not {"\x1b", "\x07"} & set(output)
    assert "\n::error::forged" not in output
    assert {path: path.read_bytes() for path in outside.iterdir()} == before
    assert not list(shop.root.glob("written*"))
