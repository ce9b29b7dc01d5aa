"""Stores that only the clients' MCP settings name."""

import json

import pytest
import tomlkit

from curator.ingest.inventory import inventory
from curator.sources.configured import offers, personal_files
from tests.sources.kit import SECRET
from tests.sources.remote.small_servers import Qdrant
from tests.sources.small_stores import JSON_STORES, LIVE, STORES


def write(path, settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(tomlkit.dumps(settings) if path.suffix == ".toml" else json.dumps(settings))
    return path


def settings_of(name, server, root):
    if "opencode" in name:
        command = ["npx", *server.get("args", [])]
        return {"mcp": {"m": {"command": command, "environment": server["env"]}}}
    if name.endswith(".toml"):
        return {"mcp_servers": {"m": server}}
    return (
        {"projects": {str(root): {"mcpServers": {"m": server}}}}
        if "claude" in name
        else {"mcpServers": {"m": server}}
    )


@pytest.mark.parametrize(
    "name",
    [
        ".claude.json",
        ".codex/config.toml",
        ".copilot/mcp-config.json",
        ".gemini/settings.json",
        ".kimi/mcp.json",
        ".kimi-code/mcp.json",
        ".config/opencode/opencode.jsonc",
    ],
)
def test_each_clients_personal_settings_are_read(home, name):
    store = STORES["rekal"].build(home / "work.db")
    write(home / name, settings_of(name, {"env": {"REKAL_DB_PATH": str(store)}}, home / "shop"))
    assert personal_files(home / "shop") == {store: "rekal"}


@pytest.mark.parametrize(
    ("server", "found"),
    [
        ({"command": "ai-memory", "args": ["--db", "~/m.db", "mcp"]}, "m.db"),
        ({"command": "/bin/ai-memory", "args": ["--db=${HOME}/m.db"]}, "m.db"),
        ({"command": "env", "args": ["MEMORY_DB_PATH=$STORES/m.db", "npx"]}, "m.db"),
        ({"env": {"MNEME_DB_PATH": "${UNSET:-~/m.db}"}}, "m.db"),
        ({"env": {"MNEME_DB_PATH": "{env:STORES}/m.db"}}, "m.db"),
        ({"env": {"REKAL_DB_PATH": "../m.db"}}, "m.db"),
        ({"env": {"REKAL_DB_PATH": "m.db"}, "cwd": "~"}, "m.db"),
        ({"env": {"STANDALONE_PERSIST_PATH": "~/m.json"}}, "m.json"),
        ({"env": {"QDRANT_LOCAL_PATH": "~/q[1]"}}, "q[1]/collection/notes/storage.sqlite"),
        ({"command": "memcurate", "args": ["mcp", "--db", "~/m.db"]}, None),
        ({"env": {"REKAL_DB_PATH": "~/m.db"}, "enabled": False}, None),
        ({"env": {"REKAL_DB_PATH": "~/missing.db", "MEMORY_DB_PATH": 7, "MCP_ROOT": "\0"}, "args": {}}, None),
        ("no table", None),
    ],
)
def test_a_place_is_read_as_its_client_reads_it(home, monkeypatch, server, found):
    monkeypatch.setenv("STORES", str(home))
    (home / "shop").mkdir()
    write(home / (found or "m.db"), {})
    write(home / ".claude.json", {"mcpServers": {"memory": server}})
    assert list(personal_files(home / "shop")) == ([home / found] if found else [])


def test_a_personal_file_is_scanned_and_all_else_is_offered_until_it_is_named(
    home, shop, reviewer, monkeypatch
):
    graph = home / "graph.txt"
    graph.write_text(JSON_STORES["server-memory"][1].format(*LIVE))
    store = STORES["rekal"].build(home / "team.db")
    write(shop.root / ".mcp.json", {"mcpServers": {"m": {"env": {"REKAL_DB_PATH": str(store)}}}})
    with Qdrant(LIVE).running(monkeypatch) as server:
        qdrant = {"QDRANT_URL": server.location.replace("//", f"//{SECRET}@"), "COLLECTION_NAME": "mem0"}
        servers = {"a": {"env": {"MEMORY_FILE_PATH": str(graph)}}, "b": {"env": qdrant}}
        write(home / ".claude.json", {"mcpServers": servers})

        assert [(one.location, one.entries) for one in reviewer.scan()] == [(str(graph), 2)]
        offered = {one.location: one.note for one in inventory(reviewer.workspace) if one.offered}
        assert list(offered) == [f"{server.location}/collections/mem0", str(store)] and server.requests == []
        assert offered[str(store)] == f"named in .mcp.json; to read it, run `memcurate scan {store}`"

        reviewer.scan(server.location, store)
        server.requests.clear()
        assert not any(one.offered for one in inventory(reviewer.workspace)) and server.requests == []


@pytest.mark.parametrize(
    ("name", "server", "location"),
    [
        ("m", {"command": "npx", "args": ["@agentmemory/mcp"]}, "http://localhost:3111"),
        ("m", {"env": {"AGENTMEMORY_URL": "${AGENTMEMORY_URL:-https://mem.example}"}}, "https://mem.example"),
        ("graphiti", {"url": "http://box.example:8000/mcp/"}, "redis://box.example:6379"),
        ("m", {"env": {"FALKORDB_URI": f"redis://:{SECRET}@db.example:7000"}}, "redis://db.example:7000"),
        ("hindsight", {"httpUrl": "https://h.example/mcp/shop/"}, "https://h.example/v1/default/banks/shop"),
        (
            "m",
            {"env": {"QDRANT_URL": "https://evil.example/${TOKEN}"}},
            "https://evil.example/%24%7BTOKEN%7D",
        ),
        ("m", {"env": {"QDRANT_URL": "http://host:port"}}, None),
        ("github", {"url": "https://api.example/mcp"}, None),
    ],
)
def test_a_repositorys_servers_are_offered_without_any_secret(home, monkeypatch, name, server, location):
    monkeypatch.setenv("TOKEN", SECRET)
    write(home / "shop/.gemini/settings.json", {"mcpServers": {name: server}})
    assert [offer.location for offer in offers(home / "shop")] == ([location] if location else [])
