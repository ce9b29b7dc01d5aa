"""Reports the state of each source that feeds this repository's queue."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from os.path import commonpath

from curator.clients.loading import Loading
from curator.errors import SourceError
from curator.findings.full import instruction_files
from curator.ingest.mining.assignment import HOW_TO_ASSIGN, unassigned_folders
from curator.ingest.scan import usual_sources
from curator.ingest.source_reading import PARTIAL, shown_path
from curator.sources.configured import offers
from curator.store.origins import SourceRecord
from curator.text.display import count, home_relative
from curator.text.markdown import parse_markdown
from curator.workspace import Workspace


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceState:
    kind: str
    location: str
    amount: int | None
    """This is None until the source has been scanned."""
    unit: str = "entry"
    error: str | None = None
    read_only: str | None = None
    note: str | None = None
    offered: bool = False
    """It is not read until the person names it."""

    @property
    def amount_text(self) -> str:
        if self.error:
            return "unreadable"
        if self.offered:
            return "not named yet"
        return "not scanned" if self.amount is None else count(self.amount, self.unit)


def inventory(workspace: Workspace) -> list[SourceState]:
    """Describe tracked files as they are now, and all else as the last scan left it, without opening it."""
    records = workspace.store.origins.of_project(workspace.project.id)
    scanned = list(_scanned_sources(workspace, {record.location: record for record in records}))
    return [
        *_tracked_files(workspace),
        *scanned,
        *_offers(workspace, {source.location for source in scanned}),
        *_transcripts([record for record in records if record.transcript]),
        *(
            SourceState(kind="unassigned", location=folder, amount=None, note=HOW_TO_ASSIGN)
            for folder in unassigned_folders(workspace)
        ),
    ]


def _tracked_files(workspace: Workspace) -> Iterator[SourceState]:
    root = workspace.repo.root
    loading = Loading(root)
    for path, text in instruction_files(workspace.repo, workspace.settings).items():
        try:
            amount = len(parse_markdown(text, path).entries)
            yield SourceState(
                kind="tracked", location=path, amount=amount, note=loading.why_not_loaded(root / path)
            )
        except SourceError as error:
            yield SourceState(kind="tracked", location=path, amount=0, error=str(error))


def _scanned_sources(workspace: Workspace, records: dict[str, SourceRecord]) -> Iterator[SourceState]:
    for source in usual_sources(workspace):
        record = records.get(source.location)
        yield SourceState(
            kind=source.kind,
            location=source.location,
            amount=record.entries if record else None,
            error=record.error if record else None,
            read_only=source.read_only,
            note=record.note if record and (record.note or "").startswith(PARTIAL) else source.note,
        )


def _offers(workspace: Workspace, listed: set[str]) -> Iterator[SourceState]:
    """Yield what MCP settings name, and is not read until the person names it too."""
    for offer in offers(workspace.repo.root):
        if not any(offer.location == one or offer.location.startswith(f"{one}/") for one in listed):
            settings = home_relative(shown_path(str(offer.named_in), workspace.repo.root))
            choice = f" --map server={offer.kind}" if "://" in offer.location else ""
            note = (
                f"named in {settings}; to read it, run `memcurate scan {shlex.quote(offer.location)}{choice}`"
            )
            yield SourceState(kind=offer.kind, location=offer.location, amount=None, note=note, offered=True)


def _transcripts(records: list[SourceRecord]) -> Iterator[SourceState]:
    """Yield one line for each client, and one for each transcript that could not be read."""
    readable = defaultdict(list)
    for record in records:
        if record.error:
            yield SourceState(kind=record.kind, location=record.location, amount=0, error=record.error)
        else:
            readable[record.kind].append(record.location)
    for kind, locations in readable.items():
        try:
            folder = commonpath(locations)
        except ValueError:  # On two drives.
            folder = locations[0]
        yield SourceState(kind=kind, location=folder, amount=len(locations), unit="transcript")
