"""Cypher queries to FalkorDB, which speaks the Redis protocol."""

from functools import cached_property
from typing import Any

from curator.errors import RefusedError, SourceError
from curator.sources.remote import http
from curator.sources.remote.address import Address

DEFAULT_PORT = 6379

# The types of the values in a compact answer.
_NULL, _STRING, _INTEGER, _BOOLEAN, _DOUBLE, _ARRAY, _MAP, _VECTOR = 1, 2, 3, 4, 5, 6, 10, 12


class FalkorDB:
    def __init__(self, address: Address, user: str, password: str, access_remedy: str) -> None:
        self._address = address
        self._login = {"username": user or None, "password": password or None}
        self._access_remedy = access_remedy

    def graphs(self) -> list[str]:
        return sorted(self._command("GRAPH.LIST"))

    def read(self, graph: str, query: str, **parameters: object) -> list[list[Any]]:
        answer = self._command("GRAPH.RO_QUERY", graph, _with_parameters(query, parameters), "--compact")
        return [[_value(*cell) for cell in row] for row in answer[1]]

    def write(self, graph: str, query: str, **parameters: object) -> int:
        """Return how many rows the query gave."""
        return len(self._command("GRAPH.QUERY", graph, _with_parameters(query, parameters), "--compact")[1])

    @cached_property
    def _connection(self) -> Any:
        try:
            from redis import Redis
            from redis.backoff import NoBackoff
            from redis.retry import Retry
        except ImportError:
            remedy = 'Run `pip install ".[graphiti]"` in a clone of memcurate.'
            raise SourceError("Graphiti needs an extra that is not installed", remedy) from None
        settings: dict[str, Any] = {
            "host": self._address.host,
            "port": self._address.port or DEFAULT_PORT,
            "ssl": self._address.scheme in ("rediss", "falkors"),
            **self._login,
            "socket_timeout": http.TIMEOUT_SECONDS,
            "retry": Retry(NoBackoff(), 0),  # A write that may have arrived is not sent again.
        }
        return Redis(**settings, protocol=2, decode_responses=True, encoding_errors="replace")

    def _command(self, *words: str) -> Any:
        connection, url = self._connection, self._address.origin
        from redis import exceptions

        try:
            return connection.execute_command(*words)
        except (exceptions.AuthenticationError, exceptions.NoPermissionError):
            raise SourceError(f"{url} refused access", self._access_remedy) from None
        except exceptions.ResponseError as error:
            if str(error).startswith("unknown command"):
                raise SourceError(f"{url} is Redis without FalkorDB", "Name Graphiti's database.") from None
            failure = RefusedError if words[0] == "GRAPH.QUERY" else SourceError  # Other writes may succeed.
            raise failure(
                f"{url} answered: {error}", "Check the graph's name, and the server's log."
            ) from None
        except exceptions.RedisError as error:
            remedy = "Check the URL, and that the server is running."
            raise SourceError(f"Cannot reach {url}: {error}", remedy) from None


def _value(kind: int, value: Any) -> Any:
    if kind in (_NULL, _STRING, _INTEGER):
        return value
    if kind == _BOOLEAN:
        return value == "true"
    if kind == _DOUBLE:
        return float(value)
    if kind == _ARRAY:
        return [_value(*item) for item in value]
    if kind == _MAP:
        return {name: _value(*item) for name, item in zip(value[::2], value[1::2], strict=True)}
    if kind == _VECTOR:
        return list(map(float, value))
    return NotImplemented  # Such as a point or a date, which Graphiti itself never writes.


def _with_parameters(query: str, parameters: dict[str, object]) -> str:
    return " ".join(["CYPHER", *(f"{name}={literal(value)}" for name, value in parameters.items()), query])


def literal(value: object) -> str:
    """Write a parameter. FalkorDB takes them only as Cypher, in front of the query."""
    if value is None:
        return "null"
    if isinstance(value, bool | int | float):
        return repr(value).lower().replace("e+", "e")
    if isinstance(value, str) and "\0" not in value:
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict) and not any("`" in name for name in value):
        return "{" + ", ".join(f"`{name}`: {literal(inner)}" for name, inner in value.items()) + "}"
    raise RefusedError("It has a property that memcurate could not write back", "Delete it with Graphiti.")
