"""Chooses the statements to verify, orders them, and packs them into jobs."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import Any

from curator.asking.jobs import Draft, Request
from curator.asking.recording import ticket_of
from curator.asking.targets import targeted
from curator.asking.verify.excerpts import CodeExcerpt, ExcerptFinder
from curator.asking.verify.mentions import MentionLookup
from curator.audit.cache import AuditCache
from curator.audit.facts.texts import earlier_text
from curator.clients import CLIENTS
from curator.findings.full import MemoryChecker
from curator.findings.opinions.watch import ChangedEvidence
from curator.model.memory import Memory, Status, text_hash
from curator.model.opinion import TRUTH, Opinion
from curator.repo import history
from curator.store.opinions import OpinionRows
from curator.text.globs import covers
from curator.text.markdown import parse_markdown
from curator.text.redaction import redact
from curator.workspace import Workspace

_STATEMENTS_IN_A_JOB = 12
_CHARACTERS_IN_A_JOB = 8000
_LONGEST_STATEMENT = 20_000
_CONTEXT_LENGTH = 400
_LOADED_AT_START = {name for client in CLIENTS.values() for group in client.project_files for name in group}

Twins = list[Memory]
"""These say the same thing of the same folder, as AGENTS.md and a copy of it do. One answer serves them all."""


def draft_jobs(workspace: Workspace, request: Request) -> Iterator[Draft]:
    memories = targeted(workspace, request)
    if not request.targets and request.keys is None:
        memories = [memory for memory in memories if not memory.is_global]
    with MemoryChecker(workspace.repo, workspace.settings) as checker:
        known = checker.opinions.known(OpinionRows(workspace.store.db).of(workspace.project.id))
        said = {(one.memory, one.digest): one for one in known if one.assessment.topic == TRUTH}
        opinions = {memory.key: said.get((memory.id, text_hash(memory.content))) for memory in memories}
        waiting = [memory for memory in memories if request.again or _is_open(opinions[memory.key], checker)]
        if request.since is not None:
            change = _Change(workspace, checker, request.since)
            waiting = [memory for memory in waiting if change.touches(memory, opinions[memory.key])]
        waiting.sort(key=lambda memory: _priority(memory, opinions[memory.key]))
        writer = _JobWriter(checker)
        for batch in _batches(_with_twins(waiting)):
            yield writer.draft(batch)


def _is_open(opinion: Opinion | None, checker: MemoryChecker) -> bool:
    return opinion is None or not checker.opinions.stands(opinion)


class _Change:
    """What differs between the work tree and the point where HEAD left a revision."""

    def __init__(self, workspace: Workspace, checker: MemoryChecker, revision: str) -> None:
        files = checker.opinions.files
        changes = files.snapshot.changes_since(history.fork_point(workspace.repo, revision))
        self._evidence = ChangedEvidence(files, changes)
        self._paths = {change.path for change in changes}
        blobs = [change.old for change in changes if change.old and files.is_memory(change.path)]
        cache = AuditCache(workspace.repo)
        earlier = (redact(earlier_text(cache, data)) for data in files.snapshot.objects.read_each(blobs))
        self._earlier_words = " ".join("\n".join(earlier).split())

    def touches(self, memory: Memory, opinion: Opinion | None) -> bool:
        """Tell whether the change broke a citation, wrote the statement, or changed a file that it names."""
        if opinion is not None:
            return any(map(self._evidence.breaking_path, opinion.citations))
        if memory.file in self._paths and " ".join(memory.content.split()) not in self._earlier_words:
            return True
        named = [glob for glob in memory.paths if glob in memory.content] + list(memory.review_when)
        return any(covers(glob, path) for glob in named for path in self._paths)


def _priority(memory: Memory, opinion: Opinion | None) -> tuple[Any, ...]:
    """The most loaded come first, then the least recently checked. A file's statements stay together."""
    file = memory.file or ""
    if memory.tracked and file in _LOADED_AT_START:
        load = 0
    elif memory.tracked:
        load = 3 if file.lower().endswith("skill.md") else 2
    else:
        load = 1 if memory.status is Status.ACTIVE else 4
    checked_at = opinion.at.timestamp() if opinion else 0
    reuse = 0 if memory.tracked else memory.reuse_count
    return load, checked_at, -reuse, file.count("/"), file, memory.line or 0, memory.key


def _with_twins(memories: Sequence[Memory]) -> list[Twins]:
    groups: dict[tuple[str, str, str], Twins] = {}
    for memory in memories:
        folder = posixpath.dirname(memory.file or "")
        nearest_heading = (memory.title or "").rpartition(" › ")[2]
        groups.setdefault((folder, nearest_heading, memory.content), []).append(memory)
    return list(groups.values())


def _batches(statements: Sequence[Twins]) -> Iterator[list[Twins]]:
    batch: list[Twins] = []
    size = 0
    for twins in statements:
        length = len(twins[0].content)
        if batch and (len(batch) == _STATEMENTS_IN_A_JOB or size + length > _CHARACTERS_IN_A_JOB):
            yield batch
            batch, size = [], 0
        batch.append(twins)
        size += length
    if batch:
        yield batch


class _JobWriter:
    def __init__(self, checker: MemoryChecker) -> None:
        self._instruction_files = checker.files
        self._finder = ExcerptFinder(checker.opinions.files)
        self._mentions = MentionLookup(checker.opinions.files)

    def draft(self, batch: Sequence[Twins]) -> Draft:
        excerpts: dict[CodeExcerpt, int] = {}
        statements = [self._statement(twins[0], excerpts) for twins in batch]
        listed = [{"number": number, **excerpt._asdict()} for excerpt, number in excerpts.items()]
        ticket = {twins[0].id: [ticket_of(memory) for memory in twins] for twins in batch}
        return Draft({"statements": statements, "excerpts": listed}, ticket)

    def _statement(self, memory: Memory, excerpts: dict[CodeExcerpt, int]) -> dict[str, Any]:
        text, context = memory.content[:_LONGEST_STATEMENT], self._context(memory)
        folder = posixpath.dirname(memory.file or "") if memory.tracked else ""
        mentioned = self._mentions.of(text, folder)
        found = self._finder.find(text, f"{memory.title or ''}\n{context}", mentioned.files, folder)
        fields = {
            "id": memory.id,
            "text": text,
            "file": memory.file if memory.tracked else None,
            "heading": memory.title,
            "context": context,
            "excerpts": [excerpts.setdefault(excerpt, len(excerpts) + 1) for excerpt in found],
            "folders": mentioned.folders,
            "not_found": mentioned.not_found,
        }
        return {name: value for name, value in fields.items() if value}

    def _context(self, memory: Memory) -> str:
        """Return the paragraph or table header that introduces an entry, and the bullets that it is nested under."""
        path = memory.file or ""
        if not memory.tracked or path not in self._instruction_files.paths:
            return ""
        blocks = parse_markdown(self._instruction_files.text(path), path).entries
        block = next((one for one in blocks if one.line == memory.line), None)
        above = filter(None, (block.lead, *block.parents)) if block else ()
        return "\n".join(redact(part)[:_CONTEXT_LENGTH] for part in above)
