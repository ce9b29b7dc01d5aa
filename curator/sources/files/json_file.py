"""Reading a JSON memory file, whose entries are the members of some of its arrays and objects."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from curator.model.entry import Entry
from curator.model.memory import text_hash
from curator.sources.base import Keys
from curator.sources.columns import is_live, match_columns, record_of
from curator.sources.exports import MAX_EXPORT_BYTES
from curator.sources.fields import entry_from
from curator.sources.files.json_text import Member
from curator.sources.files.source import FileSource


@dataclass(frozen=True, slots=True)
class JsonContainer:
    """One array or object whose members are memories."""

    name: str
    opening: int
    members: list[Member]
    title: str | None = None
    hint: str | None = None
    """A word that may tell the type of what it holds."""


class JsonFile(FileSource):
    limit = MAX_EXPORT_BYTES

    @abstractmethod
    def shelves(self, text: str) -> Iterator[JsonContainer]: ...

    def entry(self, shelf: JsonContainer, member: Member) -> Entry | None:
        if isinstance(member.value, dict):
            record = record_of(member.value, match_columns(member.value, {}))
        else:
            record = {"content": member.value if isinstance(member.value, str) else None}
        record = {"title": shelf.title, "type": shelf.hint, **record}
        entry = entry_from(record, "") if is_live(record) else None
        if entry:
            entry.key = text_hash(f"{shelf.name}\0{entry.content}")
        return entry

    def placed_entries(self, shelves: Sequence[JsonContainer]) -> Iterator[tuple[Entry, JsonContainer, int]]:
        keys = Keys()
        for shelf in shelves:
            for position, member in enumerate(shelf.members):
                if entry := self.entry(shelf, member):
                    entry.key = keys.distinct(entry.key)
                    yield entry, shelf, position

    def parse(self, text: str) -> Iterator[Entry]:
        return (entry for entry, _, _ in self.placed_entries(list(self.shelves(text))))
