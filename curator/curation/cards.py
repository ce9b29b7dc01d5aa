"""A card: all that a person needs for a verdict on one memory."""

from dataclasses import dataclass

from curator.curation.findings import findings_of
from curator.curation.workspace import Workspace
from curator.model.finding import Concern, Finding
from curator.model.history import LogEntry
from curator.model.lifecycle import is_past_lease
from curator.model.memory import GRAVE, LIVING, Evidence, Memory, Occurrence, Relation

_MOST_RELATED = 20


@dataclass(frozen=True, slots=True)
class Related:
    memory: Memory
    relation: Relation
    why: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    memory: Memory
    findings: list[Finding]
    evidence: list[Evidence]
    occurrences: list[Occurrence]
    related: list[Related]
    """Opposites first, then the first few duplicates, those in the grave included."""
    history: list[LogEntry]
    previous_text: str | None
    """What it said before an outside edit."""
    successor: Memory | None
    predecessors: list[Memory]
    is_authority: bool
    is_due: bool

    @property
    def death(self) -> LogEntry | None:
        changes = [entry for entry in self.history if "status" in entry.after]
        return changes[-1] if changes and self.memory.status in GRAVE else None

    @property
    def likely_reason(self) -> str:
        """Why a person would bury it."""
        for finding in self.findings:
            if finding.concern is Concern.RISK:
                return "holds a secret" if finding.rule == "secret" else "unsafe instruction"
            if finding.concern is Concern.CONFLICT:
                return f"stale since {finding.broken_by.short}" if finding.broken_by else "stale"
            if finding.concern is Concern.CONTRADICTION:
                return "contradicted"
            if finding.rule == "task-leftover":
                return "task leftover"
        if any(one.relation is Relation.DUPLICATE for one in self.related):
            return "duplicate"
        return "no longer needed" if self.is_due else "not worth keeping"


def card_for(workspace: Workspace, key: int) -> Card:
    """Reads the store alone, and so is quick enough for every move of a cursor."""
    store, view, at = workspace.store, workspace.view, workspace.now()
    memory = store.memories.get(key)
    findings = findings_of(store, view, [memory], at)[key]
    in_conflict = any(finding.is_proven_conflict for finding in findings)
    return Card(
        memory=memory,
        findings=findings,
        evidence=store.evidence.of([key])[key],
        occurrences=store.origins.occurrences([key])[key],
        related=_related(workspace, memory),
        history=store.log.history(key),
        previous_text=store.memories.text_of(memory.previous_version) if memory.previous_version else None,
        successor=store.memories.by_id(view, memory.superseded_by) if memory.superseded_by else None,
        predecessors=store.memories.predecessors(memory),
        is_authority=workspace.settings.policy.is_authority(memory, at, in_conflict=in_conflict),
        is_due=memory.status in LIVING and is_past_lease(memory, at),
    )


def _related(workspace: Workspace, memory: Memory) -> list[Related]:
    memories = workspace.store.memories
    links = {other: (Relation(relation), why) for _, other, _, relation, why in memories.links([memory.key])}
    opposed = [other for other, (relation, _) in links.items() if relation is Relation.CONTRADICTION]
    living = memories.living_among(workspace.view, opposed)[:_MOST_RELATED]
    related = [Related(other, *links[other.key]) for other in memories.get_many(living)]
    alike = {other.key: other for other in memories.cluster_of(workspace.view, memory, _MOST_RELATED)}
    linked = [other for other, (relation, _) in links.items() if relation is Relation.DUPLICATE]
    alike |= {
        other.key: other for other in memories.get_many(linked[:_MOST_RELATED]) if other.status in GRAVE
    }
    return related + [Related(other, Relation.DUPLICATE) for other in alike.values()]
