"""Reads Kimi Code's `sessions/<workspace>/<session>/agents/main/wire.jsonl`."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypedDict

import msgspec

from curator.clients import KIMI_CODE
from curator.errors import SourceError
from curator.model.times import parse_time
from curator.text.decoding import read_bytes
from curator.transcripts.events import Event, Prompt, Reply, ToolCall, ToolResult, Undo, derive_id
from curator.transcripts.folders import ProjectFolders, entries
from curator.transcripts.readers.base import PLAIN_FIELDS, LineReader, Transcript
from curator.transcripts.readers.kimi_cli import chat_events
from curator.transcripts.records import (
    Record,
    as_arguments,
    as_number,
    as_record,
    as_string,
    parse_record,
    read_record,
    stated_exit_code,
    text_of,
    text_parts,
)
from curator.transcripts.speech import persons_words

_MAIN_WIRE = "/agents/main/wire.jsonl".replace("/", os.sep)


class _Result(TypedDict, total=False):
    isError: Any
    output: msgspec.Raw
    """The output is much of a transcript, and is seldom looked at."""


class _Part(TypedDict, total=False):
    text: Any


class _LoopEvent(TypedDict, total=False):
    type: Any
    uuid: Any
    part: _Part
    toolCallId: Any
    name: Any
    args: Any
    result: _Result


class _Row(TypedDict, total=False):
    """The fields we use. The decoder steps over the others, among them the system prompt and the thinking."""

    type: Any
    time: Any
    event: _LoopEvent
    message: Any
    input: Any
    origin: Any
    turnId: Any
    fromTurnId: Any
    count: Any
    model: Any
    modelAlias: Any
    environmentDisclosure: Any


class KimiCode(LineReader):
    client = KIMI_CODE.key
    unwanted = re.compile(
        rb'\{"message": ?\{"message":|' + PLAIN_FIELDS + rb'"type": ?"'
        rb'(?:context\.append_loop_event", ?(?:"agentId": ?"\w+", ?)?"event": ?\{"type": ?"step\.'
        rb'|(?!turn\.|context\.|llm\.request"|config\.update"|profile\.bind")[\w.]+")'
    )
    decoder = msgspec.json.Decoder(_Row)

    def __init__(self, location: str) -> None:
        super().__init__(location)
        self._numbers_its_turns = False
        self._is_sub_agent = self.path.parent.parent.name == "agents" and self.path.parent.name != "main"
        session = Path(location.removesuffix(_MAIN_WIRE))
        state = read_record(session / "state.json")
        self.note(session=state.get("id") or session.stem, folder=state.get("cwd"))
        # A migrated session opens with a partial copy of its original, which is the better one to read.
        migration = as_record(state.get("custom"))
        original = as_string(migration.get("kimi_cli_source_path"))
        has_original = bool(original) and os.path.exists(original)  # noqa: PTH110 - Never raises.
        self._copied_until = parse_time(migration.get("imported_at")) if has_original else None

    @classmethod
    def find(cls, project: ProjectFolders) -> Iterator[Transcript]:
        known = {_folder_hash(folder): folder for folder in (*_indexed_folders(), *map(str, project.roots))}
        for workspace in entries(KIMI_CODE.root / "sessions"):
            sessions = entries(workspace.path)
            folder = known.get(workspace.name.rpartition("_")[2]) or _stated_folder(sessions)
            if folder in project:
                yield from cls.files(session.path + _MAIN_WIRE for session in sessions)

    @classmethod
    def working_folders(cls) -> Iterator[str]:
        known = {_folder_hash(folder): folder for folder in _indexed_folders()}
        for workspace in entries(KIMI_CODE.root / "sessions"):
            sessions = entries(workspace.path)
            if sessions and (
                folder := known.get(workspace.name.rpartition("_")[2]) or _stated_folder(sessions)
            ):
                yield folder

    @classmethod
    def recognises(cls, head: bytes, records: list[Record]) -> bool:
        return any(
            record.get("type") == "turn.prompt" or ("protocol_version" in record and "created_at" in record)
            for record in records
        )

    def parse(self, record: Record) -> Iterable[Event]:
        if self._is_sub_agent or self._is_copied(record):
            return ()
        match record.get("type"):
            case "context.append_loop_event":
                return self._loop_event(as_record(record.get("event")), record.get("time"))
            case "turn.prompt" | "turn.steer":
                return self._prompt(record)
            case "context.append_message" if as_record(record.get("message")).get("role") != "user":
                return chat_events(as_record(record.get("message")), self.setting.session)
            case "context.undone":
                return [Undo(first_turn=as_number(record.get("fromTurnId")))]
            case "context.undo" if not self._numbers_its_turns:
                return [Undo(count=as_number(record.get("count")) or 1)]
            case "llm.request" if record.get("model") != self.setting.model:
                self.note(model=record.get("model"))
            case "config.update":  # Older versions log no requests, and name the model only by its alias.
                self.note(model=record.get("modelAlias"))
            case "profile.bind":
                self.note(folder=as_record(record.get("environmentDisclosure")).get("cwd"))
        return ()

    def _is_copied(self, record: Record) -> bool:
        if self._copied_until is None:
            return False
        time = parse_time(record.get("time"))
        return time is None or time <= self._copied_until

    def _prompt(self, record: Record) -> Iterator[Event]:
        if as_record(record.get("origin")).get("kind") != "user":
            return
        time, turn = record.get("time"), as_number(record.get("turnId"))
        starts_turn = record["type"] == "turn.prompt"
        self._numbers_its_turns |= turn is not None
        text = persons_words(text_parts(record.get("input")))
        # Even without words it is a turn for an undo to count. Its own id would not survive a migration.
        yield Prompt(derive_id(time, text), text, time, turn, starts_turn)

    def _loop_event(self, event: Record, time: object) -> Iterator[Event]:
        match event.get("type"):
            case "content.part" if text := text_of([event.get("part")]):
                yield Reply(as_string(event.get("uuid")), text, time)
            case "tool.call":
                call_id, name = as_string(event.get("toolCallId")), as_string(event.get("name"))
                yield ToolCall(call_id, name, as_arguments(event.get("args")), time)
            case "tool.result":
                result = as_record(event.get("result"))
                output, failed = result.get("output"), bool(result.get("isError"))
                code = stated_exit_code(text_of(output)[-200:]) if failed else 0
                yield ToolResult(as_string(event.get("toolCallId")), output, failed, code)


def _folder_hash(folder: str) -> str:
    return hashlib.sha256(folder.encode(errors="replace")).hexdigest()[:12]


def _indexed_folders() -> set[str]:
    workspaces = as_record(read_record(KIMI_CODE.root / "workspaces.json").get("workspaces"))
    try:
        index = read_bytes(KIMI_CODE.root / "session_index.jsonl").splitlines()
    except SourceError:
        index = []
    return {as_string(as_record(workspace).get("root")) for workspace in workspaces.values()} | {
        as_string((parse_record(line) or {}).get("workDir")) for line in index
    }


def _stated_folder(sessions: list[os.DirEntry[str]]) -> str | None:
    stated = (as_string(read_record(Path(session.path, "state.json")).get("cwd")) for session in sessions)
    return next(filter(None, stated), None)
