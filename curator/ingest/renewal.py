"""Extends a lease when its memory is really used. Being listed or injected does not count."""

from datetime import datetime

from curator.ingest.intake import Intake
from curator.model.history import Action
from curator.model.memory import GRAVE, Evidence, Memory
from curator.store.batch import Batch
from curator.store.shared import keys_stated_by_files
from curator.workspace import Workspace


class Renewer:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._intake = Intake(workspace)
        self._shared = keys_stated_by_files(workspace.store.db)
        self._conflicts: dict[int, bool] = {}

    def reused(
        self, batch: Batch, key: int, event: str, at: datetime | None, evidence: Evidence | None = None
    ) -> bool:
        """Log one reuse, named by `event`, with its evidence. Return False if that event has been counted before."""
        store = self.workspace.store
        if store.log.has_event(key, event):
            return False
        memory = store.memories.get(key)
        at = min(at or batch.at, batch.at)  # A transcript's clock may be ahead of ours.
        if evidence:
            self._intake.add_evidence(memory, evidence)
        if memory.status in GRAVE:
            death = store.log.status_changes([key]).get(key)
            if death and at >= death.at:
                self._intake.seen_again(batch, memory, event)
                return True
        expires_at = self.workspace.settings.policy.renewed_end(memory, at)
        # The use still counts, but it does not prolong a memory that is dead, that the code contradicts, or whose
        # lease stands in a shared file.
        if expires_at != memory.expires_at and (
            memory.status in GRAVE or key in self._shared or self._in_conflict(memory)
        ):
            expires_at = memory.expires_at
        batch.change(memory, Action.REUSE, event, reuse_count=memory.reuse_count + 1, expires_at=expires_at)
        return True

    def _in_conflict(self, memory: Memory) -> bool:
        # Imported late: most scans renew nothing.
        from curator.findings.full import audit_memories

        if memory.key not in self._conflicts:
            findings = audit_memories(self.workspace.repo, self.workspace.settings, [memory])
            self._conflicts[memory.key] = any(finding.is_proven_conflict for finding in findings)
        return self._conflicts[memory.key]
