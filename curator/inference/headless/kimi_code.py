"""Kimi Code, as an agent without tools. Its reading tools take any absolute path, so it gets none of them."""

import msgspec

from curator.clients import KIMI_CODE
from curator.config.own_runs import PROMPT_MARK
from curator.inference.headless.base import HeadlessClient, events
from curator.inference.process import MOST_ATTEMPTS, Launch
from curator.inference.request import SYSTEM_PROMPT, ModelReply, ModelRequest, Usage
from curator.inference.route import Patience, Scratch

# With `--prompt` it approves every call by itself, so the empty list is all that confines it.
_AGENT = "---\nname: memcurate\ndescription: Answers one job.\ntools: []\n---\n"


class _Message(msgspec.Struct):
    role: str
    content: str = ""


class HeadlessKimiCode(HeadlessClient):
    client = KIMI_CODE
    command = "kimi"
    sign_in = "kimi login"
    oldest_version = (2, 1)

    def launch(self, request: ModelRequest, scratch: Scratch, patience: Patience) -> Launch:
        # It reads no standard input, and other users can see arguments, so the job goes in the agent's file.
        agent = scratch.write("agent.md", f"{_AGENT}{SYSTEM_PROMPT}\n\n{request.prompt()}\n")
        prompt = f"{PROMPT_MARK} Answer the job."
        arguments = ["--agent-file", agent, "--output-format=stream-json", "--prompt", prompt]
        retries = {"KIMI_LOOP_MAX_ATTEMPTS_PER_STEP": str(MOST_ATTEMPTS), "KIMI_CODE_INFINITE_RETRY": "0"}
        return Launch(arguments, environment=retries)

    def reply_in(self, output: str) -> ModelReply | None:
        texts = [message.content for message in events(output, _Message) if message.role == "assistant"]
        return ModelReply(texts[-1], Usage()) if texts else None
