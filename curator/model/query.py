"""Parses the filters of the app, `list` and `grave`: words, and terms such as `owner:ana` or `-is:due`."""

import re
from dataclasses import dataclass

from curator.model.memory import Confidence, MemoryType, Status

TEXT_FIELDS = ("owner", "source", "path", "tag", "project", "rule", "reason", "id", "like")
EXACT_FIELDS = ("owner", "source", "project", "reason")
RANGE_FIELDS = ("age", "expires", "reuse", "copies")
"""These take `N`, `N..M`, `N..` or `..M`. The first two count days, and the others count times."""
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
    """Its message says which term is wrong and what it may be."""


@dataclass(frozen=True, slots=True)
class Term:
    field: str
    """This is `text` for a plain word, and `phrase` for a quoted one."""
    value: str
    negated: bool = False
    exact: bool = False
    """A term written `field:=value` matches the whole value, not a part of it."""

    @property
    def bounds(self) -> tuple[int | None, int | None]:
        """Return the two ends of a range term, both included."""
        found = _RANGE.fullmatch(self.value)
        low, dots, high = found.groups() if found else (None, None, None)
        if not (low or high) or (high and dots != ".."):
            raise QueryError(f"{self.field}: takes a number or a range such as 7..30, not {self.value!r}")
        if not dots:
            high = low
        return int(low) if low else None, int(high) if high else None


@dataclass(frozen=True, slots=True)
class Query:
    """A memory must fit every term."""

    terms: tuple[Term, ...] = ()

    def asks_for(self, field: str, value: str) -> bool:
        return Term(field, value) in self.terms

    def by_meaning(self) -> tuple[Term, ...]:
        """Return the terms with the plain words joined into one `like:`, or nothing if there are not several."""
        words = [term for term in self.terms if term.field == "text" and not term.negated]
        if len(words) < 2:
            return ()
        others = [term for term in self.terms if term not in words]
        return (*others, Term("like", " ".join(word.value for word in words)))


def parse_query(text: str) -> Query:
    """Parse a filter that may be half typed: a term with no value yet is left out, and a choice may be cut short."""
    terms = []
    for found in _TERM.finditer(text):
        minus, prefix, equals, quoted, bare = found.groups(default="")
        field, value = prefix.lower(), quoted or bare
        if field not in (*TEXT_FIELDS, *RANGE_FIELDS, *CHOICE_FIELDS):
            if prefix:  # It only looked like a field, as in a URL.
                value = f"{prefix}:{equals}{value}"
            field = "phrase" if quoted else "text"
        if not value or (field in RANGE_FIELDS and not value.strip(".-")):
            continue
        is_exact = bool(equals) and field in EXACT_FIELDS
        terms.append(_checked(Term(field, value, negated=bool(minus), exact=is_exact)))
    if len(terms) > MAX_TERMS:
        raise QueryError(f"A filter takes at most {MAX_TERMS} terms")
    # `like:` keeps a fixed number of memories, so it chooses among those that fit all else.
    return Query(tuple(sorted(terms, key=lambda term: term.field == "like")))


def _checked(term: Term) -> Term:
    if term.field in RANGE_FIELDS:
        _ = term.bounds  # Reading them raises if they are no range.
    if choices := CHOICE_FIELDS.get(term.field):
        typed = term.value.lower()
        fitting = [choice for choice in choices if choice.startswith(typed)]
        if not fitting:
            raise QueryError(f"{term.field}: takes {', '.join(choices)}; not {term.value!r}")
        return Term(term.field, str(typed if typed in fitting else fitting[0]), term.negated)
    return term
