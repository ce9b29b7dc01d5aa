"""Graphiti on FalkorDB. A memory is the fact on an edge between two entities."""

import os
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from curator.errors import RefusedError
from curator.model.entry import Entry
from curator.sources.base import Trial
from curator.sources.columns import is_live
from curator.sources.fields import entry_from
from curator.sources.remote.address import segment
from curator.sources.remote.edit import Record
from curator.sources.remote.falkordb import FalkorDB, literal
from curator.sources.remote.server import ServerSource

_PAGE_SIZE = 5000
LISTED = ("uuid", "fact", "group_id", "created_at", "invalid_at", "expired_at")
_DEFAULT_GROUPS = ("main", "_", "\\_", "default_db")

PAGE = f"""MATCH (:Entity)-[e:RELATES_TO]->(:Entity) WHERE e.uuid > $after
    RETURN {", ".join(f"e.{name}" for name in LISTED)} ORDER BY e.uuid LIMIT {_PAGE_SIZE}"""
EDGE = """MATCH (source:Entity)-[e:RELATES_TO {uuid: $uuid}]->(target:Entity)
    RETURN properties(e), source.uuid, target.uuid"""
DELETE = "MATCH ()-[e:RELATES_TO {uuid: $uuid}]->() WHERE e.fact = $fact DELETE e RETURN 1"
CREATE = """MATCH (source:Entity {uuid: $source}), (target:Entity {uuid: $target})
    MERGE (source)-[e:RELATES_TO {uuid: $edge.uuid}]->(target)
    SET e = $edge SET e.fact_embedding = vecf32($edge.fact_embedding) RETURN 1"""


class Graphiti(ServerSource):
    """One graph, or all of a database's. An entry's key is `graph/uuid`."""

    kind = "graphiti"
    name = "Graphiti"
    tried = Trial("program", "0.31.2 on FalkorDB 4.22")
    # Setting `invalid_at` and `expired_at` would not do: its search goes on finding the fact.
    burial = "Deletes the edge"
    caution = "Graphiti's episodes and the summaries of its entities may repeat a fact, and are not changed."
    example_urls = ("redis://localhost:6379", "redis://localhost:6379/GRAPH")
    schemes = ("redis", "rediss", "falkor", "falkors")
    own_path = r"/(?:\d+|(?P<part>[^/]+))"  # A number is that of a Redis database.
    token_variable = "FALKORDB_PASSWORD"
    url_variables = ("FALKORDB_URI",)
    mcp_name = "graphiti"

    @cached_property
    def database(self) -> FalkorDB:
        user = self.address.user if self.address.password else os.environ.get("FALKORDB_USERNAME", "")
        return FalkorDB(
            self.address, user, self.token, "Set FALKORDB_PASSWORD, and perhaps FALKORDB_USERNAME."
        )

    def records(self) -> Iterator[tuple[str, Record]]:
        for graph in [unquote(self.part)] if self.part else self.database.graphs():
            after = ""
            # The server may cut a page short, so only an empty one ends the list.
            while rows := self.database.read(graph, PAGE, after=after):
                for row in rows:
                    yield (
                        f"{segment(graph)}/{segment(row[0])}",
                        {"edge": dict(zip(LISTED, row, strict=True))},
                    )
                after = rows[-1][0]

    def entry(self, key: str, record: Record) -> Entry | None:
        edge = record["edge"]
        fields = {
            "content": edge.get("fact"),
            "project": None if edge.get("group_id") in _DEFAULT_GROUPS else edge.get("group_id"),
            "created_at": edge.get("created_at"),
            "deleted_at": edge.get("invalid_at"),
            "expires_at": edge.get("expired_at"),
        }
        return entry_from(fields, key) if is_live(fields) else None

    def record(self, key: str) -> Record | None:
        graph, uuid = map(unquote, key.split("/"))
        rows = self.database.read(graph, EDGE, uuid=uuid)
        return dict(zip(("edge", "source", "target"), rows[0], strict=True)) if rows else None

    def check_changeable(self, record: Record) -> None:
        literal(record)

    def take_out(self, key: str, record: Record) -> None:
        self.database.write(_graph_of(key), DELETE, uuid=record["edge"]["uuid"], fact=record["edge"]["fact"])

    def put_back(self, key: str, record: Record) -> None:
        if not self.database.write(_graph_of(key), CREATE, **record):
            cause = "One of the two entities that it linked has been deleted since"
            raise RefusedError(cause, "Have the agent save it again.")


def _graph_of(key: str) -> str:
    return unquote(key.partition("/")[0])
