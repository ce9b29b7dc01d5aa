"""A person's verdicts. Each call is one batch in the log, which one undo takes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from curator.errors import RefusedError
from curator.findings.open import findings_of
from curator.hygiene import bulk_hazard
from curator.ingest.intake import Intake, check_wording
from curator.ingest.provenance import ProvenanceResolver
from curator.model.entry import Entry
from curator.model.finding import Concern, Finding, Severity
from curator.model.history import Action
from curator.model.lifecycle import is_past_lease
from curator.model.memory import (
    GLOBAL_PROJECT,
    GRAVE,
    LIVING,
    Attention,
    Confidence,
    Memory,
    Presence,
    Status,
    text_hash,
)
from curator.review.adjustments import Adjustments
from curator.store.batch import Batch
from curator.text.redaction import has_mask
from curator.workspace import Workspace

_SETTLED: dict[str, Any] = {"attention": None, "previous_version": None}
_CONDEMNED: dict[str, Any] = {"put_back": False, "withdrawn": False, "stays_in_origin": False, **_SETTLED}


@dataclass(slots=True)
class Outcome:
    changed: list[Memory] = field(default_factory=list)
    """The memories that the verdict changed, as they are now."""
    refused: list[tuple[Memory, str]] = field(default_factory=list)
    """Those left as they were, each with the reason. One that already had the verdict is in neither list."""
    successor: Memory | None = None


def approve(
    workspace: Workspace,
    keys: Sequence[int],
    adjustments: Adjustments | None = None,
    copies: Mapping[int, Sequence[int]] | None = None,
) -> Outcome:
    """Start a new lease, and accept the warnings shown. Risky memories are approved only one at a time.

    `copies` gives near-duplicates by the key of the memory that supersedes them once it is approved. They leave
    the queue, but stay in their origins, since the person has not asked to remove them.
    """
    outcome = Outcome()
    with workspace.batch(Action.APPROVE) as batch:
        approver = _Approver(workspace, batch, adjustments)
        memories = _current(workspace, keys)
        findings = findings_of(workspace.store, workspace.view, memories, batch.at)
        for memory in memories:
            if memory.status in GRAVE:
                outcome.refused.append((memory, f"it is {memory.status}; restore it first"))
            elif len(memories) > 1 and (hazard := hazard_of(memory, findings[memory.key])):
                outcome.refused.append((memory, f"it is never approved in bulk ({hazard}); approve it alone"))
            else:
                outcome.changed.append(approver.approve(memory, findings[memory.key]))
                alike = [key for key in (copies or {}).get(memory.key, ()) if key not in findings]
                outcome.changed += _fold_copies(workspace, batch, alike, memory)
    return outcome


def hazard_of(memory: Memory, findings: Sequence[Finding]) -> str | None:
    """Return why this memory needs a look of its own, or None if it may be approved in bulk."""
    risk = next((finding.rule for finding in findings if finding.concern is Concern.RISK), None)
    return risk or bulk_hazard(memory.content)


def bury(workspace: Workspace, keys: Sequence[int], reason: str | None = None) -> Outcome:
    outcome = Outcome()
    with workspace.batch(Action.BURY, reason) as batch:
        for memory in _with_originals(workspace, _current(workspace, keys)):
            if memory.status is Status.SUPERSEDED and not memory.stays_in_origin:
                outcome.refused.append((memory, f"it is superseded by {memory.superseded_by} already"))
            elif not memory.is_condemned:
                buried = batch.change(memory, status=Status.BURIED, superseded_by=None, **_CONDEMNED)
                outcome.changed.append(buried)
    return outcome


def supersede(
    workspace: Workspace,
    keys: Sequence[int],
    text: str,
    reason: str | None = None,
    adjustments: Adjustments | None = None,
    copies: Sequence[int] = (),
) -> Outcome:
    """Replace memories with a new wording, which is approved and inherits the first one's place.

    `copies` are near-duplicates that leave the queue with them, but stay in their origins.
    """
    check_wording(text)
    with workspace.batch(Action.SUPERSEDE, reason) as batch:
        outcome = _reword(workspace, batch, _current(workspace, keys), text, adjustments)
        if outcome.successor:
            outcome.changed += _fold_copies(workspace, batch, copies, outcome.successor)
        return outcome


def mend(workspace: Workspace, key: int, text: str, reason: str) -> Outcome:
    """Supersede a memory with a mechanical fix of it, which is approved only if the memory was.

    A fix is no verdict against the text, so the text stays wherever it could only be removed and not reworded.
    """
    with workspace.store.transaction():
        (memory,) = _current(workspace, [key])
        stays = _has_origin_that_only_removes(workspace, memory)
        with workspace.batch(Action.SUPERSEDE, reason) as batch:
            if memory.status is not Status.CANDIDATE:
                outcome = _reword(workspace, batch, [memory], text, None)
                outcome.changed = [batch.change(one, stays_in_origin=stays) for one in outcome.changed]
                return outcome
            successor = _successor(workspace, batch, memory, text, memory.source, memory.confidence)
            if successor.status in GRAVE:
                successor = Intake(workspace).seen_again(batch, successor)
            if successor.status in GRAVE or successor.key == key:
                raise RefusedError(
                    f"The fixed text is {successor.status} as {successor.id}", f"Review {memory.id}."
                )
            return Outcome(
                [_mark_superseded(batch, memory, successor, stays_in_origin=stays)], successor=successor
            )


def supersede_by(
    workspace: Workspace, keys: Sequence[int], successor_key: int, reason: str | None = None
) -> Outcome:
    """Keep one memory, approving it, and let it supersede the others: for duplicates and opposites alike."""
    if set(keys) == {successor_key}:
        raise RefusedError("A memory cannot supersede itself", "Name another memory.")
    with workspace.batch(Action.SUPERSEDE, reason) as batch:
        successor = workspace.store.memories.get(successor_key)
        if successor.status in GRAVE:
            raise RefusedError(
                f"{successor.id} is {successor.status}", "Restore it first, or name a living memory."
            )
        return _hand_over(workspace, batch, _current(workspace, keys), successor, None)


def restore(workspace: Workspace, keys: Sequence[int]) -> Outcome:
    """Lead memories back from the grave to what they were, or back to the origin they vanished from."""
    outcome = Outcome()
    with workspace.batch(Action.RESTORE) as batch:
        memories = _with_originals(workspace, _current(workspace, keys))
        occurrences = workspace.store.origins.occurrences([memory.key for memory in memories])
        for memory in memories:
            vanished = any(one.presence is Presence.VANISHED for one in occurrences[memory.key])
            if memory.purged:
                outcome.refused.append((memory, "it was purged, and its text is gone"))
            elif memory.status in LIVING and not vanished:
                outcome.refused.append((memory, "it is not in the grave"))
            else:
                fields = _revival(workspace, batch, memory) if memory.status in GRAVE else {}
                outcome.changed.append(batch.change(memory, attention=None, put_back=vanished, **fields))
    return outcome


def edit(workspace: Workspace, keys: Sequence[int], adjustments: Adjustments) -> Outcome:
    """Change what is known about memories. Their wording changes only by superseding them."""
    outcome = Outcome()
    with workspace.batch(Action.EDIT) as batch:
        for memory in _current(workspace, keys):
            changed = batch.change(memory, **adjustments.fields(workspace, memory))
            if changed is not memory:
                outcome.changed.append(changed)
    return outcome


def report(workspace: Workspace, key: int, reason: str) -> Memory:
    """Queue a memory that an agent found wrong. This is no verdict."""
    with workspace.batch(Action.REPORT, reason) as batch:
        memory = workspace.store.memories.get(key)
        return batch.change(memory, attention=Attention.REPORTED) if memory.status in LIVING else memory


class _Approver:
    def __init__(self, workspace: Workspace, batch: Batch, adjustments: Adjustments | None) -> None:
        self.workspace = workspace
        self.batch = batch
        self.adjustments = adjustments or Adjustments()
        self.provenance = ProvenanceResolver(workspace.repo)

    def approve(self, memory: Memory, findings: Sequence[Finding]) -> Memory:
        warnings = {finding.signature for finding in findings if finding.severity is Severity.WARNING}
        fields: dict[str, Any] = {
            "accepted": tuple(sorted(warnings)),
            "approved_at": self.batch.at,
            **_SETTLED,
        }
        adjusted = self.adjustments.fields(self.workspace, memory)
        if not memory.tracked:
            lease_end = self.workspace.settings.policy.lease_end(
                adjusted.get("type", memory.type), self.batch.at
            )
            fields |= {"status": Status.ACTIVE, "expires_at": lease_end, "source": memory.source or "insert"}
            fields |= self._place(memory, in_conflict=any(finding.is_proven_conflict for finding in findings))
        return self.batch.change(memory, Action.APPROVE, **(fields | adjusted))

    def _place(self, memory: Memory, *, in_conflict: bool) -> dict[str, Any]:
        """An unassigned memory joins this project. One that fits the code is true at this revision."""
        project, person = self.workspace.project, self.batch.actor.name
        if memory.project_id == GLOBAL_PROJECT or memory.project_id not in self.workspace.view.project_ids:
            return {"owner": memory.owner or person}
        paths = memory.paths or self.provenance.cited_paths(memory.content)
        owner = memory.owner or self.provenance.code_owner(paths) or person
        fields = project.memory_fields | {"paths": paths, "owner": owner}
        if not in_conflict:
            fields |= {"revision": self.batch.actor.revision, "revision_inferred": False}
        return fields


def _current(workspace: Workspace, keys: Sequence[int]) -> list[Memory]:
    """Read under the write lock, since another process may have judged them since they were shown."""
    memories = workspace.store.memories.get_many(list(dict.fromkeys(keys)))
    if keys and not memories:
        raise RefusedError("That entry is no longer in the checkout", "Look at the queue again.")
    return memories


def _with_originals(workspace: Workspace, memories: Sequence[Memory]) -> list[Memory]:
    """A tracked entry that apply wrote is a copy of the successor that a person typed, and they go together."""
    stored, found = workspace.store.memories, {memory.key: memory for memory in memories}
    tracked = {text_hash(memory.content): memory for memory in memories if memory.tracked}
    for (project_id, digest), key in stored.by_text(tracked).items():
        entry, original = tracked[digest], stored.get(key)
        if (project_id, original.status) == (entry.project_id, entry.status):
            replaced = stored.predecessors(original)
            if any(one.tracked and one.file == entry.file for one in replaced):
                found.setdefault(key, original)
    return list(found.values())


def _reword(
    workspace: Workspace, batch: Batch, memories: Sequence[Memory], text: str, adjustments: Adjustments | None
) -> Outcome:
    successor = _successor(workspace, batch, memories[0], text, "manual", Confidence.HIGH)
    if [successor.key] == [memory.key for memory in memories]:
        raise RefusedError("The new text is the same as the old", "Change it, or approve the memory.")
    return _hand_over(workspace, batch, memories, successor, adjustments)


def _has_origin_that_only_removes(workspace: Workspace, memory: Memory) -> bool:
    from curator.sources.discovery import open_source  # Imported late: most verdicts open no origin.

    origins = workspace.store.origins
    for place in origins.occurrences([memory.key])[memory.key]:
        if place.presence is Presence.PRESENT and (record := origins.source(place.location)):
            source = open_source(record.location, record.options)
            if not source.can_rewrite and not source.read_only:
                return True
    return False


def _refuse_copied_guess(workspace: Workspace, old: Memory, text: str) -> None:
    """A new wording that copies a mask would write it over a value which may be no secret."""
    if not has_mask(text):
        return
    findings = findings_of(workspace.store, workspace.view, [old], workspace.now())[old.key]
    if any(finding.rule == "possible-secret" for finding in findings):
        raise RefusedError(
            f"Part of {old.id} is masked on a guess, and the new text would put the mask in its place",
            f"First say whether it is a secret, with `memcurate secret {old.id}`.",
        )


def _successor(
    workspace: Workspace, batch: Batch, old: Memory, text: str, source: str | None, confidence: Confidence
) -> Memory:
    """Return the memory of the old one's project that has this text, and make it if there is none."""
    _refuse_copied_guess(workspace, old, text)
    intake = Intake(workspace)
    entry = Entry(key="", content=text, type=old.type, confidence=confidence, scope=old.scope, tags=old.tags)
    draft = intake.draft(replace(entry, review_when=old.review_when, branch=workspace.repo.branch()), source)
    if draft.memory.content == old.content:
        return old
    project = workspace.store.projects.get(old.project_id)
    if old.project_id != GLOBAL_PROJECT and old.project_id in workspace.view.project_ids:
        project = workspace.project
    paths = ProvenanceResolver(workspace.repo).cited_paths(draft.memory.content) or _uncited_paths(old)
    inherited = replace(
        draft.memory,
        confirmed_secrets=old.confirmed_secrets,
        owner=old.owner,
        pinned=old.pinned,
        paths=paths,
        **project.memory_fields,
    )
    (taken,) = intake.store(batch, [draft._replace(memory=inherited)])
    successor = workspace.store.memories.get(taken.key)
    if successor.purged:
        raise RefusedError("That text was purged", "Word it differently.")
    return successor


