"""The preview of an apply, and carrying it out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from curator.apply.changes import Change, ChangeKind, Origin
from curator.apply.consent import open_question
from curator.apply.held import Checkout, rows_to_edit_with
from curator.apply.planner import find_changes, waiting_changes
from curator.apply.preview import Rehearsal, require_as_previewed, unified_diff
from curator.apply.report import Copy, notes_on, remaining_copies
from curator.apply.summaries import summary_changes, write_summaries
from curator.apply.writer import OriginWriter
from curator.errors import CuratorError
from curator.exports.written import export_again, export_changes
from curator.ingest.refresh import refresh
from curator.sharing.share import tombstone_changes, write_tombstones
from curator.store.apply_journal import ApplyJournal
from curator.text.file_changes import FileWrite, StagedFiles
from curator.workspace import Workspace


@dataclass(slots=True)
class Plan:
    origins: list[Origin] = field(default_factory=list)
    """Those that apply can write to. What has a `problem` here is not attempted by `carry_out`."""
    read_only: list[Origin] = field(default_factory=list)
    """Those that go on serving buried memories, whatever apply does."""
    waiting: list[str] = field(default_factory=list)
    """A sentence for each change that waits for another branch."""
    files: list[FileWrite] = field(default_factory=list)
    """Every text file that will be written, created or deleted, with its bytes before and after."""
    untried: dict[str, str] = field(default_factory=dict)
    """For each kind of store that awaits `allow_untried`, what the person must be told."""
    root: Path = field(default_factory=Path)
    """The repository's folder, by which its files are named in a diff."""

    @property
    def is_empty(self) -> bool:
        return not self.origins

    @property
    def size(self) -> int:
        return sum(max(1, len(origin.changes)) for origin in self.origins)

    def diff(self) -> str:
        """Return one unified diff of all the text files, with any secret in them masked."""
        return "".join(f"{line}\n" for file in self.files for line in unified_diff(file, self.root))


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
    """Rehearse every write, to tell what it will do and what will be refused. Nothing is changed."""
    found = _sorted_out(find_changes(workspace, mask_secrets=mask_secrets))
    rehearsal, checkout = Rehearsal(), Checkout(workspace.repo)
    for origin in found.origins:
        with _noting_failure(origin):
            if origin.source and not origin.problem:
                held = rows_to_edit_with(ApplyJournal(workspace.store.db), checkout, origin.source)
                rehearsal.edit(origin, origin.source, held)
                if question := open_question(workspace, origin):
                    found.untried[origin.source.kind] = question
            elif _is_ours(origin):
                rehearsal.stage(origin, _own_file_changes(workspace, origin, rehearsal.files))
    found.files, found.root = rehearsal.files.changes, workspace.repo.root
    found.waiting = waiting_changes(workspace)
    return found


def carry_out(workspace: Workspace, previewed: Plan) -> Applied:
    """Make the previewed changes that the verdicts still ask for. One origin's failure stops no other."""
    shown = {(origin.location, _is_ours(origin)): origin for origin in previewed.origins}
    applied = Applied()
    workspace.store.db.require_present()
    with ApplyJournal(workspace.store.db).lock():
        finished = [_finish(workspace, replace(origin)) for origin in previewed.origins if origin.interrupted]
        for origin in _sorted_out(find_changes(workspace)).origins:
            preview = shown.get((origin.location, _is_ours(origin)))
            if preview and _keep_previewed(origin, preview) and not origin.interrupted:
                applied.origins.append(_write(workspace, origin))
    applied.origins = [*(origin for origin in finished if origin.changes or origin.problem), *applied.origins]
    if any(origin.tracked_file for origin in applied.origins):
        refresh(workspace)
    applied.copies = remaining_copies(workspace, applied.done)
    applied.notes = notes_on(workspace, applied.origins)
    return applied


def _sorted_out(origins: list[Origin]) -> Plan:
    return Plan([one for one in origins if not one.read_only], [one for one in origins if one.read_only])


def _is_ours(origin: Origin) -> bool:
    """Tell whether the changes are to something other than entries. One file can have both kinds."""
    own_kinds = (ChangeKind.SHARE, ChangeKind.EXPORT, ChangeKind.SUMMARY)
    return any(change.kind in own_kinds for change in origin.changes)


def _own_file_changes(workspace: Workspace, origin: Origin, files: StagedFiles) -> list[FileWrite]:
    if origin.changes[0].kind is ChangeKind.SHARE:
        return tombstone_changes(workspace, [change.memory for change in origin.changes])
    if origin.changes[0].kind is ChangeKind.SUMMARY:
        return summary_changes(origin, files)
    return export_changes(workspace, Path(origin.location), files)


def _keep_previewed(origin: Origin, preview: Origin) -> bool:
    """Limit the origin to what its preview showed, refusals included. Return whether anything is left."""
    problems = {change.identity: change.problem for change in preview.changes}
    origin.changes = [change for change in origin.changes if change.identity in problems]
    for change in origin.changes:
        change.problem = change.problem or problems[change.identity]
    origin.problem = origin.problem or preview.problem
    origin.files = preview.files
    return bool(origin.changes)


def _finish(workspace: Workspace, origin: Origin) -> Origin:
    """Close what an earlier run left open. The origin keeps only the changes that turn out to be made."""
    with _noting_failure(origin):
        if origin.source:
            done = OriginWriter(workspace, origin, origin.source).finish_interrupted()
            origin.changes = [change for change in origin.changes if change.mark in done]
    return _with_problem_spread(origin)


def _write(workspace: Workspace, origin: Origin) -> Origin:
    if not origin.problem and (question := open_question(workspace, origin)):
        origin.problem = f"{question} To allow them from now on, run `memcurate apply --allow-untried`."
    if origin.problem:
        return _with_problem_spread(origin)
    with _noting_failure(origin):
        if _is_ours(origin):
            require_as_previewed(_own_file_changes(workspace, origin, StagedFiles()), origin.files)
        if origin.changes[0].kind is ChangeKind.SHARE:
            write_tombstones(workspace, [change.memory for change in origin.changes])
        elif origin.changes[0].kind is ChangeKind.EXPORT:
            export_again(workspace, Path(origin.location))
        elif origin.changes[0].kind is ChangeKind.SUMMARY:
            write_summaries(workspace, origin)
        elif origin.source:
            OriginWriter(workspace, origin, origin.source).write(origin.changes, origin.files)
    return _with_problem_spread(origin)


@contextmanager
def _noting_failure(origin: Origin) -> Iterator[None]:
    try:
        yield
    except CuratorError as error:
        origin.problem = str(error)
    except OSError as error:
        remedy = "Check its permissions and the disk's space."
        origin.problem = f"Cannot write to {origin.location}: {error.strerror}. {remedy}"


def _with_problem_spread(origin: Origin) -> Origin:
    for change in origin.changes:
        change.problem = change.problem or origin.problem
    return origin
