"""Sets two statements side by side, to find the terms that only one has and the order that they come in."""

from itertools import pairwise, product
from typing import NamedTuple

from rapidfuzz.distance import OSA

from curator.relations.statement import Statement
from curator.relations.terms import LIGHT, REVERSING, RIVALRIES, SCOPES, Terms
from curator.relations.vocabulary import COPULAS, FILLERS, PREPOSITIONS

_SYMMETRIC = frozenset((",", "and", "or", "is", "are", ".", ":", "="))
_PADDING = FILLERS - PREPOSITIONS - COPULAS - {"than"}
_OTHER_WAY = {"from": "to", "to": "from"}
_LONGEST_EXCHANGE = 40
_MOST_PARTS = 4


class Side(NamedTuple):
    statement: Statement
    extra: Terms
    """The terms that the other side lacks."""


def sides_of(one: Statement, other: Statement) -> tuple[Side, Side]:
    extra, other_extra = one.terms - other.terms, other.terms - one.terms
    if len(extra) == len(other_extra) == 1 and _is_misspelling(*extra, *other_extra):
        extra = other_extra = frozenset()
    return Side(one, extra), Side(other, other_extra)


def are_plain(terms: Terms, statement: Statement) -> bool:
    """Return whether the terms are ordinary English words, and no names, values, choices, limits or reversals."""
    if terms & SCOPES or terms & REVERSING or not all(term.isascii() and term.isalpha() for term in terms):
        return False
    named = (token.term for token in statement.tokens[1:] if token.is_name)
    return terms.isdisjoint(named) and not any(term in RIVALRIES for term in terms)


def is_detail(terms: Terms, statement: Statement) -> bool:
    """Return whether the terms are one ordinary word that does not narrow the statement to a place or a time."""
    return len(terms) == 1 and not terms & statement.placed and are_plain(terms - {"test"}, statement)


def have_opposite_bounds(one: Statement, other: Statement) -> bool:
    return {"atleast", "atmost"} <= one.terms ^ other.terms


def is_reversed(one: Statement, other: Statement) -> bool:
    return is_reversed_in_time(one, other) or _have_traded_places(one, other)


def is_reversed_in_time(one: Statement, other: Statement) -> bool:
    return bool(one.earlier & other.later) and bool(one.later & other.earlier)


def have_other_roles(one: Statement, other: Statement) -> bool:
    """Return whether the same terms stand in other relations to each other."""
    return (
        _run_opposite_ways(one, other)
        or _is_passive_of(one, other)
        or _is_passive_of(other, one)
        or _are_paired_otherwise(one, other)
    )


def _run_opposite_ways(one: Statement, other: Statement) -> bool:
    """Recognise a pair such as "copy from the bucket" and "copy to the bucket"."""
    first, second = (set(pairwise(frame(statement))) for statement in (one, other))
    return not (second - first).isdisjoint((_OTHER_WAY.get(word), target) for word, target in first - second)


def _is_passive_of(passive: Statement, active: Statement) -> bool:
    """Recognise a pair such as "the API is called by the worker" and "the API calls the worker"."""
    words = frame(passive)
    if "by" not in words[2:] or COPULAS.isdisjoint(words):
        return False
    return [word for word in words if word != "by" and word not in COPULAS] == frame(active)


def _are_paired_otherwise(one: Statement, other: Statement) -> bool:
    """Recognise a pair such as "tabs for Go and spaces for YAML" and "spaces for Go and tabs for YAML"."""
    first, second = _parts(one), _parts(other)
    if not 2 <= len(first) == len(second) <= _MOST_PARTS or min(map(len, first + second)) < 2:
        return False
    return not any(part <= rival or rival <= part for part, rival in product(first, second))


def _parts(statement: Statement) -> list[set[str]]:
    parts: list[set[str]] = [set()]
    for token in statement.tokens:
        if token.word in ("and", "but", "."):
            parts.append(set())
        elif token.term and token.term not in LIGHT:
            parts[-1].add(token.term)
    return [part for part in parts if part]


def frame(statement: Statement) -> list[str]:
    """Return a statement's terms and grammar in order, without articles and the final stop."""
    words = [token.term or token.word for token in statement.tokens if token.word not in ("the", "a", "an")]
    return words[:-1] if words[-1:] == ["."] else words


def _is_misspelling(term: str, other: str) -> bool:
    is_long_word = min(len(term), len(other)) >= 7 and (term + other).isalpha()
    return is_long_word and term[:3] == other[:3] and OSA.distance(term, other) == 1


def _have_traded_places(one: Statement, other: Statement) -> bool:
    """Recognise the same frame with its two ends exchanged, as in "copy A to B" and "copy B to A"."""
    first, second = ([word for word in frame(side) if word not in _PADDING] for side in (one, other))
    if len(first) != len(second) or first == second:
        return False
    differing = [index for index, word in enumerate(first) if word != second[index]]
    first, second = (words[differing[0] : differing[-1] + 1] for words in (first, second))
    for head, tail in product(range(1, 4), repeat=2) if len(first) <= _LONGEST_EXCHANGE else ():
        middle = first[head:-tail]
        if middle and second == first[-tail:] + middle + first[:head]:
            return not _SYMMETRIC.issuperset(middle)
    return False
