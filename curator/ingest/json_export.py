"""Reading a `json` export into a store, once. It is a copy of ours, and so never becomes a source."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from curator.errors import SourceError
from curator.ingest.intake import Intake, PreparedMemory
from curator.ingest.source_reading import SourceResult
from curator.model.history import Action
from curator.model.memory import GRAVE, MAX_CONTENT_LENGTH, Evidence, Role, Status, text_hash
from curator.model.times import parse_time
from curator.sources.fields import as_count, as_text, entry_from
from curator.sources.files.source import head_text, read_head
from curator.sources.json_documents import MAX_EXPORT_BYTES, json_documents
from curator.text.decoding import read_text
from curator.text.redaction import redact
from curator.workspace import Workspace

EXPORT_VERSION = 1

_OPENING = re.compile(r'\{\s*"format":\s*"memcurate"')
_CHUNK = 2000

Record = dict[str, Any]


def is_own_export(path: Path) -> bool:
    return _OPENING.match(head_text(read_head(path))) is not None


def read_back(workspace: Workspace, path: Path) -> SourceResult:
    """What was active comes back as a candidate, since only a store's own log approves."""
    result = SourceResult(kind="export", location=str(path), named=True)
    try:
        records = _records(path)
    except SourceError as error:
        return replace(result, error=str(error))
    reader = _Reader(workspace)
    for start in range(0, len(records), _CHUNK):
        reader.take(records[start : start + _CHUNK])
    with workspace.store.transaction():
        reader.link_successors()
    return replace(result, entries=len(records), new=reader.candidates)


def _records(path: Path) -> list[Record]:
    document = next(json_documents(read_text(path, MAX_EXPORT_BYTES).text, str(path)))
    if (as_count(document.get("version")) or 0) > EXPORT_VERSION:
        raise SourceError(f"{path} was written by a newer memcurate", "Upgrade memcurate.")
    records = _dicts(document.get("memories"))
    if any(len(as_text(record.get("content")) or "") > MAX_CONTENT_LENGTH for record in records):
        cause = f"A memory in {path} is over the limit of {MAX_CONTENT_LENGTH:,} characters"
        raise SourceError(cause, "Shorten or remove it.")
    return [record for record in records if as_text(record.get("content"))]


class _Reader:
    """A text that the store has already keeps the standing that it has there."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.memories = workspace.store.memories
        self.intake = Intake(workspace)
        self.candidates = 0
        self._keys: dict[str, int] = {}
        self._successors: dict[int, tuple[str, str | None]] = {}

    def take(self, records: list[Record]) -> None:
        ids: set[str] = set()
        drafts = [self._draft(record, ids) for record in records]
        with self.workspace.system_batch(Action.PROPOSE, "read from an export") as batch:
            for record, taken in zip(records, self.intake.store(batch, drafts), strict=True):
                self._keys.setdefault(as_text(record.get("id")) or "", taken.key)
                if taken.is_new:
                    self._finish(record, taken.key)

    def link_successors(self) -> None:
        for key, (successor_id, reason) in self._successors.items():
            with self.workspace.system_batch(Action.SUPERSEDE, reason) as batch:
                memory = self.memories.get(key)
                if successor_id not in self._keys or memory.status is not Status.BURIED:
                    continue
                successor = self.memories.get(self._keys[successor_id])
                chain = self.memories.successors(self.workspace.view, successor.id)
                if all(one.key != key for one in chain):
                    batch.change(memory, status=Status.SUPERSEDED, superseded_by=successor.id)

    def _draft(self, record: Record, ids: set[str]) -> PreparedMemory:
        root = as_text(record.get("repo_root"))
        is_here = root and self.workspace.store.projects.known_as([f"path:{root}"])
        entry = entry_from(record | {"project": root} if is_here else record, "")
        assert entry
        draft = self.intake.draft(entry, as_text(record.get("source")))
        own_id = as_text(record.get("id")) or ""
        is_free = own_id not in ids and not self.memories.by_id(self.workspace.view, own_id)
        ids.add(own_id)
        memory = replace(
            draft.memory,
            pinned=record.get("pinned") is True,
            revision_inferred=draft.memory.revision_inferred or record.get("revision_inferred") is True,
            reuse_count=as_count(record.get("reuse_count")) or 0,
            proposed_by=redact(as_text(record.get("proposed_by")) or "") or None,
            asked_again=as_count(record.get("asked_again")) or 0,
        )
        return draft._replace(memory=memory).with_id(own_id if is_free else None)

    def _finish(self, record: Record, key: int) -> None:
        memory = self.memories.get(key)
        for quote in _dicts(record.get("evidence")):
            if evidence := _evidence(quote):
                self.intake.add_evidence(memory, evidence)
        status = as_text(record.get("status"))
        if status not in GRAVE:
            self.candidates += 1
            return
        death = record["death"] if isinstance(record.get("death"), dict) else {}
        expired = status == Status.EXPIRED
        action = Action.EXPIRE if expired else Action.BURY
        reason = as_text(death.get("reason"))
        with self.workspace.system_batch(action, reason) as batch:
            batch.change(memory, status=Status.EXPIRED if expired else Status.BURIED)
        if successor_id := as_text(record.get("superseded_by")):
            self._successors[key] = successor_id, reason


def _evidence(record: Record) -> Evidence | None:
    texts = {name: as_text(record.get(name)) for name in ("client", "model", "session", "file", "context")}
    quote, role = as_text(record.get("quote")), as_text(record.get("role"))
    if not quote or role not in tuple(Role):
        return None
    masked: dict[str, Any] = {name: text and redact(text) for name, text in texts.items()}
    return Evidence(
        quote=quote,
        role=Role(role),
        event=f"export:{text_hash(ascii(record))}",
        at=parse_time(record.get("at")),
        line=as_count(record.get("line")),
        after_tool_output=record.get("after_tool_output") is True,
        **masked,
    )


def _dicts(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
