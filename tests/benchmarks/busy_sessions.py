"""The same made-up work, with all the rows that Claude Code, Codex and Kimi Code write around it.

The share of each tool and the sizes of its output follow public Claude Code transcripts. The bookkeeping rows
follow what the clients write, and their system prompts and tool descriptions have about their real length.
"""

import json
import uuid
from dataclasses import dataclass

from tests.support import PROJECT
from tests.transcripts.sessions import ClaudeSession, CodexSession, KimiCodeSession

SOURCE_LINES = [
    line for path in sorted(PROJECT.glob("curator/*/*.py")) for line in path.read_text().splitlines()
]
THINGS = ["cart", "invoice", "session", "search", "export", "webhook", "coupon", "login", "ledger", "upload"]
REQUESTS = [
    "can you look at why the {0} test fails on CI? it passed before the {1} change",
    "ok, now do the same for {0}. don't touch the {1} page for now",
    "the {0} button should always be disabled while the {1} form is saving",
    "commit that and push",
    "I get this when I open {0}:\nTypeError: Cannot read properties of undefined (reading '{1}')\n    at f (a.js:1:2)",
    "I think we should split the {0} handler. It does too much, and the {1} part is hard to follow. What do you say?",
]
RULES = [
    "no, never mock the {0} service in {1} tests",
    "we use `{0}-cli` for the {1} migrations, remember that",
]


def code(rng, size):
    start = rng.randrange(len(SOURCE_LINES) - 1000)
    return "\n".join(SOURCE_LINES[start : start + min(1000, 1 + int(rng.expovariate(40 / size)))])


def vendor_text(size):
    return ("Prefer the `Read` tool to the shell, and say what you changed.\n" * size)[:size]


def new_id():
    return str(uuid.uuid4())


@dataclass
class Step:
    """One answer of the model, and the result of the tool that it called."""

    thought: str
    reply: str
    tool: str
    arguments: dict
    output: str
    exit_code: int = 0


def make_step(rng, thing):
    thought = code(rng, 700) if rng.random() < 0.6 else ""
    reply = f"The {thing} code reads its settings too early, so I will move that call. " * rng.choice((0, 3))
    kind = rng.random()
    if kind < 0.3:
        command = {"command": f"go test ./{rng.choice(THINGS)}/..."}
        return Step(thought, reply, "Bash", command, code(rng, 1500), int(rng.random() < 0.1))
    if kind < 0.55:
        edit = {"file_path": "src/a.go", "old_string": code(rng, 500), "new_string": code(rng, 700)}
        return Step(thought, reply, "Edit", edit, "Updated src/a.go")
    return Step(thought, reply, "Read", {"file_path": "src/a.go"}, code(rng, 8000))


def write_turn(rng, session):
    things = rng.sample(THINGS, 2)
    if rng.random() < 0.05:
        session.say(rng.choice(RULES).format(*things))
    else:  # The numbers keep sentences from repeating, which would flatter the miner's cache.
        session.say(rng.choice(REQUESTS).format(*(f"{thing}{rng.randrange(10**6)}" for thing in things)))
    for _ in range(rng.randrange(2, 18)):
        session.step(make_step(rng, things[0]), rng)


class BusyClaude(ClaudeSession):
    def step(self, step, rng):
        if step.thought:
            self.assistant({"type": "thinking", "thinking": step.thought, "signature": "s" * 700})
        if step.reply:
            self.reply(step.reply)
        if step.tool == "Bash":
            self.run(step.arguments["command"], step.exit_code, step.output)
        else:  # An edit's result quotes the file.
            self.call(step.tool, step.arguments, code(rng, 4000) if step.tool == "Edit" else step.output)
        if rng.random() < 0.5:
            self.row("progress", data={"type": "agent_progress", "message": {"content": code(rng, 7000)}})


