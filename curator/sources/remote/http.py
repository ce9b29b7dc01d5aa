"""The one HTTP client of all memory servers. It follows no redirect, so a token reaches only the named host."""

import json
import time
from collections.abc import Mapping
from functools import cached_property
from http import HTTPStatus
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from curator.errors import SourceError

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse, HTTPConnectionPool

TIMEOUT_SECONDS = 20.0
MAX_REPLY_BYTES = 64 * 1024 * 1024
RETRIES = 4
BACKOFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 10

_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_DENIED = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)


class UnreachableError(SourceError):
    """No connection could be made, or no answer came in time."""


class RejectedError(SourceError):
    """The server turned down one request, and may well take the next."""

    def __init__(self, url: str, status: int) -> None:
        super().__init__(f"{url} answered with status {status}", "Check the URL, and the server's log.")
        self.status = status


class HttpClient:
    def __init__(self, url: str, headers: Mapping[str, str] | None = None, access_remedy: str = "") -> None:
        """`url` holds no credentials, and every path is below it."""
        self.url = url
        self._headers = {"Accept": "application/json", "Content-Type": "application/json", **(headers or {})}
        self._access_remedy = access_remedy

    def get(self, path: str, **query: object) -> Any:
        return self.send("GET", f"{path}?{urlencode(query, errors='replace')}" if query else path)

    def get_if_present(self, path: str, **query: object) -> Any:
        """Return None for status 404."""
        try:
            return self.get(path, **query)
        except RejectedError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            return None

    def text_at(self, path: str, *names: str) -> str:
        """Return the text that an answer holds under these nested names. Any other answer gives an empty one."""
        try:
            value = self.get(path)
        except UnreachableError:
            raise
        except SourceError:
            return ""
        for name in names:
            value = value.get(name) if isinstance(value, dict) else None
        return value if isinstance(value, str) else ""

    def send(self, method: str, path: str, body: object = None) -> Any:
        """Return the answer's JSON value."""
        answer = self.exchange(method, path, body)
        try:
            return json.loads(answer)
        except (ValueError, RecursionError):
            raise SourceError(f"{self.url} does not answer with JSON", "Check the URL.") from None

    def status_of(self, path: str) -> int:
        return self._request("GET", path, None)[0]

    def exchange(self, method: str, path: str, body: object = None) -> bytes:
        status, answer = self._request(method, path, body)
        self._check_status(status)
        return answer

    def _request(self, method: str, path: str, body: object) -> tuple[int, bytes]:
        from urllib3 import exceptions  # Imported late: most commands contact no server.

        if not all(value.isascii() and value.isprintable() for value in self._headers.values()):
            raise SourceError(
                f"The token for {self.url} holds a character that none can", self._access_remedy
            )
        try:
            reply = self._pool.urlopen(
                method,
                "/" + (self.url + path).partition("://")[2].partition("/")[2],
                body=None if body is None else json.dumps(body),
                headers=self._headers,
                redirect=False,
                preload_content=False,
            )
            return reply.status, self._body_of(reply)
        except exceptions.HTTPError as error:
            raise self._explain(getattr(error, "reason", None) or error) from None

    @cached_property
    def _pool(self) -> "HTTPConnectionPool":
        import urllib3

        # A busy server has not carried the request out, so any method may be sent again. After a broken
        # connection nobody knows, and the next apply reads back what happened.
        retries = urllib3.Retry(
            total=RETRIES,
            connect=0,
            read=False,
            other=0,
            status_forcelist=_BUSY,
            allowed_methods=None,
            backoff_factor=BACKOFF_SECONDS,
            retry_after_max=LONGEST_WAIT_SECONDS,
            raise_on_status=False,
        )
        return urllib3.connection_from_url(self.url, timeout=TIMEOUT_SECONDS, retries=retries)

    def _body_of(self, reply: "BaseHTTPResponse") -> bytes:
        """A socket's timeout is for each read, so a server that trickles needs a deadline as well."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        body = bytearray()
        while chunk := reply.read1(1 << 16):
            body += chunk
            if time.monotonic() > deadline:
                reply.close()
                raise self._too_slow()
            if len(body) > MAX_REPLY_BYTES:
                reply.close()
                cause = f"An answer of {self.url} is over the limit of {MAX_REPLY_BYTES >> 20} MiB"
                raise SourceError(cause, "Name a smaller part of the server.")
        reply.release_conn()
        return bytes(body)

    def _check_status(self, status: int) -> None:
        if status in _DENIED:
            raise SourceError(f"{self.url} refused access", self._access_remedy)
        if status in _BUSY:
            cause = f"{self.url} answered with status {status}, also after {RETRIES} more tries"
            raise SourceError(cause, "Try again when it is less busy.")
        if HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
            cause = f"{self.url} answered with status {status}, and memcurate follows no redirect"
            raise SourceError(cause, "Name the URL at which the server itself answers.")
        if status >= HTTPStatus.BAD_REQUEST:
            raise RejectedError(self.url, status)

    def _explain(self, error: Exception) -> SourceError:
        from urllib3 import exceptions

        remedy = "Check the URL, and that the server is running."
        if isinstance(error, exceptions.NewConnectionError):
            reason = getattr(error.__cause__, "strerror", None) or "no connection could be made"
            return UnreachableError(f"Cannot reach {self.url}: {reason}", remedy)
        if isinstance(error, exceptions.TimeoutError):
            return self._too_slow()
        if isinstance(error, exceptions.SSLError):
            remedy = (
                "Check whether it speaks https. SSL_CERT_FILE names the certificate of a private authority."
            )
            return UnreachableError(f"Cannot reach {self.url} securely: {error}", remedy)
        return SourceError(f"The connection to {self.url} broke", remedy)

    def _too_slow(self) -> SourceError:
        cause = f"{self.url} did not answer within {TIMEOUT_SECONDS:g} seconds"
        return UnreachableError(cause, "Check the server, then try again.")
