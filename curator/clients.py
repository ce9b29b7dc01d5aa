"""Where each coding agent keeps things, and how much of it the agent loads."""

import os
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True, kw_only=True)
class Client:
    key: str
    name: str
    folder: str
    """Its data, under the home folder."""
    variable: str
    """Moves that folder."""
    below_variable: str = ""
    """Set where the variable names a parent of the folder."""
    user_files: tuple[str, ...] = ()
    """Personal instruction files, relative to its folder, or to the home folder after `~/`."""
    project_files: tuple[tuple[str, ...], ...] = ()
    """What it looks for in each folder down to the working one. Of each group it loads the first found."""
    project_byte_limit: int | None = None
    """Where it cuts the project files of one working folder, taken together."""
    import_hops: int = 0
    """How deep it follows `@file` imports."""

    @property
    def root(self) -> Path:
        moved = os.environ.get(self.variable)
        return Path(moved).expanduser() / self.below_variable if moved else Path.home() / self.folder

    @property
    def installed(self) -> bool:
        return self.root.is_dir()

    @property
    def user_paths(self) -> list[Path]:
        return [
            Path.home() / name[2:] if name.startswith("~/") else self.root / name for name in self.user_files
        ]


KIMI_CODE = Client(
    key="kimi-code",
    name="Kimi Code",
    folder=".kimi-code",
    variable="KIMI_CODE_HOME",
    user_files=("AGENTS.md", "~/.agents/AGENTS.md"),
    project_files=((".kimi-code/AGENTS.md",), ("AGENTS.md", "agents.md")),
)
KIMI_CLI = Client(
    key="kimi-cli",
    name="Kimi CLI",
    folder=".kimi",
    variable="KIMI_SHARE_DIR",
    project_files=((".kimi/AGENTS.md",), ("AGENTS.md", "agents.md")),
    project_byte_limit=32 * 1024,
)
CLAUDE_CODE = Client(
    key="claude-code",
    name="Claude Code",
    folder=".claude",
    variable="CLAUDE_CONFIG_DIR",
    user_files=("CLAUDE.md",),
    project_files=(("CLAUDE.md", "AGENTS.md"), (".claude/CLAUDE.md",), ("CLAUDE.local.md",)),
    import_hops=4,
)
CODEX = Client(
    key="codex",
    name="Codex",
    folder=".codex",
    variable="CODEX_HOME",
    user_files=("AGENTS.md",),
    project_files=(("AGENTS.override.md", "AGENTS.md"),),
    project_byte_limit=32 * 1024,
)
GEMINI_CLI = Client(
    key="gemini-cli",
    name="Gemini CLI",
    folder=".gemini",
    variable="GEMINI_CLI_HOME",
    below_variable=".gemini",
    user_files=("GEMINI.md",),
    project_files=(("GEMINI.md",),),
    import_hops=5,
)
OPENCODE = Client(
    key="opencode",
    name="OpenCode",
    folder=".local/share/opencode",
    variable="XDG_DATA_HOME",
    below_variable="opencode",
    user_files=("~/.config/opencode/AGENTS.md",),
    project_files=(("AGENTS.md", "CLAUDE.md", "CONTEXT.md"),),
)
CLIENTS = {client.key: client for client in (KIMI_CODE, KIMI_CLI, CLAUDE_CODE, CODEX, GEMINI_CLI, OPENCODE)}

SEARCHED = (
    "instruction files such as AGENTS.md and CLAUDE.md, agents' own memory files, memory stores in their "
    "usual places, and the transcripts of Kimi Code, Kimi CLI, Claude Code, Codex, Gemini CLI and OpenCode"
)
"""What a scan looks for, in words."""

CLAUDE_INDEX_LINE_LIMIT = 200
CLAUDE_INDEX_BYTE_LIMIT = 25_000
"""Where Claude Code cuts the `MEMORY.md` of its auto-memory."""

_INSTRUCTION_FILE = re.compile(
    r"""
    (?:^|/)(?:
        (?:agents|agents\.override|claude|claude\.local|gemini|skill)\.md
      | \.cursorrules | \.clinerules | \.windsurfrules
      | \.github/copilot-instructions\.md
      | \.github/instructions/.+\.instructions\.md
      | \.(?:cursor|claude|windsurf|roo|agents)/rules/.+\.mdc?
      | \.clinerules/.+\.(?:md|txt)
      | \.serena/memories/.+\.md
      | memory-bank/.+\.md
    )$
    | ^(?:\.kimi-code/|\.kimi/)?memory\.md$
    | ^(?-i:CONTEXT)\.md$
    """,
    re.IGNORECASE | re.VERBOSE,
)
# In lower case, `docs/agents.md` tells users about agents, and speaks of the users' files.
_PAGES = ("/agents.md", "/claude.md", "/gemini.md", "/skill.md")
_MANUALS = {"doc", "docs", "documentation", "website", "content"}


def is_instruction_file(path: str) -> bool:
    """Whether a path, relative to its repository, is one that agents take instructions or memory from."""
    if path[-3:].lower() not in (".md", "mdc", "les", "txt") or not _INSTRUCTION_FILE.search(path):
        return False
    return not path.endswith(_PAGES) or _MANUALS.isdisjoint(path.split("/"))


def is_record(path: str) -> bool:
    """Whether a file holds an agent's notes on its work, such as a journal, a plan or a report."""
    folders, name = f"/{path.lower()}".rsplit("/", 1)
    page = re.sub(r"[^a-z]", "", name.removesuffix(".md"))
    if folders.endswith("/memory-bank"):
        return page not in ("projectbrief", "productcontext", "systempatterns", "techcontext")
    if folders.endswith("/.serena/memories"):
        return page not in (
            "core",
            "conventions",
            "projectoverview",
            "suggestedcommands",
            "taskcompletion",
            "techstack",
        )
    return "/memory-bank/" in folders or "/.serena/memories/" in folders


def claude_slug(folder: Path) -> str:
    """The name under which Claude Code files a working folder."""
    return re.sub(r"[^A-Za-z0-9]", "-", str(folder))
