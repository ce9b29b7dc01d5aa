"""Findings that follow from the store alone. They are queries, so a verdict changes them at once."""

from collections.abc import Collection
from datetime import datetime
from enum import StrEnum

from curator.model.finding import ENDED_ONLY_BY_THEIR_CAUSE, Harm
from curator.model.times import format_time
from curator.store.database import Database, each
from curator.store.deleted import IS_MOOT_FINDING
from curator.store.view import LIVING_SQL, View


class StoreRule(StrEnum):
    """Each is also the name of its finding's rule."""

    SECRET = "secret"
    POSSIBLE_SECRET = "possible-secret"
    TOOL_OUTPUT = "from-tool-output"
    CONTRADICTION = "contradiction"
    PARAPHRASE = "paraphrase"
    LEASE_ENDED = "lease-ended"
    REPORTED = "reported"
    VANISHED = "vanished"


HARM = {
    StoreRule.SECRET: Harm.RISK,
    StoreRule.POSSIBLE_SECRET: Harm.RISK,
    StoreRule.TOOL_OUTPUT: Harm.RISK,
    StoreRule.CONTRADICTION: Harm.CONTRADICTION,
    StoreRule.PARAPHRASE: Harm.NOTICE,
    StoreRule.LEASE_ENDED: Harm.DUE,
    StoreRule.REPORTED: Harm.DUE,
    StoreRule.VANISHED: Harm.DUE,
}
ACCEPTABLE = tuple(
    rule for rule in StoreRule if rule is not StoreRule.SECRET and rule not in ENDED_ONLY_BY_THEIR_CAUSE
)
"""An approval settles these warnings. The queue's query needs `Finding.is_open` in this form."""

# A row that a store of format 1 has masked counts as one guess, until the next scan looks at it.
_STANDING_SECRETS = (
    "SELECT o.memory_key, '' AS other FROM occurrences o CROSS JOIN memories m ON m.key = o.memory_key "
    "CROSS JOIN json_each(coalesce(nullif(o.secrets, ''), json_object('unread', 0))) secret "
    "WHERE o.masked AND o.presence = 'present' AND NOT instr(m.not_secrets, secret.key)"
)
_IS_CERTAIN = "(secret.value OR instr(m.confirmed_secrets, secret.key))"
_IS_DENIED_SECRET = (
    "rule IN ('secret', 'possible-secret') AND instr("
    "(SELECT not_secrets FROM memories WHERE key = memory_key), substr(signature, length(rule) + 2)) > 1"
)


def standing_query(view: View, rule: StoreRule) -> str:
    """Rows of `memory_key` and `other`, the id of a second memory. Takes the parameter `:now`."""
    match rule:
        case StoreRule.SECRET:
            return f"{_STANDING_SECRETS} AND {_IS_CERTAIN}"
        case StoreRule.POSSIBLE_SECRET:
            return f"{_STANDING_SECRETS} AND NOT {_IS_CERTAIN}"
        case StoreRule.TOOL_OUTPUT:
            return "SELECT memory_key, '' AS other FROM evidence WHERE after_tool_output"
        case StoreRule.CONTRADICTION:
            # Between two tracked entries it is the audit of their files that speaks, but for what an agent found.
            return (
                "SELECT l.memory_key, o.id AS other FROM links l CROSS JOIN memories o ON o.key = l.other_key "
                f"WHERE l.relation = 'contradiction' AND o.status {LIVING_SQL} AND {view.sees('o')} "
                "AND NOT (l.said_by IS NULL AND o.tracked AND (SELECT tracked FROM memories WHERE key = l.memory_key))"
            )
        case StoreRule.PARAPHRASE:
            # One of the two is enough, since its card shows the other.
            return (
                "SELECT l.memory_key, o.id AS other FROM links l CROSS JOIN memories o ON o.key = l.other_key "
                "WHERE l.said_by IS NOT NULL AND l.relation = 'duplicate' AND l.other_key < l.memory_key "
                f"AND o.status {LIVING_SQL} AND {view.sees('o')}"
            )
        case StoreRule.LEASE_ENDED:
            return (
                "SELECT key AS memory_key, '' AS other FROM memories "
                "WHERE status = 'active' AND expires_at <= :now AND NOT pinned"
            )
        case StoreRule.REPORTED | StoreRule.VANISHED:
            return (
                "SELECT key AS memory_key, '' AS other FROM memories "
                f"WHERE attention IS NOT NULL AND attention = '{rule}'"
            )


def concerns_query(view: View) -> str:
    """Every finding, cached or standing: `memory_key`, `rule`, `harm`, and a `signature` if it can be accepted."""
    checkout = f"{view.checkout_id:d}"
    if view.all_projects:
        checkout = view.judging_checkout("(SELECT project_id FROM memories WHERE key = memory_key)")
    arms = [
        "SELECT memory_key, rule, harm, CASE WHEN NOT is_error THEN signature END AS signature "
        f"FROM findings WHERE checkout_id = {checkout} AND NOT ({_IS_DENIED_SECRET}) "
        f"AND NOT ({IS_MOOT_FINDING})"
    ]
    for rule in StoreRule:
        signature = f"'{rule}:' || other" if rule in ACCEPTABLE else "NULL"
        arms.append(
            f"SELECT memory_key, '{rule}', {HARM[rule]:d}, {signature} FROM ({standing_query(view, rule)})"
        )
    return " UNION ALL ".join(arms)


def standing_of(
    db: Database, view: View, keys: Collection[int], at: datetime
) -> list[tuple[int, StoreRule, str]]:
    """For each standing finding of these memories: the key, the rule, and the other memory's id or ''."""
    parameters = {"now": format_time(at), "keys": each(keys)}
    only = "WHERE memory_key IN (SELECT value FROM json_each(:keys))"
    return [
        (key, rule, other)
        for rule in StoreRule
        for key, other in db.rows(f"SELECT DISTINCT * FROM ({standing_query(view, rule)}) {only}", parameters)
    ]


def standing_keys(db: Database, view: View, at: datetime) -> set[int]:
    """The keys of all memories with a standing finding, in any project."""
    queries = " UNION ALL ".join(standing_query(view, rule) for rule in StoreRule)
    return set(db.column(queries, {"now": format_time(at)}))
