"""A chat completions server inside the test's own process."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, usage=(100, 20)):
    body = {"model": "served-model", "choices": [{"message": {"role": "assistant", "content": text}}]}
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return 200, body


def refusal(status, message):
    return status, {"error": {"message": message}}


def job_input(body):
    """The input of the job in a request's body."""
    prompt = body["messages"][-1]["content"]
    return json.loads(prompt.partition("The input:\n")[2].partition("\n")[0])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.keys.append(self.headers["Authorization"].removeprefix("Bearer "))
        response = self.server.respond(body)
        if response is None:
            self.server.closing.wait()
            return
        status, answer = response
        self.send_response(status)
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(respond):
    """`respond` takes a request's body, and returns a status and a body, or None to stay silent."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.respond, server.requests, server.keys = respond, [], []
        server.url, server.closing = f"http://127.0.0.1:{server.server_port}/v1", threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
