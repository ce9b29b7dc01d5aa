"""Memory kept in JSON files: server-memory's graph, agentmemory's records and .kimimemory.json."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from curator.errors import SourceError
from curator.model.entry import Entry
from curator.sources.base import Keys, SourceEdit, Stash
from curator.sources.exports import json_documents
from curator.sources.fields import as_text
from curator.sources.files.json_file import JsonContainer, JsonFile
from curator.sources.files.json_text import Member, members, skip_space
from curator.sources.files.source import FileScope
from curator.sources.servers import require_stopped
from curator.text.decoding import split_lines
from curator.text.file_changes import StagedFiles

_MAX_DEPTH = 20


class JsonSource(JsonFile):
    def edit(
        self, held: Sequence[Stash], staged: StagedFiles | None = None
    ) -> AbstractContextManager[SourceEdit]:
        from curator.sources.files.json_edit import JsonEdit  # Imported late: a scan never writes.

        return nullcontext(JsonEdit(self, held, staged))

    def _root(self, text: str) -> int | None:
        """Where the file's one array or object opens; None for an empty file."""
        documents = list(json_documents(text, self.location))
        if len(documents) > 1 or not all(isinstance(document, dict | list) for document in documents):
            raise SourceError(f"{self.path} is not one JSON object or array", "Correct the file.")
        return skip_space(text, 0) if documents else None


class ServerMemory(JsonSource):
    """A line for each entity. Its observations have no ids, dates or projects."""

    kind = "server-memory"

    def __init__(self, path: Path, belonging: FileScope) -> None:
        super().__init__(path, belonging)
        self.label = self.kind

    def shelves(self, text: str) -> Iterator[JsonContainer]:
        list(json_documents(text, self.location))  # Raises for the first line that is not JSON.
        names = Keys()
        offset = 0
        for line in split_lines(text):
            if line.lstrip().startswith("{"):
                fields = {member.name: member for member in members(text, skip_space(text, offset))}
                if "observations" in fields and isinstance(fields["observations"].value, list):
                    name, hint = (as_text(_value(fields, key)) for key in ("name", "entityType"))
                    opening = fields["observations"].value_start
                    yield JsonContainer(
                        names.distinct(name or ""), opening, members(text, opening), name, hint
                    )
            offset += len(line)


class AgentMemory(JsonSource):
    kind = "agentmemory"
    keyed_by_text = False
    can_rewrite = False
    caution = "A running agentmemory server overwrites this file."

    def __init__(self, path: Path, belonging: FileScope) -> None:
        super().__init__(path, belonging)
        self.label = self.kind

    def shelves(self, text: str) -> Iterator[JsonContainer]:
        root = self._root(text)
        for member in members(text, root) if root is not None else []:
            if member.name == "mem:memories" and isinstance(member.value, dict):
                yield JsonContainer(member.name, member.value_start, members(text, member.value_start))

    def entry(self, shelf: JsonContainer, member: Member) -> Entry | None:
        # A record that is no longer the latest is still recalled in this mode, so it counts as live.
        entry = super().entry(shelf, member)
        if entry:
            entry.key = member.name or entry.key
        return entry

    def check_writable(self) -> None:
        super().check_writable()
        require_stopped(self.kind, r"agentmemory(?:-mcp|/mcp| mcp)\b|agentmemory/dist/standalone")


class KimiMemoryJson(JsonSource):
    """It has no fixed schema: any list of texts, or of objects with a text, holds memories."""

    kind = "kimimemory"

    def shelves(self, text: str) -> Iterator[JsonContainer]:
        root = self._root(text)
        return iter(()) if root is None else self._below(text, root, ())

    def _below(self, text: str, opening: int, names: tuple[str, ...]) -> Iterator[JsonContainer]:
        if len(names) > _MAX_DEPTH:
            raise SourceError(f"{self.path} is nested over {_MAX_DEPTH} levels deep", "Flatten it.")
        found = members(text, opening)
        if text[opening] == "[":
            yield JsonContainer("/".join(names), opening, found, hint=" ".join(reversed(names)))
            return
        for member in found:
            if isinstance(member.value, dict | list):
                yield from self._below(text, member.value_start, (*names, member.name or ""))


def _value(fields: dict[str | None, Member], name: str) -> Any:
    return fields[name].value if name in fields else None
