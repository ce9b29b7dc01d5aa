"""Sessions written where and how each client writes them."""

import hashlib
import itertools
import json
import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from curator.clients import claude_slug

_ticks = itertools.count()


class Session:
    """`say`, `reply` and `run` add to the conversation; `save` writes it all and returns the file."""

    separators = (",", ":")

    def __init__(self, folder, start=None):
        self.folder = str(folder)
        self.id = str(uuid.uuid4())
        self.start = start or datetime.now(UTC) - timedelta(days=1)
        self.records = []
        self.begin()

    def begin(self):
        pass

    def now(self):
        return self.start + timedelta(milliseconds=next(_ticks) % 10**6)

    def iso(self):
        return self.now().isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def epoch_ms(self):
        return int(self.now().timestamp() * 1000)

    def dump(self):
        lines = (
            json.dumps(record, separators=self.separators, ensure_ascii=False) for record in self.records
        )
        return "".join(f"{line}\n" for line in lines).encode()

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(self.dump())
        return self.path


class ClaudeSession(Session):
    client = "claude-code"

    def begin(self):
        self.path = Path.home() / ".claude/projects" / claude_slug(Path(self.folder)) / f"{self.id}.jsonl"
        self.records.append({"type": "mode", "mode": "normal", "sessionId": self.id})
        self.leaf = None

    def row(self, kind, **fields):
        setting = {"isSidechain": False, "userType": "external", "cwd": self.folder, "sessionId": self.id}
        row = {
            "parentUuid": self.leaf,
            **setting,
            "version": "2.1.50",
            "gitBranch": "topic",
            "type": kind,
            **fields,
        }
        self.leaf = str(uuid.uuid4())
        self.records.append(row | {"uuid": self.leaf, "timestamp": self.iso()})

    def say(self, text, **fields):
        self.last_parent = self.leaf
        self.row("user", message={"role": "user", "content": text}, **fields)

    def assistant(self, block):
        usage = {"input_tokens": 9, "output_tokens": 40, "cache_creation": {"ephemeral_5m_input_tokens": 0}}
        self.row(
            "assistant", message={"model": "model-1", "role": "assistant", "content": [block], "usage": usage}
        )

    def reply(self, text):
        self.assistant({"type": "text", "text": text})

    def call(self, name, arguments, output="ok", failed=False):
        call_id = f"toolu_{uuid.uuid4().hex}"
        self.assistant({"type": "tool_use", "id": call_id, "name": name, "input": arguments})
        self.row("progress", data={"type": "hook_progress"})
        result = {"tool_use_id": call_id, "type": "tool_result", "content": output, "is_error": failed}
        self.row("user", message={"role": "user", "content": [result]}, toolUseResult={"stdout": output})

    def run(self, command, code=0, output=""):
        self.call("Bash", {"command": command}, f"Exit code {code}\n{output}" if code else output, bool(code))

    def undo(self):
        self.leaf = self.last_parent
        self.say("Let me put that differently")


class KimiCodeSession(Session):
    client = "kimi-code"

    def begin(self):
        workspace = f"wd_x_{hashlib.sha256(self.folder.encode()).hexdigest()[:12]}"
        self.home = Path.home() / ".kimi-code/sessions" / workspace / self.id
        self.path = self.home / "agents/main/wire.jsonl"
        self.state = {"id": self.id, "cwd": self.folder}
        self.records.append({"type": "metadata", "protocol_version": "1.5", "created_at": self.epoch_ms()})
        self.turn = -1

    def add(self, kind, **fields):
        self.records.append({"type": kind, "agentId": "main", **fields, "time": self.epoch_ms()})

    def say(self, text, origin="user"):
        self.turn += 1
        parts = [{"type": "text", "text": text}]
        self.add("turn.prompt", input=parts, origin={"kind": origin}, turnId=self.turn)
        self.add("context.append_message", message={"role": "user", "content": parts})
        self.add("llm.request", model="model-1")
        self.add("context.append_loop_event", event={"type": "step.begin"})

    def reply(self, text):
        self.add(
            "context.append_loop_event",
            event={"type": "content.part", "part": {"type": "text", "text": text}},
        )

    def run(self, command, code=0, output=""):
        call = {"toolCallId": str(uuid.uuid4())}
        result = {"output": f"{output}\nexit code: {code}", "isError": True} if code else {"output": output}
        self.add(
            "context.append_loop_event",
            event={"type": "tool.call", **call, "name": "Bash", "args": {"command": command}},
        )
        self.add("context.append_loop_event", event={"type": "tool.result", **call, "result": result})

    def undo(self):
        self.add("context.undo", count=1)
        self.add("context.undone", fromTurnId=self.turn)

    def save(self):
        path = super().save()
        (self.home / "state.json").write_text(json.dumps(self.state))
        return path


