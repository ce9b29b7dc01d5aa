"""Reads Codex's `sessions/<year>/<month>/<day>/rollout-*.jsonl`, which may be compressed."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypedDict

import msgspec

from curator.clients import CODEX
from curator.repo.repository import normal_remote
from curator.transcripts.events import Event, Prompt, Reply, ToolCall, ToolResult, Undo, derive_id
from curator.transcripts.folders import ProjectFolders
from curator.transcripts.lines import open_transcript, read_lines
from curator.transcripts.readers.base import PLAIN_FIELDS, LineReader, Position, Transcript
from curator.transcripts.records import (
    Record,
    as_arguments,
    as_number,
    as_record,
    as_string,
    parse_record,
    stated_exit_code,
    text_of,
    text_parts,
)
from curator.transcripts.speech import persons_words

_FOLDER_NOTICE = re.compile(r"<cwd>([^<]+)</cwd>|Current working directory: (.+)")
_LINES_BEFORE_FOLDER_NOTICE = 8
_UNWANTED_BESIDE_ITEMS = re.compile(
    PLAIN_FIELDS + rb'"type": ?"(?:(?:response_item|world_state|token_usage_record|compacted)"'
    rb'|event_msg", ?"payload": ?\{"type": ?"(?:token_count"|[^{]*+\{"type": ?"Reasoning"))'
)


class _Item(TypedDict, total=False):
    type: Any
    id: Any
    status: Any
    content: Any
    source: Any
    command: Any
    exit_code: Any
    aggregated_output: msgspec.Raw
    """The output is most of a transcript, and is seldom looked at."""
    changes: Any
    server: Any
    tool: Any
    arguments: Any
    result: Any


class _Payload(TypedDict, total=False):
    type: Any
    item: _Item
    kind: Any
    message: Any
    num_turns: Any
    cwd: Any
    model: Any


class _RowWithItem(TypedDict, total=False):
    """The fields we use in the layout that has items. The decoder steps over the others."""

    type: Any
    timestamp: Any
    payload: _Payload


_ITEM_DECODER = msgspec.json.Decoder(_RowWithItem)


class Codex(LineReader):
    """Each conversation is written twice, for the screen and for the model. One of the two is read."""

    client = CODEX.key
    unwanted = re.compile(
        PLAIN_FIELDS + rb'"type": ?"(?:(?:world_state|token_usage_record|compacted|reasoning)"'
        rb'|(?:event_msg|response_item)", ?"payload": ?'
        rb'\{"type": ?"(?:message|token_count|(?:agent_)?reasoning)")'
    )

    def __init__(self, location: str) -> None:
        super().__init__(location)
        header = self._read_header()
        git = as_record(header.get("git"))
        self.note(session=header.get("id"), folder=header.get("cwd"), branch=git.get("branch"))
        self.note(commit=git.get("commit_hash"), remote=normal_remote(as_string(git.get("repository_url"))))
        self._is_sub_agent = "subagent" in as_record(header.get("source"))
        self._has_items = header.get("history_mode") == "paginated"
        if self._has_items:
            self.unwanted, self.decoder = _UNWANTED_BESIDE_ITEMS, _ITEM_DECODER
        # An older fork copies its parent's prompts under new times.
        self._thread = header.get("forked_from_id") or header.get("id")

    def _read_header(self) -> Record:
        with open_transcript(self.path, 32 * 1024) as file:
            lines = (line for line, _ in read_lines(file) if line.strip())
            first = parse_record(next(lines, b"")) or {}
            if "payload" in first:
                return as_record(first["payload"])
            # The oldest files name their folder only in a message to the model.
            for _, line in zip(range(_LINES_BEFORE_FOLDER_NOTICE), lines, strict=False):
                if notice := _FOLDER_NOTICE.search(text_of((parse_record(line) or {}).get("content"))):
                    return first | {"cwd": notice[1] or notice[2]}
            return first

    @classmethod
    def find(cls, project: ProjectFolders) -> Iterator[Transcript]:
        for top in "sessions", "archived_sessions":
            for folder, _, names in sorted(os.walk(CODEX.root / top)):
                rollouts = (name for name in sorted(names) if name.endswith((".jsonl", ".jsonl.zst")))
                yield from cls.files(folder + os.sep + name for name in rollouts)

    @classmethod
    def recognises(cls, head: bytes, records: list[Record]) -> bool:
        return any(
            (record.get("type") in ("session_meta", "response_item", "event_msg") and "payload" in record)
            or record.keys() >= {"id", "timestamp", "instructions"}
            for record in records
        )

    def belongs_to(self, project: ProjectFolders) -> bool:
        return project.ran(self.setting)

    def events(self, start: Position | None = None) -> Iterator[Event]:
        return iter(()) if self._is_sub_agent else super().events(start)

    def parse(self, record: Record) -> Iterable[Event]:
        payload, time = as_record(record.get("payload")), record.get("timestamp")
        match record.get("type"):
            case "event_msg":
                return self._screen_event(payload, time)
            case "response_item":
                return () if self._has_items else self._model_item(payload, time)
            case "turn_context":
                self.note(folder=payload.get("cwd"), model=payload.get("model"))
            case "message" if record.get("role") == "user":
                return self._prompt(None, record.get("content"), time)
            case "message" if record.get("role") == "assistant":
                return [self._reply(record.get("content"), time)]
            case _:
                return self._model_item(record, time)
        return ()

    def _prompt(self, item_id: object, content: object, time: object) -> list[Event]:
        text = persons_words(text_parts(content))
        return [Prompt(as_string(item_id) or derive_id(self._thread, text), text, time)]

    def _reply(self, content: object, time: object) -> Reply:
        return Reply(f"{self._thread}:{time or self.line}", text_of(content), time)

    def _screen_event(self, payload: Record, time: object) -> Iterable[Event]:
        match payload.get("type"):
            case "item_completed":
                return self._item(as_record(payload.get("item")), time)
            case "user_message" if payload.get("kind", "plain") == "plain":
                return self._prompt(None, payload.get("message"), time)
            case "agent_message":
                return [self._reply(payload.get("message"), time)]
            case "thread_rolled_back":
                return [Undo(count=as_number(payload.get("num_turns")) or 1)]
        return ()

    def _item(self, item: Record, time: object) -> Iterator[Event]:
        item_id, failed = as_string(item.get("id")), item.get("status") != "completed"
        match item.get("type"):
            case "UserMessage":
                yield from self._prompt(item_id, item.get("content"), time)
            case "AgentMessage":
                yield self._reply(item.get("content"), time)
            case "CommandExecution" if item.get("source") != "user_shell":
                yield ToolCall(item_id, "shell", {"command": item.get("command")}, time)
                yield ToolResult(
                    item_id, item.get("aggregated_output"), failed, as_number(item.get("exit_code"))
                )
            case "FileChange":
                for path, change in as_record(item.get("changes")).items():
                    yield ToolCall(item_id, "edit", as_record(change) | {"path": path}, time)
                    yield ToolResult(item_id, "", failed)
            case "McpToolCall":
                name = f"mcp__{item.get('server')}__{item.get('tool')}"
                yield ToolCall(item_id, name, as_arguments(item.get("arguments")), time)
                yield ToolResult(item_id, as_record(item.get("result")).get("content"), failed)

    def _model_item(self, item: Record, time: object) -> Iterator[Event]:
        call_id, name = as_string(item.get("call_id")), as_string(item.get("name"))
        match item.get("type"):
            case "function_call":
                name = "__".join(filter(None, (as_string(item.get("namespace")).rstrip("_"), name)))
                yield ToolCall(call_id, name, as_arguments(item.get("arguments")), time)
            case "local_shell_call":
                yield ToolCall(call_id, "shell", as_record(item.get("action")), time)
            case "custom_tool_call" if name == "apply_patch":
                yield ToolCall(call_id, name, {"input": item.get("input")}, time)
            case "function_call_output" | "custom_tool_call_output":
                yield _result(call_id, text_of(item.get("output")))


def _result(call_id: str, output: str) -> ToolResult:
    """The exit code is in a JSON wrapper, or in a few lines above the output."""
    if output.startswith('{"output"') and (wrapper := parse_record(output)):
        code, output = (
            as_number(as_record(wrapper.get("metadata")).get("exit_code")),
            text_of(wrapper.get("output")),
        )
    else:
        notice, divider, rest = output.partition("\nOutput:\n")
        code, output = (stated_exit_code(notice[:300]), rest) if divider else (None, output)
    return ToolResult(call_id, output, bool(code), code)
