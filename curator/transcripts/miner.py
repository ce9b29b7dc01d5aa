"""One pass over a transcript's new events."""

import re
from collections import deque
from dataclasses import replace
from itertools import dropwhile

from curator.model.memory import Confidence, Evidence, MemoryType, Role
from curator.model.times import parse_time
from curator.text.redaction import redact
from curator.transcripts import commands, memory_calls
from curator.transcripts.cursor import Cursor, Turn
from curator.transcripts.events import Prompt, Reply, ToolCall, ToolResult, Undo
from curator.transcripts.excerpts import ending, opening
from curator.transcripts.harvest import Find, Harvest, Use, UseKind
from curator.transcripts.influence import taken_from_tool_output
from curator.transcripts.language.statements import find_statements
from curator.transcripts.readers.base import Reader
from curator.transcripts.retries import Failure, Retries, as_written

UNDO_DEPTH = 200
"""How many turns back an undo is followed."""
_MOST_OPEN_CALLS = 1000
_MOST_CITED_IDS = 5
_MEMORY_ID = re.compile(r"(?<![\w-])[0-9a-f]{8}(?:[0-9a-f]{0,24}|[0-9a-f-]{28})(?![\w-])")
_EIGHT_HEX = re.compile(r"[0-9a-f]{8}")


def mine(reader: Reader, cursor: Cursor | None = None) -> Harvest:
    """Read on from the cursor, or from the start if the transcript was rewritten. Raises SourceError."""
    return _Miner(reader, cursor or Cursor()).run()


