"""Files laid out for each client, with what it loads of them. They are tried on our description and on the client."""

import json
import tomllib
import zlib
from collections.abc import Mapping
from typing import NamedTuple

import pytest
import tomlkit

from curator.clients import claude_slug
from tests.support import write_files

AUTO_MEMORY = ".claude/projects/SLUG/memory/MEMORY.md"


class Layout(NamedTuple):
    """Files are named from the home folder, in which the repository is `shop`. Each ends in a word of its own."""

    client: str
    loaded: dict[str, str]
    left_out: dict[str, str]
    settings: Mapping[str, dict] = {}
    working_folder: str = "shop"


LAYOUTS = {
    "claude-imports": Layout(
        "claude-code",
        loaded={
            "shop/CLAUDE.md": "See @docs/1.md, not `@span.md`.\n\n```\n@fence.md\n```",
            **{f"shop/docs/{hop}.md": f"@{hop + 1}.md" for hop in range(1, 5)},
            ".claude/CLAUDE.md": "@~/notes.md",
            "notes.md": "",
            "CLAUDE.md": "",
            "shop/.claude/rules/deep/style.md": "",
            AUTO_MEMORY: "",
        },
        left_out={
            "shop/docs/5.md": "",
            "shop/span.md": "",
            "shop/fence.md": "",
            "shop/AGENTS.md": "",
            "shop/.claude/rules/cursor.mdc": "",
            "shop/.claude/rules/web.md": "---\npaths: [web/**]\n---",
            "shop/CLAUDE.local.md": "<!-- WORD -->",
        },
    ),
    "claude-falls-back": Layout(
        "claude-code",
        loaded={"shop/AGENTS.md": "", "shop/.claude/AGENTS.md": "", "notes/MEMORY.md": ""},
        left_out={AUTO_MEMORY: ""},
        settings={".claude/settings.json": {"autoMemoryDirectory": "~/notes"}},
    ),
    "claude-below-its-own-file": Layout(
        "claude-code",
        loaded={"shop/CLAUDE.local.md": ""},
        left_out={"shop/AGENTS.md": "", "shop/web/AGENTS.md": "", AUTO_MEMORY: ""},
        settings={"shop/web/.claude/settings.json": {"autoMemoryEnabled": False}},
        working_folder="shop/web",
    ),
    "codex": Layout(
        "codex",
        loaded={
            ".codex/AGENTS.override.md": "",
            "shop/AGENTS.override.md": "Be brief. " * 4000,
            "shop/web/TEAM.md": "",
        },
        left_out={".codex/AGENTS.md": "", "shop/AGENTS.md": "", "shop/TEAM.md": "", "shop/web/CLAUDE.md": ""},
        settings={
            ".codex/config.toml": {
                "project_doc_fallback_filenames": ["TEAM.md"],
                "project_doc_max_bytes": 65536,
            }
        },
        working_folder="shop/web",
    ),
    "codex-at-its-limit": Layout(
        "codex", loaded={".codex/AGENTS.md": ""}, left_out={"shop/AGENTS.md": "Be brief. " * 4000}
    ),
    "gemini": Layout(
        "gemini-cli",
        loaded={
            "shop/GEMINI.md": "@./docs/style.md",
            "shop/docs/style.md": "",
            "shop/TEAM.md": "",
            ".gemini/TEAM.md": "",
        },
        left_out={"shop/AGENTS.md": ""},
        settings={".gemini/settings.json": {"context": {"fileName": ["TEAM.md"]}}},
    ),
    "opencode": Layout(
        "opencode",
        loaded={"shop/AGENTS.md": "", "shop/docs/style.md": "", ".claude/CLAUDE.md": ""},
        left_out={"shop/web/CLAUDE.md": "", "shop/docs/notes.txt": ""},
        settings={"shop/opencode.json": {"instructions": ["docs/*.md"]}},
        working_folder="shop/web",
    ),
    "kimi": Layout(
        "kimi-code",
        loaded={".kimi-code/AGENTS.md": "", "shop/AGENTS.md": "@docs/style.md", "shop/web/AGENTS.md": ""},
        left_out={"shop/docs/style.md": "", "shop/CLAUDE.md": "", ".kimi-code/memory.md": ""},
        working_folder="shop/web",
    ),
    "copilot": Layout(
        "copilot-cli",
        loaded={
            ".copilot/copilot-instructions.md": "",
            ".copilot/instructions/own.instructions.md": "",
            "shop/.github/copilot-instructions.md": "",
            "shop/.github/instructions/all.instructions.md": '---\napplyTo: "**"\n---',
            "shop/AGENTS.md": "@docs/style.md",
            "shop/docs/style.md": "",
            "shop/CLAUDE.md": "<!-- WORD -->",
            "shop/web/GEMINI.md": "",
        },
        left_out={
            "AGENTS.md": "",
            ".claude/CLAUDE.md": "",
            "shop/CLAUDE.local.md": "",
            "shop/.github/instructions/some.instructions.md": '---\napplyTo: "*.py"\n---',
        },
        working_folder="shop/web",
    ),
}
each_layout = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)


def word_of(name):
    return f"word{zlib.crc32(name.encode()):08x}"


def lay_out(layout, home, shop):
    for name, text in (layout.loaded | layout.left_out).items():
        marked = (text if "WORD" in text else f"{text}\n\nWORD\n").replace("WORD", word_of(name))
        write_files(home, {name.replace("SLUG", claude_slug(shop.root)): marked})
    for name, settings in layout.settings.items():
        parse, render = (tomllib.loads, tomlkit.dumps) if name.endswith(".toml") else (json.loads, json.dumps)
        present = parse((home / name).read_text()) if (home / name).exists() else {}
        write_files(home, {name: render(settings | present)})


def files_in(text, layout):
    return {name for name in layout.loaded | layout.left_out if word_of(name) in text}
