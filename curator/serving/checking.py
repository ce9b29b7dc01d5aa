"""Checking memories against the checkout just before they are served."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from curator.audit.cache import AuditCache
from curator.config import Settings
from curator.model.finding import Concern, Finding, Severity
from curator.model.memory import Memory, text_hash
from curator.repo.repository import Repository

if TYPE_CHECKING:
    from curator.findings.full import MemoryChecker

_MOVED_PATH = "moved-path"


class Objection(NamedTuple):
    """A finding without any of the memory's words, which the cache must not keep: they may be purged."""

    rule: str
    concern: str
    is_proven: bool
    ref_start: int
    ref_length: int
    commit: str | None
    replacement: str | None
    new_path: str | None = None
    """This is set where the reference is a path that git saw move to exactly one place."""

    @classmethod
    def of(cls, finding: Finding, memory: Memory) -> "Objection":
        start = memory.content.find(finding.ref) if finding.ref else -1
        return cls(
            rule=finding.rule,
            concern=finding.concern,
            is_proven=finding.is_proven_conflict,
            ref_start=max(start, 0),
            ref_length=len(finding.ref or "") if start >= 0 else 0,
            commit=finding.broken_by.short if finding.broken_by else None,
            replacement=finding.replacement,
            new_path=finding.fix if finding.rule == _MOVED_PATH and start >= 0 else None,
        )

    def ref_in(self, memory: Memory) -> str:
        return memory.content[self.ref_start : self.ref_start + self.ref_length]

    def describe(self, memory: Memory) -> str:
        if self.concern == Concern.RISK:
            return self.rule
        ref = self.ref_in(memory)
        return (
            self.rule
            + (f" `{ref}`" if ref else "")
            + (f" since {self.commit}" if self.commit else "")
            + (f", now `{self.replacement}`" if self.replacement else "")
        )


class ServingCheck(NamedTuple):
    confirmed: bool
    """It names a path, a symbol or the like that the checkout has."""
    objections: list[Objection]


def with_new_paths(memory: Memory, objections: Sequence[Objection]) -> tuple[Memory, list[Objection]]:
    """Return the memory as `audit --fix` would word it after its paths moved, and the objections that this answers."""
    moves = [one for one in objections if one.new_path]
    if not moves:
        return memory, []
    from curator.review.replacing import fixed_text  # Imported late: few memories need it.

    moved = Finding(rule=_MOVED_PATH, severity=Severity.WARNING, concern=Concern.CONFLICT, message="")

    def fixed(chosen: list[Objection]) -> str:
        findings = [replace(moved, ref=one.ref_in(memory), fix=one.new_path) for one in chosen]
        return fixed_text(memory.content, findings)

    moves = [one for one in moves if fixed([one]) != memory.content]
    new_paths = {one.ref_in(memory): one.new_path for one in moves}
    paths = tuple(new_paths.get(path) or path for path in memory.paths)
    return replace(memory, content=fixed(moves), paths=paths), moves


class ServingChecks:
    """Good for one state of the checkout. Each memory is audited once in it, whichever process asks."""

    def __init__(self, repo: Repository, settings: Settings, fingerprint: str) -> None:
        self._repo, self._settings = repo, settings
        self._cache = AuditCache(repo)
        self._checker: MemoryChecker | None = None
        section, state = (
            self._cache.section("served"),
            text_hash(f"{fingerprint} {settings} {Objection._fields}"),
        )
        if section.get("state") != state:
            section.update(state=state, checks={})
        self._known = section["checks"]

    def of(self, memories: Sequence[Memory]) -> list[ServingCheck]:
        marks = list(map(_mark, memories))
        if new := {mark: one for mark, one in zip(marks, memories, strict=True) if mark not in self._known}:
            self._audit(new)
        answers = (self._known[mark] for mark in marks)
        return [ServingCheck(confirmed, list(map(Objection._make, found))) for confirmed, found in answers]

    def close(self) -> None:
        if self._checker is not None:
            self._checker.close()
            self._cache.save()

    @property
    def checker(self) -> "MemoryChecker":
        # Imported late: the answers are often known.
        from curator.findings.full import MemoryChecker

        self._checker = self._checker or MemoryChecker(self._repo, self._settings)
        return self._checker

    def _audit(self, memories: dict[str, Memory]) -> None:
        findings, confirmed = self.checker.check(list(memories.values()))
        by_id: dict[str | None, list[Finding]] = {}
        for finding in sorted(findings, key=lambda finding: finding.harm):
            if finding.concern is not Concern.NOTICE:
                by_id.setdefault(finding.memory, []).append(finding)
        for mark, memory in memories.items():
            objections = [Objection.of(finding, memory) for finding in by_id.get(memory.id, ())]
            self._known[mark] = memory.id in confirmed, objections


def _mark(memory: Memory) -> str:
    """Of all that the audit reads in a memory."""
    place = memory.project_id, memory.file, memory.paths, memory.review_when
    review = memory.revision, memory.revision_inferred, memory.accepted
    return text_hash(ascii((memory.id, memory.title, memory.content, place, review)))