def _uncited_paths(memory: Memory) -> tuple[str, ...]:
    """Return the paths that it governs without naming them, which a new wording leaves as they are."""
    return tuple(path for path in memory.paths if path not in memory.content)


def _hand_over(
    workspace: Workspace,
    batch: Batch,
    memories: Sequence[Memory],
    successor: Memory,
    adjustments: Adjustments | None,
) -> Outcome:
    memories = _with_originals(workspace, memories)
    others = [one for one in memories if one.key != successor.key]
    losers = [one for one in others if one.superseded_by != successor.id or one.stays_in_origin]
    for memory in losers:
        if memory.superseded_by and not memory.stays_in_origin:
            raise RefusedError(
                f"{memory.id} is superseded by {memory.superseded_by} already", "Supersede that one."
            )
    if not losers:
        return Outcome(successor=successor)
    changed = [_mark_superseded(batch, memory, successor) for memory in losers]
    if successor.status in GRAVE:  # The person has typed its very text again.
        successor = batch.change(
            successor, Action.RESTORE, status=Status.CANDIDATE, superseded_by=None, withdrawn=False
        )
    findings = findings_of(workspace.store, workspace.view, [successor], batch.at)[successor.key]
    return Outcome(changed, successor=_Approver(workspace, batch, adjustments).approve(successor, findings))


