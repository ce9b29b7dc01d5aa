"""Claude Code, in its safe and restricted modes."""

from pathlib import Path

import msgspec

from curator.clients import CLAUDE_CODE
from curator.inference.headless.base import ClientFailedError, HeadlessClient, events, lists_folders
from curator.inference.process import MOST_ATTEMPTS, Launch
from curator.inference.request import SYSTEM_PROMPT, ModelReply, ModelRequest, Usage
from curator.inference.route import Patience, Scratch


class _ModelUsage(msgspec.Struct, rename="camel"):
    input_tokens: int = 0
    cache_read_input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    output_tokens: int = 0


class _Result(msgspec.Struct):
    is_error: bool
    subtype: str = ""
    result: str = ""
    api_error_status: int | None = None
    total_cost_usd: float = 0.0
    models: dict[str, _ModelUsage] = msgspec.field(default_factory=dict, name="modelUsage")


class HeadlessClaudeCode(HeadlessClient):
    client = CLAUDE_CODE
    command = "claude"
    sign_in = "claude auth login"
    oldest_version = (2, 1)

    @property
    def can_read(self) -> bool:
        return not lists_folders(self._settings, "additionalDirectories")

    @property
    def _settings(self) -> Path:
        return self.client.root.absolute() / "settings.json"

    def launch(self, request: ModelRequest, scratch: Scratch, patience: Patience) -> Launch:
        arguments = [
            *("--print", "--output-format=json", "--no-session-persistence"),
            *("--safe-mode", "--strict-mcp-config", "--restricted", "--permission-mode=dontAsk"),
            *("--tools", "Read,Grep,Glob" if request.may_read else ""),
            *("--system-prompt", SYSTEM_PROMPT),
        ]
        if self._settings.is_file():
            # The restricted mode passes over this file, but it says which provider and model the person uses.
            arguments += ["--settings", str(self._settings)]
        return Launch(arguments, request.prompt(), {"CLAUDE_CODE_MAX_RETRIES": str(MOST_ATTEMPTS - 1)})

    def reply_in(self, output: str) -> ModelReply | None:
        result = next(events(output, _Result), None)
        if result is None:
            return None
        if result.is_error:
            status = f" (HTTP {result.api_error_status})" if result.api_error_status else ""
            raise ClientFailedError((result.result or result.subtype) + status)
        usage = Usage(dollars=result.total_cost_usd)
        for used in result.models.values():
            sent = used.input_tokens + used.cache_read_input_tokens + used.cache_creation_input_tokens
            usage += Usage(sent, used.output_tokens)
        model = max(result.models, key=lambda name: result.models[name].output_tokens, default=None)
        return ModelReply(result.result, usage, model)
