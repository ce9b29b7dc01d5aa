"""Installing real memory programs, and running them where they can reach nothing but loopback."""

import functools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support import PROJECT

CACHE = Path(tempfile.gettempdir()) / "memcurate-programs"
DIMENSIONS = 384
PYTHON_PACKAGES = {
    "rekal": "rekal==3.4.0",
    "mcp-memory-service": "mcp-memory-service[sqlite]==12.4.0",
    "hindsight": "hindsight-api-slim[embedded-db]==1.2.0",
}
NODE_PACKAGES = {
    "server-memory": "@modelcontextprotocol/server-memory@2026.8.31",
    "agentmemory": "@agentmemory/agentmemory@0.9.29",
}
_INSIDE = "PYTEST_WITHOUT_NETWORK"
_INSTALLER_ENVIRONMENT = dict(os.environ)  # Taken before the fixtures clear it, for proxies and certificates.


def install(name):
    folder = CACHE / name
    if (folder / "installed").exists():
        return
    if name in NODE_PACKAGES:
        options = ["--silent", "--ignore-scripts", "--omit=optional", "--prefix", folder]
        commands = [["npm", "install", *options, NODE_PACKAGES[name]]]
    else:
        pip = [folder / "bin" / "python", "-m", "pip", "install", "--quiet", PYTHON_PACKAGES[name]]
        commands = [[_python_for_extensions(), "-m", "venv", "--clear", folder], pip]
    for command in commands:
        subprocess.run(command, env=_INSTALLER_ENVIRONMENT, check=True)
    (folder / "installed").touch()


def _python_for_extensions():
    """The stores load sqlite-vec, which some builds of Python cannot."""
    probe = "import ensurepip, sqlite3; sqlite3.Connection.enable_load_extension"
    others = (shutil.which("python3", path=folder) for folder in os.get_exec_path())
    for python in filter(None, [sys.executable, *others]):
        if subprocess.run([python, "-c", probe], capture_output=True).returncode == 0:
            return python
    pytest.skip("no Python here can load SQLite extensions")


def with_program(name):
    """Install the program, then run the test again in a network namespace of its own."""

    def decorate(test):
        @pytest.mark.programs
        @functools.wraps(test)
        def isolated(**fixtures):
            if _INSIDE in os.environ:
                subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
                return test(**fixtures)
            for tool in "unshare", "ip", *["npm"] * (name in NODE_PACKAGES):
                if not shutil.which(tool):
                    pytest.skip(f"{tool} is not installed")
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
        vectors = map(word_vector, [texts] if isinstance(texts, str) else texts)
        data = [{"object": "embedding", "index": at, "embedding": one} for at, one in enumerate(vectors)]
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"object": "list", "model": "words", "data": data}).encode())

    def log_message(self, *_):
        pass


@contextmanager
def embedding_service():
    """The base URL of an OpenAI-style embeddings endpoint."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Embeddings) as server:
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
