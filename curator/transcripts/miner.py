"""Mines a transcript's new events in one pass."""

from dataclasses import replace

from curator.language.shell import MAX_COMMAND_CHARS
from curator.model.memory import Confidence, Evidence, MemoryType, Role
from curator.model.times import parse_time
from curator.text.redaction import redact
from curator.transcripts import commands, memory_calls
from curator.transcripts.cursor import Cursor
from curator.transcripts.events import Prompt, Reply, ToolCall, ToolResult, Undo
from curator.transcripts.excerpts import ending, opening
from curator.transcripts.influence import taken_from_tool_output
from curator.transcripts.mining_result import MinedText, MiningResult, Use, UseKind
from curator.transcripts.readers.base import TranscriptReader
from curator.transcripts.retries import Failure, Retries, as_written
from curator.transcripts.turns import Turns
from curator.transcripts.wording.statements import MinedStatement, find_statements

_MOST_OPEN_CALLS = 1000


def mine(reader: TranscriptReader, cursor: Cursor | None = None) -> MiningResult:
    """Read on from the cursor, or from the start if the transcript was rewritten. Raises SourceError."""
    return _Miner(reader, cursor or Cursor()).run()


class _Miner:
    def __init__(self, reader: TranscriptReader, cursor: Cursor) -> None:
        self.reader = reader
        self.result = MiningResult(reader.client, reader.location)
        self.turns = Turns(reader, cursor)
        self.retries = Retries()
        self.last_prompt = self.last_reply = ""
        self.last_statements: list[MinedStatement] = []
        self.open_calls: dict[str, tuple[ToolCall, str | None, int]] = {}
        self.used_this_turn: set[str] = set()
        self.saved_this_turn = False
        self.saved: list[tuple[str, memory_calls.SavedMemory, MinedText]] = []

    def run(self) -> MiningResult:
        for event in self.reader.events(self.turns.start):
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
        self.result.undone |= self.turns.erased()
        self.result.cursor = self.turns.cursor()
        return self.result

    def _prompt(self, prompt: Prompt) -> None:
        if prompt.starts_turn:
            self.turns.begin(prompt.turn)
            self.used_this_turn.clear()
            self.saved_this_turn = False
            self.retries.forget()
        statements = _masked_statements(prompt.text)
        if statements:
            self._keep(prompt, statements)
        self.last_prompt, self.last_reply, self.last_statements = prompt.text, "", statements

    def _keep(self, prompt: Prompt, statements: list[MinedStatement]) -> None:
        event, context = self.reader.name_of(prompt), ending(self.last_reply or self.last_prompt)
        self.turns.record(event)
        self.result.undone.discard(event)
        for statement in statements:
            said = self._with_content(statement, context) if statement.points_back else statement
            evidence = self._evidence(prompt, Role.HUMAN, said.quote, self.reader.line, context)
            self.result.said.append(
                MinedText(said.text, evidence, self.reader.setting, said.type, said.confidence)
            )

    def _with_content(self, request: MinedStatement, context: str) -> MinedStatement:
        """A bare "remember that" means what the person last stated, or else what the agent last said."""
        if self.last_statements and not self.last_statements[0].points_back:
            return replace(self.last_statements[0], quote=request.quote, confidence=Confidence.HIGH)
        if not context:
            return request
        return replace(request, text=f"{request.text.rstrip('.?。？')}: “{' '.join(context.split())}”")

    def _undo(self, undo: Undo) -> None:
        if undone := self.turns.take_back(undo):
            self.result.undone |= undone
            self.result.said = [mined for mined in self.result.said if mined.evidence.event not in undone]
            self.last_statements = []

    def _reply(self, reply: Reply) -> None:
        if reply.text.strip():
            self.last_reply = reply.text
        # "Saved as 1f2e3d4c" puts no memory to use.
        if not self.saved_this_turn:
            for memory_id in memory_calls.cited_in(reply.text):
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
            self._finish_command(call, command, line, result)
        if result.failed:
            return
        for memory_id in memory_calls.fetched_by(call, command):
            self._use(UseKind.FETCHED, memory_id, call, line)
        for saved in memory_calls.saved_by(call, command):
            text = redact(saved.text)
            evidence = self._evidence(call, Role.AGENT, opening(text), line, ending(self.last_prompt))
            mined = MinedText(text, evidence, self.reader.setting, confidence=Confidence.MEDIUM)
            self.saved.append((call.id, saved, mined))
            self.saved_this_turn = True

    def _finish_command(self, call: ToolCall, command: str, line: int, result: ToolResult) -> None:
        if len(command) > MAX_COMMAND_CHARS or commands.is_lookup(command):
            return
        if failure := self.retries.mended_by(command, result):
            self._procedure(failure, command, call, line)
        if result.exit_code == 0:
            self._use(UseKind.RAN, command, call, line)

    def _use(self, kind: UseKind, subject: str, event: Reply | ToolCall, line: int) -> None:
        """Running the tests twenty times over one request is one reuse."""
        if subject not in self.used_this_turn:
            self.used_this_turn.add(subject)
            use = Use(kind, subject, self.reader.name_of(event), event.time, line, self.reader.setting)
            self.result.uses.append(use)

    def _procedure(self, failure: Failure, command: str, call: ToolCall, line: int) -> None:
        failed, worked = redact(as_written(failure.command)), redact(as_written(command))
        why = commands.failure_lines(failure.result.output)
        quote = f"$ {failed}\n{why}\n(exit code {failure.result.exit_code})\n$ {worked}\n(exit code 0)"
        evidence = self._evidence(call, Role.TOOL, quote, line, ending(self.last_prompt))
        text = f"Run `{worked}`, not `{failed}`."
        self.result.procedures.append(MinedText(text, evidence, self.reader.setting, MemoryType.PROCEDURE))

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
        for index, mined in enumerate(self.result.said):
            if not mined.evidence.model:
                evidence = replace(mined.evidence, model=self.reader.setting.model)
                self.result.said[index] = replace(mined, evidence=evidence)

    def _sort_saved(self) -> None:
        """Saves are rare, so the tool output before them is looked at only now, in a pass of its own."""
        if not self.saved:
            return
        texts: dict[str, list[str]] = {}
        for call_id, saved, _ in self.saved:
            texts.setdefault(call_id, []).append(saved.text)
        taken = taken_from_tool_output(type(self.reader)(self.reader.location).events(), texts)
        for call_id, saved, mined in self.saved:
            if (call_id, saved.text) in taken:
                mined = replace(mined, evidence=replace(mined.evidence, after_tool_output=True))
            (self.result.written_to_file if saved.file else self.result.saved_by_tool).append(mined)


def _masked_statements(message: str) -> list[MinedStatement]:
    """Masking is the dearer step, so it waits until a message proves to hold a statement."""
    statements = find_statements(message)
    masked = redact(message) if statements else message
    return statements if masked == message else find_statements(masked)
