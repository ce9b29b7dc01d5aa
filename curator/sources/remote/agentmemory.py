"""agentmemory with its engine. It holds memories and lessons, and reports a failure with status 200."""

from collections.abc import Iterator
from typing import Any

from curator.errors import RefusedError, SourceError
from curator.model.entry import Entry
from curator.sources.base import Trial
from curator.sources.columns import is_live
from curator.sources.fields import entry_from
from curator.sources.remote.address import segment
from curator.sources.remote.edit import Record
from curator.sources.remote.http import HttpClient, RejectedError
from curator.sources.remote.server import ServerSource

_PAGE_SIZE = 5000
"""This is the most that it gives, and it goes through all memories for each page."""
_MOST_LESSONS = 100_000
_TITLE_LENGTH = 80
_LESSON = "lessons/"


class AgentMemoryServer(ServerSource):
    """An entry's key is `memories/id` or `lessons/id`."""

    kind = "agentmemory-server"
    name = "agentmemory"
    tried = Trial("program", "the worker of 0.9.29, on a stand-in for its engine")
    burial = "Forgets the memory, or marks the lesson as deleted"
    caution = (
        "agentmemory's observations and session summaries may repeat a memory, "
        "and it keeps the text of a deleted lesson."
    )
    example_urls = ("http://localhost:3111",)
    own_path = "/agentmemory(?:/(?:memories|lessons|export|livez))?"
    token_variable = "AGENTMEMORY_SECRET"
    url_variables = ("AGENTMEMORY_URL",)
    mcp_name = "agentmemory"
    can_rewrite = True

    @classmethod
    def answers_at(cls, anonymous: HttpClient) -> bool:
        return anonymous.text_at("/agentmemory/livez", "service") == "agentmemory"

    def records(self) -> Iterator[tuple[str, Record]]:
        for memory in self.pages(self._page_at):
            yield f"memories/{segment(memory['id'])}", memory
        yield from self._lessons()

    def entry(self, key: str, record: Record) -> Entry | None:
        fields = {
            "content": record.get("content"),
            "title": record.get("title"),
            "type": record.get("type"),
            "confidence": record.get("confidence"),
            "project": record.get("project"),
            "tags": record.get("concepts") or record.get("tags"),
            "paths": record.get("files"),
            "created_at": record.get("createdAt"),
            "updated_at": record.get("updatedAt"),
            "expires_at": record.get("forgetAfter"),
        }
        return entry_from(fields, key) if record.get("isLatest") is not False and is_live(fields) else None

    def record(self, key: str) -> Record | None:
        if key.startswith(_LESSON):
            return dict(self._lessons()).get(key)
        answer = self.http.get_if_present(f"/agentmemory/{key}")
        return None if answer is None else self.found(self.member(answer, "memory"))

    def with_text(self, record: Record, text: str) -> Record:
        title = {"title": text[:_TITLE_LENGTH]} if "title" in record else {}
        return record | {"content": text, **title}

    def check_changeable(self, record: Record) -> None:
        if record.get("imageRef"):
            cause = "agentmemory would erase its image, which memcurate could not put back"
            raise RefusedError(cause, "Have the agent forget it.")

    def take_out(self, key: str, record: Record) -> None:
        if key.startswith(_LESSON):
            self._post("lessons/delete", {"lessonId": record["id"]})
        else:
            self._post("forget", {"memoryId": self.member(record, "id")})

    def put_back(self, key: str, record: Record) -> None:
        # A deleted lesson is still there, and would be skipped.
        self._import(key, record, "merge" if key.startswith(_LESSON) else "skip")

    def overwrite(self, key: str, record: Record) -> None:
        """A record that is merely written over is still found by its old words."""
        self.take_out(key, record)
        try:
            self.put_back(key, record)
        except (RefusedError, RejectedError) as error:
            raise SourceError(error.cause, "Run apply again, to finish the replacement.") from None

    def overwrite_at_once(self, key: str, record: Record) -> None:
        self._import(key, record, "merge")

    def _page_at(self, offset: int) -> tuple[Any, object]:
        page = self.http.get(
            "/agentmemory/memories", latest="true", agentId="*", limit=_PAGE_SIZE, offset=offset
        )
        return self.member(page, "memories"), page.get("total")

    def _lessons(self) -> Iterator[tuple[str, Record]]:
        # It gives 50 unless it is asked for more, and has no paging. Early versions have no lessons.
        answer = self.http.get_if_present("/agentmemory/lessons", limit=_MOST_LESSONS)
        lessons = [] if answer is None else self.listed(self.member(answer, "lessons"))
        if len(lessons) >= _MOST_LESSONS:
            self.partial = f"only the first {_MOST_LESSONS:,} lessons were read."
        return ((_LESSON + segment(lesson["id"]), lesson) for lesson in lessons)

    def _import(self, key: str, record: Record, strategy: str) -> None:
        nothing = {"version": "0.9.0", "sessions": [], "summaries": [], "observations": {}, "memories": []}
        self._post(
            "import", {"strategy": strategy, "exportData": nothing | {key.partition("/")[0]: [record]}}
        )

    def _post(self, action: str, body: Record) -> None:
        answer = self.http.send("POST", f"/agentmemory/{action}", body)
        if not self.member(answer, "success"):
            raise RefusedError(f"agentmemory turned it down: {answer.get('error')}", "See the server's log.")
