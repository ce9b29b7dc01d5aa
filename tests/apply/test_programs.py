"""After apply, the real programs' own search follows the verdicts. Run with `pytest -m programs`."""

import inspect
import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from urllib.request import Request, urlopen

from curator.review.undo import undo
from tests.apply.programs import (
    CACHE,
    DIMENSIONS,
    bare_environment,
    embedding_service,
    mcp_server,
    with_program,
    word_vector,
)

OLD = "The orders database runs on PostgreSQL."
NEW = "The orders database runs on MySQL."
KEPT = "Back the database up before every migration, and keep a week of dumps."
QUERY = "database"
NOBODY = 65534

# rekal's own embedder would download a model.
REKAL_WITH_WORD_VECTORS = f"""
import re, struct, zlib
from rekal import __main__, embeddings
DIMENSIONS = {DIMENSIONS}
{inspect.getsource(word_vector)}
embeddings.FastEmbedder.__call__ = lambda self, text: struct.pack("{DIMENSIONS}f", *word_vector(text))
__main__.main()
"""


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
    return found


def check_replacement(reviewer, found):
    reviewer.supersede(OLD, NEW)
    reviewer.apply()
    assert found() == [NEW, KEPT]
    undo(reviewer.workspace)
    reviewer.apply()
    assert found() == [OLD, KEPT]


@with_program("rekal")
def test_rekal(home, reviewer):
    command = [CACHE / "rekal/bin/python", "-c", REKAL_WITH_WORD_VECTORS, "mcp"]
    with mcp_server(command, bare_environment(home, REKAL_PROJECT="shop")) as call:
        for text in OLD, KEPT:
            call("memory_store", content=text)
        reviewer.scan()
        found = check_burial(reviewer, lambda: call("memory_build_context", query=QUERY, min_score=0))
        check_replacement(reviewer, found)


@with_program("mcp-memory-service")
def test_mcp_memory_service(home, reviewer):
    command = [CACHE / "mcp-memory-service/bin/memory", "server"]
    with embedding_service() as url:
        environment = bare_environment(home, MCP_EXTERNAL_EMBEDDING_URL=f"{url}/embeddings")
        with mcp_server(command, environment) as call:
            for text in OLD, KEPT:
                call("memory_store", content=text, metadata={"tags": "proj:shop"})
            reviewer.scan()
            for mode in "semantic", "exact", "hybrid":
                check_burial(reviewer, lambda mode=mode: call("memory_search", query=QUERY, mode=mode))


@with_program("server-memory")
def test_server_memory(home, reviewer, monkeypatch):
    script = CACHE / "server-memory/node_modules/@modelcontextprotocol/server-memory/dist/index.js"
    path = str(home / "graph.jsonl")
    monkeypatch.setenv("MEMORY_FILE_PATH", path)
    with mcp_server(["node", script], bare_environment(home, MEMORY_FILE_PATH=path)) as call:
        call(
            "create_entities",
            entities=[{"name": "shop", "entityType": "project", "observations": [OLD, KEPT]}],
        )
        reviewer.scan()
        check_replacement(reviewer, check_burial(reviewer, lambda: call("search_nodes", query=QUERY)))


@with_program("agentmemory")
def test_agentmemory(home, reviewer):
    script = CACHE / "agentmemory/node_modules/@agentmemory/agentmemory/dist/standalone.mjs"

    def search():
        with mcp_server(["node", script], bare_environment(home)) as call:
            return call("memory_recall", query=QUERY)

    with mcp_server(["node", script], bare_environment(home)) as call:
        for text in OLD, KEPT:
            call("memory_save", content=text)
        reviewer.scan()
        reviewer.bury(OLD)
        assert "is running" in reviewer.try_to_apply().refused[0].problem
        undo(reviewer.workspace)
    check_burial(reviewer, search)


@with_program("hindsight")
def test_hindsight(reviewer):
    with embedding_service() as embeddings, hindsight_server(embeddings) as url:
        bank = f"{url}/v1/default/banks/shop"
        fillers = [f"Shelf {number} is painted." for number in range(520)]
        post(f"{bank}/memories", items=[{"content": text} for text in (OLD, KEPT, *fillers)])
        (result,) = reviewer.scan(url)
        assert (result.error, result.new) == (None, 522)

        def search():
            return [fact["text"] for fact in post(f"{bank}/memories/recall", query=QUERY)["results"]]

        check_replacement(reviewer, check_burial(reviewer, search))


def post(url, **body):
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urlopen(request, timeout=300) as reply:
        return json.load(reply)


@contextmanager
def hindsight_server(embeddings):
    (pg0,) = (CACHE / "hindsight").glob("lib/*/site-packages/pg0/bin/pg0")
    with tempfile.TemporaryDirectory() as folder:
        as_user = {"env": bare_environment(folder), "cwd": folder}
        if os.getuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, NOBODY)
            as_user["user"] = NOBODY
        settings = {
            "DATABASE_URL": "postgresql://postgres:postgres@127.0.0.1:5544/postgres",
            "LLM_PROVIDER": "none",
            "RERANKER_PROVIDER": "rrf",
            "EMBEDDINGS_PROVIDER": "openai",
            "EMBEDDINGS_OPENAI_BASE_URL": embeddings,
            "EMBEDDINGS_OPENAI_MODEL": "words",
            "EMBEDDINGS_OPENAI_API_KEY": "unused",
            "HOST": "127.0.0.1",
        }
        environment = bare_environment(
            folder, **{f"HINDSIGHT_API_{key}": one for key, one in settings.items()}
        )
        subprocess.run([pg0, "start", "--port", "5544"], check=True, **as_user)
        server = subprocess.Popen([CACHE / "hindsight/bin/hindsight-api"], env=environment, cwd=folder)
        try:
            yield wait_until_healthy(server, "http://127.0.0.1:8888")
        finally:
            server.kill()
            server.wait()
            subprocess.run([pg0, "stop"], check=True, **as_user)


def wait_until_healthy(server, url):
    deadline = time.monotonic() + 300
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), urlopen(f"{url}/health", timeout=5):
            return url
        time.sleep(0.5)
    raise AssertionError("Hindsight did not start")
