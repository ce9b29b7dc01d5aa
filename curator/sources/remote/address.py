"""A server's URL, taken apart so that its credentials are never stored or shown."""

from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from curator.errors import SourceError


@dataclass(frozen=True, slots=True)
class Address:
    scheme: str
    host: str
    port: int | None
    path: str
    """It is percent-encoded, and does not end in a slash."""
    query: dict[str, str] = field(repr=False)
    user: str = field(repr=False)
    password: str = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> "Address":
        try:
            parts = urlsplit(url.strip())
            if not parts.hostname or not parts.hostname.isprintable() or " " in parts.hostname:
                raise ValueError
            return cls(
                scheme=parts.scheme,
                host=parts.hostname,
                port=parts.port,
                path=quote(parts.path, safe="/%").rstrip("/"),
                query=dict(parse_qsl(parts.query)),
                user=unquote(parts.username or ""),
                password=unquote(parts.password or ""),
            )
        except ValueError:
            raise SourceError("That is not a valid URL", "Write it as http://HOST:PORT.") from None

    @property
    def origin(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}" if self.port is None else f"{self.scheme}://{host}:{self.port}"


def segment(name: object) -> str:
    """Return a name as one segment of a path. Dots are encoded too, so that `..` cannot leave its place."""
    encoded = quote(str(name), safe="", errors="replace")
    return encoded.replace(".", "%2E") if encoded in (".", "..") else encoded
