"""Copilot CLI keeps each session as `session-state/<id>/events.jsonl`."""

import os
import re
from collections.abc import Iterator

from curator.clients import COPILOT_CLI
from curator.repo.repository import normal_remote
from curator.transcripts.events import Event, Prompt, Reply, ToolCall, ToolResult, derive_id
from curator.transcripts.folders import ProjectFolders, entries
from curator.transcripts.lines import open_transcript, read_lines
from curator.transcripts.readers.base import LineReader, Transcript
from curator.transcripts.records import Record, as_number, as_record, as_string, parse_record
from curator.transcripts.speech import persons_words


class CopilotCli(LineReader):
    client = COPILOT_CLI.key
    erases_undone_turns = True
    unwanted = re.compile(
        rb'\{"type": ?"(?!user\.message"|assistant\.message"|tool\.execution_'
        rb'|session\.(?:start|resume|context_changed|model_change)")[\w.]+"'
    )

    @classmethod
    def find(cls, project: ProjectFolders) -> Iterator[Transcript]:
        sessions = entries(COPILOT_CLI.root / "session-state")
        # Early versions kept a file in place of the folder.
        return cls.files(
            one.path if one.name.endswith(".jsonl") else f"{one.path}{os.sep}events.jsonl" for one in sessions
        )

    @classmethod
    def recognises(cls, head: bytes, records: list[Record]) -> bool:
        return any(
            record.get("type") in ("session.start", "user.message") and "data" in record for record in records
        )

    def belongs_to(self, project: ProjectFolders) -> bool:
        with open_transcript(self.path, 8192) as file:
            first = next((line for line, _ in read_lines(file) if line.strip()), b"")
        self._note_session(as_record((parse_record(first) or {}).get("data")))
        return project.ran(self.setting)

    def parse(self, record: Record) -> Iterator[Event]:
        data, time = as_record(record.get("data")), record.get("timestamp")
        if record.get("agentId") or data.get("parentToolCallId"):  # A sub-agent writes to the same file.
            return
        event_id, call_id = as_string(record.get("id")), as_string(data.get("toolCallId"))
        match record.get("type"):
            case "user.message" if data.get("source") in (None, "user") and not data.get(
                "isAutopilotContinuation"
            ):
                text = persons_words([as_string(data.get("content"))])
                starts_turn = data.get("delivery") != "steering"
                yield Prompt(event_id or derive_id(time, text), text, time, starts_turn=starts_turn)
            case "assistant.message":
                self.note(model=data.get("model"))
                if text := as_string(data.get("content")):
                    yield Reply(event_id, text, time)
            case "tool.execution_start":
                yield ToolCall(
                    call_id, as_string(data.get("toolName")), as_record(data.get("arguments")), time
                )
            case "tool.execution_complete":
                # `success` is true for a command that failed, too.
                code = as_number(as_record(data.get("shellExecution")).get("exitCode"))
                output = as_record(data.get("result")).get("content")
                yield ToolResult(call_id, output, data.get("success") is False or bool(code), code)
            case "session.start" | "session.resume":
                self._note_session(data)
            case "session.context_changed":
                self._note_place(data)
            case "session.model_change":
                self.note(model=data.get("newModel"))

    def _note_session(self, data: Record) -> None:
        self.note(session=data.get("sessionId"), model=data.get("selectedModel"))
        self._note_place(as_record(data.get("context")))

    def _note_place(self, place: Record) -> None:
        self.note(folder=place.get("cwd"), branch=place.get("branch"), commit=place.get("headCommit"))
        host, repository = as_string(place.get("repositoryHost")), as_string(place.get("repository"))
        if host and repository:
            self.note(remote=normal_remote(f"https://{host}/{repository}"))
