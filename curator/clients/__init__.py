"""One description of each coding agent: what it loads, and where it keeps things.

To add a client, describe it in a module of its own, as `codex.py` does, and name it in `registry.py`.
`documents.py` tells from the descriptions which files are agents' texts, and `loading.py` what a client loads.
"""

from curator.clients.claude_code import CLAUDE_CODE, claude_slug
from curator.clients.codex import CODEX
from curator.clients.copilot_cli import COPILOT_CLI
from curator.clients.description import Client
from curator.clients.documents import is_instruction_file, is_record
from curator.clients.gemini_cli import GEMINI_CLI
from curator.clients.kimi import KIMI_CLI, KIMI_CODE
from curator.clients.opencode import OPENCODE
from curator.clients.registry import CLIENTS

__all__ = [
    "CLAUDE_CODE",
    "CLIENTS",
    "CODEX",
    "COPILOT_CLI",
    "GEMINI_CLI",
    "KIMI_CLI",
    "KIMI_CODE",
    "OPENCODE",
    "SEARCHED",
    "Client",
    "claude_slug",
    "is_instruction_file",
    "is_record",
]

SEARCHED = (
    "instruction files such as AGENTS.md and CLAUDE.md, agents' own memory files, memory stores in their "
    "usual places, and the transcripts of Kimi Code, Kimi CLI, Claude Code, Codex, Gemini CLI, OpenCode "
    "and Copilot CLI"
)
"""This says in words what a scan looks for."""
