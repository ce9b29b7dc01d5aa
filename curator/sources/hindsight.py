"""A Hindsight server, over its REST API. It is contacted only at a URL that the person has named."""

import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from curator.errors import RefusedError, SourceError
from curator.model.entry import Entry
from curator.model.memory import text_hash
from curator.sources.base import Source, SourceEdit, Stash
from curator.sources.fields import entry_from, project_in_tags
from curator.text.file_changes import StagedFiles
from curator.text.masking import NO_ANSWERS, Masking

TOKEN_VARIABLE = "HINDSIGHT_API_KEY"
TIMEOUT_SECONDS = 20.0
PAGE_SIZE = 500
MAX_REPLY_BYTES = 64 * 1024 * 1024

_PATH = re.compile(r"(?P<prefix>.*?)(?:/v1/default/banks(?:/(?P<bank>[^/]+).*)?)?/*")


class Hindsight(Source):
    """One bank, or all of a server's. An entry's key is `bank/id`."""

    kind = "hindsight"
    can_rewrite = True
    erases = False
    caution = "Hindsight keeps the original wording in the document that a fact came from."

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            self._address = (parts.hostname or "", parts.port)
            path = _PATH.fullmatch(quote(parts.path, safe="/%"))
            if not parts.hostname or path is None:
                raise ValueError
        except ValueError:
            raise SourceError("That is not a valid URL", "Write it as http://HOST:PORT.") from None
        self._secure = parts.scheme.lower() == "https"
        self._token = unquote(parts.password or parts.username or "") or os.environ.get(TOKEN_VARIABLE)
        self._banks = f"{path['prefix']}/v1/default/banks"
        self._bank = path["bank"]
        server = f"{parts.scheme.lower()}://{parts.netloc.rpartition('@')[2]}"
        super().__init__(
            server + (f"{self._banks}/{self._bank}" if self._bank else path["prefix"]), self.kind
        )

    def fingerprint(self) -> None:
        return None

    def read(self) -> Iterator[Entry]:
        for bank in [self._bank] if self._bank else self._bank_names():
            for fact in self._pages(f"/{bank}/memories/list", "items", "id"):
                if entry := self._entry(bank, fact):
                    yield entry

    def check_writable(self) -> None:
        """Only a request can tell."""

    def edit(
        self, held: Sequence[Stash], staged: StagedFiles | None = None
    ) -> AbstractContextManager[SourceEdit]:
        return nullcontext(_HindsightEdit(self))

    def request(self, method: str, path: str, body: object = None) -> dict[str, Any]:
        """`path` is below the server's list of banks. No redirect is followed, so the token stays here."""
        headers = {"Accept": "application/json", "Content-Type": "application/json"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token.strip()}"
        try:
            connection = (HTTPSConnection if self._secure else HTTPConnection)(
                *self._address, timeout=TIMEOUT_SECONDS
            )
            try:
                connection.request(method, self._banks + path, json.dumps(body) if body else None, headers)
                reply = connection.getresponse()
                self._check_status(reply.status)
                document = json.loads(_body_of(reply))
            finally:
                connection.close()
        except TimeoutError:
            cause = f"{self.location} did not answer within {TIMEOUT_SECONDS:g} seconds"
            raise SourceError(cause, "Check the server, then try again.") from None
        except OSError as error:
            cause = f"Cannot reach {self.location}: {error.strerror or 'the connection broke'}"
            raise SourceError(cause, "Check the URL, and that the server is running.") from None
        except (HTTPException, ValueError, RecursionError):
            document = None
        if not isinstance(document, dict):
            raise self._not_hindsight()
        return document

    def _check_status(self, status: int) -> None:
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise SourceError(f"{self.location} refused access", f"Set {TOKEN_VARIABLE} to a valid token.")
        if status != HTTPStatus.OK:
            remedy = "Check that the URL names a Hindsight server, or one of its banks."
            raise SourceError(f"{self.location} answered with status {status}", remedy)

    def _not_hindsight(self) -> SourceError:
        return SourceError(f"{self.location} does not answer as Hindsight does", "Check the URL.")

    def _bank_names(self) -> list[str]:
        return [quote(str(bank["bank_id"]), safe="") for bank in self._pages("", "banks", "bank_id")]

    def _pages(self, path: str, listing: str, id_field: str) -> Iterator[dict[str, Any]]:
        """A server may give smaller pages than were asked for, so only its total says when to stop."""
        seen: set[str] = set()
        offset = 0
        while True:
            page = self.request("GET", f"{path}?limit={PAGE_SIZE}&offset={offset}")
            items, total, before = page.get(listing), page.get("total"), len(seen)
            if not isinstance(items, list) or not all(
                isinstance(one, dict) and id_field in one for one in items
            ):
                raise self._not_hindsight()
            for item in items:
                if str(item[id_field]) not in seen:
                    seen.add(str(item[id_field]))
                    yield item
            offset += len(items)
            if isinstance(total, int) and len(seen) >= total:
                return
            if len(seen) == before:
                if not isinstance(total, int):
                    return
                cause = (
                    f"{self.location} listed only {len(seen):,} of {total:,} records, so the list is partial"
                )
                raise SourceError(cause, "Scan again; it may have changed meanwhile.")

    def _entry(self, bank: str, fact: dict[str, Any]) -> Entry | None:
        if fact.get("state", "valid") != "valid":
            return None
        record = {
            "content": fact.get("text"),
            "type": fact.get("fact_type"),
            "tags": fact.get("tags"),
            "project": project_in_tags(fact.get("tags")) or (None if self._bank else unquote(bank)),
            "created_at": fact.get("mentioned_at"),
            "updated_at": fact.get("updated_at"),
        }
        entry = entry_from(record, f"{bank}/{quote(str(fact['id']), safe='')}")
        if entry:
            entry.scope = "derived" if fact.get("fact_type") == "observation" else None
        return entry