def _mark_superseded(
    batch: Batch, memory: Memory, successor: Memory, *, stays_in_origin: bool = False
) -> Memory:
    fields: dict[str, Any] = _CONDEMNED | {"superseded_by": successor.id, "stays_in_origin": stays_in_origin}
    return batch.change(memory, Action.SUPERSEDE, status=Status.SUPERSEDED, **fields)


def _fold_copies(workspace: Workspace, batch: Batch, keys: Sequence[int], kept: Memory) -> list[Memory]:
    """Take near-copies out of the queue, and leave them in their origins."""
    return [
        _mark_superseded(batch, copy, kept, stays_in_origin=True)
        for copy in workspace.store.memories.get_many(keys)
        if copy.status in LIVING and copy.key != kept.key
    ]


def _revival(workspace: Workspace, batch: Batch, memory: Memory) -> dict[str, Any]:
    statuses = [
        entry.before.get("status") for entry in workspace.store.log.history(memory.key) if entry.before
    ]
    lived_as = next((status for status in reversed(statuses) if status in LIVING), Status.CANDIDATE)
    fields = {
        "status": Status.ACTIVE if memory.tracked else lived_as,
        "superseded_by": None,
        "withdrawn": False,
        "stays_in_origin": False,
    }
    if is_past_lease(memory, batch.at):
        return fields | {"expires_at": workspace.settings.policy.lease_end(memory.type, batch.at)}
    return fields
