"""Finds what an agent has said of one memory, for its card."""

from collections.abc import Sequence

from curator.findings.opinions.committed import CommittedOpinions, latest
from curator.model.finding import AgentRule, Finding
from curator.model.memory import Memory
from curator.model.opinion import TRUTH, Assessment, Opinion
from curator.store.opinions import OpinionRows
from curator.workspace import Workspace


def opinion_on(workspace: Workspace, memory: Memory, findings: Sequence[Finding]) -> Opinion | None:
    """Return the newest answer to whether it is true. A dispute that has lapsed or was dismissed is left out."""
    stored = OpinionRows(workspace.store.db).of(workspace.project.id, [memory.id])
    committed = CommittedOpinions.on_disk(workspace.repo.root).about({memory.id})
    is_disputed = any(finding.rule == AgentRule.DISPUTED for finding in findings)
    for opinion in latest(committed, stored):
        if opinion.assessment.topic == TRUTH and opinion.is_about(memory):
            return opinion if is_disputed or opinion.assessment is not Assessment.FALSE else None
    return None
