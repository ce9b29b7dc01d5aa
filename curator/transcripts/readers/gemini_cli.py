"""Reads Gemini CLI's `tmp/<project>/chats/session-*.jsonl`, or one JSON document in older versions."""

import hashlib
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from curator.clients import GEMINI_CLI
from curator.errors import SourceError
from curator.text.decoding import read_bytes, read_text
from curator.transcripts.events import Event, Prompt, Reply, ToolCall, ToolResult, Undo, derive_id
from curator.transcripts.folders import ProjectFolders, entries, files_in
from curator.transcripts.lines import MAX_DOCUMENT_BYTES, open_transcript, read_lines
from curator.transcripts.readers.base import LineReader, Position, Transcript
from curator.transcripts.records import (
    Record,
    as_record,
    as_records,
    as_string,
    parse_record,
    read_record,
    text_of,
    text_parts,
)
from curator.transcripts.speech import persons_words

_AFTER_SUMMARY = "Got it. Thanks for the additional context!"
_ATTACHED_FILES = "--- Content from referenced files ---"
_EXIT_CODE = re.compile(r"^Exit Code: (\d{1,10})$", re.MULTILINE)


class GeminiCli(LineReader):
    client = GEMINI_CLI.key
    # Patches are passed over on purpose: compaction removes real prompts with them.
    unwanted = re.compile(rb'\{"\$patch":|\{"\$set": ?\{"lastUpdated": ?"[^"]*"\}\}')

    def __init__(self, location: str) -> None:
        super().__init__(location)
        with open_transcript(self.path, 4096) as file:
            first_line = next((line for line, _ in read_lines(file) if line.strip()), b"")
        header = parse_record(first_line) or {}
        self._is_document = first_line.lstrip().startswith((b"{\n", b"{\r")) or b'"messages"' in first_line
        self._is_sub_agent = header.get("kind") == "subagent"
        self._seen: set[tuple[str, str]] = set()
        self.note(session=header.get("sessionId"), folder=_stated_folder(self.path.parent.parent))

    @classmethod
    def find(cls, project: ProjectFolders) -> Iterator[Transcript]:
        listed = as_record(read_record(GEMINI_CLI.root / "projects.json").get("projects"))
        known = {as_string(slug): folder for folder, slug in listed.items()}
        known |= {hashlib.sha256(bytes(root)).hexdigest(): str(root) for root in project.roots}
        for entry in entries(GEMINI_CLI.root / "tmp"):
            if (_stated_folder(Path(entry.path)) or known.get(entry.name)) in project:
                yield from cls.files(files_in(Path(entry.path, "chats"), ".jsonl", ".json"))

    @classmethod
    def working_folders(cls) -> Iterator[str]:
        for entry in entries(GEMINI_CLI.root / "tmp"):
            if entries(Path(entry.path, "chats")) and (folder := _stated_folder(Path(entry.path))):
                yield folder

    @classmethod
    def recognises(cls, head: bytes, records: list[Record]) -> bool:
        if not head.lstrip().startswith(b"{"):
            return False
        if records:
            return records[0].keys() >= {"sessionId", "projectHash"}
        return b'"projectHash"' in head or (b'"messages"' in head and b'"lastUpdated"' in head)

    def events(self, start: Position | None = None) -> Iterator[Event]:
        if self._is_document:
            yield from self._document_events()
        elif not self._is_sub_agent:
            yield from super().events(start)

    def position_at(self, offset: int, line: int) -> Position | None:
        return None if self._is_document else super().position_at(offset, line)

    def _document_events(self) -> Iterator[Event]:
        document = parse_record(read_bytes(self.path, MAX_DOCUMENT_BYTES))
        if document is None:
            raise SourceError(
                f"{self.location} is not whole JSON", "Scan again once Gemini CLI has saved it."
            )
        self.note(session=document.get("sessionId"))
        if document.get("kind") != "subagent":
            for message in as_records(document.get("messages")):
                yield from self.parse(message)

    def parse(self, record: Record) -> Iterator[Event]:
        message_id, time = as_string(record.get("id")), record.get("timestamp")
        if "$rewindTo" in record:
            yield Undo(first_turn=as_string(record["$rewindTo"]))
        elif record.get("type") == "user":
            parts = text_parts(record.get("displayContent") or record.get("content"))
            typed = takewhile(lambda part: _ATTACHED_FILES not in part, parts)
            if parts and self._is_new("prompt", message_id):
                text = persons_words(typed)
                yield Prompt(message_id or derive_id(time, text), text, time, message_id)
        elif record.get("type") == "gemini":
            self.note(model=record.get("model"))
            if (text := text_of(record.get("content"))) and self._is_new("reply", message_id):
                # Only this answer shows that the "prompt" before it was a summary.
                yield Undo(count=1) if text == _AFTER_SUMMARY else Reply(message_id, text, time)
            for call in as_records(record.get("toolCalls")):
                yield from self._finished_call(call, time)

    def _is_new(self, kind: str, event_id: str) -> bool:
        """A message is written again each time it changes."""
        is_new = not event_id or (kind, event_id) not in self._seen
        self._seen.add((kind, event_id))
        return is_new

    def _finished_call(self, call: Record, time: object) -> Iterator[Event]:
        call_id, results = as_string(call.get("id")), as_records(call.get("result"))
        if not results or not self._is_new("call", call_id):
            return
        response = as_record(as_record(results[0].get("functionResponse")).get("response"))
        output, ran = as_string(response.get("output")), call.get("status") == "success"
        # The status says that the tool ran. Whether the command did well is in the output's last lines.
        codes = _EXIT_CODE.findall(output[-400:])
        code = int(codes[-1]) if codes else 0 if ran else None
        yield ToolCall(call_id, as_string(call.get("name")), as_record(call.get("args")), time)
        yield ToolResult(call_id, output, not ran or bool(code), code)


def _stated_folder(project_folder: Path) -> str | None:
    try:
        return read_text(project_folder / ".project_root").text.strip()
    except SourceError:
        return None
