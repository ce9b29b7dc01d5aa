"""A card: all that a person needs for a verdict on one memory."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from curator.findings.open import findings_of
from curator.ingest.relate import fullest
from curator.model.finding import AgentRule, Concern, Finding, Severity
from curator.model.history import LogEntry
from curator.model.lifecycle import is_past_lease
from curator.model.memory import GRAVE, LIVING, Evidence, Memory, Occurrence, Relation
from curator.model.opinion import Opinion
from curator.model.rank import rank_of
from curator.review.opinions import opinion_on
from curator.store.listing import longest
from curator.store.rules import StoreRule
from curator.workspace import Workspace

_MOST_RELATED = 20
_RISK_REASONS = {"secret": "holds a secret", "possible-secret": "may hold a secret"}
_LONGEST_CHAIN = 50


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
    chain: list[Memory]
    """Its line of supersessions, oldest first and itself included. Empty if it is in none."""
    members: Sequence[int]
    """The keys of the memories that a verdict on this card is for: its own, and its near-copies in the queue."""
    fullest: Memory
    """The member whose wording an approval keeps."""
    is_authority: bool
    is_due: bool
    opinion: Opinion | None = None
    """An agent's answer to whether it is true."""

    @property
    def proposal(self) -> Finding | None:
        """The most harmful finding that comes with an agent's rewrite."""
        return next((one for one in self.findings if one.rewrite), None)

    @property
    def rival(self) -> Related | None:
        """A living opposite, or a duplicate beyond this card: only one of the two should stay."""
        rivals = (one for one in self.related if one.memory.status in LIVING)
        return next((one for one in rivals if one.memory.key not in self.members), None)

    @property
    def alarms(self) -> list[Finding]:
        return alarms_among(self.findings)

    @property
    def error(self) -> Finding | None:
        """A proven conflict or a secret, which keeps it in the queue even when approved."""
        return next((one for one in self.findings if one.severity is Severity.ERROR), None)

    @property
    def death(self) -> LogEntry | None:
        changes = [entry for entry in self.history if "status" in entry.after]
        return changes[-1] if changes and self.memory.status in GRAVE else None

    @property
    def likely_reason(self) -> str:
        """Why a person would bury it."""
        if reason := likely_reason_in(self.findings):
            return reason
        if (
            len(self.occurrences) > 1
            or len(self.members) > 1
            or any(one.relation is Relation.DUPLICATE for one in self.related)
        ):
            return "duplicate"
        return "no longer needed" if self.is_due else "not worth keeping"


def card_for(workspace: Workspace, key: int, members: Sequence[int] = ()) -> Card:
    """Reads the store alone, and so is quick enough for every move of a cursor."""
    store, view, at = workspace.store, workspace.view, workspace.now()
    memory = store.memories.get(key)
    findings = sorted(findings_of(store, view, [memory], at)[key], key=rank_of)
    in_conflict = any(finding.is_proven_conflict for finding in findings)
    return Card(
        memory=memory,
        findings=findings,
        evidence=store.evidence.of([key])[key],
        occurrences=store.origins.occurrences([key])[key],
        related=_related(workspace, memory),
        history=store.log.history(key),
        previous_text=store.memories.text_of(memory.previous_version) if memory.previous_version else None,
        successor=_successor(workspace, memory),
        predecessors=store.memories.predecessors(memory),
        chain=_chain(workspace, memory),
        members=members or (key,),
        fullest=fullest_of(workspace, members) if members else memory,
        is_authority=workspace.settings.policy.is_authority(memory, at, in_conflict=in_conflict),
        is_due=memory.status in LIVING and is_past_lease(memory, at),
        opinion=opinion_on(workspace, memory, findings),
    )


def probable_fix(finding: Finding) -> str | None:
    """Return where a file or folder probably is now, when its name is too short for git to prove it."""
    if finding.rule != "moved-path" or finding.fix or not (finding.ref and finding.replacement):
        return None
    old, new = finding.ref.rstrip("/"), finding.replacement.rstrip("/")
    # A link from a file of the repository may be relative to that file.
    if PurePath(old).name != PurePath(new).name or (
        finding.file and not PurePath(finding.file).is_absolute()
    ):
        return None
    return new + "/" * finding.ref.endswith("/")


def has_fix(finding: Finding) -> bool:
    return bool(finding.fix or probable_fix(finding))


def alarms_among(findings: Iterable[Finding]) -> list[Finding]:
    """Return the audit's findings, which may be false and so can be dismissed. The store's own cannot."""
    return [one for one in findings if one.rule not in tuple(StoreRule)]


def likely_reason_in(findings: Iterable[Finding]) -> str | None:
    """Return the reason for a burial that findings give, if any. The most harmful must come first."""
    is_contradicted = False
    for finding in findings:
        if finding.rule == AgentRule.DISPUTED:
            return "not true of the code"
        if finding.concern is Concern.RISK:
            return _RISK_REASONS.get(finding.rule, "unsafe instruction")
        if finding.concern is Concern.CONFLICT:
            return f"stale since {finding.broken_by.short}" if finding.broken_by else "stale"
        if finding.rule in ("task-leftover", AgentRule.LEFTOVER):
            return "task leftover"
        if finding.rule == StoreRule.VANISHED:
            return "deleted outside"
        is_contradicted |= finding.concern is Concern.CONTRADICTION
    return "contradicted" if is_contradicted else None


def likely_reason_for(workspace: Workspace, keys: Sequence[int]) -> str:
    """The commonest reason in a sample of many memories, without what holds of one only."""
    sample = keys[:: max(len(keys) // _MOST_RELATED, 1)]
    reasons = Counter(card_for(workspace, key).likely_reason.partition(" since ")[0] for key in sample)
    return reasons.most_common(1)[0][0]


def fullest_of(workspace: Workspace, members: Sequence[int]) -> Memory:
    """Only the longest few are weighed, so that a cluster of thousands costs no more than a small one."""
    store = workspace.store
    return fullest(store.memories.get_many(longest(store.db, members, _MOST_RELATED)))


def _successor(workspace: Workspace, memory: Memory) -> Memory | None:
    return (
        workspace.store.memories.by_id(workspace.view, memory.superseded_by) if memory.superseded_by else None
    )


def _chain(workspace: Workspace, memory: Memory) -> list[Memory]:
    chain = [memory]
    while len(chain) < _LONGEST_CHAIN and (later := _successor(workspace, chain[-1])):
        chain.append(later)
    while len(chain) < _LONGEST_CHAIN and (earlier := workspace.store.memories.predecessors(chain[0])):
        chain.insert(0, earlier[0])
    return chain if len(chain) > 1 else []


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
    # Only an agent gives a reason for a duplicate, and its duplicates are in no cluster.
    paraphrases = memories.living_among(workspace.view, [key for key in linked if links[key][1]])
    related += [Related(other, *links[other.key]) for other in memories.get_many(paraphrases[:_MOST_RELATED])]
    return related + [Related(other, Relation.DUPLICATE) for other in alike.values()]
