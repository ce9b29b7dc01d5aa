"""Hindsight, whose facts can be invalidated and edited where they stand."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from curator.errors import RefusedError
from curator.model.entry import Entry
from curator.sources.base import Trial
from curator.sources.fields import entry_from, project_in_tags
from curator.sources.remote.address import Address, segment
from curator.sources.remote.edit import Record
from curator.sources.remote.http import HttpClient
from curator.sources.remote.server import PAGE_SIZE, ServerSource

_BANKS = "/v1/default/banks"


class Hindsight(ServerSource):
    """One bank, or all of a server's. An entry's key is `bank/id`."""

    kind = "hindsight"
    name = "Hindsight"
    tried = Trial("program", "1.2.0")
    burial = "Invalidates the fact"
    caution = "Hindsight keeps the original wording in the document that a fact came from."
    example_urls = ("http://localhost:8888", f"http://localhost:8888{_BANKS}/BANK")
    own_path = f"{_BANKS}(?:/(?P<part>[^/]+).*)?"
    token_variable = "HINDSIGHT_API_KEY"
    url_variables = ("HINDSIGHT_API_URL",)
    mcp_name = "hindsight"
    can_rewrite = True
    erases = False
    text_field = "text"
    hiding_fields = ("state",)

    @classmethod
    def answers_at(cls, anonymous: HttpClient) -> bool:
        """Its list of banks may ask for a token, so it is tried after the servers that give their names."""
        status = anonymous.status_of(f"{_BANKS}?limit=1&offset=0")
        return status in (HTTPStatus.OK, HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)

    @classmethod
    def url_beside(cls, mcp_url: str | None) -> str:
        """Its MCP server is a part of it, at `/mcp` or `/mcp/BANK`."""
        if mcp_url is None:
            return super().url_beside(None)
        address = Address.parse(mcp_url)
        prefix, _, bank = address.path.partition("/mcp")
        return address.origin + prefix + _BANKS + bank

    @property
    def access_remedy(self) -> str:
        return f"{super().access_remedy} If it is not Hindsight, say what it is with --map server=KIND."

    def path_of_part(self, part: str) -> str:
        return f"{_BANKS}/{part}"

    def records(self) -> Iterator[tuple[str, Record]]:
        for bank in [self.part] if self.part else self._banks():
            for fact in self._list(f"/{bank}/memories/list", "items", "id"):
                yield f"{bank}/{segment(fact['id'])}", fact

    def entry(self, key: str, record: Record) -> Entry | None:
        if record.get("state") not in (None, "valid"):
            return None
        bank = None if self.part else unquote(key.partition("/")[0])
        fields = {
            "content": record.get("text"),
            "type": _fact_type(record),
            "tags": record.get("tags"),
            "project": project_in_tags(record.get("tags")) or bank,
            "scope": "derived" if _fact_type(record) == "observation" else None,
            "created_at": record.get("mentioned_at"),
            "updated_at": record.get("updated_at"),
        }
        return entry_from(fields, key)

    def record(self, key: str) -> Record | None:
        return self.found(self.http.get_if_present(_BANKS + _path_of(key)))

    def check_changeable(self, record: Record) -> None:
        if _fact_type(record) == "observation":
            cause = "Hindsight derived it from other facts, and lets nobody change it"
            raise RefusedError(cause, "Bury the facts that it rests on.")

    def take_out(self, key: str, record: Record) -> None:
        self.request("PATCH", _path_of(key), {"state": "invalidated", "reason": "Retired with memcurate"})

    def put_back(self, key: str, record: Record) -> None:
        self.request("PATCH", _path_of(key), {"state": "valid"})

    def overwrite(self, key: str, record: Record) -> None:
        self.request("PATCH", _path_of(key), {"text": record["text"]})

    def request(self, method: str, path: str, body: object = None) -> dict[str, Any]:
        """`path` is below the server's list of banks."""
        answer = self.http.send(method, _BANKS + path, body)
        if not isinstance(answer, dict):
            raise self.strange_answer()
        return answer

    def _banks(self) -> list[str]:
        return [segment(bank["bank_id"]) for bank in self._list("", "banks", "bank_id")]

    def _list(self, path: str, listing: str, id_field: str) -> Iterator[Record]:
        def page_at(offset: int) -> tuple[Any, object]:
            page = self.request("GET", f"{path}?limit={PAGE_SIZE}&offset={offset}")
            return page.get(listing), page.get("total")

        return self.pages(page_at, id_field)


def _path_of(key: str) -> str:
    return "/" + key.replace("/", "/memories/")


def _fact_type(record: Record) -> object:
    """A list and a single fact name it differently."""
    return record.get("fact_type") or record.get("type")
