"""mem0's self-hosted server, which hides a memory that is past its expiry date."""

from collections.abc import Iterator
from urllib.parse import urlencode

from curator.model.entry import Entry
from curator.sources.base import Trial
from curator.sources.fields import entry_from
from curator.sources.payloads import payload_fields
from curator.sources.remote.address import segment
from curator.sources.remote.edit import Record
from curator.sources.remote.http import HttpClient
from curator.sources.remote.server import ServerSource

MOST_LISTED = 1000
"""The server lists no more than this, and has no paging."""

_SCOPES = ("user_id", "agent_id", "run_id")
_LONG_AGO = "2000-01-01"


class Mem0Server(ServerSource):
    """The memories of one user, agent or run or, with an administrator's key, of all."""

    kind = "mem0-server"
    name = "mem0"
    tried = Trial("program", "the server of August 2026, with mem0 2.2.1")
    burial = "Sets a past `expiration_date`"
    caution = (
        "mem0's history keeps every earlier wording, and an administrator's list shows expired memories too."
    )
    example_urls = ("http://localhost:8888", "http://localhost:8888/memories?user_id=USER")
    own_path = "/memories"
    token_variable = "MEM0_API_KEY"
    token_header = ("X-API-Key", "{}")
    url_variables = ("MEM0_BASE_URL", "MEM0_API_URL")
    can_rewrite = True
    erases = False
    text_field = "memory"
    hiding_fields = ("expiration_date",)

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._scope = {name: self.address.query[name] for name in _SCOPES if name in self.address.query}
        if self._scope:
            self.location = f"{self.root}/memories?{urlencode(self._scope)}"

    @classmethod
    def answers_at(cls, anonymous: HttpClient) -> bool:
        return anonymous.text_at("/openapi.json", "info", "title").startswith("Mem0")

    @property
    def access_remedy(self) -> str:
        return f"Set MEM0_API_KEY. Unless it is an administrator's, name {self.root}/memories?user_id=USER."

    def records(self) -> Iterator[tuple[str, Record]]:
        # Expired memories are asked for too, since only the whole count shows whether the list was cut.
        answer = self.http.get("/memories", **self._scope, top_k=MOST_LISTED, show_expired="true")
        memories = self.listed(self.member(answer, "results"))
        if len(memories) >= MOST_LISTED:
            self.partial = (
                f"mem0 lists at most {MOST_LISTED:,} memories. Name one user, agent or run at a time, as in "
                f"{self.root}/memories?user_id=USER, or name the Qdrant server behind it."
            )
        return ((segment(memory["id"]), memory) for memory in memories)

    def entry(self, key: str, record: Record) -> Entry | None:
        return entry_from(payload_fields(record, record.get("memory")), key)

    def record(self, key: str) -> Record | None:
        return self.found(self.http.get_if_present(f"/memories/{key}"))

    def take_out(self, key: str, record: Record) -> None:
        self.http.send("PUT", f"/memories/{key}", {"expiration_date": _LONG_AGO})

    def put_back(self, key: str, record: Record) -> None:
        self.http.send("PUT", f"/memories/{key}", {"expiration_date": record["expiration_date"]})

    def overwrite(self, key: str, record: Record) -> None:
        self.http.send("PUT", f"/memories/{key}", {"text": record["memory"]})
