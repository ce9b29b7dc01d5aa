"""Reading one source into the store, telling new, edited and vanished entries apart."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from curator.errors import SourceError
from curator.ingest.intake import Intake, PreparedMemory
from curator.ingest.remasking import remask
from curator.model.entry import Entry
from curator.model.history import Action
from curator.model.memory import MAX_CONTENT_LENGTH, Attention, Presence, Status, text_hash
from curator.model.progress import Progress
from curator.sources.base import Source
from curator.sources.files.source import FileSource
from curator.store.batch import Batch
from curator.store.origins import OccurrenceRow
from curator.store.scrub import finish_scrub
from curator.text.masking import secrets_in_entry, summary_of_secrets
from curator.text.redaction import has_mask, redact
from curator.workspace import Workspace

PARTIAL = "The list is partial: "

_CHUNK = 5000  # Entries per transaction, so that other writers never wait long.
_PRESENT = str(Presence.PRESENT)
_EDIT_LIKENESS = 60
_MOST_EDIT_COMPARISONS = 1_000_000
_LONGEST_COMPARED = 2000  # Comparing two texts takes time with the product of their lengths.
_SMALLEST_MASS_LOSS = 3


@dataclass(slots=True, kw_only=True)
class SourceResult:
    """What a scan found in one source, or in one client's transcripts."""

    kind: str
    location: str
    entries: int = 0
    new: int = 0
    elsewhere: int = 0
    """How many of the new ones belong to other projects, and so stay out of this queue."""
    edited: int = 0
    vanished: int = 0
    error: str | None = None
    note: str | None = None
    notice: str | None = None
    """What may have been misread, such as a file whose encoding is a guess."""
    named: bool = False
    partial: str | None = None
    """This says that only some of the source's entries were read, and why."""


