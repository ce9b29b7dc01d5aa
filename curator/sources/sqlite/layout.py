"""The vocabulary in which a program's SQLite store is described."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curator.model.entry import Entry
from curator.sources.fields import entry_from
from curator.sources.sqlite.connection import Schema


@dataclass(frozen=True, slots=True)
class Flag:
    """Bury by filling a column, and restore by clearing it."""

    column: str
    value: str
    """An SQL expression."""


@dataclass(frozen=True, slots=True)
class Delete:
    """Bury by saving the whole row and deleting it, and restore by inserting it again."""

    companions: Mapping[str, str] = field(default_factory=dict)
    """Rows that go with it: for each table, a query for their rowids, given the memory's `:rowid`."""
    needs_rowid: bool = False
    """The store finds a row's vector by rowid, so the row can only come back under its old one."""


@dataclass(frozen=True, slots=True)
class Guard:
    """A row is left alone if this query, given its `:rowid`, finds anything."""

    table: str
    query: str
    cause: str
    remedy: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    kind: str
    signature: Mapping[str, str]
    """Tables that it must have, each with the columns that tell it from other stores."""
    table: str = "memories"
    key: str = "id"
    fields: Mapping[str, str]
    """An SQL expression for each field of an entry. The table is called `m`."""
    optional: str = ""
    """Columns that older files lack. They read as NULL."""
    joins: str = ""
    live: str = "1"
    refine: Callable[[dict[str, Any]], None] | None = None
    """Adjusts a record where SQL would be clumsy."""
    places: Callable[[Path], Iterable[Path | None]] = lambda root: ()
    """Where to look for it, given the repository's folder."""
    burial: Flag | Delete | None = None
    read_only: str | None = None
    rewritable: str | None = None
    """The column of the text, where a plain UPDATE of it is safe."""
    version: tuple[str, int] | None = None
    """A query for the schema's version, and the newest one on which writing was tried."""
    guards: tuple[Guard, ...] = ()
    server: str | None = None
    """A pattern for the command line of a server that would overwrite our changes."""
    caution: str | None = None

    def fits(self, schema: Schema) -> bool:
        return all(
            table in schema and set(columns.split()) <= set(schema[table])
            for table, columns in self.signature.items()
        )

    def query(self, schema: Schema, condition: str = "1") -> str:
        """Selects the live rows' keys, then their fields."""
        lacking = [name for name in self.optional.split() if name not in schema[self.table]]
        columns = ", ".join(["*", *(f"NULL AS {name}" for name in lacking)])
        return (
            f"SELECT m.{self.key}, {', '.join(self.fields.values())} "
            f"FROM (SELECT {columns} FROM {self.table}) AS m {self.joins} "
            f"WHERE ({self.live}) AND {condition}"
        )

    def entry(self, row: Sequence[Any]) -> Entry | None:
        """`row` is a result of `query`."""
        record = dict(zip(self.fields, row[1:], strict=True))
        if self.refine:
            self.refine(record)
        return entry_from(record, str(row[0]))
