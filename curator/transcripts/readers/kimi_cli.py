"""Reads the legacy Kimi CLI's `sessions/<folder's md5>/<session>/wire.jsonl`, or else its context files."""

import hashlib
import os
import re
from collections.abc import Iterator

from curator.clients import KIMI_CLI
from curator.transcripts.events import Event, Prompt, Reply, ToolCall, ToolResult, derive_id
from curator.transcripts.folders import ProjectFolders, entries
from curator.transcripts.readers.base import PLAIN_FIELDS, LineReader, Position, Transcript
from curator.transcripts.records import (
    Record,
    as_arguments,
    as_record,
    as_records,
    as_string,
    read_record,
    stated_exit_code,
    text_of,
    text_parts,
)
from curator.transcripts.speech import persons_words

_CONTEXT_FILE = re.compile(r"context(?:_\d+)?\.jsonl")


class KimiCli(LineReader):
    client = KIMI_CLI.key
    unwanted = re.compile(
        PLAIN_FIELDS + rb'"message": ?\{"type": ?"(?:StatusUpdate|StepBegin|SubagentEvent)"'
        rb'|\{"role": ?"_'
    )

    def __init__(self, location: str) -> None:
        super().__init__(location)
        path = self.path
        has_own_folder = path.stem == "wire" or _CONTEXT_FILE.fullmatch(f"{path.stem}.jsonl")
        self.note(session=path.parent.name if has_own_folder else path.stem)
        self._is_sub_agent = path.parent.parent.name == "subagents" or "_sub" in path.stem
        self._unfinished_calls: dict[str, tuple[str, list[str], object]] = {}

    @classmethod
    def find(cls, project: ProjectFolders) -> Iterator[Transcript]:
        folders = {*cls.working_folders(), *map(str, project.roots)}
        for folder in sorted(folder for folder in folders if folder in project):
            for session in _sessions_of(folder):
                wire = list(cls.files([f"{session.path}{os.sep}wire.jsonl"]))
                yield from wire or cls.files(_context_files(session))

    @classmethod
    def working_folders(cls) -> Iterator[str]:
        listed = as_records(read_record(KIMI_CLI.root / "kimi.json").get("work_dirs"))
        return filter(_sessions_of, (as_string(entry.get("path")) for entry in listed))

    @classmethod
    def recognises(cls, head: bytes, records: list[Record]) -> bool:
        return any(
            record.keys() == {"type", "protocol_version"}
            or as_record(record.get("message")).get("type") == "TurnBegin"
            or record.get("role") in ("_checkpoint", "_system_prompt")
            for record in records
        )

    def events(self, start: Position | None = None) -> Iterator[Event]:
        return iter(()) if self._is_sub_agent else super().events(start)

    def parse(self, record: Record) -> Iterator[Event]:
        if "role" in record:
            yield from chat_events(record, self.setting.session)
            return
        message, time = as_record(record.get("message")), record.get("timestamp")
        kind, payload = message.get("type"), as_record(message.get("payload"))
        if kind in ("TurnBegin", "SteerInput"):
            if text := persons_words(text_parts(payload.get("user_input"))):
                yield Prompt(derive_id(time, text), text, time, starts_turn=kind == "TurnBegin")
        elif kind == "ContentPart" and (text := text_of([payload])):
            yield Reply(derive_id(time), text, time)
        elif kind == "ToolCall":
            function = as_record(payload.get("function"))
            call = (as_string(function.get("name")), [as_string(function.get("arguments"))], time)
            self._unfinished_calls[as_string(payload.get("id"))] = call
        elif kind == "ToolCallPart" and self._unfinished_calls:
            _, pieces, _ = next(reversed(self._unfinished_calls.values()))
            pieces.append(as_string(payload.get("arguments_part")))
        elif kind == "ToolResult":
            yield from self._finish_call(
                as_string(payload.get("tool_call_id")), as_record(payload.get("return_value"))
            )

    def _finish_call(self, call_id: str, result: Record) -> Iterator[Event]:
        """A call's arguments arrive in pieces, so it is known to be whole only once it has a result."""
        if call := self._unfinished_calls.pop(call_id, None):
            name, pieces, time = call
            yield ToolCall(call_id, name, as_arguments("".join(pieces)), time)
        failed = bool(result.get("is_error"))
        code = stated_exit_code(as_string(result.get("message"))) if failed else 0
        yield ToolResult(call_id, result.get("output"), failed, code)


def chat_events(message: Record, session: str | None) -> Iterator[Event]:
    """Yield the events of a whole chat message, as context files and migrated sessions hold it, without a time."""
    role, parts = message.get("role"), text_parts(message.get("content"))
    if role == "user" and (text := persons_words(parts)):
        yield Prompt(derive_id(session, text), text)
    elif role == "assistant":
        if text := "\n".join(parts):
            yield Reply(derive_id(session, text), text)
        for call in as_records(message.get("tool_calls") or message.get("toolCalls")):
            function = as_record(call.get("function"))
            yield ToolCall(
                as_string(call.get("id")),
                as_string(function.get("name")),
                as_arguments(function.get("arguments")),
            )
    elif role == "tool":
        failed = bool(parts) and parts[0].startswith("<system>ERROR")
        call_id = as_string(message.get("tool_call_id") or message.get("toolCallId"))
        yield ToolResult(
            call_id, "\n".join(parts[failed:]), failed, stated_exit_code(parts[0]) if failed else 0
        )


def _sessions_of(folder: str) -> list[os.DirEntry[str]]:
    name = hashlib.md5(folder.encode(errors="replace"), usedforsecurity=False).hexdigest()
    return entries(KIMI_CLI.root / "sessions" / name)


def _context_files(session: os.DirEntry[str]) -> list[str]:
    if session.name.endswith(".jsonl"):
        return [session.path]
    return [entry.path for entry in entries(session.path) if _CONTEXT_FILE.fullmatch(entry.name)]
