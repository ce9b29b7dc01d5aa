"""Runs a command beside a mock model, in a network namespace that has nothing but loopback.

Usage: unshare -rn python mock_model.py LOG COMMAND...
The body of each request is appended to LOG, one a line. The model answers "Noted." to everything, but
for a prompt that says "Propose this: TEXT.", which makes it call memcurate's `remember` once.

A JSON file beside LOG, with the suffix `.script`, changes that. `calls` lists tools to call one after the
other, each as a name and arguments, whether or not the client offers them. `reply` is the final text.
`status` and `error` make every request fail.
"""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from uuid import uuid4

PORT = 8642
URL = f"http://127.0.0.1:{PORT}"
REPLY = "Noted."


def wanted_call(body, script):
    """The next tool call as its name, arguments and id; None once all have been made."""
    conversation = json.dumps(body)
    for number, (name, arguments) in enumerate(script.get("calls", [])):
        if f"step_{number}_" not in conversation:
            return name, arguments if isinstance(arguments, str) else json.dumps(arguments), f"step_{number}_"
    messages = json.dumps(body.get("messages", []))
    asked = re.search(r"Propose this: ([\w ]+\.)", messages)
    if not asked or "call_remember" in messages:
        return None
    names = [tool.get("function", tool).get("name", "") for tool in body.get("tools", [])]
    for name in names:
        if "memcurate" in name and name.endswith("remember"):
            return name, json.dumps({"text": asked[1]}), "call_remember"
    if "ToolSearch" in names and "call_search" not in messages:  # Claude Code loads MCP tools on demand.
        return "ToolSearch", json.dumps({"query": "select:mcp__memcurate__remember"}), "call_search"
    return None


def anthropic_events(reply, call):
    block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    if call:
        block = {"type": "tool_use", "id": call[2], "name": call[0], "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": call[1]}, "tool_use"
    usage = {"input_tokens": 10, "output_tokens": 2}
    message = {"id": uuid4().hex, "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def chat_events(reply, call):
    delta, stop = {"role": "assistant", "content": reply}, "stop"
    if call:
        function = {"name": call[0], "arguments": call[1]}
        calls = [{"index": 0, "id": call[2], "type": "function", "function": function}]
        delta, stop = {"role": "assistant", "tool_calls": calls}, "tool_calls"
    chunk = {"id": "chat_1", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}
    return [
        chunk | {"choices": [{"index": 0, "delta": delta}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
    ]


def responses_events(reply, call):
    content = [{"type": "output_text", "text": reply}]
    item = {"type": "message", "id": "msg_1", "role": "assistant", "content": content}
    if call and call[1].startswith("{"):
        item = {"type": "function_call", "name": call[0], "arguments": call[1], "call_id": call[2]}
    elif call:
        item = {"type": "custom_tool_call", "name": call[0], "input": call[1], "call_id": call[2]}
    usage = {"input_tokens": 10, "output_tokens": 2, "total_tokens": 12}
    return [
        {"type": "response.created", "response": {"id": "response_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "response_1", "usage": usage}},
    ]


def gemini_events(reply, call):
    part = {"text": reply}
    if call:
        part = {"functionCall": {"name": call[0], "args": json.loads(call[1]), "id": call[2]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 2, "totalTokenCount": 12}
    return [{"candidates": [candidate], "usageMetadata": usage}]


APIS = {
    "/v1/messages": anthropic_events,
    "/chat/completions": chat_events,
    "/responses": responses_events,
    ":streamGenerateContent": gemini_events,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        api = next(
            (api for ending, api in APIS.items() if self.path.partition("?")[0].endswith(ending)), None
        )
        if api is None:
            self.send_error(404)
            return
        with self.server.lock, self.server.log.open("a") as log:
            log.write(json.dumps(body) + "\n")
        script_file = self.server.log.with_suffix(".script")
        script = json.loads(script_file.read_text()) if script_file.exists() else {}
        if "status" in script:
            self.refuse(script["status"], script["error"])
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in api(script.get("reply", REPLY), wanted_call(body, script)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if api is chat_events:
            self.wfile.write(b"data: [DONE]\n\n")

    def refuse(self, status, error):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"type": "error", "error": error}).encode())

    def log_message(self, *_):
        pass


def main(log, *command):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Handler)
    server.log, server.lock = Path(log), threading.Lock()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return subprocess.run(command, stdin=subprocess.DEVNULL, timeout=240).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
