"""After apply, the real servers' own search follows the verdicts. Run with `pytest -m programs`."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest

from curator import apply
from curator.sources.discovery import open_source
from tests.programs.installing import CACHE
from tests.programs.kit import (
    KEPT,
    NEW,
    OLD,
    QUERY,
    SCRIPTS,
    bare_environment,
    call,
    check_burial,
    check_replacement,
    embedding_service,
    openai_environment,
    output_of,
    running,
    with_program,
)
from tests.sources.kit import texts_of

NOBODY = 65534
TOKEN = "only-for-this-test-run"


def whole_records(url):
    source = open_source(url)
    return {key: source.record(key) for key, _ in source.records()}


@contextmanager
def folder_for_postgres():
    """Yield a folder and the arguments that run a command in it. PostgreSQL refuses to run as root."""
    with tempfile.TemporaryDirectory() as folder:
        as_user = {"env": bare_environment(folder), "cwd": folder}
        if os.getuid() == 0:
            shutil.chown(folder, NOBODY)
            as_user["user"] = NOBODY
        yield folder, as_user


def redis(home, *options):
    command = [CACHE / "redis/bin/redis-server", "--bind", "127.0.0.1", "--save", "", *options]
    return running(command, bare_environment(home), port=6379)


@with_program("hindsight")
def test_hindsight(reviewer):
    with embedding_service() as embeddings, hindsight_server(embeddings) as url:
        bank = f"{url}/v1/default/banks/shop"
        fillers = [f"Shelf {number} is painted." for number in range(520)]
        call(f"{bank}/memories", {"items": [{"content": text} for text in (OLD, KEPT, *fillers)]})
        (result,) = reviewer.scan(url)
        assert (result.error, result.new) == (None, 522)

        def search():
            return [fact["text"] for fact in call(f"{bank}/memories/recall", {"query": QUERY})["results"]]

        check_replacement(reviewer, check_burial(reviewer, search))


@contextmanager
def hindsight_server(embeddings):
    (pg0,) = (CACHE / "hindsight").glob("lib/*/site-packages/pg0/bin/pg0")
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
    with folder_for_postgres() as (folder, as_user):
        environment = bare_environment(
            folder, **{f"HINDSIGHT_API_{key}": one for key, one in settings.items()}
        )
        subprocess.run([pg0, "start", "--port", "5544"], check=True, **as_user)
        try:
            with running([CACHE / "hindsight/bin/hindsight-api"], environment, port=8888) as url:
                yield url
        finally:
            subprocess.run([pg0, "stop"], check=True, **as_user)


def fill_mem0(url, **headers):
    """Return the server's own search."""
    messages = [{"role": "user", "content": text} for text in (OLD, KEPT)]
    call(f"{url}/memories", {"messages": messages, "user_id": "dev", "infer": False}, headers)
    return lambda: str(call(f"{url}/search", {"query": QUERY, "filters": {"user_id": "dev"}}, headers))


@contextmanager
def stand_ins_over_mem0(home):
    command = [CACHE / "mem0/bin/python", SCRIPTS / "with_mem0.py", home / "qdrant", "serve", "8888"]
    with (
        embedding_service() as embeddings,
        running(command, openai_environment(home, embeddings), port=8888) as url,
    ):
        yield url


@with_program("mem0")
def test_a_stand_in_for_qdrants_server_over_mem0s_library(home, reviewer):
    with stand_ins_over_mem0(home) as url:
        search = fill_mem0(url)
        before = whole_records(f"{url}/collections")
        reviewer.scan(f"{url}/collections")
        apply.allow_untried(reviewer.workspace, "qdrant-server")
        check_burial(reviewer, search)
        for key, point in whole_records(f"{url}/collections").items():
            assert point["payload"] == before[key]["payload"]
            assert point["vector"] == pytest.approx(before[key]["vector"])


@with_program("mem0")
def test_a_stand_in_for_mem0s_server_over_its_library(home, reviewer):
    with stand_ins_over_mem0(home) as url:
        search = fill_mem0(url)
        reviewer.scan(f"{url}/memories?user_id=dev")
        check_replacement(reviewer, check_burial(reviewer, search))


@with_program("mem0-server", "postgres")
def test_mem0s_server(home, reviewer, monkeypatch):
    programs, server = CACHE / "mem0-server/bin", CACHE / "mem0-server/server"
    with folder_for_postgres() as (folder, as_user), embedding_service(dimensions=1536) as embeddings:
        settings = {
            "POSTGRES_HOST": "127.0.0.1",
            "APP_DB_NAME": "postgres",
            "HISTORY_DB_PATH": f"{home}/history.db",
        }
        environment = openai_environment(home, embeddings, **settings, JWT_SECRET=TOKEN, ADMIN_API_KEY=TOKEN)
        subprocess.run([CACHE / "postgres/bin/initdb", "-U", "postgres", "data"], check=True, **as_user)
        control = [CACHE / "postgres/bin/pg_ctl", "-D", "data", "-l", "log", "-o", f"-k {folder}"]
        subprocess.run([*control, "start"], check=True, **as_user)
        try:
            subprocess.run([programs / "alembic", "upgrade", "head"], env=environment, cwd=server, check=True)
            with running(
                [programs / "uvicorn", "--app-dir", server, "main:app"], environment, port=8000
            ) as url:
                search = fill_mem0(url, **{"X-API-Key": TOKEN})
                assert "MEM0_API_KEY" in reviewer.scan(url)[0].error
                monkeypatch.setenv("MEM0_API_KEY", TOKEN)
                reviewer.scan(url)
                check_replacement(reviewer, check_burial(reviewer, search))
                assert sorted(texts_of(f"{url}/memories?user_id=dev")) == [KEPT, OLD]
        finally:
            subprocess.run([*control, "stop"], check=True, **as_user)


