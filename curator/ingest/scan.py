"""Finds this repository's sources, or opens the ones named, and reads what has changed."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from curator.clients import is_instruction_file
from curator.errors import CuratorError, SourceError
from curator.ingest.handover import hand_over_to_git
from curator.ingest.intake import Intake
from curator.ingest.mining.assignment import withdraw_folder
from curator.ingest.mining.mine import mine_transcripts
from curator.ingest.outside_changes import sync_shared
from curator.ingest.relate import relate
from curator.ingest.source_reading import Ingest, SourceResult
from curator.model.progress import Progress, quietly
from curator.repo.repository import Repository
from curator.sources.base import Source, Unreadable
from curator.sources.discovery import discover, files_to_read, open_files, open_folder, open_source
from curator.sources.files.source import FileSource
from curator.sources.places import is_gone
from curator.store.deleted import GONE
from curator.store.origins import SourceRecord
from curator.store.project_identity import register_project
from curator.store.recognition import living_clones
from curator.text.decoding import is_unicode
from curator.text.display import count, home_relative
from curator.transcripts.discovery import is_transcript, split_folder
from curator.workspace import Workspace


def scan(workspace: Workspace, progress: Progress = quietly) -> list[SourceResult]:
    """Read the usual sources and those named before. One that fails does not stop the others."""
    register_project(workspace.store, workspace.repo)
    workspace.reload()
    intake = Intake(workspace)
    sources = {source.location: source for source in usual_sources(workspace)}
    for record in workspace.store.origins.of_project(workspace.project.id, transcripts=False):
        if record.location not in sources:
            hand_over_to_git(workspace, record)
    named = {
        one.location for one in workspace.store.origins.of_project(workspace.project.id, named_only=True)
    }
    results = []
    for location, source in sources.items():
        if is_gone(location) and location not in named:
            results.append(_read_gone(workspace, intake, source, progress))
        else:
            results.append(_read(workspace, intake, source, progress))
    results += [
        SourceResult(
            kind="shared", location=broken.file or "", error=f"{broken.file}:{broken.line}: {broken.message}"
        )
        for broken in sync_shared(workspace)
    ]
    # Transcripts come last, so that an agent's writes find the memories they made.
    results += mine_transcripts(workspace, (), progress)
    return _finish(workspace, results, progress)


def scan_named(
    workspace: Workspace, locations: Sequence[str], options: Mapping[str, str], progress: Progress = quietly
) -> list[SourceResult]:
    """Read these files, folders or URLs, and remember them for later scans."""
    from curator.ingest.json_export import is_own_export, read_back  # Imported late: rescans name none.

    intake = Intake(workspace)
    results, transcripts = [], []
    for location in locations:
        path = Path(location).absolute()
        if is_own_export(path):
            results.append(read_back(workspace, path))
        elif is_transcript(path):
            transcripts.append(path)
        elif os.path.isdir(path) and (split := split_folder(files_to_read(path)))[0]:  # noqa: PTH112
            transcripts += split[0]
            results += _read_beside_transcripts(workspace, intake, path, split[1], progress)
        else:
            sources = _named_sources(workspace, location, options)
            results += [_read_named(workspace, intake, source, progress) for source in sources]
    if transcripts:
        results += [
            replace(result, named=True) for result in mine_transcripts(workspace, transcripts, progress)
        ]
    return _finish(workspace, results, progress)


def usual_sources(workspace: Workspace) -> list[Source]:
    origins, project_id = workspace.store.origins, workspace.project.id
    known = origins.of_project(project_id, transcripts=False)
    named = origins.of_project(project_id, named_only=True)
    clones = [folder.parent for folder in living_clones(workspace.store, workspace.project)]
    return sources_of(workspace.repo, workspace.store.path, known, named, clones)


def sources_of(
    repo: Repository,
    db: Path,
    known: Sequence[SourceRecord],
    named: Sequence[SourceRecord],
    clones: Collection[Path] = (),
) -> list[Source]:
    """Return the sources in the usual places, and those found or named before, without the transcripts.

    `clones` are the folders of the project's clones, for each of which a client keeps a memory of its own.
    """
    found = {
        source.location: source for source in discover(repo.root, repo.worktrees(), repo.untracked_files())
    }
    named_locations = {record.location for record in named}
    for location in named_locations:
        found.pop(location, None)  # It is read with the options that it was named with.
    for record in known:
        if record.transcript or record.location in found:
            continue
        if not _is_tracked_instruction_file(repo, record.location):
            source = found[record.location] = _open(record.location, record.options, record.kind)
            if record.location not in named_locations:
                source.note = _why_left_behind(source, repo, clones)
    return [source for source in found.values() if not _is_same_file(source.location, db)]


def forget(workspace: Workspace, location: str) -> bool:
    """Stop reading a source that was named or is gone. Its memories stay. Return False if scans will find it
    again.
    """
    if withdraw_folder(workspace, location):
        return True
    origins = workspace.store.origins
    path = os.path.abspath(Path(location).expanduser())  # noqa: PTH100
    records = [
        record
        for record in origins.of_project(workspace.project.id)
        if record.location.rstrip("/") == location.rstrip("/") or Path(record.location).is_relative_to(path)
    ]
    if not records:
        raise CuratorError(f"{location} is not a source", "See `memcurate sources`.")
    with workspace.store.transaction():
        for record in records:
            origins.detach(workspace.project.id, record.id)
    usual = {source.location for source in usual_sources(workspace)}
    return usual.isdisjoint(record.location for record in records)


def describe_loss(location: str) -> str:
    return f"{location} does not exist now. Its memories stay; `memcurate scan --forget PATH` stops looking for it."


def _finish(workspace: Workspace, results: list[SourceResult], progress: Progress) -> list[SourceResult]:
    workspace.reload()
    relate(workspace, progress)
    return results


def _why_left_behind(source: Source, repo: Repository, clones: Collection[Path]) -> str | None:
    """Explain a file of a client's own memory that an earlier scan found, and this one did not."""
    if not isinstance(source, FileSource) or not source.in_memory_folder or source.belonging.confined:
        return None
    filed_under = source.belonging.project
    if filed_under is None or Path(filed_under) == repo.main_root:
        return "no longer loaded: its client now looks elsewhere"
    if Path(filed_under) in clones:
        return None
    return f"no longer loaded: it is filed under {home_relative(filed_under)}, which the repository has left"


