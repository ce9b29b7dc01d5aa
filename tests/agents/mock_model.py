"""Runs a command beside a mock model, in a network namespace that has nothing but loopback.

Usage: unshare -rn python mock_model.py LOG COMMAND...
The body of each request is appended to LOG, one a line. The model answers "Noted." to everything, but
for a prompt that says "Propose this: TEXT.", which makes it call memcurate's `remember` once.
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


def wanted_call(body):
    """The next tool call as its name, arguments and id; None once the text has been proposed."""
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


def anthropic_events(body):
    block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": REPLY}, "end_turn"
    if call := wanted_call(body):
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


def chat_events(body):
    delta, stop = {"role": "assistant", "content": REPLY}, "stop"
    if call := wanted_call(body):
        function = {"name": call[0], "arguments": call[1]}
        calls = [{"index": 0, "id": call[2], "type": "function", "function": function}]
        delta, stop = {"role": "assistant", "tool_calls": calls}, "tool_calls"
    chunk = {"id": "chat_1", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}
    return [
        chunk | {"choices": [{"index": 0, "delta": delta}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
    ]


def responses_events(_):
    content = [{"type": "output_text", "text": REPLY}]
    item = {"type": "message", "id": "msg_1", "role": "assistant", "content": content}
    return [
        {"type": "response.created", "response": {"id": "response_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "response_1"}},
    ]


def gemini_events(_):
    return [
        {"candidates": [{"content": {"role": "model", "parts": [{"text": REPLY}]}, "finishReason": "STOP"}]}
    ]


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
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in api(body):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if api is chat_events:
            self.wfile.write(b"data: [DONE]\n\n")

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
