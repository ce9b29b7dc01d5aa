"""What memory servers have in common. A subclass says how to list, read and write the records of one program."""

import os
import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

from curator.errors import SourceError
from curator.model.entry import Entry
from curator.sources.base import Source, SourceEdit, Stash, Trial
from curator.sources.remote.address import Address, segment
from curator.sources.remote.edit import Record, RecordWriter, ServerEdit
from curator.sources.remote.http import HttpClient
from curator.text.file_changes import StagedFiles

PAGE_SIZE = 500


class ServerSource(Source, RecordWriter):
    name: ClassVar[str]
    """The program's name, as its makers write it."""
    tried: ClassVar[Trial]
    burial: ClassVar[str]
    """This tells the manual's reader what a burial does."""
    example_urls: ClassVar[tuple[str, ...]]
    schemes: ClassVar[tuple[str, ...]] = ("http", "https")
    own_path: ClassVar[str | None] = None
    """A pattern for the end of a URL that only this program has. Its group `part` names one bank or collection."""
    token_variable: ClassVar[str | None] = None
    token_header: ClassVar[tuple[str, str]] = ("Authorization", "Bearer {}")
    url_variables: ClassVar[tuple[str, ...]] = ()
    """An MCP server's settings give the URL in one of these variables."""
    part_variables: ClassVar[tuple[str, ...]] = ()
    """They give the name of its collection in one of these."""
    mcp_name: ClassVar[str | None] = None
    """An MCP server with this in its name or command uses the program, even if it sets no URL."""

    def __init__(self, url: str) -> None:
        self.address = Address.parse(url)
        own = self.own_ending(self.address)
        self.root = self.address.origin + self.address.path[: own.start() if own else None]
        self.part: str | None = own.groupdict().get("part") if own else None
        self.needs_consent = not self.read_only and not self.tried.met_the_program
        location = self.root + self.path_of_part(self.part) if self.part else self.root
        super().__init__(location, self.kind, {"server": self.kind})

    @classmethod
    def own_ending(cls, address: Address) -> re.Match[str] | None:
        return re.search(f"(?:{cls.own_path})$", address.path) if cls.own_path else None

    @classmethod
    def answers_at(cls, anonymous: HttpClient) -> bool:
        """Tell whether the server is this program. No token is sent before that is known."""
        return False

    @classmethod
    def url_beside(cls, mcp_url: str | None) -> str:
        """Return the server's likely URL: its usual port, on the host of its MCP server."""
        usual = Address.parse(cls.example_urls[0])
        return replace(usual, host=Address.parse(mcp_url).host).origin if mcp_url else usual.origin

    def location_of_part(self, name: str) -> str:
        return self.root + self.path_of_part(segment(name))

    def path_of_part(self, part: str) -> str:
        return f"/{part}"

    @abstractmethod
    def records(self) -> Iterator[tuple[str, Record]]:
        """Yield every record with its key, and set `partial` if the server does not give them all."""

    def fingerprint(self) -> None:
        return None

    def read(self) -> Iterator[Entry]:
        self.partial = None
        for key, record in self.records():
            if entry := self.entry(key, record):
                yield entry

    def read_back(self, keys: Collection[str]) -> Iterator[Entry]:
        for key in keys:
            if (record := self.record(key)) and (entry := self.entry(key, record)):
                yield entry

    def check_writable(self) -> None:
        """Only a request can tell."""

    def edit(
        self, held: Sequence[Stash], staged: StagedFiles | None = None
    ) -> AbstractContextManager[SourceEdit]:
        return super().edit(held) if self.read_only else nullcontext(ServerEdit(self))

    @property
    def token(self) -> str:
        """A token in the URL serves for one command, since it is not remembered."""
        in_url = self.address.password or self.address.user
        return (in_url or os.environ.get(self.token_variable or "", "")).strip()

    @property
    def access_remedy(self) -> str:
        if self.token_variable:
            return f"Set {self.token_variable} to a valid token."
        return "Name a URL that needs no login."

    @cached_property
    def http(self) -> HttpClient:
        header, form = self.token_header
        return HttpClient(
            self.root, {header: form.format(self.token)} if self.token else {}, self.access_remedy
        )

    def member(self, answer: Any, *names: str) -> Any:
        """Return what an answer must hold under these nested names."""
        for name in names:
            if not isinstance(answer, dict) or name not in answer:
                raise self.strange_answer()
            answer = answer[name]
        return answer

    def listed(self, records: Any, id_field: str = "id") -> list[Record]:
        """Check that a part of an answer is a list of records."""
        if not isinstance(records, list):
            raise self.strange_answer()
        if not all(isinstance(record, dict) and id_field in record for record in records):
            raise self.strange_answer()
        return records

    def found(self, answer: Any) -> Record | None:
        """Check that an answer is one record, or none."""
        if answer is not None and not isinstance(answer, dict):
            raise self.strange_answer()
        return answer

    def strange_answer(self) -> SourceError:
        return SourceError(f"{self.root} does not answer as {self.name} does", "Check the URL.")

    def pages(self, page_at: Callable[[int], tuple[Any, object]], id_field: str = "id") -> Iterator[Record]:
        """Yield each record once. `page_at` is given an offset, and returns records and the server's total.

        A server may give smaller pages than were asked for, so only its total says when to stop.
        """
        seen: set[str] = set()
        offset, earlier_total = 0, 0
        while True:
            records, total = page_at(offset)
            before = len(seen)
            for record in self.listed(records, id_field):
                if str(record[id_field]) not in seen:
                    seen.add(str(record[id_field]))
                    yield record
            offset += len(records)
            if isinstance(total, int):
                if total < earlier_total:  # Each deletion moves an unread record onto a page already read.
                    self.partial = "records were deleted while the list was read. Scan again."
                earlier_total = total
                if len(seen) >= total:
                    return
            if len(seen) == before:
                if isinstance(total, int):
                    self.partial = f"the server listed only {len(seen):,} of {total:,} records. Scan again."
                elif records:
                    self.partial = f"the server listed the same {len(seen):,} records for every page."
                return
