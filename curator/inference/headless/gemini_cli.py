"""Gemini CLI, under a policy that denies every tool but those that read its working folder."""

import json

import msgspec
import tomlkit

from curator.clients import GEMINI_CLI
from curator.inference.headless.base import ClientFailedError, HeadlessClient, events, lists_folders
from curator.inference.process import MOST_ATTEMPTS, Launch
from curator.inference.request import SYSTEM_PROMPT, ModelReply, ModelRequest, Usage
from curator.inference.route import Patience, Scratch

_READING_TOOLS = ["read_file", "grep_search", "glob"]
_HIGHEST_PRIORITY = 999
_SETTINGS = {
    "general": {"maxAttempts": MOST_ATTEMPTS},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "context": {"includeDirectoryTree": False},
    "experimental": {"autoMemory": False},
}


class _Stats(msgspec.Struct):
    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0
    models: dict[str, "_Stats"] = {}


class _Error(msgspec.Struct):
    message: str = ""


class _Event(msgspec.Struct):
    type: str
    role: str = ""
    content: str = ""
    status: str = ""
    error: _Error = msgspec.field(default_factory=_Error)
    stats: _Stats = msgspec.field(default_factory=_Stats)


class HeadlessGeminiCli(HeadlessClient):
    client = GEMINI_CLI
    command = "gemini"
    sign_in = "gemini"
    oldest_version = (0, 72)

    @property
    def can_read(self) -> bool:
        return not lists_folders(self.client.root / "settings.json", "includeDirectories")

    def launch(self, request: ModelRequest, scratch: Scratch, patience: Patience) -> Launch:
        tools = _READING_TOOLS if request.may_read else []
        rules = [{"toolName": tool, "decision": "allow", "priority": _HIGHEST_PRIORITY} for tool in tools]
        rules.append({"toolName": "*", "decision": "deny", "priority": _HIGHEST_PRIORITY - 1})
        scratch.write("work/.gemini/settings.json", json.dumps({**_SETTINGS, "tools": {"core": tools}}))
        arguments = [
            *("--prompt=", "--output-format=stream-json", "--skip-trust", "--approval-mode=default"),
            *("--policy", scratch.write("policy.toml", tomlkit.dumps({"rule": rules}))),
            *("--extensions=none", "--allowed-mcp-server-names=none"),
        ]
        environment = {
            "GEMINI_SYSTEM_MD": scratch.write("instructions.md", SYSTEM_PROMPT),
            # The flag alone takes effect only after the folder's settings have been passed over.
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        return Launch(arguments, request.prompt(), environment)

    def reply_in(self, output: str) -> ModelReply | None:
        text = ""
        for event in events(output, _Event):
            if event.type == "message" and event.role == "assistant":
                text += event.content
            elif event.type == "tool_use":
                text = ""
            elif event.type == "result" and event.status != "success":
                raise ClientFailedError(event.error.message)
            elif event.type == "result":
                stats = event.stats
                model = max(stats.models, key=lambda name: stats.models[name].output_tokens, default=None)
                # Only the total counts the model's thinking.
                written = max(stats.output_tokens, stats.total_tokens - stats.input_tokens)
                return ModelReply(text, Usage(stats.input_tokens, written), model)
        return None
