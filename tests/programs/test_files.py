"""After apply, the real programs' own search follows the verdicts. Run with `pytest -m programs`."""

import inspect
import json
import re
import time

from curator.review.undo import undo
from tests.programs.installing import CACHE
from tests.programs.kit import (
    DIMENSIONS,
    KEPT,
    NEW,
    OLD,
    QUERY,
    SCRIPTS,
    bare_environment,
    check_burial,
    check_replacement,
    embedding_service,
    mcp_server,
    openai_environment,
    output_of,
    running,
    with_program,
    word_vector,
)
from tests.sources.kit import SECRET

# rekal's own embedder would download a model.
REKAL_WITH_WORD_VECTORS = f"""
import re, struct, zlib
from rekal import __main__, embeddings
DIMENSIONS = {DIMENSIONS}
{inspect.getsource(word_vector)}
embeddings.FastEmbedder.__call__ = lambda self, text: struct.pack("{DIMENSIONS}f", *word_vector(text))
__main__.main()
"""
QDRANT_WITH_WORD_VECTORS = f"""
import re, zlib
import fastembed, numpy
DIMENSIONS = {DIMENSIONS}
{inspect.getsource(word_vector)}
model = fastembed.TextEmbedding
model.__init__ = lambda self, name: setattr(self, "model_name", name)
model.passage_embed = model.query_embed = lambda self, texts: map(numpy.array, map(word_vector, texts))
from mcp_server_qdrant.main import main
main()
"""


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


@with_program("agent-memory-mcp")
def test_agent_memory_mcp(home, reviewer, monkeypatch):
    settings = {"MCP_MEMORY_DB_PATH": str(home / "memories.db"), "MCP_EMBEDDING_DIMENSION": str(DIMENSIONS)}
    monkeypatch.setenv("MCP_MEMORY_DB_PATH", settings["MCP_MEMORY_DB_PATH"])
    command = [CACHE / "agent-memory-mcp/bin/agent-memory-mcp"]
    with embedding_service() as url, mcp_server(command, openai_environment(home, url, **settings)) as call:
        answers = [call("store_memory", content=text) for text in (NEW, OLD, KEPT)]
        earlier, later, _ = (re.search(r"[0-9a-f-]{36}", answer).group() for answer in answers)
        call("mark_outdated", id=earlier, reason="It was replaced.", superseded_by=later)
        reviewer.scan()

        def search():
            time.sleep(3)  # It looks for another process's writes every two seconds.
            return call("recall_memory", query=QUERY)

        check_burial(reviewer, search)


@with_program("mem0")
def test_mem0_on_local_qdrant(home, reviewer):
    script = [CACHE / "mem0/bin/python", SCRIPTS / "with_mem0.py", home / "qdrant"]
    with embedding_service() as embeddings:
        environment = openai_environment(home, embeddings)
        output_of([*script, "add", OLD, KEPT, f"The database has password={SECRET}"], environment)
        reviewer.scan(home / "qdrant")
        check_burial(reviewer, lambda: output_of([*script, "search", QUERY], environment))

        reviewer.answer("has password", is_secret=True)
        reviewer.bury("has password")
        with running([*script, "serve", "8888"], environment, port=8888):
            assert "locked by a running program" in reviewer.try_to_apply().origins[0].problem
        reviewer.apply()
        reviewer.restore("has password")
        assert reviewer.try_to_apply().is_complete
        found = output_of([*script, "search", QUERY], environment)
        assert "has password" in found and SECRET not in found


@with_program("mcp-server-qdrant")
def test_mcp_server_qdrant(home, reviewer):
    command = [CACHE / "mcp-server-qdrant/bin/python", "-c", QDRANT_WITH_WORD_VECTORS]
    settings = {"QDRANT_LOCAL_PATH": str(home / "qdrant"), "COLLECTION_NAME": "notes"}
    (home / ".claude.json").write_text(json.dumps({"mcpServers": {"qdrant": {"env": settings}}}))

    def search():
        with mcp_server(command, bare_environment(home, **settings)) as call:
            return call("qdrant-find", query=QUERY)

    with mcp_server(command, bare_environment(home, **settings)) as call:
        for text in OLD, KEPT:
            call("qdrant-store", information=text, metadata={"project": "shop"})
        reviewer.scan()
    check_burial(reviewer, search)
