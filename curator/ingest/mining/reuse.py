"""Finds the memories that a transcript shows to have been put to use."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse

from curator.ingest.renewal import Renewer
from curator.language.shell import plain_steps, without_variables
from curator.model.memory import Evidence, Memory, Role
from curator.model.times import parse_time
from curator.store.batch import Batch
from curator.store.mentions import Mentions
from curator.transcripts.commands import commands_named_in, is_lookup
from curator.transcripts.excerpts import opening
from curator.transcripts.mining_result import MiningResult, Use, UseKind
from curator.workspace import Workspace

_QUOTES = {
    UseKind.RAN: "$ {}\n(exit code 0)",
    UseKind.FETCHED: "Fetched {}",
    UseKind.CITED: "Cited {}",
}
_SHORTEST_ID_PREFIX = 8
_MOST_MEMORIES_PER_COMMAND = 20
"""A command that more memories than this name, such as the test runner, says nothing about any of them."""


class ReuseFinder:
    def __init__(self, workspace: Workspace, renewer: Renewer) -> None:
        self.store = workspace.store
        self.renewer = renewer
        self._mentions = Mentions(workspace.store.db, workspace.view)
        self._commands: dict[str, dict[str, list[int]]] = {}
        self._memories: dict[int, Memory] = {}

    def report(self, batch: Batch, harvests: Sequence[MiningResult]) -> None:
        ids = {use.subject for harvest in harvests for use in harvest.uses if use.kind is not UseKind.RAN}
        by_id = self._by_id(ids) if ids else {}
        self._commands.clear()  # These transcripts may have added memories.
        for harvest in harvests:
            for use in harvest.uses:
                if use.kind is UseKind.RAN:
                    keys = set(self._naming(use.subject))
                elif use.subject in by_id:
                    keys = {by_id[use.subject]}
                else:
                    continue
                for key in sorted(keys):
                    self._report(batch, key, harvest, use)

    def _by_id(self, ids: set[str]) -> dict[str, int]:
        ours = self._mentions.by_id([one for one in ids if len(one) >= _SHORTEST_ID_PREFIX])
        return self._mentions.by_foreign_id(ids) | ours

    def _naming(self, command: str) -> Iterator[int]:
        """Yield the memories that name this command, or the way it begins."""
        for step in filterfalse(is_lookup, plain_steps(command)):
            words = without_variables(step).split()
            for length in range(1, len(words) + 1):
                keys = self._commands_of(words[0]).get(" ".join(words[:length]), [])
                if len(keys) <= _MOST_MEMORIES_PER_COMMAND:
                    yield from keys

    def _commands_of(self, program: str) -> dict[str, list[int]]:
        """Look commands up by program, so that a scan of one new turn does not go through every memory."""
        if program not in self._commands:
            self._commands[program] = {}
            for key, content in self._mentions.leased_texts(program):
                for command in commands_named_in(content):
                    self._commands[program].setdefault(command, []).append(key)
        return self._commands[program]

    def _report(self, batch: Batch, key: int, harvest: MiningResult, use: Use) -> None:
        """What happened before a memory was made, or in making it, is no reuse of it."""
        if key not in self._memories:
            self._memories[key] = self.store.memories.get(key)
        at, created_at = parse_time(use.time), self._memories[key].created_at
        if at is None or (created_at and at.replace(microsecond=0) <= created_at):
            return
        evidence = Evidence(
            event=use.event,
            role=Role.AGENT,
            quote=_QUOTES[use.kind].format(opening(use.subject)),
            client=harvest.client,
            model=use.setting.model,
            session=use.setting.session,
            at=at,
            file=harvest.file,
            line=use.line or None,
        )
        self.renewer.reused(batch, key, use.event, at, evidence)