class BusyCodex(CodexSession):
    def begin(self):
        super().begin()
        self.header["base_instructions"] = {"text": vendor_text(20_000)}
        self.turn = new_id()
        self.model_item(
            "message", role="developer", content=[{"type": "input_text", "text": vendor_text(8000)}]
        )

    def add(self, kind, payload):
        self.records.append(
            {"timestamp": self.iso(), "ordinal": len(self.records), "type": kind, "payload": payload}
        )

    def item(self, kind, **fields):
        thread = {"thread_id": self.id, "turn_id": self.turn}
        times = {"started_at_ms": self.epoch_ms(), "completed_at_ms": self.epoch_ms()}
        self.add(
            "event_msg",
            {"type": "item_completed", **thread, "item": {"type": kind, "id": new_id(), **fields}, **times},
        )

    def model_item(self, kind, **fields):
        passed = {"internal_chat_message_metadata_passthrough": {"turn_id": self.turn}}
        self.add("response_item", {"type": kind, "id": new_id(), **fields, **passed})
        self.records[-1]["metadata"] = {"history_sequence": len(self.records), "client_authored": False}

    def step(self, step, rng):
        if step.thought:
            self.item("Reasoning", summary_text=[step.thought[:200]])
            self.model_item(
                "reasoning",
                summary=[{"text": step.thought[:200]}],
                encrypted_content="e" * 2 * len(step.thought),
            )
        if step.reply:
            self.reply(step.reply)
            self.model_item(
                "message", role="assistant", content=[{"type": "output_text", "text": step.reply}]
            )
        call_id = new_id()
        self.model_item(
            "function_call", name="exec_command", arguments=json.dumps(step.arguments), call_id=call_id
        )
        kinds = "input", "cached_input", "cache_write_input", "output", "reasoning_output", "total"
        usage = {f"{kind}_tokens": 1200 for kind in kinds}
        totals = {"total_token_usage": usage, "last_token_usage": usage}
        self.add("token_usage_record", {"thread_id": self.id, "turn_id": self.turn, "usage": usage, **totals})
        if step.tool == "Edit":
            diff = f"-{step.arguments['old_string']}\n+{step.arguments['new_string']}"
            self.item(
                "FileChange",
                changes={"src/a.go": {"type": "update", "unified_diff": diff}},
                status="completed",
            )
        else:
            self.run(step.arguments.get("command", "sed -n 1,200p src/a.go"), step.exit_code, step.output)
        self.model_item("function_call_output", call_id=call_id, output=step.output)
        limits = dict.fromkeys(("limit_id", "limit_name", "primary", "secondary", "credits", "plan_type"))
        self.add("event_msg", {"type": "token_count", "info": totals, "rate_limits": limits})


class BusyKimiCode(KimiCodeSession):
    def begin(self):
        super().begin()
        self.add("profile.bind", systemPrompt=vendor_text(17_000), environmentDisclosure={"cwd": self.folder})
        self.add("llm.tools_snapshot", tools=[{"name": "Read", "description": vendor_text(1800)}] * 31)

    def loop_event(self, kind, **fields):
        event = {"type": kind, "uuid": new_id(), "turnId": str(self.turn), "step": 1, **fields}
        self.add("context.append_loop_event", event=event)

    def second_copy(self, message, **meta):
        appended = {"type": "agent.message.appended", "time": self.epoch_ms(), "kind": "event"}
        self.records.append({"message": {"message": message, "meta": meta}, **appended})

    def step(self, step, rng):
        usage = {"inputOther": 1200, "output": 20, "inputCacheRead": 0, "inputCacheCreation": 0}
        hashes = {"systemPromptHash": "0" * 64, "toolsHash": "0" * 64}
        self.loop_event("step.begin")
        self.add("llm.request", provider="kimi", model="model-1", maxTokens=131072, **hashes)
        self.add("usage.record", model="model-1", usage=usage, usageScope="turn")
        self.add("token_counting.measured", length=29, tokens=1220)
        parts = [
            {"type": kind, kind: text}
            for kind, text in (("think", step.thought), ("text", step.reply))
            if text
        ]
        for part in parts:
            self.loop_event("content.part", stepUuid=new_id(), part=part)
        call = {"toolCallId": new_id()}
        self.loop_event("tool.call", stepUuid=new_id(), **call, name=step.tool, args=step.arguments)
        failure = {"output": f"{step.output}\nexit code: 1", "isError": True}
        result = failure if step.exit_code else {"output": step.output}
        self.add(
            "context.append_loop_event",
            event={"type": "tool.result", "parentUuid": new_id(), **call, "result": result},
        )
        timings = {f"llmPhase{number}Ms": 16 for number in range(7)}
        self.loop_event("step.end", finishReason="tool_use", usage=usage, **timings, messageId=new_id())
        calls = [{"name": step.tool, "arguments": json.dumps(step.arguments)}]
        self.second_copy(
            {"role": "assistant", "content": parts, "toolCalls": calls}, source="llm", usage=usage
        )
        self.second_copy(
            {"role": "tool", "content": [{"type": "text", "text": step.output}], **call}, source="tool"
        )