class KimiCliSession(Session):
    client = "kimi-cli"
    separators = (", ", ": ")

    def begin(self):
        workspace = hashlib.md5(self.folder.encode()).hexdigest()
        self.path = Path.home() / ".kimi/sessions" / workspace / self.id / "wire.jsonl"
        self.records.append({"type": "metadata", "protocol_version": "1.10"})

    def add(self, kind, **payload):
        self.records.append(
            {"timestamp": self.now().timestamp(), "message": {"type": kind, "payload": payload}}
        )

    def say(self, text):
        self.add("TurnBegin", user_input=text)
        self.add("StepBegin", n=1)

    def reply(self, text):
        self.add("ContentPart", type="text", text=text)

    def run(self, command, code=0, output=""):
        call_id, arguments = str(uuid.uuid4()), json.dumps({"command": command})
        self.add("ToolCall", id=call_id, function={"name": "Shell", "arguments": arguments[:5]})
        self.add("ToolCallPart", arguments_part=arguments[5:])
        result = {
            "is_error": bool(code),
            "output": output,
            "message": f"Command failed with exit code: {code}.",
        }
        self.add("ToolResult", tool_call_id=call_id, return_value=result)

    def save(self):
        path, index = super().save(), Path.home() / ".kimi/kimi.json"
        earlier = json.loads(index.read_text())["work_dirs"] if index.exists() else []
        index.write_text(json.dumps({"work_dirs": [*earlier, {"path": self.folder}]}))
        return path


class CodexSession(Session):
    client = "codex"

    def begin(self):
        self.path = Path.home() / ".codex/sessions/2026/01/05" / f"rollout-{self.id}.jsonl"
        self.header = {"id": self.id, "cwd": self.folder, "source": "cli", "history_mode": "paginated"}
        self.add("session_meta", self.header)

    def add(self, kind, payload):
        self.records.append({"timestamp": self.iso(), "type": kind, "payload": payload})

    def item(self, kind, **fields):
        self.add(
            "event_msg", {"type": "item_completed", "item": {"type": kind, "id": str(uuid.uuid4()), **fields}}
        )

    def say(self, text):
        self.add("turn_context", {"cwd": self.folder, "model": "model-1"})
        self.add("response_item", {"type": "message", "role": "user", "content": [{"text": text}]})
        self.item("UserMessage", content=[{"type": "text", "text": text}])

    def reply(self, text):
        self.item("AgentMessage", content=[{"type": "Text", "text": text}])

    def run(self, command, code=0, output=""):
        outcome = {
            "status": "failed" if code else "completed",
            "exit_code": code,
            "aggregated_output": output,
        }
        self.item("CommandExecution", command=["/bin/bash", "-lc", command], **outcome)

    def undo(self):
        self.add("event_msg", {"type": "thread_rolled_back", "num_turns": 1})


class GeminiSession(Session):
    client = "gemini-cli"

    def begin(self):
        digest = hashlib.sha256(self.folder.encode()).hexdigest()
        self.path = Path.home() / ".gemini/tmp" / digest[:8] / "chats" / f"session-{self.id}.jsonl"
        self.records.append({"sessionId": self.id, "projectHash": digest, "kind": "main"})

    def add(self, kind, **fields):
        self.records.append({"id": str(uuid.uuid4()), "timestamp": self.iso(), "type": kind, **fields})
        self.records.append({"$set": {"lastUpdated": self.iso()}})
        return self.records[-2]

    def say(self, text):
        self.last_prompt = self.add("user", content=[{"text": text}])

    def reply(self, text):
        self.add("gemini", content=text, model="model-1")

    def run(self, command, code=0, output=""):
        call = {"id": str(uuid.uuid4()), "name": "run_shell_command", "args": {"command": command}}
        message = self.add("gemini", content="", toolCalls=[call | {"status": "scheduled"}])
        response = {"output": f"Output: {output}" + (f"\nExit Code: {code}" if code else "")}
        done = call | {"status": "success", "result": [{"functionResponse": {"response": response}}]}
        self.records.append(message | {"toolCalls": [done]})

    def undo(self):
        self.records.append({"$rewindTo": self.last_prompt["id"]})

    def save(self):
        path = super().save()
        (path.parent.parent / ".project_root").write_text(self.folder)
        return path


