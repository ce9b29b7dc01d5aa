"""The order of the queue: what misleads an agent most comes first."""

from collections.abc import Iterable
from enum import IntEnum

from curator.model.finding import Finding, Harm


class Rank(IntEnum):
    RISK = 0
    FALSE = 1
    CONTRADICTED = 2
    DUE = 3
    DOUBTFUL = 4
    ALWAYS_LOADED = 5
    """Nothing worse is known of it, but an agent reads it in every conversation."""
    MOVED = 6
    """What it cites still exists, under another path or name."""
    NOTICE = 7
    NONE = 8


RANK_OF_HARM = {
    Harm.RISK: Rank.RISK,
    Harm.CONFLICT: Rank.FALSE,
    Harm.CONTRADICTION: Rank.CONTRADICTED,
    Harm.DUE: Rank.DUE,
    Harm.DOUBT: Rank.DOUBTFUL,
    Harm.NOTICE: Rank.NOTICE,
}
RANK_OF_RULE = {
    "disputed": Rank.FALSE,
    "moved-path": Rank.MOVED,
    "renamed-symbol": Rank.MOVED,
    "renamed-task": Rank.MOVED,
}
"""The findings of these rules rank by what they say, whether they are errors or warnings."""


def rank_of(finding: Finding) -> Rank:
    return RANK_OF_RULE.get(finding.rule, RANK_OF_HARM[finding.harm])


def worst_rank(findings: Iterable[Finding]) -> Rank:
    return min(map(rank_of, findings), default=Rank.NONE)
