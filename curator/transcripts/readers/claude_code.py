"""Reads Claude Code's `projects/<folder's slug>/<session>.jsonl`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypedDict

import msgspec

from curator.clients import CLAUDE_CODE, claude_slug
from curator.errors import SourceError
from curator.transcripts.events import Event, Prompt, Reply, ToolCall, ToolResult, Undo, derive_id
from curator.transcripts.folders import ProjectFolders, entries, files_in
from curator.transcripts.lines import open_transcript, read_lines
from curator.transcripts.readers.base import LineReader, Transcript
from curator.transcripts.records import (
    Record,
    as_record,
    as_records,
    as_string,
    parse_record,
    text_of,
    text_parts,
)
from curator.transcripts.speech import persons_words

_SLUG_LIMIT = 200
_OPENING_ROWS = ("file-history-snapshot", "queue-operation", "last-prompt", "permission-mode")
_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (\d{1,10})")
_REJECTION = "The user doesn't want to proceed with this tool use"
_REJECTION_REASON = re.compile(r"the user said:|following reason for the rejection:")
_LATEST_COMMIT = re.compile(r"^([0-9a-f]{7,64}) ", re.MULTILINE)


class _Block(TypedDict, total=False):
    type: Any
    text: Any
    id: Any
    name: Any
    input: Any
    tool_use_id: Any
    is_error: Any
    content: msgspec.Raw
    """A tool's output, which is most of a transcript and is seldom looked at."""


class _Message(TypedDict, total=False):
    model: Any
    content: str | list[_Block]


class _Row(TypedDict, total=False):
    """The fields we use. The decoder steps over the others, among them a copy of each tool's output."""

    type: Any
    uuid: Any
    parentUuid: Any
    timestamp: Any
    sessionId: Any
    cwd: Any
    gitBranch: Any
    origin: Any
    promptSource: Any
    isSidechain: Any
    isMeta: Any
    isCompactSummary: Any
    attachment: Any
    message: _Message


class ClaudeCode(LineReader):
    client = CLAUDE_CODE.key
    unwanted = re.compile(
        rb'\{"type": ?"(?!user"|assistant"|attachment")[\w-]+"|\{[^{]*+(?<=,"type":"progress","data":)'
    )
    decoder = msgspec.json.Decoder(_Row)

    def __init__(self, location: str) -> None:
        super().__init__(location)
        self._prompts_seen: set[str] = set()

    @classmethod
    def find(cls, project: ProjectFolders) -> Iterator[Transcript]:
        slugs = tuple(claude_slug(root)[:_SLUG_LIMIT].lower() for root in project.roots)
        for folder in entries(CLAUDE_CODE.root / "projects"):
            if folder.name.lower().startswith(slugs):
                yield from cls.files(files_in(folder.path, ".jsonl"))

    @classmethod
    def working_folders(cls) -> Iterator[str]:
        for folder in entries(CLAUDE_CODE.root / "projects"):
            with suppress(SourceError):
                stated = (_stated_folder(Path(path)) for path in files_in(folder.path, ".jsonl"))
                yield from islice(filter(None, stated), 1)

    @classmethod
    def recognises(cls, head: bytes, records: list[Record]) -> bool:
        return any(
            record.get("type") in _OPENING_ROWS
            or ("sessionId" in record and record.keys() & {"parentUuid", "message", "mode"})
            for record in records
        )

    def belongs_to(self, project: ProjectFolders) -> bool:
        """A slug fits `shop-old` as well as `shop/old`, so the first row that names its folder decides."""
        if folder := _stated_folder(self.path):
            self.note(folder=folder)
            return folder in project
        return self.path.parent.name in map(claude_slug, project.roots)

    def parse(self, record: Record) -> Iterable[Event]:
        if record.get("isSidechain"):
            return ()
        kind = record.get("type")
        if kind == "assistant":
            return self._assistant_row(record)
        if kind == "user":
            return self._user_row(record)
        return self._attachment(record) if kind == "attachment" else ()

    def _note_row(self, row: Record) -> None:
        self.note(session=row.get("sessionId"), folder=row.get("cwd"), branch=row.get("gitBranch"))

    def _assistant_row(self, row: Record) -> Iterator[Event]:
        message, time = as_record(row.get("message")), row.get("timestamp")
        if (model := message.get("model")) != self.setting.model and model != "<synthetic>":
            self.note(model=model)
        if self.setting.session is None:
            self._note_row(row)
        for block in as_records(message.get("content")):
            kind = block.get("type")
            if kind == "text":
                yield Reply(as_string(row.get("uuid")), as_string(block.get("text")), time)
            elif kind == "tool_use":
                yield ToolCall(
                    as_string(block.get("id")),
                    as_string(block.get("name")),
                    as_record(block.get("input")),
                    time,
                )

    def _user_row(self, row: Record) -> Iterator[Event]:
        content = as_record(row.get("message")).get("content")
        results = [block for block in as_records(content) if block.get("type") == "tool_result"]
        for block in results:
            yield from self._tool_result(row, block)
        if not (results or row.get("isMeta") or row.get("isCompactSummary")) and _is_typed(row):
            yield from self._prompt(row, text_parts(content), starts_turn=True)

    def _tool_result(self, row: Record, block: Record) -> Iterator[Event]:
        call_id, output = as_string(block.get("tool_use_id")), block.get("content")
        if not block.get("is_error"):
            yield ToolResult(call_id, output, False, 0)
            return
        text = text_of(output)
        if text.startswith(_REJECTION):
            yield ToolResult(call_id, "", True)
            yield from self._prompt(row, _REJECTION_REASON.split(text, maxsplit=1)[1:], starts_turn=False)
        else:
            code = _EXIT_CODE.match(text)
            yield ToolResult(call_id, text, True, int(code[1]) if code else None)

    def _attachment(self, row: Record) -> Iterator[Event]:
        attachment = as_record(row.get("attachment"))
        kind = attachment.get("type")
        if kind == "queued_command" and attachment.get("commandMode", "prompt") == "prompt":
            if _is_typed(attachment) and not attachment.get("isMeta"):
                yield from self._prompt(row, text_parts(attachment.get("prompt")), starts_turn=False)
        elif kind == "session_context":
            status = as_string(as_record(attachment.get("context")).get("gitStatus"))
            if commit := _LATEST_COMMIT.search(status):
                self.note(commit=commit[1])

    def _prompt(self, row: Record, parts: list[str], *, starts_turn: bool) -> Iterator[Event]:
        if not (text := persons_words(parts)):
            return
        prompt_id = as_string(row.get("uuid")) or derive_id(row.get("timestamp"), text)
        if prompt_id in self._prompts_seen:
            return
        self._prompts_seen.add(prompt_id)
        self._note_row(row)
        parent = as_string(row.get("parentUuid")) or None
        if parent and starts_turn:
            # A rewind leaves no record but this: a second prompt under the same parent.
            yield Undo(first_turn=parent)
        yield Prompt(prompt_id, text, row.get("timestamp"), parent, starts_turn)


def _stated_folder(path: Path) -> str | None:
    with open_transcript(path, 8192) as file:
        for line, _ in read_lines(file):
            if b'"cwd"' in line and (folder := as_string((parse_record(line) or {}).get("cwd"))):
                return folder
    return None


def _is_typed(record: Record) -> bool:
    if record.get("promptSource") == "system":
        return False
    return bool(as_record(record.get("origin")).get("kind", "human") == "human")
