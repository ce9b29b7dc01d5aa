"""Cognee, whose unit is a whole document. The facts that it draws from them are not read."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from curator.model.entry import Entry
from curator.model.memory import MAX_CONTENT_LENGTH
from curator.sources.base import Trial
from curator.sources.fields import entry_from
from curator.sources.remote.address import segment
from curator.sources.remote.edit import Record
from curator.sources.remote.http import HttpClient, RejectedError
from curator.sources.remote.server import PAGE_SIZE, ServerSource
from curator.text.decoding import decode

_DATASETS = "/api/v1/datasets"
_DEFAULT_DATASET = "main_dataset"


class Cognee(ServerSource):
    """One dataset, or all that the key may read. An entry's key is `dataset/id`."""

    kind = "cognee"
    name = "Cognee"
    tried = Trial("program", "1.6.6, for reading")
    burial = "None"
    read_only = (
        "a document that is put back is found again only after a language model has processed it; "
        "delete it with Cognee itself"
    )
    example_urls = ("http://localhost:8000", f"http://localhost:8000{_DATASETS}/ID")
    own_path = "/api/v1(?:/datasets(?:/(?P<part>[^/]+).*)?)?"
    token_variable = "COGNEE_API_KEY"
    token_header = ("X-Api-Key", "{}")
    url_variables = ("COGNEE_SERVICE_URL", "COGNEE_API_URL")

    @classmethod
    def answers_at(cls, anonymous: HttpClient) -> bool:
        return anonymous.text_at("/", "message") == "Hello, World, I am alive!"

    def path_of_part(self, part: str) -> str:
        return f"{_DATASETS}/{part}"

    def records(self) -> Iterator[tuple[str, Record]]:
        names = {segment(one["id"]): one.get("name") for one in self.listed(self.http.get(_DATASETS))}
        unread = 0
        for dataset in [self.part] if self.part else names:
            path = f"{_DATASETS}/{dataset}/data"
            for document in self.pages(partial(self._page_at, path)):
                name = segment(document["id"])
                if not str(document.get("mimeType") or "text/").startswith("text/"):
                    continue
                if (text := self._text(f"{path}/{name}/raw")) is None:
                    unread += 1
                else:
                    yield f"{dataset}/{name}", document | {"text": text, "dataset": names.get(dataset)}
        if unread:
            self.partial = f"{unread:,} of its documents are too long for a memory, or have lost their file."

    def entry(self, key: str, record: Record) -> Entry | None:
        fields = {
            "content": record["text"],
            "project": None if record["dataset"] == _DEFAULT_DATASET else record["dataset"],
            "created_at": record.get("createdAt"),
            "updated_at": record.get("updatedAt"),
        }
        return entry_from(fields, key)

    def _page_at(self, path: str, offset: int) -> tuple[Any, object]:
        count = self.found(self.http.get_if_present(f"{path}/count")) or {}
        return self.http.get(path, limit=PAGE_SIZE, offset=offset), count.get("count")

    def _text(self, path: str) -> str | None:
        try:
            text = decode(self.http.exchange("GET", path), self.location).text
        except RejectedError:
            return None
        return text if len(text) <= MAX_CONTENT_LENGTH else None
