"""Turns the filter language into SQL. A term's value only ever travels as a parameter."""

import re
import sys
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from curator.model.finding import Harm
from curator.model.memory import GLOBAL_PROJECT, UNASSIGNED_PROJECT, Status
from curator.model.query import Query, Term
from curator.model.times import format_time
from curator.store.log import LAST_STATUS_CHANGE
from curator.store.rules import concerns_query
from curator.store.view import LIVING_SQL, View

FUZZY_CUTOFF = 80
_SHORTEST_FUZZY_WORD = 5
_LAST_REASON = (
    "(SELECT t.body FROM log l JOIN batches b ON b.id = l.batch_id JOIN texts t ON t.id = b.reason_id "
    f"WHERE l.id = {LAST_STATUS_CHANGE})"
)

_FLAG_CONDITIONS = {
    **{str(status): f"m.status = '{status}'" for status in Status},
    "duplicate": (
        f"m.cluster IN (SELECT cluster FROM memories WHERE cluster IS NOT NULL AND status {LIVING_SQL} "
        "GROUP BY cluster HAVING count(*) > 1) OR m.sightings > 1 "
        "AND (SELECT count(*) FROM occurrences WHERE memory_key = m.key AND presence = 'present') > 1 "
        "OR m.key IN (SELECT memory_key FROM links l CROSS JOIN memories o ON o.key = l.other_key "
        f"WHERE l.said_by IS NOT NULL AND l.relation = 'duplicate' AND o.status {LIVING_SQL})"
    ),
    "living": f"m.status {LIVING_SQL}",
    "unexplained": f"m.status NOT {LIVING_SQL} AND {_LAST_REASON} IS NULL",
    "edited": "m.previous_version IS NOT NULL",
    "vanished": "m.key IN (SELECT memory_key FROM occurrences WHERE presence = 'vanished')",
    "reported": "m.attention = 'reported'",
    "pinned": "m.pinned",
    "tracked": "m.tracked",
    "global": f"m.project_id = {GLOBAL_PROJECT}",
    "unassigned": f"m.project_id = {UNASSIGNED_PROJECT}",
    "low": "m.confidence = 'low'",
    "unowned": "m.owner IS NULL",
    "unsourced": "m.source IS NULL",
    "unused": "m.reuse_count = 0",
    "wanted": "m.asked_again > 0",
    "withdrawn": "m.withdrawn",
}
_HARM_FLAGS = {
    "risk": Harm.RISK,
    "conflict": Harm.CONFLICT,
    "opposed": Harm.CONTRADICTION,
    "due": Harm.DUE,
    "doubtful": Harm.DOUBT,
}