class _Miner:
    def __init__(self, reader: Reader, cursor: Cursor) -> None:
        self.reader = reader
        self.harvest = Harvest(reader.client, reader.location)
        self.previous = cursor
        start = cursor.position
        self.start = start if start and start == reader.position_at(start.offset, start.line) else None
        if self.start and cursor.setting:
            reader.setting = cursor.setting
        self.turns = deque(
            cursor.turns if self.start else (), None if reader.erases_undone_turns else UNDO_DEPTH
        )
        self.checkpoint = (self.start.offset, self.start.line) if self.start else (0, 1)
        self.checkpoint_setting, self.checkpoint_turns = reader.setting, tuple(self.turns)
        self.last_prompt = self.last_reply = ""
        self.open_calls: dict[str, tuple[ToolCall, str | None, int]] = {}
        self.used_this_turn: set[str] = set()
        self.saved_this_turn = False
        self.retries = Retries()
        self.saved: list[tuple[str, memory_calls.Saved, Find]] = []

    def run(self) -> Harvest:
        for event in self.reader.events(self.start):
            if isinstance(event, ToolResult):
                if opened := self.open_calls.pop(event.call_id, None):
                    self._finish_call(*opened, event)
            elif isinstance(event, ToolCall):
                self._open_call(event)
            elif isinstance(event, Reply):
                self._reply(event)
            elif isinstance(event, Prompt):
                self._prompt(event)
            else:
                self._undo(event)
        self._name_the_model()
        self._sort_saved()
        self._leave_cursor()
        return self.harvest

    def _prompt(self, prompt: Prompt) -> None:
        if prompt.starts_turn or not self.turns:
            self.checkpoint = self.reader.offset, self.reader.line
            self.checkpoint_setting, self.checkpoint_turns = self.reader.setting, tuple(self.turns)
            self.turns.append(Turn(prompt.turn))
            self.used_this_turn.clear()
            self.saved_this_turn = False
            self.retries.forget()
        # Masking is the dearer step, and few messages hold a statement.
        if statements := find_statements(prompt.text):
            masked = redact(prompt.text)
            event, context = self.reader.name_of(prompt), ending(self.last_reply or self.last_prompt)
            for one in statements if masked == prompt.text else find_statements(masked):
                evidence = self._evidence(prompt, Role.HUMAN, one.quote, self.reader.line, context)
                self.harvest.said.append(
                    Find(one.text, evidence, self.reader.setting, one.type, one.confidence)
                )
            self.turns[-1] = replace(self.turns[-1], events=(*self.turns[-1].events, event))
            self.harvest.undone.discard(event)
        self.last_prompt, self.last_reply = prompt.text, ""

    def _undo(self, undo: Undo) -> None:
        names = [turn.name for turn in self.turns]
        if isinstance(first := undo.first_turn, int):
            count = sum(isinstance(name, int) and name >= first for name in names)
        else:
            count = len(names) - names.index(first) if first and first in names else undo.count
        undone = {event for _ in range(min(count, len(names))) for event in self.turns.pop().events}
        if undone:
            self.harvest.undone |= undone
            self.harvest.said = [find for find in self.harvest.said if find.evidence.event not in undone]

    def _reply(self, reply: Reply) -> None:
        if reply.text.strip():
            self.last_reply = reply.text
        # Neither a listing of ids nor "saved as 1f2e3d4c" puts a memory to use.
        if not self.saved_this_turn and _EIGHT_HEX.search(reply.text):
            ids = dict.fromkeys(_MEMORY_ID.findall(reply.text))
            for memory_id in ids if len(ids) <= _MOST_CITED_IDS else ():
                self._use(UseKind.CITED, memory_id, reply, self.reader.line)

    def _open_call(self, call: ToolCall) -> None:
        command = commands.shell_command(call)
        if memory_calls.edits_a_file(call, command):
            self.retries.forget()
        elif command is None and not memory_calls.is_memory_tool(call.name):
            return
        if len(self.open_calls) >= _MOST_OPEN_CALLS:
            del self.open_calls[next(iter(self.open_calls))]
        self.open_calls[call.id] = call, command, self.reader.line

    def _finish_call(self, call: ToolCall, command: str | None, line: int, result: ToolResult) -> None:
        if command and result.exit_code is not None and not commands.runs_in_background(call):
            if failure := self.retries.mended_by(command, result):
                self._procedure(failure, command, call, line)
            if (
                result.exit_code == 0
                and len(command) <= commands.MAX_COMMAND_CHARS
                and not commands.is_lookup(command)
            ):
                self._use(UseKind.RAN, command, call, line)
        if result.failed:
            return
        for memory_id in memory_calls.fetched_by(call, command):
            self._use(UseKind.FETCHED, memory_id, call, line)
        for saved in memory_calls.saved_by(call, command):
            self.saved_this_turn, text = True, redact(saved.text)
            evidence = self._evidence(call, Role.AGENT, opening(text), line, ending(self.last_prompt))
            self.saved.append(
                (call.id, saved, Find(text, evidence, self.reader.setting, confidence=Confidence.MEDIUM))
            )

    def _use(self, kind: UseKind, subject: str, event: Reply | ToolCall, line: int) -> None:
        """Running the tests twenty times over one request is one reuse."""
        if subject not in self.used_this_turn:
            self.used_this_turn.add(subject)
            self.harvest.uses.append(
                Use(kind, subject, self.reader.name_of(event), event.time, line, self.reader.setting)
            )

    def _procedure(self, failure: Failure, command: str, call: ToolCall, line: int) -> None:
        failed, worked = redact(as_written(failure.command)), redact(as_written(command))
        why = commands.failure_lines(failure.result.output)
        quote = f"$ {failed}\n{why}\n(exit code {failure.result.exit_code})\n$ {worked}\n(exit code 0)"
        evidence = self._evidence(call, Role.TOOL, quote, line, ending(self.last_prompt))
        text = f"Run `{worked}`, not `{failed}`."
        self.harvest.procedures.append(Find(text, evidence, self.reader.setting, MemoryType.PROCEDURE))

    def _evidence(
        self, event: Prompt | ToolCall, role: Role, quote: str, line: int, context: str
    ) -> Evidence:
        return Evidence(
            event=self.reader.name_of(event),
            role=role,
            quote=quote,
            client=self.reader.client,
            model=self.reader.setting.model,
            session=self.reader.setting.session,
            at=parse_time(event.time),
            file=self.reader.location,
            line=line or None,
            context=context or None,
        )

    def _name_the_model(self) -> None:
        """At a session's first prompt, no model has answered yet."""
        self.harvest.said = [
            find
            if find.evidence.model
            else replace(find, evidence=replace(find.evidence, model=self.reader.setting.model))
            for find in self.harvest.said
        ]

    def _sort_saved(self) -> None:
        """Saves are rare, so the tool output before them is looked at only now, in a pass of its own."""
        if not self.saved:
            return
        texts: dict[str, list[str]] = {}
        for call_id, saved, _ in self.saved:
            texts.setdefault(call_id, []).append(saved.text)
        taken = taken_from_tool_output(type(self.reader)(self.reader.location).events(), texts)
        for call_id, saved, find in self.saved:
            if (call_id, saved.text) in taken:
                find = replace(find, evidence=replace(find.evidence, after_tool_output=True))
            (self.harvest.written_to_file if saved.file else self.harvest.saved_by_tool).append(find)

    def _leave_cursor(self) -> None:
        if self.reader.erases_undone_turns:
            standing = tuple(turn for turn in self.turns if turn.events)
            mined_before = {event for turn in self.previous.turns for event in turn.events}
            self.harvest.undone |= mined_before - {event for turn in standing for event in turn.events}
            self.harvest.cursor = Cursor(None, self.reader.setting, standing)
        elif self.checkpoint[0] and (position := self.reader.position_at(*self.checkpoint)):
            turns = tuple(dropwhile(lambda turn: not turn.events, self.checkpoint_turns))
            self.harvest.cursor = Cursor(position, self.checkpoint_setting, turns)
        else:
            self.harvest.cursor = Cursor(setting=self.reader.setting)
