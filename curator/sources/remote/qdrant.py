"""A Qdrant server, for the collections of mem0 and of mcp-server-qdrant."""

from collections.abc import Iterator
from urllib.parse import unquote

from curator.model.entry import Entry
from curator.sources.base import Trial
from curator.sources.fields import entry_from
from curator.sources.payloads import masked_payload, payload_fields, payload_text
from curator.sources.remote.address import segment
from curator.sources.remote.edit import Record
from curator.sources.remote.http import HttpClient
from curator.sources.remote.server import PAGE_SIZE, ServerSource
from curator.text.masking import Masking


class QdrantServer(ServerSource):
    """One collection, or all that hold memories. An entry's key is `collection/id`."""

    kind = "qdrant-server"
    name = "Qdrant"
    tried = Trial("stand-in", "over qdrant-client 1.21 in local mode, with mem0's search")
    burial = "Deletes the point"
    caution = "mem0's history and its collection of entities are not changed."
    example_urls = ("http://localhost:6333", "http://localhost:6333/collections/COLLECTION")
    own_path = "/collections(?:/(?P<part>[^/]+).*)?"
    token_variable = "QDRANT_API_KEY"
    token_header = ("api-key", "{}")
    url_variables = ("QDRANT_URL", "MEM0_QDRANT_URL")
    part_variables = ("COLLECTION_NAME", "MEM0_COLLECTION")
    mcp_name = "mem0-mcp-selfhosted"

    @classmethod
    def answers_at(cls, anonymous: HttpClient) -> bool:
        return anonymous.text_at("/", "title").startswith("qdrant")

    def path_of_part(self, part: str) -> str:
        return f"/collections/{part}"

    def records(self) -> Iterator[tuple[str, Record]]:
        if self.part:
            collections = [self.part]
        else:
            listed = self.member(self.http.get("/collections"), "result", "collections")
            collections = [segment(collection["name"]) for collection in self.listed(listed, "name")]
        for collection in collections:
            yield from self._scroll(collection)

    def entry(self, key: str, record: Record) -> Entry | None:
        text = payload_text(record.get("payload"))
        return entry_from(payload_fields(record["payload"], text), key) if text else None

    def record(self, key: str) -> Record | None:
        collection, _, name = key.partition("/")
        # A point's id is a number or a UUID, and 32 digits are a UUID.
        point_id = int(name) if name.isdecimal() and len(name) < 32 else unquote(name)
        wanted = {"ids": [point_id], "with_payload": True, "with_vector": True}
        answer = self.http.send("POST", f"/collections/{collection}/points", wanted)
        return next(iter(self.listed(self.member(answer, "result"))), None)

    def masked(self, record: Record, masking: Masking) -> Record:
        return record | {"payload": masked_payload(record["payload"], masking)}

    def take_out(self, key: str, record: Record) -> None:
        self._write("POST", key, "/delete", record, [record["id"]])

    def put_back(self, key: str, record: Record) -> None:
        point = {"id": record["id"], "payload": record["payload"], "vector": record.get("vector") or {}}
        self._write("PUT", key, "", record, [point])

    def _write(self, method: str, key: str, action: str, record: Record, points: list[object]) -> None:
        shard = {"shard_key": record["shard_key"]} if record.get("shard_key") is not None else {}
        path = f"/collections/{key.partition('/')[0]}/points{action}?wait=true"
        self.http.send(method, path, {"points": points, **shard})

    def _scroll(self, collection: str) -> Iterator[tuple[str, Record]]:
        offsets: list[object] = [None]
        while True:
            wanted = {"limit": PAGE_SIZE, "offset": offsets[-1], "with_payload": True, "with_vector": False}
            page = self.http.send("POST", f"/collections/{collection}/points/scroll", wanted)
            points = self.listed(self.member(page, "result", "points"))
            following = page["result"].get("next_page_offset")
            if len(offsets) == 1 and points and not any(payload_text(one.get("payload")) for one in points):
                # A server may also hold millions of points that are no memories.
                if self.part:
                    self.notice = "Its points are neither mem0's nor mcp-server-qdrant's, and were not read."
                return
            if following is not None and following in offsets:
                self.partial = f"the server gave the same page of {unquote(collection)} twice."
                return
            yield from ((f"{collection}/{segment(point['id'])}", point) for point in points)
            if following is None:
                return
            offsets.append(following)
