"""The clients that memcurate knows."""

from curator.clients import claude_code, codex, copilot_cli, gemini_cli, kimi, opencode
from curator.clients.description import Client

CLIENTS: dict[str, Client] = {
    client.key: client
    for client in (
        kimi.KIMI_CODE,
        kimi.KIMI_CLI,
        claude_code.CLAUDE_CODE,
        codex.CODEX,
        gemini_cli.GEMINI_CLI,
        opencode.OPENCODE,
        copilot_cli.COPILOT_CLI,
    )
}
