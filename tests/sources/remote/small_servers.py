"""A stand-in on loopback for every server in the catalog, with the traps that the real one has.

To cover a new server, add it to STAND_INS. Each holds the texts that it is given and, where the program can hide a
memory, a hidden one as well. `tests/programs` runs the real ones.
"""

import copy
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import ClassVar
from urllib.parse import parse_qsl, unquote, urlsplit

import redis

from curator.sources.remote import falkordb, graphiti

NOT_FOUND = 404, {}


@contextmanager
def serving(answer):
    """Yield the URL of a server. `answer` is given a request, and returns a status, a body and perhaps headers."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def respond(self):
            url, length = urlsplit(self.path), int(self.headers["Content-Length"] or 0)
            self.route, self.query = f"{self.command} {unquote(url.path)}", dict(parse_qsl(url.query))
            self.body = json.loads(self.rfile.read(length) or "null")
            status, body, *headers = answer(self)
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in [("Content-Length", len(data)), *headers]:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = do_PUT = do_PATCH = respond  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class StandIn:
    first: dict
    """What the first entry must hold besides its text."""
    text_at: tuple
    """The names under which a record holds its text."""
    page_size = 1
    writes = r"(PUT|PATCH) .*"

    def __init__(self, texts):
        self.records = {str(number): self.make(number, text) for number, text in enumerate(texts)}
        self.requests = []
        self.statuses = []
        """The coming writes are answered with these. None lets one through."""

    @contextmanager
    def running(self, monkeypatch):
        with serving(self._answer) as self.location:
            yield self

    def contents(self):
        return copy.deepcopy(self.records)

    def change_text(self, number, text):
        *holders, name = self.text_at
        record = self.records[str(number)]
        (record[holders[0]] if holders else record)[name] = text

    def page(self, records, request):
        offset = int(request.query.get("offset", 0))
        return records[offset : offset + self.page_size]

    def next_status(self):
        status = self.statuses[0] if self.statuses else None
        if status != 503:  # A busy server stays busy.
            self.statuses = self.statuses[1:]
        return status

    def _answer(self, request):
        self.requests.append(request.headers)
        if re.fullmatch(self.writes, request.route) and (status := self.next_status()):
            return status, {}
        return self.answer(request) or NOT_FOUND


class Hindsight(StandIn):
    first: ClassVar = {"key": "shop/0", "project": "shop"}
    text_at = ("text",)

    def make(self, number, text):
        return {"id": number, "text": text, "fact_type": "world", "state": "valid"}

    def answer(self, request):
        if request.route == "GET /v1/default/banks":
            return 200, {"banks": self.page([{"bank_id": "shop"}], request)}
        if request.route == "GET /v1/default/banks/shop/memories/list":
            valid = [fact for fact in self.records.values() if fact["state"] == "valid"]
            return 200, {"items": self.page(valid, request), "total": len(valid)}
        if fact := self.records.get(request.route.partition("/shop/memories/")[2]):
            fact.update({name: value for name, value in (request.body or {}).items() if name != "reason"})
            return 200, fact
        return None


class Qdrant(StandIn):
    first: ClassVar = {"key": "mem0/0", "project": "shop"}
    text_at = ("payload", "data")
    writes = r"PUT .*|POST .*/delete"

    def make(self, number, text):
        payload = {"data": text, "hash": "0", "text_lemmatized": text.lower(), "project": "shop"}
        return {"id": number, "payload": payload, "vector": {"": [0.1, 1 / 3], "bm25": {"indices": [7]}}}

    def answer(self, request):
        body, points = request.body, "/collections/mem0/points"
        if request.route == "GET /":
            return 200, {"title": "qdrant - vector search engine"}
        if request.route == "GET /collections":
            return 200, {"result": {"collections": [{"name": "mem0_entities"}, {"name": "mem0"}]}}
        if request.route == "POST /collections/mem0_entities/points/scroll":
            entity = {"id": 1, "payload": {"data": "Shop", "linked_memory_ids": [0]}}
            return 200, {"result": {"points": [entity], "next_page_offset": 2}}
        if request.route == f"POST {points}/scroll":
            ids = [one for one in sorted(map(int, self.records)) if one >= (body["offset"] or 0)]
            page = [self.records[str(one)] | {"vector": None} for one in ids[: self.page_size]]
            return 200, {"result": {"points": page, "next_page_offset": [*ids[self.page_size :], None][0]}}
        if request.route == f"POST {points}":
            return 200, {"result": [one for one in self.records.values() if one["id"] in body["ids"]]}
        if request.route == f"POST {points}/delete":
            return 200, {"result": self.records.pop(str(body["points"][0]))}
        if request.route == f"PUT {points}":
            self.records |= {str(point["id"]): point for point in body["points"]}
            return 200, {"result": {}}
        return None


class Mem0(StandIn):
    first: ClassVar = {"key": "0", "project": "shop"}
    text_at = ("memory",)

    def __init__(self, texts):
        super().__init__(texts)
        self.records["old"] = self.make("old", "Expired.") | {"expiration_date": "2020-01-01"}

    def make(self, number, text):
        return {
            "id": str(number),
            "memory": text,
            "metadata": {"project": "shop"},
            "expiration_date": "2999-01-01",
        }

    def answer(self, request):
        if request.route == "GET /openapi.json":
            return 200, {"info": {"title": "Mem0 REST APIs"}}
        if request.route == "GET /memories":
            return 200, {"results": list(self.records.values())[: int(request.query.get("top_k", 20))]}
        if memory := self.records.get(request.route.partition(" /memories/")[2]):
            for name, value in (request.body or {}).items():
                memory["memory" if name == "text" else name] = value
            return 200, memory
        return None


class AgentMemory(StandIn):
    """The first text is a memory, and the second a lesson."""

    first: ClassVar = {"key": "memories/0", "paths": ("cart.py",), "tags": ("money",)}
    text_at = ("content",)
    writes = r"POST .*"

    def __init__(self, texts):
        super().__init__(texts)
        self.records["old"] = self.make("old", "Superseded.") | {"isLatest": False}

    def make(self, number, text):
        if number == 1:
            return {"id": "1", "content": text, "confidence": 0.5}
        fields = {"title": text[:80], "concepts": ["money"], "files": ["cart.py"], "isLatest": True}
        return {"id": str(number), "content": text, **fields}

    def answer(self, request):
        route, body = request.route.replace(" /agentmemory/", " "), request.body
        if route == "GET livez":
            return 200, {"service": "agentmemory"}
        if route == "GET memories":
            memories = [one for one in self.records.values() if one.get("isLatest")]
            return 200, {"memories": self.page(memories, request), "total": len(memories)}
        if route == "GET lessons":
            lessons = [one for one in self.records.values() if "confidence" in one and not one.get("deleted")]
            return 200, {"lessons": lessons}
        if route == "POST forget":
            return 200, {"success": True, "deleted": int(bool(self.records.pop(body["memoryId"], None)))}
        if route == "POST lessons/delete":
            self.records[body["lessonId"]]["deleted"] = True
            return 200, {"success": True}
        if route == "POST import":
            for record in *body["exportData"]["memories"], *body["exportData"].get("lessons", []):
                if body["strategy"] == "merge" or record["id"] not in self.records:
                    self.records[record["id"]] = record
            return 200, {"success": True}
        memory = self.records.get(route.removeprefix("GET memories/"))
        return memory and (200, {"memory": memory})


class HeurChain(StandIn):
    first: ClassVar = {"key": "0", "project": "shop"}
    text_at = ("content",)
    writes = r"POST .*"

    def make(self, number, text):
        return {"key": str(number), "content": text, "tags": ["project:shop"], "tier": "longterm"}

    def answer(self, request):
        key = request.query.get("key")
        if request.route == "GET /health":
            return 200, {"backends": {"ori_vault": {"status": "unavailable"}}}
        if request.route == "GET /keys":
            keys = [prefix + key for prefix in ("", "meta:", "tags:") for key in self.records]
            return 200, [*keys, "session:kimi-1", "queue"] if request.query.get("prefix") else []
        if request.route == "POST /store":
            self.records[request.body["key"]] = request.body
            return 200, {"status": "success"}
        if request.route == "GET /get" and request.query["tier"] == "longterm":
            return (200, self.records[key]) if key in self.records else (500, b"Internal Server Error")
        return None


class Cognee(StandIn):
    first: ClassVar = {"key": "d/0", "project": "shop"}
    text_at = ("text",)

    def make(self, number, text):
        return {"id": str(number), "mimeType": "text/plain", "text": text}

    def answer(self, request):
        route = request.route.removeprefix("GET /api/v1/datasets")
        documents = [{"id": "picture", "mimeType": "image/png"}, *self.records.values()]
        answers = {
            "GET /": {"message": "Hello, World, I am alive!"},
            "": [{"id": "d", "name": "shop"}],
            "/d/data": [one | {"text": None} for one in self.page(documents, request)],
            "/d/data/count": {"count": len(documents)},
            **{f"/d/data/{name}/raw": one["text"].encode() for name, one in self.records.items()},
        }
        return (200, answers[route]) if route in answers else None


class Graphiti(StandIn):
    """This one stands in for the database's queries, since FalkorDB does not speak HTTP."""

    first: ClassVar = {"key": "shop/0", "project": "shop"}
    text_at = ("edge", "fact")
    location = "redis://127.0.0.1:6379"

    def __init__(self, texts):
        super().__init__(texts)
        self.records["old"] = self.make("old", "Superseded.")
        self.records["old"]["edge"]["invalid_at"] = "2020-01-01T00:00:00+00:00"

    def make(self, number, text):
        edge = {"uuid": str(number), "fact": text, "group_id": "shop", "fact_embedding": [0.1, 1 / 3]}
        return {"edge": edge, "source": "a", "target": "b"}

    @contextmanager
    def running(self, monkeypatch):
        monkeypatch.setattr(falkordb.FalkorDB, "graphs", lambda _: ["shop"])
        monkeypatch.setattr(falkordb.FalkorDB, "read", self.query)
        monkeypatch.setattr(falkordb.FalkorDB, "_connection", self)
        real_write = falkordb.FalkorDB.write

        def write(database, graph, query, **given):
            real_write(database, graph, query, **given)
            return self.query(graph, query, **given)

        monkeypatch.setattr(falkordb.FalkorDB, "write", write)
        yield self

    def execute_command(self, *words):
        """Fail a write as the Redis client would. `query` then carries out one that passes."""
        if status := self.next_status():
            raise {422: redis.ResponseError, 503: redis.ConnectionError}[status](status)
        return [[], []]

    def query(self, graph, query, **given):
        if query == graphiti.PAGE:
            edges = [self.records[uuid]["edge"] for uuid in sorted(self.records) if uuid > given["after"]]
            return [list(map(edge.get, graphiti.LISTED)) for edge in edges[: self.page_size]]
        if query == graphiti.EDGE:
            return [list(self.records[given["uuid"]].values())] if given["uuid"] in self.records else []
        if query == graphiti.CREATE:
            self.records[given["edge"]["uuid"]] = given
        else:
            del self.records[given["uuid"]]
        return 1


STAND_INS = {
    "hindsight": Hindsight,
    "qdrant-server": Qdrant,
    "mem0-server": Mem0,
    "agentmemory-server": AgentMemory,
    "heurchain": HeurChain,
    "cognee": Cognee,
    "graphiti": Graphiti,
}