class _HindsightEdit(SourceEdit):
    """The server has no transactions: each change is one request, and a later run sends what is left."""

    def __init__(self, server: Hindsight) -> None:
        self.server = server
        self.entries = {entry.key: entry for entry in server.read()}
        self.patches: list[tuple[str, dict[str, str]]] = []

    def find(self, key: str) -> Entry | None:
        return self.entries.get(key)

    def remove(self, key: str, masking: Masking = NO_ANSWERS) -> Stash:
        self._patch(key, state="invalidated", reason="Retired with memcurate")
        return {"key": key}

    def replace(self, key: str, text: str, masking: Masking = NO_ANSWERS) -> Stash:
        old = self.entries[key].content
        kept = masking.for_stash(old)
        self._patch(key, text=text)
        return {"key": key, "text": kept, "masked": kept != old, "replacement": text_hash(text)}

    def mask(self, key: str, masking: Masking = NO_ANSWERS) -> None:
        self._patch(key, text=masking.for_origin(self.entries[key].content))

    def restore(self, stash: Stash) -> None:
        current = self.entries.get(stash["key"])
        if current and current.raw_hash != stash.get("replacement"):
            raise RefusedError("The server holds another text in its place now", "Scan, and review that one.")
        if current is None:
            self._patch(stash["key"], state="valid")
        if "text" in stash:
            self._patch(stash["key"], text=stash["text"])

    def commit(self) -> None:
        for key, fields in self.patches:
            self.server.request("PATCH", "/" + key.replace("/", "/memories/"), fields)

    def _patch(self, key: str, **fields: str) -> None:
        if key in self.entries and self.entries[key].scope == "derived":
            cause = "Hindsight derived it from other facts, and lets nobody change it"
            raise RefusedError(cause, "Bury the facts that it rests on.")
        self.patches.append((key, fields))


def _body_of(reply: HTTPResponse) -> bytes:
    """A socket's timeout is for each read, so a server that trickles needs a deadline as well."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    body = bytearray()
    while chunk := reply.read1(1 << 16):
        body += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(body) > MAX_REPLY_BYTES:
            raise ValueError("the reply is too long")
    return bytes(body)
