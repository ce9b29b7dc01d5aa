"""Makes the memory that takes another's place: a person's new wording, or a mechanical fix."""

from dataclasses import dataclass, field, replace
from typing import Any

from curator.errors import RefusedError
from curator.findings.open import findings_of
from curator.ingest.intake import Intake
from curator.ingest.provenance import ProvenanceResolver
from curator.model.entry import Entry
from curator.model.history import Action
from curator.model.lifecycle import chosen_expiry
from curator.model.memory import GLOBAL_PROJECT, GRAVE, Confidence, Memory, Presence, Status
from curator.store.batch import Batch
from curator.text.redaction import has_mask
from curator.workspace import Workspace

SETTLED: dict[str, Any] = {"attention": None, "previous_version": None}
CONDEMNED: dict[str, Any] = {"put_back": False, "withdrawn": False, "stays_in_origin": False, **SETTLED}

_PLACE = ("title", "file", "line")
_STANDING = ("status", "approved_at", "expires_at", "expiry_chosen", "accepted", "attention")
_RECORD = (
    "source",
    "confidence",
    "created_at",
    "reuse_count",
    "revision",
    "revision_inferred",
    "not_secrets",
)


@dataclass(slots=True)
class Outcome:
    changed: list[Memory] = field(default_factory=list)
    """The memories that the verdict changed, as they are now."""
    refused: list[tuple[Memory, str]] = field(default_factory=list)
    """Those left as they were, each with the reason. One that already had the verdict is in neither list."""
    successor: Memory | None = None
    mended: dict[int, Memory] = field(default_factory=dict)
    """The fixed wordings that the verdict made, each by the key of the memory that it replaced."""
    summaries: int = 0
    """It corrected this many index lines and descriptions."""


class Succession:
    """One serves a whole batch, so that the repository is asked about its files only once."""

    def __init__(self, workspace: Workspace, batch: Batch) -> None:
        self.workspace, self.batch = workspace, batch
        self._intake = Intake(workspace)
        self._provenance = ProvenanceResolver(workspace.repo)
        self._branch = workspace.repo.branch()

    def reworded(self, old: Memory, text: str, *, keeps_place: bool = False) -> Memory:
        """Return the memory that has a person's new wording, or `old` if that is the same."""
        kept = _fields_of(old, _PLACE) if keeps_place else {}
        if chosen_expiry(old, self.batch.at):
            kept |= _fields_of(old, ("expires_at", "expiry_chosen"))
        return self._memory_with(old, text, source="manual", confidence=Confidence.HIGH, **kept)

    def mend(self, seen: Memory, text: str) -> tuple[Memory, Memory]:
        """Supersede a memory with a fix of it, and return both. The fix keeps its status, document and title.

        A fix is no verdict against the text, so the text stays wherever it could only be removed and not reworded.
        """
        store = self.workspace.store
        old = next(iter(store.memories.get_many([seen.key])), None)
        if old is None or old.version != seen.version or old.status in GRAVE:
            raise RefusedError("It has changed since it was checked", "Look at it again.")
        stays = self._has_origin_that_only_removes(old)
        standing = _fields_of(old, _STANDING)
        if (
            old.tracked
        ):  # Its fix lives in the store until apply, and nothing is served from there without a lease.
            standing["expires_at"] = self.workspace.settings.policy.lease_end(old.type, self.batch.at)
        successor = self._memory_with(old, text, **_fields_of(old, _PLACE + _RECORD), **standing)
        if successor is old or successor.is_condemned:
            raise RefusedError(f"The fixed text is {successor.status} as {successor.id}", f"Review {old.id}.")
        if successor.status in GRAVE or (old.status, successor.status) == (Status.ACTIVE, Status.CANDIDATE):
            revived: dict[str, Any] = {"superseded_by": None, "withdrawn": False, "stays_in_origin": False}
            successor = self.batch.change(successor, Action.FIX, **standing, **revived)
        for evidence in store.evidence.of([old.key])[old.key]:
            self._intake.add_evidence(successor, evidence)
        return mark_superseded(self.batch, old, successor, stays_in_origin=stays), successor

    def _memory_with(self, old: Memory, text: str, **fields: Any) -> Memory:
        """Return the memory of the old one's project that has this text. A new one is made with `fields`."""
        workspace = self.workspace
        self._refuse_copied_guess(old, text)
        entry = Entry(
            key="", content=text, type=old.type, scope=old.scope, tags=old.tags, branch=self._branch
        )
        draft = self._intake.draft(replace(entry, review_when=old.review_when), None)
        if draft.memory.content == old.content:
            return old
        project = workspace.store.projects.get(old.project_id)
        if old.project_id != GLOBAL_PROJECT and old.project_id in workspace.view.project_ids:
            project = workspace.project
        inherited = replace(
            draft.memory,
            confirmed_secrets=old.confirmed_secrets,
            owner=old.owner,
            pinned=old.pinned,
            paths=self._provenance.cited_paths(draft.memory.content) or _uncited_paths(old),
            **project.memory_fields,
            **fields,
        )
        (taken,) = self._intake.store(self.batch, [draft._replace(memory=inherited)])
        successor = workspace.store.memories.get(taken.key)
        if successor.purged:
            raise RefusedError("That text was purged", "Word it differently.")
        return successor

    def _refuse_copied_guess(self, old: Memory, text: str) -> None:
        """A new wording that copies a mask would write it over a value which may be no secret."""
        if not has_mask(text):
            return
        findings = findings_of(self.workspace.store, self.workspace.view, [old], self.batch.at)[old.key]
        if any(finding.rule == "possible-secret" for finding in findings):
            raise RefusedError(
                f"Part of {old.id} is masked on a guess, and the new text would put the mask in its place",
                f"First say whether it is a secret, with `memcurate secret {old.id}`.",
            )

    def _has_origin_that_only_removes(self, memory: Memory) -> bool:
        from curator.sources.discovery import open_source  # Imported late: most verdicts open no origin.

        origins = self.workspace.store.origins
        for place in origins.occurrences([memory.key])[memory.key]:
            if place.presence is Presence.PRESENT and (record := origins.source(place.location)):
                source = open_source(record.location, record.options)
                if not source.can_rewrite and not source.read_only:
                    return True
        return False


def mark_superseded(
    batch: Batch, memory: Memory, successor: Memory, *, stays_in_origin: bool = False
) -> Memory:
    fields: dict[str, Any] = CONDEMNED | {"superseded_by": successor.id, "stays_in_origin": stays_in_origin}
    return batch.change(memory, Action.SUPERSEDE, status=Status.SUPERSEDED, **fields)


def _fields_of(memory: Memory, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(memory, name) for name in names}


def _uncited_paths(memory: Memory) -> tuple[str, ...]:
    """Return the paths that it governs without naming them, which a new wording leaves as they are."""
    return tuple(path for path in memory.paths if path not in memory.content)
