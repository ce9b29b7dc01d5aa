"""Apply: make the verdicts hold in the places that agents read from."""

from curator.apply.changes import Change, ChangeKind, Origin
from curator.apply.consent import allow_untried
from curator.apply.planner import find_changes
from curator.apply.report import Copy
from curator.apply.run import Applied, Plan, carry_out, pending_count, plan

__all__ = [
    "Applied",
    "Change",
    "ChangeKind",
    "Copy",
    "Origin",
    "Plan",
    "allow_untried",
    "carry_out",
    "find_changes",
    "pending_count",
    "plan",
]
