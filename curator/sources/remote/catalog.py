"""The memory servers that memcurate knows, and how it tells which one a URL names."""

from collections.abc import Mapping

from curator.errors import SourceError
from curator.sources.remote.address import Address
from curator.sources.remote.agentmemory import AgentMemoryServer
from curator.sources.remote.cognee import Cognee
from curator.sources.remote.graphiti import Graphiti
from curator.sources.remote.heurchain import HeurChain
from curator.sources.remote.hindsight import Hindsight
from curator.sources.remote.http import HttpClient
from curator.sources.remote.mem0 import Mem0Server
from curator.sources.remote.qdrant import QdrantServer
from curator.sources.remote.server import ServerSource

SERVERS: tuple[type[ServerSource], ...] = (
    QdrantServer,
    AgentMemoryServer,
    HeurChain,
    Cognee,
    Mem0Server,
    Hindsight,
    Graphiti,
)
"""The first that fits is taken."""


def open_server(url: str, options: Mapping[str, str]) -> ServerSource:
    """The option `server` names the program. Without it, the URL or else the server's own answer tells."""
    scheme = url.partition("://")[0].strip().lower()
    candidates = [server for server in SERVERS if scheme in server.schemes]
    if not candidates:
        remedy = (
            "Name an http or https server, or Graphiti's FalkorDB as redis://HOST:PORT. Export any other."
        )
        raise SourceError("memcurate knows no memory server with that kind of URL", remedy)
    kinds = {server.kind: server for server in candidates}
    choice = f"--map server=KIND, where KIND is one of {', '.join(kinds)}"
    if options:
        if options.keys() != {"server"} or options["server"] not in kinds:
            raise SourceError("That --map does not fit this server", f"It takes only {choice}.")
        return kinds[options["server"]](url)
    address = Address.parse(url)
    if len(candidates) == 1:
        return candidates[0](url)
    # The longest ending tells most: `/collections/memories` is Qdrant's, although mem0 has `/memories`.
    endings = {server: ending.start() for server in candidates if (ending := server.own_ending(address))}
    if endings:
        return min(endings, key=endings.__getitem__)(url)
    anonymous = HttpClient(address.origin + address.path)
    for server in candidates:
        if server.answers_at(anonymous):
            return server(url)
    cause = f"{anonymous.url} does not answer as any memory server that memcurate knows"
    raise SourceError(cause, f"Check the URL. If the server answers nothing without a token, add {choice}.")
