"""Runs in mem0's own environment: `with_mem0.py FOLDER add TEXT...`, `search QUERY` or `serve PORT`.

`serve` stands in for two servers over the real library: mem0's own, and Qdrant's. Qdrant's requests are checked by
the models that its client generates from the API description, and carried out by that client's local mode.
"""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from mem0 import Memory
from qdrant_client import models

folder, action, *words = sys.argv[1:]
store = {"provider": "qdrant", "config": {"path": folder, "on_disk": True, "embedding_model_dims": 384}}
memory = Memory.from_config({"vector_store": store})
qdrant = memory.vector_store.client


def answer_as_mem0(route, query, body):
    if route == "GET /openapi.json":
        return {"info": {"title": "Mem0 REST APIs"}}
    if route == "POST /memories":
        return memory.add(**body)
    if route == "POST /search":
        return memory.search(**body)
    if route == "GET /memories":
        return memory.get_all(filters={"user_id": "dev"}, top_k=int(query["top_k"]), show_expired=True)
    method, _, name = route.partition(" /memories/")
    return memory.update(name, **body) if method == "PUT" else memory.get(name)


def answer_as_qdrant(route, body):
    if route == "GET /collections":
        return qdrant.get_collections()
    method, name, operation = re.fullmatch(r"(\w+) /collections/(\w+)/points(.*)", route).groups()
    if operation == "/scroll":
        asked = models.ScrollRequest(**body)
        points, following = qdrant.scroll(name, limit=asked.limit, offset=asked.offset)
        return models.ScrollResult(points=points, next_page_offset=following)
    if operation == "/delete":
        return qdrant.delete(name, models.PointIdsList(**body))
    if method == "PUT":
        return qdrant.upsert(name, models.PointsList(**body).points)
    asked = models.PointRequest(**body)
    return qdrant.retrieve(name, asked.ids, with_vectors=asked.with_vector)


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        url = urlsplit(self.path)
        route = f"{self.command} {url.path}"
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
        if url.path.startswith("/collections"):
            answer = {"result": answer_as_qdrant(route, body)}
        else:
            answer = answer_as_mem0(route, dict(parse_qsl(url.query)), body)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(answer, default=lambda model: model.model_dump(mode="json")).encode())

    do_GET = do_POST = do_PUT = respond  # noqa: N815


if action == "add":
    memory.add([{"role": "user", "content": text} for text in words], user_id="dev", infer=False)
elif action == "search":
    print(memory.search(words[0], filters={"user_id": "dev"}))
else:
    HTTPServer(("127.0.0.1", int(words[0])), Handler).serve_forever()
