"""Packs the exchanges that no agent has read into jobs, from the newest transcript to the oldest."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from curator.asking.jobs import Draft, Request
from curator.asking.learn.exchanges import Exchange, event_mark, read_conversation
from curator.asking.learn.known import KnownMemories
from curator.errors import SourceError
from curator.ingest.intake import retract
from curator.ingest.mining.mine import mine_transcripts
from curator.model.memory import text_hash
from curator.model.opinion import Answerer
from curator.store.jobs import JobRows
from curator.store.mined import MinedCandidates
from curator.store.origins import SourceRecord
from curator.text.tokens import estimate_tokens
from curator.transcripts.discovery import file_of, reader_at
from curator.workspace import Workspace

READ = "learn"
"""Under this kind the store lists the marks of the exchanges that an agent has read."""
_PASSED_OVER = "learn-passed-over"
"""Under this kind it lists undone prompts, and transcripts that have nothing left to send."""

_TOKENS_IN_A_JOB = 12_000
_TOKENS_AROUND_A_TURN = 22
_SESSION_NAME_LENGTH = 8


class SentExchange(msgspec.Struct, array_like=True):
    """A job's ticket holds one of these for each exchange, by its id."""

    location: str
    event: str
    digest: str
    """This is the hash of what the person typed, as it was sent."""
    marks: list[str]
    is_whole: bool

    @classmethod
    def of(cls, exchange: Exchange) -> "SentExchange":
        location, digest = exchange.prompt_evidence.file or "", text_hash(exchange.typed)
        return cls(location, exchange.event, digest, exchange.marks, exchange.is_sent_whole)


def draft_jobs(workspace: Workspace, request: Request) -> Iterator[Draft]:
    mine_transcripts(workspace)
    known = KnownMemories(workspace)
    for batch in _batches(_unread_exchanges(workspace)):
        ticket = {exchange.id: SentExchange.of(exchange) for exchange in batch}
        yield Draft(known.bearing_on(batch) | _conversations(batch), msgspec.to_builtins(ticket))


def _unread_exchanges(workspace: Workspace) -> Iterator[Exchange]:
    rows = JobRows(workspace.store.db, workspace.project.id)
    settled = rows.asked(READ) | rows.asked(_PASSED_OVER)
    # The person wanted these words gone, although their transcript still has them.
    settled.update(map(event_mark, MinedCandidates(workspace.store.db, workspace.view).purged_events()))
    handed_out: set[str] = set()
    for record in _newest_first(workspace.store.origins.of_project(workspace.project.id)):
        state = text_hash(f"{record.location} {record.fingerprint}")
        if state in settled:
            continue
        try:
            exchanges, undone = read_conversation(reader_at(record.location))
        except SourceError:  # `scan` reports it.
            continue
        if undone:
            retract(workspace, undone)
        unread = [exchange for exchange in exchanges if settled.isdisjoint(exchange.marks)]
        passed_over = [*map(event_mark, undone), *([] if unread else [state])]
        if not settled.issuperset(passed_over):
            rows.mark_asked(_PASSED_OVER, passed_over, Answerer("memcurate"), None, workspace.now())
            settled.update(passed_over)
        for exchange in unread:
            if handed_out.isdisjoint(exchange.marks):
                handed_out.update(exchange.marks)
                yield exchange


def _newest_first(sources: Iterable[SourceRecord]) -> list[SourceRecord]:
    present = [one for one in sources if one.transcript and os.path.exists(file_of(one.location))]  # noqa: PTH110 - Never raises.
    return sorted(present, key=lambda one: (file_of(one.location).stat().st_mtime, one.id), reverse=True)


def _batches(exchanges: Iterable[Exchange]) -> Iterator[list[Exchange]]:
    batch: dict[str, Exchange] = {}
    size = 0
    for exchange in exchanges:
        tokens = sum(estimate_tokens(turn.text) + _TOKENS_AROUND_A_TURN for turn in exchange.turns)
        if batch and (size + tokens > _TOKENS_IN_A_JOB or exchange.id in batch):
            yield list(batch.values())
            batch, size = {}, 0
        batch[exchange.id] = exchange
        size += tokens
    if batch:
        yield list(batch.values())


def _conversations(batch: Sequence[Exchange]) -> dict[str, Any]:
    sessions = [one.setting.session or text_hash(one.prompt_evidence.file or "") for one in batch]
    # A session's whole id would cost as much as a typical prompt.
    names = {session: session[:_SESSION_NAME_LENGTH] for session in sessions}
    if len(set(names.values())) < len(names):
        names = {session: text_hash(session)[:_SESSION_NAME_LENGTH] for session in names}
    days, turns = {}, []
    for session, exchange in zip(sessions, batch, strict=True):
        if at := exchange.prompt_evidence.at:
            days[names[session]] = f"{at:%Y-%m-%d}"
        for turn in exchange.turns:
            role = str(turn.evidence.role)
            turns.append({"id": turn.id, "session": names[session], "role": role, "text": turn.text})
    return {"days": days, "turns": turns}
