"""HeurChain's broker. It cannot delete, but its search skips a key whose text is empty."""

from collections.abc import Iterator
from http import HTTPStatus

from curator.model.entry import Entry
from curator.sources.base import Trial
from curator.sources.fields import entry_from, project_in_tags
from curator.sources.remote.edit import Record
from curator.sources.remote.http import HttpClient, RejectedError
from curator.sources.remote.server import ServerSource

_BOOKKEEPING = ("meta:", "tags:", "namespaces:")
_SESSIONS = ("session:", "agent:")
"""The broker tracks sessions under these. Unlike a stored memory, such a key has no `meta:` beside it."""


class HeurChain(ServerSource):
    """The long-term tier. An entry's key is the broker's own."""

    kind = "heurchain"
    name = "HeurChain"
    tried = Trial("program", "the broker of May 2026")
    burial = "Stores an empty text under the key"
    caution = "HeurChain's working tier is a folder of Markdown files, which the broker does not list."
    example_urls = ("http://localhost:3012",)
    url_variables = ("HEURCHAIN_URL",)
    mcp_name = "heurchain"
    can_rewrite = True

    @classmethod
    def answers_at(cls, anonymous: HttpClient) -> bool:
        return bool(anonymous.text_at("/health", "backends", "ori_vault", "status"))

    def records(self) -> Iterator[tuple[str, Record]]:
        keys = self.http.get("/keys", prefix="*")
        if not isinstance(keys, list) or not all(isinstance(key, str) for key in keys):
            raise self.strange_answer()
        stored = {key.removeprefix("meta:") for key in keys if key.startswith("meta:")}
        for key in keys:
            if key.startswith(_BOOKKEEPING) or (key.startswith(_SESSIONS) and key not in stored):
                continue
            try:
                if record := self._get(key, "longterm"):
                    yield key, record
            except RejectedError as error:
                # It fails on a key that holds no text, which another user of its Redis may have made.
                if error.status != HTTPStatus.INTERNAL_SERVER_ERROR or key in stored:
                    raise

    def entry(self, key: str, record: Record) -> Entry | None:
        fields = {name: record.get(name) for name in ("content", "tags", "updated_at")}
        return entry_from(fields | {"project": project_in_tags(record.get("tags"))}, key)

    def record(self, key: str) -> Record | None:
        """A memory that was promoted, or stored in both tiers, has a twin that search would go on serving."""
        record, twin = self._get(key, "longterm"), self._get(key, "working")
        if record and twin and str(twin.get("content")).strip() == str(record.get("content")).strip():
            return record | {"tier": "both"}
        return record

    def take_out(self, key: str, record: Record) -> None:
        self.overwrite(key, record | {"content": ""})

    def put_back(self, key: str, record: Record) -> None:
        self.overwrite(key, record)

    def overwrite(self, key: str, record: Record) -> None:
        fields = {
            name: record[name] for name in ("content", "tags", "source") if record.get(name) is not None
        }
        self.http.send("POST", "/store", {"key": key, "tier": record.get("tier", "longterm"), **fields})

    def _get(self, key: str, tier: str) -> Record | None:
        return self.found(self.http.get_if_present("/get", key=key, tier=tier))