class OpenCodeSession(Session):
    client = "opencode"
    tables = """
        CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id, directory, revert, time_updated);
        CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id, time_created, data);
        CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id, session_id, time_updated, data);
        CREATE TABLE IF NOT EXISTS credential (secret);
    """

    def begin(self):
        self.path = Path.home() / ".local/share/opencode/opencode.db"
        self.revert = self.parent = None

    def add(self, role, part):
        self.records.append((f"msg_{next(_ticks):09}", self.epoch_ms(), role, part))
        return self.records[-1][0]

    def say(self, text):
        self.last_prompt = self.add("user", {"type": "text", "text": text})

    def reply(self, text):
        self.add("assistant", {"type": "text", "text": text})

    def run(self, command, code=0, output=""):
        state = {
            "status": "completed",
            "input": {"command": command},
            "output": output,
            "metadata": {"exit": code},
        }
        self.add("assistant", {"type": "tool", "tool": "bash", "callID": str(uuid.uuid4()), "state": state})

    def undo(self):
        self.revert = json.dumps({"messageID": self.last_prompt})

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path)) as db, db:
            db.executescript(self.tables)
            db.execute(
                "REPLACE INTO session VALUES (?, ?, ?, ?, 1)",
                (self.id, self.parent, self.folder, self.revert),
            )
            for message_id, time, role, part in self.records:
                message = json.dumps({"role": role, "time": {"created": time}, "modelID": "model-1"})
                db.execute("REPLACE INTO message VALUES (?, ?, ?, ?)", (message_id, self.id, time, message))
                db.execute(
                    "REPLACE INTO part VALUES (?1, ?1, ?2, ?3, ?4)",
                    (message_id, self.id, time, json.dumps(part)),
                )
        return self.path


class OpenCode2Session(OpenCodeSession):
    tables = """
        CREATE TABLE IF NOT EXISTS session_v2 (id TEXT PRIMARY KEY, parent_id, directory, revert, time_updated);
        CREATE TABLE IF NOT EXISTS session_message (id TEXT PRIMARY KEY, session_id, type, seq, time_updated, data);
        CREATE TABLE IF NOT EXISTS credential (secret);
    """

    def run(self, command, code=0, output=""):
        content = [{"type": "text", "text": output}]
        state = {
            "status": "completed",
            "input": {"command": command},
            "content": content,
            "metadata": {"exit": code},
        }
        self.add("assistant", {"type": "tool", "name": "shell", "id": str(uuid.uuid4()), "state": state})

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path)) as db, db:
            db.executescript(self.tables)
            session = (self.id, self.parent, self.folder, self.revert)
            db.execute("REPLACE INTO session_v2 VALUES (?, ?, ?, ?, 2)", session)
            for number, (message_id, time, kind, part) in enumerate(self.records):
                data = (
                    {"content": [part], "model": {"id": "model-1"}}
                    if kind == "assistant"
                    else {"text": part["text"]}
                )
                row = (
                    message_id,
                    self.id,
                    kind,
                    number,
                    time,
                    json.dumps(data | {"time": {"created": time}}),
                )
                db.execute("REPLACE INTO session_message VALUES (?, ?, ?, ?, ?, ?)", row)
        return self.path


class CopilotSession(Session):
    client = "copilot-cli"

    def begin(self):
        self.path = Path.home() / ".copilot/session-state" / self.id / "events.jsonl"
        context = {"cwd": self.folder}
        self.add(
            "session.start",
            sessionId=self.id,
            copilotVersion="1.0.102",
            selectedModel="model-1",
            context=context,
        )

    def add(self, kind, **data):
        self.records.append({"type": kind, "data": data, "id": str(uuid.uuid4()), "timestamp": self.iso()})
        return self.records[-1]

    def say(self, text, **fields):
        self.last_prompt = len(self.records)
        return self.add(
            "user.message", content=text, transformedContent=f"<current_datetime/>{text}", **fields
        )

    def reply(self, text):
        self.add("assistant.message", content=text, model="model-1")

    def run(self, command, code=0, output=""):
        call = {"toolCallId": str(uuid.uuid4())}
        self.add("tool.execution_start", **call, toolName="bash", arguments={"command": command})
        result = {"content": f"{output}\n<shellId: 0 completed with exit code {code}>"}
        self.add(
            "tool.execution_complete", **call, success=True, shellExecution={"exitCode": code}, result=result
        )

    def undo(self):
        del self.records[self.last_prompt :]


LINE_SESSIONS = [ClaudeSession, KimiCodeSession, KimiCliSession, CodexSession, GeminiSession]
SESSIONS = [*LINE_SESSIONS, OpenCodeSession, OpenCode2Session, CopilotSession]
