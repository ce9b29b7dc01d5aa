"""Codex, in its read-only sandbox. It reads files only through a shell, so it gets no tools at all."""

import msgspec
import tomlkit

from curator.clients import CODEX
from curator.inference.failures import UnconfinedError, quoted
from curator.inference.headless.base import INSIDE_THE_AGENT, ClientFailedError, HeadlessClient, events
from curator.inference.process import Launch, run_program
from curator.inference.request import SYSTEM_PROMPT, ModelReply, ModelRequest, Usage
from curator.inference.route import Patience, Scratch

_FEATURES_OFF = (
    *("shell_tool", "unified_exec", "shell_snapshot", "view_image", "image_generation", "sleep_tool"),
    *("browser_use", "computer_use", "multi_agent", "multi_agent_v2", "tool_suggest"),
    *("hooks", "apps", "plugins", "memories", "goals"),
)
_SETTINGS = (
    'approval_policy="never"',
    'web_search="disabled"',
    "agents.enabled=false",
    "skills.include_instructions=false",
    "project_doc_max_bytes=0",
    "notify=[]",
)


class _Server(msgspec.Struct):
    name: str


class _Part(msgspec.Struct):
    """An event's item, error or usage."""

    type: str = ""
    text: str = ""
    message: str = ""
    input_tokens: int = 0
    output_tokens: int = 0


class _Event(msgspec.Struct):
    type: str
    item: _Part = msgspec.field(default_factory=_Part)
    error: _Part = msgspec.field(default_factory=_Part)
    usage: _Part = msgspec.field(default_factory=_Part)


class HeadlessCodex(HeadlessClient):
    client = CODEX
    command = "codex"
    sign_in = "codex login"
    oldest_version = (0, 177)

    def launch(self, request: ModelRequest, scratch: Scratch, patience: Patience) -> Launch:
        features = [f"--disable={feature}" for feature in _FEATURES_OFF]
        servers = tomlkit.inline_table()
        servers.update({name: {"enabled": False} for name in self._servers(features, scratch, patience)})
        instructions = tomlkit.string(scratch.write("instructions.md", SYSTEM_PROMPT))
        settings = (
            *_SETTINGS,
            f"mcp_servers={servers.as_string()}",
            f"model_instructions_file={instructions.as_string()}",
        )
        arguments = [
            *("exec", "--json", "--ephemeral", "--sandbox=read-only", "--ignore-rules"),
            *features,
            *(f"--config={setting}" for setting in settings),
        ]
        return Launch(arguments, request.prompt())

    def _servers(self, features: list[str], scratch: Scratch, patience: Patience) -> list[str]:
        """MCP servers run outside the sandbox, and can only be switched off one by one."""
        done = run_program(self.program, Launch([*features, "mcp", "list", "--json"]), scratch, patience)
        try:
            return [server.name for server in msgspec.json.decode(done.stdout, type=list[_Server])]
        except msgspec.MsgspecError:
            raise UnconfinedError(
                f"Codex did not list its MCP servers, so they cannot be switched off: {quoted(done.stderr)}",
                f"Mend `codex mcp list`, or {INSIDE_THE_AGENT}",
            ) from None

    def reply_in(self, output: str) -> ModelReply | None:
        text = ""
        for event in events(output, _Event):
            if event.type == "item.completed" and event.item.type == "agent_message":
                text = event.item.text
            elif event.type == "turn.failed":
                raise ClientFailedError(event.error.message)
            elif event.type == "turn.completed":
                return ModelReply(text, Usage(event.usage.input_tokens, event.usage.output_tokens))
        return None
