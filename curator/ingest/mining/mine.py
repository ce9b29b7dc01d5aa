"""Reads what is new in this repository's transcripts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from curator.clients import CLIENTS
from curator.errors import SourceError
from curator.ingest.mining.assignment import project_folders
from curator.ingest.mining.intake import MinedIntake
from curator.ingest.source_reading import SourceResult
from curator.model.history import Action
from curator.model.memory import Evidence
from curator.model.progress import Progress, quietly
from curator.store.mentions import Mentions
from curator.store.origins import SourceRecord
from curator.transcripts.cursor import Cursor
from curator.transcripts.discovery import file_of, find_transcripts, transcripts_in
from curator.transcripts.excerpts import ShownTurn, turns_around
from curator.transcripts.miner import mine
from curator.transcripts.mining_result import MiningResult
from curator.transcripts.readers.base import Transcript
from curator.workspace import Workspace

__all__ = ["ShownTurn", "mine_transcripts", "surrounding_turns"]

_TRANSCRIPTS_PER_TRANSACTION = 250


def mine_transcripts(
    workspace: Workspace, named: Sequence[Path] = (), progress: Progress = quietly
) -> list[SourceResult]:
    """Return one result for each client, and one for each transcript that could not be read.

    Without `named`, it reads those that the clients keep for this repository, and those named before.
    """
    mining = _Mining(workspace)
    transcripts = mining.name(named) if named else mining.find()
    pending = [one for one in transcripts if mining.needs_reading(one)]
    for start in range(0, len(pending), _TRANSCRIPTS_PER_TRANSACTION):
        for done, transcript in enumerate(pending[start : start + _TRANSCRIPTS_PER_TRANSACTION], start):
            progress("Reading transcripts", done, len(pending))
            mining.read(transcript)
        mining.save()
    if pending:
        progress("Reading transcripts", len(pending), len(pending))
    return [*mining.results.values(), *mining.failures]


def surrounding_turns(evidence: Evidence) -> list[ShownTurn]:
    """Return the masked turns around a quote, or none once its transcript is gone."""
    return turns_around(evidence)


class _Mining:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.origins = workspace.store.origins
        self.folders = project_folders(workspace)
        self.intake = MinedIntake(workspace, self.folders)
        self.records = self.origins.transcripts()
        self.attached = Mentions(workspace.store.db, workspace.view).attached_transcripts(
            workspace.project.id
        )
        self.named = {location for location, is_named in self.attached.items() if is_named}
        self.results: dict[str, SourceResult] = {}
        self.failures: list[SourceResult] = []
        self._ours: list[tuple[SourceRecord, MiningResult | None]] = []
        self._others: list[SourceRecord] = []

    def name(self, paths: Iterable[Path]) -> list[Transcript]:
        transcripts: dict[str, Transcript] = {}
        for path in paths:
            try:
                transcripts |= {one.location: one for one in transcripts_in(path.resolve())}
            except SourceError as error:
                self.failures.append(SourceResult(kind="transcript", location=str(path), error=str(error)))
        self.named |= transcripts.keys()
        return list(transcripts.values())

    def find(self) -> list[Transcript]:
        found = {one.location: one for one in find_transcripts(self.folders)}
        files = [path for path in sorted(set(map(file_of, self.named - found.keys()))) if path.exists()]
        found |= {one.location: one for one in self.name(files)}
        self._detach_deleted(self.attached.keys() - found.keys())
        return list(found.values())

    def _detach_deleted(self, locations: set[str]) -> None:
        """Clients delete old transcripts. The quotes taken from them stay."""
        if gone := [location for location in locations if not file_of(location).exists()]:
            with self.workspace.store.transaction():
                for location in gone:
                    self.origins.detach(self.workspace.project.id, self.records[location].id)

    def needs_reading(self, transcript: Transcript) -> bool:
        location = transcript.location
        record = self.records.get(location)
        if record is None or record.error:
            return True
        if location not in self.attached:
            # An earlier look inside showed it to be another project's.
            setting = Cursor.load(record.cursor).setting
            return location in self.named or not setting or not setting.folder or self.folders.ran(setting)
        is_newly_named = location in self.named and not self.attached[location]
        if is_newly_named or record.fingerprint != transcript.fingerprint:
            return True
        self._result(record).entries += record.entries
        return False

    def read(self, transcript: Transcript) -> None:
        location = transcript.location
        earlier = self.records.get(location) or SourceRecord(
            location=location, kind=transcript.reader.client, transcript=True
        )
        try:
            reader = transcript.open()
            if location in self.named or reader.belongs_to(self.folders):
                mined = mine(reader, Cursor.load(earlier.cursor))
                record = replace(
                    earlier, fingerprint=transcript.fingerprint, cursor=mined.cursor.dump(), error=None
                )
                self._ours.append((record, mined))
                if reader.damaged_line:
                    place = f"Line {reader.damaged_line} of {reader.path.name}"
                    self._result(record).notice = f"{place} is not valid JSON. Such lines were passed over."
            elif not earlier.fingerprint:  # With one, it is its own project's to keep.
                self._others.append(
                    replace(earlier, cursor=Cursor(setting=reader.setting).dump(), error=None)
                )
        except SourceError as error:
            self.failures.append(SourceResult(kind=earlier.kind, location=location, error=str(error)))
            self._ours.append((replace(earlier, error=str(error)), None))

    def save(self) -> None:
        """What was found and how far each transcript was read are kept together, or not at all."""
        all_mined = [mined for _, mined in self._ours if mined]
        self.intake.prepare(all_mined)
        with self.workspace.system_batch(Action.PROPOSE) as batch:
            for record, mined in self._ours:
                if mined:
                    quoted, new = self.intake.take(batch, mined, is_named=record.location in self.named)
                    record = replace(record, entries=record.entries + quoted)
                    self._result(record).entries += record.entries
                    self._result(record).new += new
                source_id = self.origins.save_source(replace(record, scanned_at=batch.at))
                self.origins.attach(self.workspace.project.id, source_id, named=record.location in self.named)
            self.intake.renew(batch, all_mined)
            for record in self._others:
                self.origins.detach(self.workspace.project.id, self.origins.save_source(record))
        self._ours, self._others = [], []

    def _result(self, record: SourceRecord) -> SourceResult:
        """A client's sessions are reported together, but a file that was named stands alone."""
        is_named = record.location in self.named
        key = str(file_of(record.location)) if is_named else record.kind
        if key not in self.results:
            usual = CLIENTS[record.kind].root if record.kind in CLIENTS else Path(record.location).parent
            self.results[key] = SourceResult(
                kind=record.kind, location=key if is_named else str(usual), named=is_named
            )
        return self.results[key]
