"""The preview of an apply, and carrying it out."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from curator.apply.changes import CHANGED, Change, ChangeKind, Origin
from curator.apply.planner import find_changes
from curator.apply.report import Copy, notes_on, remaining_copies
from curator.apply.writer import OriginWriter
from curator.errors import CuratorError
from curator.exports.written import export_again
from curator.ingest.refresh import refresh
from curator.sharing.share import write_tombstones
from curator.sources.base import Source
from curator.store.apply_journal import ApplyJournal
from curator.workspace import Workspace


@dataclass(slots=True)
class Plan:
    origins: list[Origin] = field(default_factory=list)
    """Those that apply can write to. One with a `problem` is tried again by `carry_out`."""
    read_only: list[Origin] = field(default_factory=list)
    """Those that go on serving buried memories, whatever apply does."""

    @property
    def is_empty(self) -> bool:
        return not self.origins

    @property
    def size(self) -> int:
        return sum(max(1, len(origin.changes)) for origin in self.origins)


@dataclass(slots=True)
class Applied:
    origins: list[Origin] = field(default_factory=list)
    """Each change was made, unless it has a `problem`."""
    copies: list[Copy] = field(default_factory=list)
    """Where what was just removed still stands."""
    notes: list[str] = field(default_factory=list)

    @property
    def done(self) -> list[Change]:
        return [change for change in self._changes() if not change.problem]

    @property
    def refused(self) -> list[Change]:
        return [change for change in self._changes() if change.problem]

    @property
    def is_complete(self) -> bool:
        return not self.refused and not any(origin.problem for origin in self.origins)

    def _changes(self) -> Iterator[Change]:
        return (change for origin in self.origins for change in origin.changes)


def pending_count(workspace: Workspace) -> int:
    """How many changes wait to be applied. Quick enough to ask after every verdict."""
    return _sorted_out(find_changes(workspace)).size


def plan(workspace: Workspace, *, mask_secrets: bool = True) -> Plan:
    """The preview. It reads each origin, to tell what would be refused, and changes nothing."""
    found = _sorted_out(find_changes(workspace, mask_secrets=mask_secrets))
    for origin in found.origins:
        if origin.source and not origin.interrupted and not origin.problem:
            _foresee_problems(origin, origin.source)
    return found


def carry_out(workspace: Workspace, previewed: Plan) -> Applied:
    """Make the previewed changes that the verdicts still ask for. One origin's failure stops no other."""
    shown = {(origin.location, change.identity) for origin in previewed.origins for change in origin.changes}
    applied = Applied()
    with ApplyJournal(workspace.store.db).lock():
        finished = [_finish(workspace, replace(origin)) for origin in previewed.origins if origin.interrupted]
        for origin in _sorted_out(find_changes(workspace)).origins:
            origin.changes = [
                change for change in origin.changes if (origin.location, change.identity) in shown
            ]
            if origin.changes and not origin.interrupted:
                applied.origins.append(_write(workspace, origin))
    applied.origins = [*(origin for origin in finished if origin.changes or origin.problem), *applied.origins]
    if any(origin.tracked_file for origin in applied.origins):
        refresh(workspace)
    applied.copies = remaining_copies(workspace, applied.done)
    applied.notes = notes_on(workspace, applied.origins)
    return applied


def _sorted_out(origins: list[Origin]) -> Plan:
    return Plan([one for one in origins if not one.read_only], [one for one in origins if one.read_only])


def _foresee_problems(origin: Origin, source: Source) -> None:
    try:
        source.check_writable()
        hashes = {entry.key: entry.raw_hash for entry in source.read()}
    except CuratorError as error:
        origin.problem = str(error)
        return
    for change in origin.changes:
        adds = change.kind in (ChangeKind.RESTORE, ChangeKind.PUT_BACK)
        if not adds and hashes.get(change.key) != change.raw_hash:
            change.problem = CHANGED


def _finish(workspace: Workspace, origin: Origin) -> Origin:
    """Close what an earlier run left open. The origin keeps only the changes that turn out to be made."""
    if origin.source:
        try:
            done = OriginWriter(workspace, origin, origin.source).finish_interrupted()
            origin.changes = [change for change in origin.changes if change.mark in done]
        except (CuratorError, OSError) as error:
            origin.problem = _explain(origin, error)
    return _with_problem_spread(origin)


def _write(workspace: Workspace, origin: Origin) -> Origin:
    try:
        if origin.changes[0].kind is ChangeKind.SHARE:
            write_tombstones(workspace, [change.memory for change in origin.changes])
        elif origin.changes[0].kind is ChangeKind.EXPORT:
            export_again(workspace, Path(origin.location))
        elif origin.source and not origin.problem:
            OriginWriter(workspace, origin, origin.source).write(origin.changes)
    except (CuratorError, OSError) as error:
        origin.problem = _explain(origin, error)
    return _with_problem_spread(origin)


def _explain(origin: Origin, error: CuratorError | OSError) -> str:
    if isinstance(error, CuratorError):
        return str(error)
    return f"Cannot write to {origin.location}: {error.strerror}. Check its permissions and the disk's space."


def _with_problem_spread(origin: Origin) -> Origin:
    for change in origin.changes:
        change.problem = change.problem or origin.problem
    return origin
