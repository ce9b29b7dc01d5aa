"""These rules decide when a memory gets a lease, renews it, falls due and expires.

The store repeats some of them in SQL for speed. `tests/store/test_lifecycle_sql.py` holds the two equal.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from curator.model.memory import UNASSIGNED_PROJECT, Memory, MemoryType, Status

DEFAULT_LEASE_DAYS = {
    MemoryType.SUMMARY: 14,
    MemoryType.OBSERVATION: 14,
    MemoryType.BUG: 60,
    MemoryType.FACT: 90,
    MemoryType.PROCEDURE: 90,
    MemoryType.PREFERENCE: 180,
    MemoryType.CONSTRAINT: 180,
    MemoryType.DECISION: 365,
}
RENEWAL_CAP = timedelta(days=365)
"""Reuse never carries a memory further than this from a person's last look at it."""


@dataclass(frozen=True, slots=True)
class Policy:
    lease_days: Mapping[MemoryType, int] = field(default_factory=DEFAULT_LEASE_DAYS.copy)
    grace_days: int = 14

    def lease_end(self, memory_type: MemoryType, start: datetime) -> datetime:
        return start + timedelta(days=self.lease_days[memory_type])

    def renewed_end(self, memory: Memory, reused_at: datetime) -> datetime | None:
        """Return the end of the lease after one reuse, which never shortens it."""
        if memory.expires_at is None or memory.expiry_chosen:
            return memory.expires_at
        end = self.lease_end(memory.type, reused_at)
        if memory.approved_at:
            end = min(end, memory.approved_at + RENEWAL_CAP)
        return max(end, memory.expires_at)

    def grace_start(self, at: datetime) -> datetime:
        """Return the time after which a lease must have ended for its memory to be still in grace."""
        return at - timedelta(days=self.grace_days)

    def has_run_out(self, memory: Memory, at: datetime) -> bool:
        """Tell whether a sweep at this time would expire the memory. Only approved ones get the grace period."""
        if memory.status is Status.ACTIVE:
            return is_past_lease(memory, self.grace_start(at))
        return memory.status is Status.CANDIDATE and is_past_lease(memory, at)

    def is_authority(self, memory: Memory, at: datetime, *, in_conflict: bool) -> bool:
        """Tell whether agents may be told to rely on the memory. Anything else is a hint."""
        return (
            memory.status is Status.ACTIVE
            and memory.project_id != UNASSIGNED_PROJECT
            and bool(memory.source and memory.owner)
            and (memory.pinned or memory.tracked or memory.expires_at is not None)
            and not self.has_run_out(memory, at)
            and not in_conflict
        )


def chosen_expiry(memory: Memory, at: datetime) -> datetime | None:
    """Return the expiry that a person set, if it still lies ahead."""
    return (
        memory.expires_at if memory.expiry_chosen and memory.expires_at and memory.expires_at > at else None
    )


def is_past_lease(memory: Memory, at: datetime) -> bool:
    return not memory.pinned and memory.expires_at is not None and memory.expires_at <= at