class Ingest:
    def __init__(self, workspace: Workspace, intake: Intake, source: Source, source_id: int) -> None:
        self.workspace = workspace
        self.store = workspace.store
        self.intake = intake
        self.source = source
        self.source_id = source_id
        self.result = SourceResult(kind=source.kind, location=source.location)
        self._unseen = self.store.origins.rows_of_source(source_id)
        self._has_remasked = False
        self._missed_verdicts: list[str] = []
        # A client files its memory under a folder's path or name, which two repositories can have in common.
        # An entry of such a file stays with the project that first read it.
        self._may_serve_several_projects = (
            isinstance(source, FileSource) and source.belonging.is_filed_by_client
        )
        self._file = shown_path(source.location, workspace.repo.root)

    def run(self, progress: Progress) -> SourceResult:
        """If reading fails midway or the list is partial, what was read is kept and nothing counts as vanished."""
        entries = filter(self._is_usable, self.source.read())
        total = self.source.size()
        while chunk := list(islice(entries, _CHUNK)):
            if self.source.keyed_by_text and self._unseen:  # An export knows this only once it is being read.
                chunk += entries
                self._pair_garbled(chunk)
                if not self.source.partial:
                    self._pair_edits(chunk)
            self._take(chunk)
            self.result.entries += len(chunk)
            progress(f"Reading {self.source.label}", self.result.entries, total)
        if self.source.partial:
            self.result.partial = f"{PARTIAL}{self.source.partial}"
        else:
            self._vanish([row for row in self._unseen.values() if row.presence == _PRESENT])
        if self._has_remasked:
            finish_scrub(self.store.db)
        notices = [self.source.notice, self.result.partial, *self._missed_verdicts]
        self.result.notice = " ".join(filter(None, notices)) or None
        return self.result

    def _is_usable(self, entry: Entry) -> bool:
        if len(entry.content) > MAX_CONTENT_LENGTH:
            cause = (
                f"An entry of {self.source.location} is over the limit of {MAX_CONTENT_LENGTH:,} characters"
            )
            raise SourceError(cause, "Shorten or remove it there.")
        return bool(entry.content) and not entry.content.isspace()

    def _pair_garbled(self, entries: list[Entry]) -> None:
        """One stray byte makes a whole UTF-8 file read in another encoding. Its entries are still the same ones."""
        if self.source.encoding.startswith("utf"):
            return
        for entry in entries:
            as_utf8 = entry.content.encode(self.source.encoding, errors="replace").decode(errors="replace")
            key = entry.key.replace(entry.raw_hash, text_hash(as_utf8))
            if entry.key not in self._unseen and key in self._unseen:
                row = self._unseen.pop(key)
                self._unseen[entry.key] = row._replace(key=entry.key, raw_hash=entry.raw_hash)
                with self.store.transaction():
                    self.store.origins.drop_rows([row])
                    self.store.origins.save_rows([self._unseen[entry.key]])

    def _pair_edits(self, entries: list[Entry]) -> None:
        """Where keys are made from the text, file each entry that is gone under the new one most like it."""
        keys = {entry.key for entry in entries}
        gone = [row for key, row in self._unseen.items() if key not in keys and row.presence == _PRESENT]
        fresh = {entry.key: entry for entry in entries if entry.key not in self._unseen}
        if not 0 < len(gone) * len(fresh) <= _MOST_EDIT_COMPARISONS:
            return
        from rapidfuzz import fuzz, process  # Imported late: most scans find nothing edited.

        texts = {
            key: redact(entry.content, entry.known_secrets)[:_LONGEST_COMPARED]
            for key, entry in fresh.items()
        }
        likenesses = [
            (score, row.key, key)
            for row in gone
            for _, score, key in process.extract(
                self.store.memories.get(row.memory_key).content[:_LONGEST_COMPARED],
                texts,
                scorer=fuzz.ratio,
                score_cutoff=_EDIT_LIKENESS,
            )
        ]
        for _, old_key, new_key in sorted(likenesses, reverse=True):
            if old_key in self._unseen and new_key not in self._unseen:
                self._unseen[new_key] = self._unseen.pop(old_key)

    def _take(self, entries: list[Entry]) -> None:
        arrived: list[tuple[Entry, PreparedMemory]] = []
        edited: list[tuple[Entry, PreparedMemory, OccurrenceRow]] = []
        moved: list[OccurrenceRow] = []
        returned: list[OccurrenceRow] = []
        for entry in entries:
            row = self._unseen.pop(entry.key, None)
            if row and row.project_label and entry.project and self._may_serve_several_projects:
                entry.project = row.project_label
            if row and row.raw_hash == entry.raw_hash and row.project_label == _label_of(entry):
                current = row._replace(presence=_PRESENT, line=entry.line, access_count=entry.access_count)
                if row.secrets is None:
                    current = self._look_again(entry, current)
                if current != row:
                    (moved if row.presence == _PRESENT else returned).append(current)
            elif row and row.presence == _PRESENT:
                edited.append((entry, self._draft(entry), row))
            else:
                arrived.append((entry, self._draft(entry)))
        if arrived or edited or moved or returned:
            with self.workspace.system_batch(Action.PROPOSE) as batch:
                self._update(batch, moved, returned)
                for entry, draft, row in edited:
                    self._edit(batch, entry, draft, row)
                self._arrive(batch, arrived)

    def _look_again(self, entry: Entry, row: OccurrenceRow) -> OccurrenceRow:
        """An earlier release stored this entry, and may have masked too much or too little of it."""
        memory, cleared = self.store.memories.get(row.memory_key), self.intake.not_secrets
        if has_mask(f"{memory.title} {memory.content}") or secrets_in_entry(entry):
            with self.workspace.system_batch(Action.REMASK) as batch:
                stands_only_here = self.store.origins.present_counts([memory.key]).get(memory.key, 0) <= 1
                remask(
                    batch, self.store.memories.get(memory.key), [entry], cleared, may_reveal=stands_only_here
                )
            self._has_remasked = True
        summary = summary_of_secrets(entry)
        return row._replace(masked=int(bool(summary)), secrets=summary)

    def _arrive(self, batch: Batch, arrived: list[tuple[Entry, PreparedMemory]]) -> None:
        taken = self.intake.store(batch, [draft for _, draft in arrived])
        rows = [self._row(entry, draft, one.key) for (entry, draft), one in zip(arrived, taken, strict=True)]
        self.store.origins.save_rows(rows)
        homes = [
            draft.memory.project_id for (_, draft), one in zip(arrived, taken, strict=True) if one.is_new
        ]
        self.result.new += len(homes)
        self.result.elsewhere += len(homes) - sum(map(homes.count, self.workspace.view.project_ids))
        self._meet_again(batch, [row for row, one in zip(rows, taken, strict=True) if not one.is_new])

    def _update(self, batch: Batch, moved: list[OccurrenceRow], returned: list[OccurrenceRow]) -> None:
        self.store.origins.save_rows([*moved, *returned])
        self._follow_lines(moved)
        self._meet_again(batch, returned)

    def _edit(self, batch: Batch, entry: Entry, draft: PreparedMemory, row: OccurrenceRow) -> None:
        self.store.origins.drop_rows([row])
        memory = self.store.memories.get(row.memory_key)
        shared = bool(self.store.origins.present_counts([memory.key]))
        key = self.intake.rewrite(
            batch, memory, draft, shared=shared, moved=_masked(row.project_label) != _label_of(entry)
        )
        current = self._row(entry, draft, key)
        self.store.origins.save_rows([current])
        self._follow_lines([current])
        self.store.memories.recount_sightings({memory.key, key})
        if key != memory.key:
            self._lose(batch, [memory.key], ask=False)
            if memory.is_condemned:
                self._missed_verdicts.append(
                    f"{memory.id[:8]} was reworded there before your verdict was applied. Review the new wording."
                )
        self.result.edited += 1

    def _meet_again(self, batch: Batch, rows: list[OccurrenceRow]) -> None:
        keys = list({row.memory_key for row in rows})
        for memory in self.store.memories.get_many(keys):
            if memory.attention is Attention.VANISHED or memory.put_back:
                memory = batch.change(memory, Action.REPEAT, attention=None, put_back=False)
            self.intake.seen_again(batch, memory)
        self.store.memories.recount_sightings(keys)
        self._follow_lines(rows)

    def _follow_lines(self, rows: list[OccurrenceRow]) -> None:
        self.store.memories.set_positions((row.memory_key, row.file, row.line) for row in rows if row.file)

    def _vanish(self, rows: list[OccurrenceRow]) -> None:
        if not rows:
            return
        # A file that loses most of itself at once was more likely truncated than tidied.
        mass_loss = self.source.keyed_by_text and len(rows) >= max(_SMALLEST_MASS_LOSS, self.result.entries)
        keys = list({row.memory_key for row in rows})
        with self.workspace.system_batch(Action.VANISH, f"vanished from {self.source.label}") as batch:
            self.store.origins.mark_vanished(rows)
            self.store.memories.recount_sightings(keys)
            self._lose(batch, keys, ask=mass_loss)
        self.result.vanished = len(rows)

    def _lose(self, batch: Batch, keys: list[int], *, ask: bool) -> None:
        """Of memories that now stand nowhere, queue the approved ones and let the others expire."""
        elsewhere, quotes = self.store.origins.present_counts(keys), self.store.evidence.of(keys)
        for memory in self.store.memories.get_many([key for key in keys if key not in elsewhere]):
            if memory.status is Status.ACTIVE or (ask and memory.status is Status.CANDIDATE):
                batch.change(memory, Action.VANISH, attention=Attention.VANISHED)
            elif memory.status is Status.CANDIDATE and not any(
                one.role == "human" for one in quotes[memory.key]
            ):
                batch.change(memory, Action.VANISH, status=Status.EXPIRED)

    def _draft(self, entry: Entry) -> PreparedMemory:
        return self.intake.draft(entry, self.source.label, self._file if entry.line else None)

    def _row(self, entry: Entry, draft: PreparedMemory, key: int) -> OccurrenceRow:
        place = (_label_of(entry), draft.memory.file, entry.line, entry.access_count, int(draft.masked))
        raw_hash = draft.text_hash if draft.memory.content is entry.content else entry.raw_hash
        return OccurrenceRow(self.source_id, entry.key, key, raw_hash, _PRESENT, *place, draft.secrets)


@lru_cache(maxsize=256)
def _masked(label: str | None) -> str | None:
    return label and redact(label)


def _label_of(entry: Entry) -> str | None:
    """A source may name its project by a remote URL with credentials in it."""
    return _masked(entry.project)


def shown_path(location: str, root: Path) -> str:
    """Relative to the repository when inside it."""
    path = Path(location)
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else location
