"""Writes the corrections to index lines and descriptions, and takes back those that were undone."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from curator.apply.changes import Change, ChangeKind, Origin
from curator.sources.files.text_file import TextFile
from curator.sources.files.topics import SummaryPart, summary_file, summary_position
from curator.store.summaries import Correction, Corrections
from curator.text.decoding import split_lines
from curator.text.file_changes import FileWrite, StagedFiles
from curator.workspace import Workspace

_REWORDED = "That line has been reworded since it was shown, so it is left as it is."


def summary_origins(workspace: Workspace) -> Iterator[Origin]:
    origins: dict[Path, Origin] = {}
    for correction in Corrections(workspace.store.db).pending(workspace.project.id):
        path = summary_file(workspace.repo.root / correction.file, SummaryPart(correction.part))
        origin = origins.setdefault(path, Origin(location=str(path), label=path.name, source=None))
        memory = replace(workspace.store.memories.get(correction.memory_key), content=correction.lines[0])
        origin.changes.append(
            Change(
                kind=ChangeKind.SUMMARY,
                memory=memory,
                key=str(correction.id),
                raw_hash="",
                correction=correction,
            )
        )
    yield from origins.values()


def summary_changes(origin: Origin, files: StagedFiles) -> list[FileWrite]:
    """Return what the corrections do to their file, and give each that no longer fits its `problem`."""
    path = Path(origin.location)
    file = TextFile(path, files.read(path))
    lines = split_lines(file.text)
    for change in origin.changes:
        if change.correction and not _rewrite(lines, change.correction):
            change.problem = _REWORDED
    return [file.changed_to("".join(lines))]


def write_summaries(workspace: Workspace, origin: Origin) -> None:
    """A correction that no longer fits is settled too: it is reported once, and the newer line stays."""
    for file in summary_changes(origin, StagedFiles()):
        if file.after != file.before:
            file.write()
    with workspace.store.transaction():
        for correction in filter(None, (change.correction for change in origin.changes)):
            Corrections(workspace.store.db).settle(correction)


def _rewrite(lines: list[str], correction: Correction) -> bool:
    """Return whether the wanted line stands in `lines` afterwards."""
    position = summary_position(lines, Path(correction.file), SummaryPart(correction.part))
    if position is None:
        return False
    expected, wanted = correction.lines
    standing = lines[position].rstrip("\r\n")
    if standing == expected:
        lines[position] = wanted + lines[position].removeprefix(standing)
    return standing in (expected, wanted)
