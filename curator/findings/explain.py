"""Says what the audit read at one place, what that resolved to, and why it is or is no finding."""

import os
from collections.abc import Container, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from curator.audit.checkers import CHECKS
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.judging import AuditedText, excerpt
from curator.audit.suppressions import Suppression
from curator.config import REPO_SETTINGS, load_settings
from curator.errors import CuratorError
from curator.findings.audited_files import InstructionFiles
from curator.findings.full import MemoryChecker, audited_text_of, file_text_of, open_store, shared_memories
from curator.findings.run import run_audit
from curator.language.blocks import passages_in
from curator.language.passage import Form
from curator.language.stance import Stance
from curator.model.finding import Finding
from curator.model.memory import Memory, Status
from curator.repo.repository import Repository
from curator.text.decoding import split_lines
from curator.text.redaction import redact

_SHORTEST_ID = 4


@dataclass(slots=True)
class Reference:
    """One token at the place, or the place as a whole."""

    ref: str | None
    stance: Stance = Stance.STATES
    check: str | None = None
    """This check took it for a claim of its kind. Of several, it is the first that could resolve it."""
    resolved_to: str | None = None
    findings: list[Finding] = field(default_factory=list)
    suppressions: list[Suppression] = field(default_factory=list)
    """A finding was suspected, and held back for these reasons."""


@dataclass(slots=True)
class Explanation:
    place: str
    standing: str
    """This sentence says what kind of text it is, or why it is not audited."""
    lines: list[str] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)


def explain(repo: Repository, db: Path | None, place: str, *, pedantic: bool = False) -> Explanation:
    """`place` is `FILE:LINE` or the id of a memory."""
    name, _, number = place.rpartition(":")
    with MemoryChecker(repo, load_settings(repo.root)) as checker:
        files = checker.files
        if not (name and number.isdecimal()):
            memory = _memory_named(place, _memories(repo, db, files))
            audited, standing = audited_text_of(memory), _standing_of_memory(memory)
            indexes = range(len(split_lines(audited.text)))
        else:
            path, line = _path_meant(name, repo, files), int(number)
            if path in files.paths and files.texts([path]):
                memory = None
                audited = file_text_of(files, path, files.claims(path))._replace(text=files.text(path))
                standing = _standing_of_file(path, files)
            elif memory := _memory_at(path, line, _memories(repo, db, files)):
                audited, standing = audited_text_of(memory), _standing_of_memory(memory)
            else:
                return Explanation(place, _why_not_audited(path, repo, files))
            index = line - (audited.first_line or 1)
            if not 0 <= index < len(split_lines(audited.text)):
                raise CuratorError(f"{path} has no line {line}", "Copy the place from `memcurate audit`.")
            indexes = range(index, index + 1)
        references = _references(audited, indexes, checker.facts)

    def is_here(file: str | None, line: int | None, memory_id: str | None) -> bool:
        if memory and not name:
            return memory_id == memory.id
        return file == audited.file and (line is None or line - (audited.first_line or 1) in indexes)

    report = run_audit(repo, db, pedantic=pedantic)
    for finding in report.findings:
        if is_here(finding.file, finding.line, finding.memory):
            references.setdefault(finding.ref, Reference(finding.ref)).findings.append(finding)
    for dropped in report.dropped:
        if is_here(dropped.file, dropped.line, dropped.memory):
            references.setdefault(dropped.ref, Reference(dropped.ref)).suppressions.append(
                dropped.suppression
            )
    lines = split_lines(redact(audited.text))[indexes.start : indexes.stop]
    return Explanation(place, standing, list(map(excerpt, lines)), list(references.values()))


def _references(
    audited: AuditedText, indexes: Container[int], facts: RepoFacts
) -> dict[str | None, Reference]:
    references: dict[str | None, Reference] = {}
    for check, claim, _ in audited.claims:
        if claim.line in indexes:
            reference = references.setdefault(claim.ref, Reference(claim.ref, claim.stance, check))
            if not reference.resolved_to and (
                found := CHECKS[check].confirms(claim, audited.location, facts)
            ):
                reference.check, reference.resolved_to = check, found
    for span, stance in _code_spans(audited.text, indexes):
        if not any(ref and ref in span for ref in references):
            references[span] = Reference(span, stance)
    return references


def _code_spans(text: str, indexes: Container[int]) -> Iterator[tuple[str, Stance]]:
    for first, passage in passages_in(redact(text), ()):
        for mention in passage.mentions:
            if mention.form is Form.SPAN and first + passage.line_of(mention, mention.text) in indexes:
                yield mention.text, passage.stance(mention)


def _path_meant(name: str, repo: Repository, files: InstructionFiles) -> str:
    """A name may start at the working folder, or at the root as the audit prints it."""
    path = Path(name).expanduser().absolute()
    if not (path.is_relative_to(repo.root) and path.exists()):
        path = repo.root / Path(name).expanduser()
    path = Path(os.path.normpath(path))
    if not os.path.lexists(path):
        raise CuratorError(f"There is no file {name}", "Copy the place from `memcurate audit`.")
    inside = path.relative_to(repo.root).as_posix() if path.is_relative_to(repo.root) else str(path)
    return files.real_paths.get(inside, inside)


def _memories(repo: Repository, db: Path | None, files: InstructionFiles) -> list[Memory]:
    memories, _ = shared_memories(files)
    if stored := open_store(repo, db):
        with closing(stored):
            memories += stored.living()
    return memories


def _memory_named(start: str, memories: list[Memory]) -> Memory:
    fitting = {memory.id: memory for memory in memories if memory.id.startswith(start)}
    if len(start) < _SHORTEST_ID or len(fitting) != 1:
        remedy = "Give a place such as AGENTS.md:12, or more of the id."
        raise CuratorError(f"{start} is neither FILE:LINE nor the id of one stored memory", remedy)
    return fitting.popitem()[1]


def _memory_at(path: str, line: int, memories: list[Memory]) -> Memory | None:
    for memory in memories:
        if memory.file == path and memory.line and 0 <= line - memory.line <= memory.content.count("\n"):
            return memory
    return None


def _standing_of_file(path: str, files: InstructionFiles) -> str:
    if files.is_record(path):
        return f"{path} is a record of past work. It never blocks, and gets one warning in all."
    return f"{path} holds standing instructions, so a proven fault in it is an error."


def _standing_of_memory(memory: Memory) -> str:
    if memory.status is Status.CANDIDATE:
        return f"Memory {memory.id[:8]} is unreviewed, so it never blocks."
    return f"Memory {memory.id[:8]} is approved, so a proven fault in it is an error."


def _why_not_audited(path: str, repo: Repository, files: InstructionFiles) -> str:
    if path in files.unreadable:
        return files.unreadable[path]
    if path in files.shared_paths:
        return "That line is no part of the statement of a shared memory that is in force."
    if files.is_excluded(path):
        return f"{path} is not audited, because `exclude` in the settings names it."
    if repo.tracks(repo.root / path):
        return f"{path} is not audited, because no agent is known to load it. Add it to `include` in {REPO_SETTINGS}."
    return f"git does not track {path}, and no living memory stands there. Add the file, or run `memcurate scan`."