class Filter:
    """A filter is a condition on `memories m`, with its named parameters."""

    def __init__(
        self, query: Query, view: View, at: datetime, me: Sequence[str], *, fuzzy: bool = False
    ) -> None:
        self._view, self._at, self._me, self.fuzzy = view, at, me, fuzzy
        self.parameters: dict[str, Any] = {"now": format_time(at)}
        self.sql = " AND ".join(self._signed(term) for term in query.terms) or "1"

    def _signed(self, term: Term) -> str:
        condition = self._condition(term)
        # NOT NULL is NULL in SQL, which would hide a memory that lacks the field from `-owner:ana`.
        return f"NOT coalesce({condition}, 0)" if term.negated else f"({condition})"

    def _condition(self, term: Term) -> str:
        match term.field:
            case "text" if self.fuzzy and is_fuzzy(term):
                return self._resembles(term.value)
            case "text" | "phrase":
                return self._contains(term.value, "m.content", "m.title")
            case "is":
                return self._flag(term.value)
            case "type" | "confidence":
                return f"m.{term.field} = {self._bind(term.value)}"
            case "id":
                return f"instr(m.id, {self._bind(term.value)}) = 1"
            case "owner" | "project" | "source" if term.exact:
                return f"m.{term.field} = {self._bind(term.value)}"
            case "owner" | "project":
                return self._contains(term.value, f"m.{term.field}")
            case "tag":
                return self._contains(term.value, "m.tags", "m.scope")
            case "path":
                return self._contains(term.value, "m.paths", "m.file", "m.review_when", "m.content")
            case "source":
                return self._from_source(term.value)
            case "rule":
                return self._has_concern(self._contains(term.value, "rule"))
            case "reason" if term.exact:
                return f"{_LAST_REASON} = {self._bind(term.value)}"
            case "reason":
                return self._contains(term.value, _LAST_REASON)
            case "copies":
                return _copies(term)
            case _:
                return self._range(term)

    def _flag(self, flag: str) -> str:
        if flag in _HARM_FLAGS:
            return self._has_concern(f"harm = {_HARM_FLAGS[flag]:d}")
        if flag == "leftover":
            return self._has_concern("rule = 'task-leftover'")
        if flag == "new":
            return f"m.status = 'candidate' AND NOT {self._has_concern('1')}"
        if flag == "mine":
            return " OR ".join(self._is_owner(name) for name in self._me) or "0"
        return _FLAG_CONDITIONS[flag]

    def _is_owner(self, name: str) -> str:
        return f"instr(' ' || lower(m.owner) || ' ', lower({self._bind(f' {name} ')})) > 0"

    def _has_concern(self, condition: str) -> str:
        return f"m.key IN (SELECT memory_key FROM ({concerns_query(self._view)}) WHERE {condition})"

    def _from_source(self, name: str) -> str:
        sources = f"SELECT id FROM sources WHERE {self._contains(name, 'kind')}"
        return (
            f"{self._contains(name, 'm.source')} "
            f"OR m.key IN (SELECT memory_key FROM occurrences WHERE source_id IN ({sources})) "
            f"OR m.key IN (SELECT memory_key FROM evidence WHERE {self._contains(name, 'client')})"
        )

    def _range(self, term: Term) -> str:
        """Days are whole ones: `age:0` is the last 24 hours, and `expires:0` the next 24."""
        low, high = term.bounds
        parts = []
        if low is not None:
            parts.append(self._compare(term.field, low, at_least=True))
        if high is not None:
            parts.append(self._compare(term.field, high + 1, at_least=False))
        return " AND ".join(parts)

    def _compare(self, field: str, number: int, *, at_least: bool) -> str:
        if field == "reuse":
            return f"m.reuse_count {'>=' if at_least else '<'} {number:d}"
        if field == "age":
            born = self._bind(format_time(self._at - timedelta(days=number)))
            return f"m.created_at {'<=' if at_least else '>'} {born}"
        end = self._bind(format_time(self._at + timedelta(days=number)))
        return f"NOT m.pinned AND m.expires_at {'>=' if at_least else '<'} {end}"

    def _contains(self, text: str, *columns: str) -> str:
        # LIKE ignores the case of ASCII letters only, so the usual spellings of others are each sought.
        spellings = [text]
        if not text.isascii():
            spellings = sorted({text, text.lower(), text.upper(), text.capitalize()})
        patterns = [self._bind("%" + re.sub(r"[%_\\]", r"\\\g<0>", one) + "%") for one in spellings]
        return " OR ".join(
            f"{column} LIKE {pattern} ESCAPE '\\'" for column in columns for pattern in patterns
        )

    def _resembles(self, word: str) -> str:
        ends = " OR ".join(self._contains(end, "m.content") for end in ends_of(word))
        return f"({ends}) AND resembles({self._bind(word.lower())}, m.content)"

    def _bind(self, value: object) -> str:
        name = f"p{len(self.parameters)}"
        self.parameters[name] = value
        return f":{name}"


def _copies(term: Term) -> str:
    low, high = term.bounds
    span = f"BETWEEN {low or 0:d} AND {sys.maxsize if high is None else high:d}"
    return (
        f"m.cluster IS NULL AND m.sightings {span} OR m.cluster IN (SELECT cluster FROM memories "
        f"WHERE cluster IS NOT NULL AND status {LIVING_SQL} GROUP BY cluster HAVING sum(sightings) {span})"
    )


def ends_of(word: str) -> tuple[str, str]:
    """One slip leaves one end of a word intact, so only a text with one of these needs the slow comparison."""
    half = (len(word) - 1) // 2
    return word[:half], word[-half:]


def is_fuzzy(term: Term) -> bool:
    """Tell whether a typing mistake is forgiven in this term."""
    return term.field == "text" and not term.negated and len(term.value) >= _SHORTEST_FUZZY_WORD
