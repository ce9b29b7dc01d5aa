"""The filter language of the app, `list` and `grave`: words, and terms such as `owner:ana` or `-is:due`."""

import re
from dataclasses import dataclass

from curator.model.memory import Confidence, MemoryType, Status

TEXT_FIELDS = ("owner", "source", "path", "tag", "project", "rule", "reason", "id")
EXACT_FIELDS = ("owner", "source", "project", "reason")
RANGE_FIELDS = ("age", "expires", "reuse", "copies")
"""Take `N`, `N..M`, `N..` or `..M`: days for the first two, times for the others."""
FLAGS = (
    *Status,
    *("risk", "conflict", "opposed", "due", "doubtful", "leftover", "new", "duplicate"),
    *("edited", "vanished", "reported", "mine", "pinned", "tracked", "global", "unassigned"),
    *("low", "living", "unowned", "unsourced", "unused", "unexplained", "wanted", "withdrawn"),
)
CHOICE_FIELDS: dict[str, tuple[str, ...]] = {
    "is": FLAGS,
    "type": tuple(MemoryType),
    "confidence": tuple(Confidence),
}
MAX_TERMS = 40

_TERM = re.compile(r'(-(?=[^\s-]))?(?:([a-z]+):(=)?)?(?:"([^"]*)"?|(\S*))', re.IGNORECASE)
_RANGE = re.compile(r"(-?\d{1,5})?(\.\.?)?(-?\d{1,5})?")


class QueryError(ValueError):
    """Says which term is wrong and what it may be."""


@dataclass(frozen=True, slots=True)
class Term:
    field: str
    """`text` for a plain word, `phrase` for a quoted one."""
    value: str
    negated: bool = False
    exact: bool = False
    """Written `field:=value`: the whole value, not a part of it."""

    @property
    def bounds(self) -> tuple[int | None, int | None]:
        """A range term's ends, both included."""
        found = _RANGE.fullmatch(self.value)
        if not found or not (found[1] or found[3]) or (found[3] and found[2] != ".."):
            raise QueryError(f"{self.field}: takes a number or a range such as 7..30, not {self.value!r}")
        low, high = found[1], found[3] if found[2] else found[1]
        return int(low) if low else None, int(high) if high else None


@dataclass(frozen=True, slots=True)
class Query:
    """A memory must fit every term."""

    terms: tuple[Term, ...] = ()

    def asks_for(self, field: str, value: str) -> bool:
        return Term(field, value) in self.terms


def parse_query(text: str) -> Query:
    """A term with no value yet is left out, and a choice may be cut short, so that typing never jars."""
    terms = []
    for found in _TERM.finditer(text):
        negated, field, value = bool(found[1]), (found[2] or "").lower(), found[4] or found[5] or ""
        if field not in (*TEXT_FIELDS, *RANGE_FIELDS, *CHOICE_FIELDS):
            value = f"{found[2]}:{found[3] or ''}{value}" if field else value
            field = "phrase" if found[4] else "text"
        if value.strip(".-") if field in RANGE_FIELDS else value:
            terms.append(_checked(Term(field, value, negated, field in EXACT_FIELDS and bool(found[3]))))
    if len(terms) > MAX_TERMS:
        raise QueryError(f"A filter takes at most {MAX_TERMS} terms")
    return Query(tuple(terms))


def _checked(term: Term) -> Term:
    if term.field in RANGE_FIELDS:
        _ = term.bounds
    if choices := CHOICE_FIELDS.get(term.field):
        typed = term.value.lower()
        fitting = [choice for choice in choices if choice.startswith(typed)]
        if not fitting:
            raise QueryError(f"{term.field}: takes {', '.join(choices)}; not {term.value!r}")
        return Term(term.field, str(typed if typed in fitting else fitting[0]), term.negated)
    return term
