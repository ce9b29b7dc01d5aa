"""The supported Python interface. Every other module of `curator` is internal, and may change in any release.

An expected failure raises `CuratorError`, whose message gives the cause and the remedy.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Self

import msgspec

from curator import apply as applying
from curator.apply.preview import unified_diff
from curator.errors import CuratorError
from curator.findings.run import run_audit
from curator.ingest import intake, scan
from curator.ingest.outside_changes import open_workspace
from curator.ingest.refresh import look_up, refresh
from curator.model.entry import Entry
from curator.model.memory import MemoryType, Status
from curator.repo.repository import Repository
from curator.review import undo, verdicts
from curator.review.lists import ListKind, browse
from curator.review.records import memory_records
from curator.review.succession import Outcome
from curator.serving import build_packet
from curator.workspace import Workspace

__all__ = [
    "ApplyResult",
    "CuratorError",
    "FindingRecord",
    "MemoryRecord",
    "MemoryStore",
    "ScannedSource",
    "VerdictResult",
    "audit",
    "open_store",
]

AnyPath = str | PathLike[str]


@dataclass(frozen=True, kw_only=True)
class FindingRecord:
    """Something that the audit has against a memory. The fields are those of `audit --format json`."""

    rule: str
    severity: str
    message: str
    file: str | None
    line: int | None
    memory: str | None
    ref: str | None
    broken_by: str | None
    replacement: str | None


@dataclass(frozen=True, kw_only=True)
class MemoryRecord:
    """A memory as it was when it was read. The fields mean what they do in `list --json`."""

    id: str
    content: str
    title: str | None
    type: str
    status: str
    project: str | None
    source: str | None
    owner: str | None
    revision: str | None
    paths: tuple[str, ...]
    tags: tuple[str, ...]
    file: str | None
    line: int | None
    expires_at: datetime | None
    superseded_by: str | None
    findings: tuple[FindingRecord, ...]


@dataclass(frozen=True, kw_only=True)
class ScannedSource:
    """What a scan found in one source. If it could not be read, `error` says why."""

    kind: str
    location: str
    new: int
    edited: int
    vanished: int
    error: str | None
    partial: str | None = None
    """If only a part of it was read, this says why."""


@dataclass(frozen=True, kw_only=True)
class VerdictResult:
    """What a verdict changed. `refused` gives the reason for each id that it left as it was."""

    changed: tuple[MemoryRecord, ...]
    refused: dict[str, str]
    successor: MemoryRecord | None


@dataclass(frozen=True, kw_only=True)
class ApplyResult:
    """How many changes were made or would be, the previewed diff of the files, and what was refused."""

    changes: int
    diff: str
    problems: tuple[str, ...]


class MemoryStore:
    """The store as one repository sees it. Get it from `open_store`, and use it from one thread."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the store. A `with` block does this by itself."""
        self._workspace.close()

    def scan(self, *locations: AnyPath) -> tuple[ScannedSource, ...]:
        """Read the usual sources, or these paths and URLs, and queue what is new."""
        if locations:
            results = scan.scan_named(self._workspace, [str(location) for location in locations], {})
        else:
            results = scan.scan(self._workspace)
        return tuple(msgspec.convert(asdict(result), ScannedSource) for result in results)

    def list(self, query: str = "", *, status: str | None = None) -> tuple[MemoryRecord, ...]:
        """Return the queue, most harmful first, or the memories with a status. The status `all` means any."""
        if status not in (None, "all", *Status):
            raise CuratorError(f"There is no status {status!r}", f"Name one of {', '.join(Status)}, or all.")
        if status not in (None, "all"):
            query = f"is:{status} {query}"
        refresh(self._workspace)
        return self._records(browse(self._workspace, ListKind.ALL if status else ListKind.QUEUE, query).keys)

    def get(self, memory_id: str) -> MemoryRecord:
        """Return the memory with this id, or the only one whose id begins so."""
        return self._records(self._keys([memory_id], audited=True))[0]

    def add(self, text: str, *, type: str = "fact", paths: Sequence[str] = ()) -> MemoryRecord:
        """Propose a candidate. A text that the store has already keeps its status."""
        if type not in list(MemoryType):
            raise CuratorError(f"There is no type {type!r}", f"Name one of {', '.join(MemoryType)}.")
        entry = Entry(key="", content=text, type=MemoryType(type), paths=tuple(paths))
        return self._records([intake.add(self._workspace, entry).key])[0]

    def approve(self, *ids: str) -> VerdictResult:
        """Let agents rely on these memories, for a new lease."""
        return self._result(verdicts.approve(self._workspace, self._keys(ids, audited=True)))

    def supersede(self, memory_id: str, text: str, *, reason: str | None = None) -> VerdictResult:
        """Replace a memory with a new wording, which is approved."""
        return self._result(verdicts.supersede(self._workspace, self._keys([memory_id]), text, reason))

    def bury(self, *ids: str, reason: str | None = None) -> VerdictResult:
        """Put these memories in the grave. The next `apply` takes them out of their origins."""
        return self._result(verdicts.bury(self._workspace, self._keys(ids), reason))

    def restore(self, *ids: str) -> VerdictResult:
        """Bring these memories back from the grave. The next `apply` puts them back in their origins."""
        return self._result(verdicts.restore(self._workspace, self._keys(ids)))

    def undo(self) -> VerdictResult:
        """Take back the last verdict in this project."""
        return self._result(undo.undo(self._workspace).outcome)

    def apply(
        self, *, dry_run: bool = False, keep_secrets: bool = False, allow_untried: bool = False
    ) -> ApplyResult:
        """Write the verdicts to the agents' own files and stores. It asks nothing, so preview with `dry_run`.

        `allow_untried` gives lasting consent to writes that were never tried against a store's real program.
        """
        plan = applying.plan(self._workspace, mask_secrets=not keep_secrets)
        for kind in plan.untried if allow_untried and not dry_run else ():
            applying.allow_untried(self._workspace, kind)
        diff = "".join(f"{line}\n" for file in plan.files for line in unified_diff(file, plan.root))
        origins = plan.origins if dry_run else applying.carry_out(self._workspace, plan).origins
        problems = [origin.problem for origin in origins]
        problems += [change.problem for origin in origins for change in origin.changes]
        problems += [f"{origin.location} is read-only: {origin.read_only}." for origin in plan.read_only]
        writable = [change for origin in origins if not origin.problem for change in origin.changes]
        return ApplyResult(
            changes=sum(not change.problem for change in writable),
            diff=diff,
            problems=tuple(dict.fromkeys(problem for problem in problems if problem)),
        )

    def context(self, task: str = "", *, paths: Sequence[str] = (), budget: int | None = None) -> str:
        """Return the approved memory that an agent should start with. The budget is in tokens."""
        return build_packet(self._workspace, task, paths, budget).text

    def _keys(self, ids: Sequence[str], *, audited: bool = False) -> Sequence[int]:
        return [memory.key for memory in look_up(self._workspace, ids, audited=audited)]

    def _records(self, keys: Sequence[int]) -> tuple[MemoryRecord, ...]:
        records = msgspec.to_builtins([*memory_records(self._workspace, keys)])
        return msgspec.convert(records, tuple[MemoryRecord, ...])

    def _result(self, outcome: Outcome) -> VerdictResult:
        return VerdictResult(
            changed=self._records([memory.key for memory in outcome.changed]),
            refused={memory.id: reason for memory, reason in outcome.refused},
            successor=self._records([outcome.successor.key])[0] if outcome.successor else None,
        )


def open_store(repo: AnyPath = ".", db: AnyPath | None = None) -> MemoryStore:
    """Open the person's store, or the one at `db`, for the repository that holds the folder `repo`."""
    return MemoryStore(open_workspace(Path(repo), Path(db) if db else None))


def audit(
    repo: AnyPath = ".", *, staged: bool = False, since: str | None = None, db: AnyPath | None = None
) -> tuple[FindingRecord, ...]:
    """Audit everything, the staged change, or the changes since a revision. It needs no store, and writes to none."""
    if staged and since is not None:
        raise CuratorError("`staged` and `since` exclude each other", "Give one of them.")
    report = run_audit(Repository.open(Path(repo)), Path(db) if db else None, staged=staged, since=since)
    findings = msgspec.to_builtins([finding.as_json() for finding in report.findings])
    return msgspec.convert(findings, tuple[FindingRecord, ...])
