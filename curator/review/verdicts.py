"""A person's verdicts. Each call is one batch in the log, which one undo takes back."""

from collections.abc import Mapping, Sequence
from typing import Any

from curator.errors import RefusedError
from curator.findings.open import findings_of
from curator.hygiene import bulk_hazard
from curator.ingest.intake import check_wording
from curator.ingest.provenance import ProvenanceResolver
from curator.model.finding import Concern, Finding, Severity
from curator.model.history import Action
from curator.model.lifecycle import chosen_expiry, is_past_lease
from curator.model.memory import (
    GLOBAL_PROJECT,
    GRAVE,
    LIVING,
    Attention,
    Memory,
    Presence,
    Status,
    text_hash,
)
from curator.review import summaries
from curator.review.adjustments import Adjustments
from curator.review.succession import CONDEMNED, SETTLED, Outcome, Succession, mark_superseded
from curator.sources.files.topics import SummaryPart
from curator.store.batch import Batch
from curator.workspace import Workspace


def approve(
    workspace: Workspace,
    keys: Sequence[int],
    adjustments: Adjustments | None = None,
    copies: Mapping[int, Sequence[int]] | None = None,
    *,
    shown_together: bool = False,
) -> Outcome:
    """Start a new lease, and accept the warnings shown. Risky memories are approved only one at a time.

    `copies` gives near-duplicates by the key of the memory that supersedes them once it is approved. They leave
    the queue, but stay in their origins, since the person has not asked to remove them. With `shown_together`
    the memories were read on one card, so a delicate subject is no reason to leave one out.
    """
    outcome = Outcome()
    with workspace.batch(Action.APPROVE) as batch:
        approver = _Approver(workspace, batch, adjustments)
        memories = _current(workspace, keys)
        findings = findings_of(workspace.store, workspace.view, memories, batch.at)
        for memory in memories:
            found = findings[memory.key]
            hazard = _risk_in(found) if shown_together else hazard_of(memory, found)
            if memory.status in GRAVE:
                outcome.refused.append((memory, f"it is {memory.status}; restore it first"))
            elif len(memories) > 1 and hazard:
                outcome.refused.append((memory, f"it is never approved in bulk ({hazard}); approve it alone"))
            else:
                outcome.changed.append(approver.approve(memory, found))
                alike = [key for key in (copies or {}).get(memory.key, ()) if key not in findings]
                outcome.changed += _fold_copies(workspace, batch, alike, memory)
    return outcome


def hazard_of(memory: Memory, findings: Sequence[Finding]) -> str | None:
    """Return why this memory needs a look of its own, or None if it may be approved in bulk."""
    return _risk_in(findings) or bulk_hazard(memory.content)


def _risk_in(findings: Sequence[Finding]) -> str | None:
    return next((finding.rule for finding in findings if finding.concern is Concern.RISK), None)


def bury(workspace: Workspace, keys: Sequence[int], reason: str | None = None) -> Outcome:
    with workspace.batch(Action.BURY, reason) as batch:
        return bury_in(workspace, batch, keys)


def bury_in(workspace: Workspace, batch: Batch, keys: Sequence[int]) -> Outcome:
    """Bury memories as part of a larger verdict."""
    outcome = Outcome()
    for memory in _with_originals(workspace, _current(workspace, keys)):
        if memory.status is Status.SUPERSEDED and not memory.stays_in_origin:
            outcome.refused.append((memory, f"it is superseded by {memory.superseded_by} already"))
        elif not memory.is_condemned:
            outcome.changed.append(
                batch.change(memory, status=Status.BURIED, superseded_by=None, **CONDEMNED)
            )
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
        memories = _current(workspace, keys)
        successor = Succession(workspace, batch).reworded(memories[0], text)
        if [successor.key] == [memory.key for memory in memories]:
            raise RefusedError("The new text is the same as the old", "Change it, or approve the memory.")
        outcome = _hand_over(workspace, batch, memories, successor, adjustments)
        outcome.changed += _fold_copies(workspace, batch, copies, successor)
        return outcome


def correct(
    workspace: Workspace,
    keys: Sequence[int],
    text: str | None,
    new_summaries: Mapping[SummaryPart, str],
    reason: str | None = None,
) -> Outcome:
    """Replace parts of a topic with one text, and reword the topic's index line and description with them.

    With no `text`, only the summaries change.
    """
    with workspace.batch(Action.SUPERSEDE, reason) as batch:
        memories = _current(workspace, keys)
        corrected = summaries.correct(workspace, batch, memories[0], new_summaries)
        outcome = Outcome()
        if text is not None:
            check_wording(text)
            successor = Succession(workspace, batch).reworded(memories[0], text, keeps_place=True)
            outcome = _hand_over(workspace, batch, memories, successor, None)
    outcome.summaries = corrected
    return outcome


def merged_text(memories: Sequence[Memory]) -> str:
    """Return the text from which a merge starts, which has each different wording once."""
    return "\n\n".join(dict.fromkeys(memory.content for memory in memories))


def mend(workspace: Workspace, key: int, text: str, reason: str) -> Outcome:
    """Supersede a memory with a mechanical fix of it, which keeps its status."""
    with workspace.batch(Action.FIX, reason) as batch:
        (memory,) = _current(workspace, [key])
        old, successor = Succession(workspace, batch).mend(memory, text)
        return Outcome([old], successor=successor)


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
            **SETTLED,
        }
        adjusted = self.adjustments.fields(self.workspace, memory)
        if not memory.tracked:
            lease_end = self.workspace.settings.policy.lease_end(
                adjusted.get("type", memory.type), self.batch.at
            )
            chosen = chosen_expiry(memory, self.batch.at)
            fields |= {"expires_at": chosen or lease_end, "expiry_chosen": chosen is not None}
            fields |= {"status": Status.ACTIVE, "source": memory.source or "insert"}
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
    changed = [mark_superseded(batch, memory, successor) for memory in losers]
    if successor.status in GRAVE:  # The person has typed its very text again.
        successor = batch.change(
            successor, Action.RESTORE, status=Status.CANDIDATE, superseded_by=None, withdrawn=False
        )
    findings = findings_of(workspace.store, workspace.view, [successor], batch.at)[successor.key]
    return Outcome(changed, successor=_Approver(workspace, batch, adjustments).approve(successor, findings))


def _fold_copies(workspace: Workspace, batch: Batch, keys: Sequence[int], kept: Memory) -> list[Memory]:
    """Take near-copies out of the queue, and leave them in their origins."""
    return [
        mark_superseded(batch, copy, kept, stays_in_origin=True)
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
        lease_end = workspace.settings.policy.lease_end(memory.type, batch.at)
        return fields | {"expires_at": lease_end, "expiry_chosen": False}
    return fields