def _named_sources(workspace: Workspace, location: str, options: Mapping[str, str]) -> Iterator[Source]:
    path = Path(location).expanduser()
    try:
        if _is_same_file(path, workspace.store.path):
            raise SourceError(
                f"{location} is memcurate's own store", "See its memories with `memcurate list`."
            )
        sources = open_folder(path) if path.is_dir() else [open_source(location, options)]
    except SourceError as error:
        sources = [Unreadable("file", path, error)]
    for source in sources:
        # One that is known keeps its --map, and the project it was found for.
        known = workspace.store.origins.source(source.location) if is_unicode(source.location) else None
        if known and known.options and not options and known.options != source.options:
            yield _open(known.location, known.options, known.kind)
        else:
            yield source


def _open(location: str, options: Mapping[str, str], kind: str) -> Source:
    try:
        return open_source(location, options)
    except SourceError as error:
        unreadable = Unreadable(kind, Path(location), error)
        unreadable.location, unreadable.options = location, dict(options)
        return unreadable


def _read_named(workspace: Workspace, intake: Intake, source: Source, progress: Progress) -> SourceResult:
    if _is_tracked_instruction_file(workspace.repo, source.location):
        note = "git tracks it, so it is read from the checkout and needs no scan"
        return SourceResult(kind="tracked", location=source.location, note=note, named=True)
    return _read(workspace, intake, source, progress, named=True)


def _read_beside_transcripts(
    workspace: Workspace, intake: Intake, folder: Path, files: list[Path], progress: Progress
) -> list[SourceResult]:
    """A file that holds no memories is no failure here, since tools keep all kinds of data beside transcripts."""
    results = [_read_named(workspace, intake, source, progress) for source in open_files(files)]
    if unread := [result for result in results if result.error]:
        notice = (
            f"Passed over {count(len(unread), 'file')} that gave no memories. The first: {unread[0].error}"
        )
        results.append(SourceResult(kind="folder", location=str(folder), notice=notice, named=True))
    return [result for result in results if not result.error]


def _read_gone(workspace: Workspace, intake: Intake, source: Source, progress: Progress) -> SourceResult:
    """Nobody named this file, so its loss is told once, and it is dropped if it never held a memory."""
    origins = workspace.store.origins
    earlier = origins.source(source.location)
    if earlier and not origins.rows_of_source(earlier.id):
        with workspace.store.transaction():
            origins.detach(workspace.project.id, earlier.id)
        return SourceResult(kind=source.kind, location=source.location)
    source.note = GONE
    result = _read(workspace, intake, source, progress)
    return replace(result, error=None) if earlier and earlier.note == GONE else result


def _read(
    workspace: Workspace, intake: Intake, source: Source, progress: Progress, named: bool = False
) -> SourceResult:
    store, location = workspace.store, source.location
    if not is_unicode(location):
        error = f"The name of {location} is not in UTF-8. Rename it."
        return SourceResult(kind=source.kind, location=location, error=error, named=named)
    earlier = store.origins.source(location) or SourceRecord(location=location, kind=source.kind)
    record = replace(
        earlier, kind=source.kind, options=source.options, read_only=source.read_only, note=source.note
    )
    fingerprint = source.fingerprint()  # Taken before reading, so that a write meanwhile is seen next time.
    result = SourceResult(kind=source.kind, location=location, entries=earlier.entries)
    has_changed = fingerprint is None or fingerprint != earlier.fingerprint
    if earlier.error or has_changed or source.options != earlier.options:
        try:
            result = _ingest(workspace, intake, source, record, progress)
        except SourceError as error:
            was_lost = earlier.id and not named and is_gone(location)
            result.error = describe_loss(location) if was_lost else str(error)
        if result.partial or (result.notice and isinstance(source, FileSource)):
            fingerprint = None  # The app scans quietly, so every scan repeats the notice until it is mended.
        record = replace(record, fingerprint=fingerprint, entries=result.entries, error=result.error)
        header = earlier.header if source.header is None else source.header
        record = replace(record, note=result.partial or record.note, header=header)
    result.named = named
    if not (named and result.error):
        with store.transaction():
            source_id = store.origins.save_source(replace(record, scanned_at=workspace.now()))
            store.origins.attach(workspace.project.id, source_id, named=named)
    return result


def _ingest(
    workspace: Workspace, intake: Intake, source: Source, record: SourceRecord, progress: Progress
) -> SourceResult:
    with workspace.store.transaction():
        source_id = record.id or workspace.store.origins.save_source(record)
    return Ingest(workspace, intake, source, source_id).run(progress)


def _is_tracked_instruction_file(repo: Repository, location: str) -> bool:
    path = Path(location)
    inside = path.is_relative_to(repo.root) and is_instruction_file(path.relative_to(repo.root).as_posix())
    return inside and repo.tracks(path)


def _is_same_file(one: str | Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