@with_program("graphiti", "falkordb")
def test_graphiti(home, reviewer, monkeypatch):
    url, script = "redis://127.0.0.1:6379", [CACHE / "graphiti/bin/python", SCRIPTS / "with_graphiti.py"]
    module = ["--loadmodule", CACHE / "falkordb/falkordb.so", "RESULTSET_SIZE", "3"]
    with redis(home, *module), embedding_service() as embeddings:
        environment = openai_environment(home, embeddings)
        fillers = [f"Shelf {number} is painted." for number in range(5)]
        output_of([*script, "add", OLD, KEPT, *fillers], environment)
        before = whole_records(url)
        assert reviewer.scan(url)[0].new == 7
        check_burial(reviewer, lambda: output_of([*script, "search", QUERY], environment))
        assert whole_records(url) == before

        database = open_source(url).database
        reviewer.bury(OLD)
        reviewer.apply()
        database.write("shop", "MATCH (n {name: 'Database'}) DETACH DELETE n RETURN 1")
        reviewer.restore(OLD)
        assert "two entities" in reviewer.try_to_apply().refused[0].problem


@with_program("agentmemory")
def test_agentmemory_with_its_worker(home, reviewer, monkeypatch):
    engine = ["node", SCRIPTS / "agentmemory_engine.mjs", CACHE / "agentmemory"]
    worker = ["node", CACHE / "agentmemory/node_modules/@agentmemory/agentmemory/dist/index.mjs"]
    settings = {
        "III_ENGINE_URL": "ws://127.0.0.1:49134",
        "OTEL_ENABLED": "false",
        "AGENTMEMORY_SECRET": TOKEN,
    }
    environment = bare_environment(home, **settings)
    monkeypatch.setenv("AGENTMEMORY_SECRET", TOKEN)
    # The worker opens its viewer's port once it has registered everything.
    with running(engine, environment, port=3111) as url, running(worker, environment, port=3113):

        def post(path, **body):
            return call(f"{url}/agentmemory/{path}", body, {"Authorization": f"Bearer {TOKEN}"})

        for path, search_path in ("remember", "search"), ("lessons", "lessons/search"):
            for text in OLD, KEPT:
                post(path, content=text)
            before = whole_records(url)
            reviewer.scan(url)
            found = check_burial(reviewer, lambda path=search_path: str(post(path, query=QUERY)))
            check_replacement(reviewer, found)
            assert whole_records(url) == before
        reviewer.supersede(OLD, NEW)
        reviewer.apply()
        assert post("search", query="PostgreSQL")["results"] == []


@with_program("heurchain", "redis")
def test_heurchain(home, reviewer):
    command = [CACHE / "heurchain/bin/uvicorn", "--app-dir", CACHE / "heurchain", "main:app"]
    vaults = {"OBSIDIAN_VAULT_PATH": str(home / "vault"), "ORI_VAULT_PATH": str(home / "working")}
    with redis(home), running(command, bare_environment(home, **vaults), port=8000) as url:
        call(f"{url}/session/start", {"agent_name": "kimi"})
        call(f"{url}/store", {"key": "doc:db & co", "content": OLD, "tags": ["db"], "tier": "both"})
        call(f"{url}/store", {"key": "doc:backup", "content": KEPT, "namespace": "shop"})
        assert reviewer.scan(url)[0].entries == 2
        found = check_burial(reviewer, lambda: str(call(f"{url}/search?q={QUERY}")))
        check_replacement(reviewer, found)


@with_program("cognee")
def test_cognee_is_read(home, reviewer, monkeypatch):
    folders = {f"{name}_ROOT_DIRECTORY": str(home / name.lower()) for name in ("DATA", "SYSTEM", "CACHE")}
    login = {"username": "dev@example.com", "password": TOKEN}
    command = [CACHE / "cognee/bin/uvicorn", "cognee.api.client:app"]
    environment = bare_environment(
        home, TELEMETRY_DISABLED="1", COGNEE_SKIP_CONNECTION_TEST="true", **folders
    )
    with running(command, environment, port=8000) as url:
        call(f"{url}/api/v1/auth/register", {"email": login["username"], "password": TOKEN})
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        session = call(f"{url}/api/v1/auth/login", urlencode(login).encode(), form)["access_token"]
        key = call(f"{url}/api/v1/auth/api-keys", {"name": "test"}, {"Authorization": f"Bearer {session}"})[
            "key"
        ]
        parts = [
            ('datasetName"', "shop"),
            ('data"; filename="a.txt"', OLD),
            ('data"; filename="b.txt"', KEPT),
        ]
        body = "".join(
            f'--x\r\nContent-Disposition: form-data; name="{name}\r\n\r\n{text}\r\n' for name, text in parts
        )
        headers = {"X-Api-Key": key, "Content-Type": "multipart/form-data; boundary=x"}
        call(f"{url}/api/v1/add", f"{body}--x--\r\n".encode(), headers)

        assert "COGNEE_API_KEY" in reviewer.scan(url)[0].error
        monkeypatch.setenv("COGNEE_API_KEY", key)
        (result,) = reviewer.scan(url)
        assert (result.kind, result.new, result.partial) == ("cognee", 2, None)
        assert reviewer.memory(OLD).project == "shop"
