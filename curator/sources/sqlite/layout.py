"""The vocabulary in which a program's SQLite store is described."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curator.model.entry import Entry
from curator.sources.base import Trial
from curator.sources.fields import entry_from
from curator.sources.sqlite.connection import Schema
from curator.text.masking import Masking


@dataclass(frozen=True, slots=True)
class Flag:
    """Bury by filling a column, and restore by clearing it."""

    column: str
    value: str
    """An SQL expression."""
    cleared: str = "NULL"
    after_burial: tuple[str, ...] = ()
    """The program itself runs these statements too. Each is given the memory's `:rowid`."""
    after_restore: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Archive:
    """The program moves a row to this table instead of erasing it. The columns that both have are copied."""

    table: str
    further_columns: Mapping[str, str]
    """An SQL expression for each column that only the archive has."""


@dataclass(frozen=True, slots=True)
class Delete:
    """Bury by saving the whole row and deleting it, and restore by inserting it again."""

    companions: Mapping[str, str] = field(default_factory=dict)
    """Rows that go with it: for each table, a query for their rowids, given the memory's `:rowid`."""
    needs_rowid: bool = False
    """The store finds a row's vector by rowid, so the row can only come back under its old one."""
    archive: Archive | None = None


@dataclass(frozen=True, slots=True)
class Guard:
    """A row is left alone if this query, given its `:rowid`, finds anything."""

    table: str
    query: str
    cause: str
    remedy: str
    column: str | None = None
    """The query needs this column of the table, which older files lack."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    kind: str
    """This short name identifies the program in the store and in messages."""
    name: str = ""
    """The manual calls it this, if not by its kind."""
    tried: Trial | None = None
    signature: Mapping[str, str]
    """Tables that it must have, each with the columns that tell it from other stores."""
    table: str = "memories"
    """This table has one row for each memory."""
    key: str = "id"
    """This column identifies a row."""
    fields: Mapping[str, str]
    """An SQL expression for each field of an `Entry` that the store has. `content` is required. The table is `m`."""
    optional: str = ""
    """Columns that older files lack. They read as NULL."""
    joins: str = ""
    """These SQL joins bring in the other tables that `fields` reads."""
    live: str = "1"
    """This SQL condition holds for the rows that the program still gives to its agent."""
    refine: Callable[[dict[str, Any]], None] | None = None
    """Adjusts a record where SQL would be clumsy. It raises SourceError for a row that cannot be read."""
    places: Callable[[Path], Iterable[Path | None]] = lambda root: ()
    """Where to look for it, given the repository's folder."""
    usual_place: str = ""
    """This tells the manual's reader where `places` looks."""
    named_by: Mapping[str, str] = field(default_factory=dict)
    """The variables and flags that move it, each with a glob for the file below the path that it names."""
    burial: Flag | Delete | None = None
    """This is how the program itself hides or removes a memory."""
    read_only: str | None = None
    """If it cannot be written, this says why."""
    rewritable: str | None = None
    """The column of the text, where a plain UPDATE of it is safe."""
    version: tuple[str, int] | None = None
    """A query for the schema's version, and the newest one on which writing was tried."""
    user_version: int = 0
    """The highest value of this pragma that the program is known to set."""
    lock: Callable[[Path], AbstractContextManager[None]] = lambda path: nullcontext()
    """This holds a lock that the program has besides SQLite's, or raises RefusedError."""
    mask_blob: Callable[[bytes, Masking], bytes] | None = None
    """This masks the secrets in a BLOB, where BLOBs hold text."""
    guards: tuple[Guard, ...] = ()
    server: str | None = None
    """A pattern for the command line of a server that would overwrite our changes."""
    caution: str | None = None
    """The preview of a burial says this, as a rule about the copies that remain."""

    @property
    def erases(self) -> bool:
        return isinstance(self.burial, Delete) and self.burial.archive is None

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
