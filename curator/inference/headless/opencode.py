"""OpenCode 1 and 2, as an agent that is denied every tool but those that read its working folder."""

import json
import os
import re
from typing import Any

import msgspec

from curator.clients import OPENCODE
from curator.inference.failures import AskError
from curator.inference.headless.base import ClientFailedError, HeadlessClient, events
from curator.inference.process import Launch
from curator.inference.request import SYSTEM_PROMPT, ModelReply, ModelRequest, Usage
from curator.inference.route import Patience, Scratch

_AGENT = "memcurate-job"
_READING_TOOLS = ("read", "grep", "glob")
_SETTINGS_VARIABLE = "OPENCODE_CONFIG_CONTENT"
_LOGGED_ERROR = re.compile(r'error\.error="(.*)"')


class _Tokens(msgspec.Struct):
    input: int = 0
    output: int = 0
    reasoning: int = 0
    cache: dict[str, int] = {}


class _Part(msgspec.Struct):
    text: str = ""
    cost: float = 0.0
    tokens: _Tokens = msgspec.field(default_factory=_Tokens)


class _Error(msgspec.Struct, rename="camel"):
    name: str = ""
    message: str = ""
    status: int | None = None
    status_code: int | None = None
    data: "_Error | None" = None
    """Version 1 keeps the details here."""

    def __str__(self) -> str:
        details = self.data or self
        status = details.status or details.status_code
        return (details.message or self.name) + (f" (HTTP {status})" if status else "")


class _Event(msgspec.Struct):
    type: str
    part: _Part = msgspec.field(default_factory=_Part)
    error: _Error = msgspec.field(default_factory=_Error)


class HeadlessOpenCode(HeadlessClient):
    client = OPENCODE
    command = "opencode"
    sign_in = "opencode auth login"
    oldest_version = (1, 19)

    @property
    def can_read(self) -> bool:
        return True

    def launch(self, request: ModelRequest, scratch: Scratch, patience: Patience) -> Launch:
        # The last rule that fits a call decides.
        allowed = dict.fromkeys(_READING_TOOLS if request.may_read else (), "allow")
        permission = {"*": "deny", **allowed, "skill": "deny", "external_directory": "deny"}
        settings = {
            **_persons_settings(),
            "share": "disabled",
            "snapshot": False,
            "permission": permission,
            "agent": {_AGENT: {"mode": "primary", "prompt": SYSTEM_PROMPT, "permission": permission}},
        }
        environment = {
            _SETTINGS_VARIABLE: json.dumps(settings),
            "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
            "OPENCODE_DISABLE_CLAUDE_CODE": "1",
        }
        arguments = ["run", f"--agent={_AGENT}", "--format=json", "--title=memcurate job"]
        if self.version >= (2, 0):
            # It would hand the job to a background service, which never sees these variables.
            return Launch([*arguments, "--standalone"], request.prompt(), environment)
        arguments += ["--pure", "--print-logs", "--log-level=ERROR"]
        return Launch(arguments, request.prompt(), environment, retry_notice='message="stream error"')

    def failure(self, errors: str, status: int) -> AskError:
        logged = _LOGGED_ERROR.findall(errors)
        return super().failure(logged[-1] if logged else errors, status)

    def reply_in(self, output: str) -> ModelReply | None:
        text, usage = None, Usage()
        for event in events(output, _Event):
            if event.type == "step_start":
                text = ""
            elif event.type == "text":
                text = (text or "") + event.part.text
            elif event.type == "step_finish":
                used = event.part.tokens
                usage += Usage(
                    used.input + sum(used.cache.values()), used.output + used.reasoning, event.part.cost
                )
            elif event.type == "error":
                raise ClientFailedError(str(event.error))
        return None if text is None else ModelReply(text, usage)


def _persons_settings() -> dict[str, Any]:
    """The variable that carries our settings may already name the person's provider."""
    try:
        return msgspec.json.decode(os.environ.get(_SETTINGS_VARIABLE) or "{}", type=dict[str, Any])
    except msgspec.MsgspecError:
        raise AskError(
            f"{_SETTINGS_VARIABLE} is not a plain JSON object", "Move those settings to opencode.json."
        ) from None
