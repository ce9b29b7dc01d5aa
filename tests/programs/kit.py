"""Runs real memory programs where they can reach nothing but loopback, and checks what their search finds."""

import functools
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from curator.review.undo import undo
from tests.programs.installing import install
from tests.support import PROJECT

SCRIPTS = Path(__file__).with_name("scripts")
DIMENSIONS = 384
OLD = "The orders database runs on PostgreSQL."
NEW = "The orders database runs on MySQL."
KEPT = "Back the database up before every migration, and keep a week of dumps."
QUERY = "database"

_INSIDE = "PYTEST_WITHOUT_NETWORK"


def check_burial(reviewer, search):
    def found():
        answer = search()
        return [text for text in (OLD, NEW, KEPT) if text in answer]

    assert found() == [OLD, KEPT]
    reviewer.bury(OLD)
    reviewer.apply()
    assert found() == [KEPT]
    reviewer.restore(OLD)
    reviewer.apply()
    assert found() == [OLD, KEPT]
    assert [result.partial for result in reviewer.scan() if result.partial] == []
    return found


def check_replacement(reviewer, found):
    reviewer.supersede(OLD, NEW)
    reviewer.apply()
    assert found() == [NEW, KEPT]
    undo(reviewer.workspace)
    reviewer.apply()
    assert found() == [OLD, KEPT]


def with_program(*names):
    """Install the programs, then run the test again in a network namespace of its own."""

    def decorate(test):
        @pytest.mark.programs
        @functools.wraps(test)
        def isolated(**fixtures):
            if _INSIDE in os.environ:
                subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
                return test(**fixtures)
            for tool in "unshare", "ip":
                if not shutil.which(tool):
                    pytest.skip(f"{tool} is not installed")
            for name in names:
                install(name)
            privileges = ["--map-current-user", "--keep-caps"] if os.getuid() else []
            node = os.environ["PYTEST_CURRENT_TEST"].rpartition(" ")[0]
            command = [
                "unshare",
                "-n",
                *privileges,
                sys.executable,
                "-m",
                "pytest",
                "-q",
                "-m",
                "programs",
                node,
            ]
            done = subprocess.run(
                command, cwd=PROJECT, env=os.environ | {_INSIDE: "1"}, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stdout + done.stderr
            return None

        return isolated

    return decorate


def bare_environment(home, **settings):
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "DO_NOT_TRACK": "1", **settings}


def openai_environment(home, embeddings, **settings):
    quiet = {"MEM0_TELEMETRY": "False", "GRAPHITI_TELEMETRY_ENABLED": "false"}
    return bare_environment(home, OPENAI_BASE_URL=embeddings, OPENAI_API_KEY="unused", **quiet, **settings)


def output_of(command, environment):
    return subprocess.check_output(command, env=environment, cwd=environment["HOME"], text=True)


@contextmanager
def running(command, environment, port):
    """Start a server, and yield its URL once it listens."""
    with subprocess.Popen(command, env=environment, cwd=environment["HOME"]) as server:
        try:
            deadline = time.monotonic() + 600
            while not _is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline, f"{command[0]} did not start"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def _is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def call(url, body=None, headers=None):
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    with urlopen(
        Request(url, data, {"Content-Type": "application/json", **(headers or {})}), timeout=300
    ) as reply:
        return json.load(reply)


def word_vector(text):
    """A stand-in embedding, which puts texts that share words close together."""
    vector = [0.0] * DIMENSIONS
    for word in re.findall(r"\w+", text.lower()) or [""]:
        vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1
    length = sum(value * value for value in vector) ** 0.5
    return [value / length for value in vector]


class _Embeddings(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        padding = [0.0] * (self.server.dimensions - DIMENSIONS)
        vectors = [word_vector(text) + padding for text in ([texts] if isinstance(texts, str) else texts)]
        data = [{"object": "embedding", "index": at, "embedding": one} for at, one in enumerate(vectors)]
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"object": "list", "model": "words", "data": data}).encode())

    def log_message(self, *_):
        pass


@contextmanager
def embedding_service(dimensions=DIMENSIONS):
    """The base URL of an OpenAI-style embeddings endpoint."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Embeddings) as server:
        server.dimensions = dimensions
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


@contextmanager
def mcp_server(command, environment):
    """A function that calls a tool of a stdio MCP server, and returns the text of its answer."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment, cwd=environment["HOME"], **pipes) as server:

        def send(method, **fields):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=server.stdin, flush=True)

        def request(method, **params):
            send(method, id=1, params=params)
            replies = (json.loads(line) for line in server.stdout if line.startswith("{"))
            return next(reply for reply in replies if reply.get("id") == 1)["result"]

        def call(tool, **arguments):
            result = request("tools/call", name=tool, arguments=arguments)
            assert not result.get("isError"), result
            return "\n".join(part["text"] for part in result["content"])

        try:
            client = {"name": "test", "version": "1"}
            request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
            send("notifications/initialized")
            yield call
        finally:
            server.kill()
