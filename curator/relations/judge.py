"""Decides from what differs between two statements whether they are duplicates, contradict or do neither.

A similarity score cannot do this: opposites are more alike than paraphrases are.
"""

from dataclasses import dataclass

from curator.model.memory import Relation
from curator.relations.comparison import (
    Side,
    are_plain,
    frame,
    have_opposite_bounds,
    have_other_roles,
    is_reversed,
    sides_of,
)
from curator.relations.opposition import opposition
from curator.relations.statement import Statement
from curator.relations.terms import LIGHT, LIGHT_NOUNS, LIGHT_VERBS, SCOPES, Terms, rivalries_of
from curator.relations.tokens import Kind
from curator.relations.values import Difference

TERMS_FOR_EACH_EXTRA = 10
"""A long text may have one more word for every so many, and still be the same."""

_MODALS = frozenset(("may", "optional"))


@dataclass(frozen=True, slots=True)
class Judgement:
    relation: Relation
    difference: Difference | None = None


def judge(one: Statement, other: Statement) -> Judgement | None:
    if not one.terms or not other.terms:
        return None
    sides = sides_of(one, other)
    if difference := opposition(*sides):
        return Judgement(Relation.CONTRADICTION, difference)
    if _say_the_same(*sides) or _are_mirrored(*sides):
        return Judgement(Relation.DUPLICATE)
    return None


def is_rewording(one: Statement, other: Statement) -> bool:
    """Return whether a new memory is like enough to a buried one to be shown beside it. Opposites never are."""
    shared = (one.terms & other.terms) - LIGHT
    extra, other_extra = one.terms - other.terms - LIGHT, other.terms - one.terms - LIGHT
    allowed = len(shared) // (2 if extra and other_extra else 1)
    return (
        len(shared) >= 2
        and one.is_retracted == other.is_retracted
        and len(extra) + len(other_extra) <= allowed
        and are_plain(extra, one)
        and are_plain(other_extra, other)
        and _agree(one, other)
    )


def _say_the_same(side: Side, other_side: Side) -> bool:
    one, other = side.statement, other_side.statement
    shared = one.terms & other.terms
    if one.is_retracted != other.is_retracted:
        return False
    if shared <= LIGHT:
        return frame(one) == frame(other) and one.denials == other.denials
    if one.reason and other.reason and not (one.reason <= other.reason or other.reason <= one.reason):
        return False
    extra, other_extra = side.extra - _implied(one, shared), other_side.extra - _implied(other, shared)
    is_exchanged = any(extra & kind and other_extra & kind for kind in (LIGHT_VERBS, LIGHT_NOUNS))
    if is_exchanged or (extra | other_extra) & _MODALS:
        return False
    if added := (extra | other_extra) - LIGHT:
        is_slight = len(added) <= len(shared) // TERMS_FOR_EACH_EXTRA and not (extra and other_extra)
        if not (is_slight and are_plain(added, one if extra else other)):
            return False
    return bool(one.earlier) == bool(other.earlier) and _agree(one, other)


def _implied(statement: Statement, shared: Terms) -> Terms:
    """Return the rivals that a statement turns down, which add nothing once both name the same choice."""
    chosen = {rivalry for term in shared & statement.asserted for rivalry in rivalries_of(term)}
    return frozenset(term for term in statement.denied - shared if not chosen.isdisjoint(rivalries_of(term)))


def _are_mirrored(side: Side, other_side: Side) -> bool:
    """Recognise a pair such as "no relative imports" and "imports are absolute"."""
    one, other = side.statement, other_side.statement
    extra, other_extra = side.extra - LIGHT, other_side.extra - LIGHT
    if len(extra) != 1 or len(other_extra) != 1 or one.terms & other.terms <= LIGHT:
        return False
    shared = rivalries_of(*extra) & rivalries_of(*other_extra)
    is_flipped = (not one.asserted and not other.denials) or (not other.asserted and not one.denials)
    return is_flipped and any(rivalry.two_sided for rivalry in shared) and not (extra | other_extra) & SCOPES


def _agree(one: Statement, other: Statement) -> bool:
    """Return whether the terms that they share have the same signs, order and numbers."""
    return (
        _have_one_stance(one, other)
        and _numbers(one) == _numbers(other)
        and not (have_opposite_bounds(one, other) or _caps_a_version(one, other))
        and not (is_reversed(one, other) or have_other_roles(one, other))
    )


def _have_one_stance(one: Statement, other: Statement) -> bool:
    core = (one.terms & other.terms) - LIGHT
    denied, other_denied = one.denied & core, other.denied & core
    if denied == other_denied and one.asserted & core == other.asserted & core:
        return bool(denied) or one.denied & LIGHT == other.denied & LIGHT
    # "Use A for X, not B" and "Do not use B for X; use A" differ only in where X stands.
    is_nested = denied <= other_denied or other_denied <= denied
    both_want = (one.asserted & other.asserted & core) - denied - other_denied
    has_contrast = one.has_contrast or other.has_contrast
    return is_nested and has_contrast and bool(both_want) and bool(denied & other_denied)


def _caps_a_version(one: Statement, other: Statement) -> bool:
    """A length of at most 100 is "a length of 100", but a version below 2.0 is not 2.0."""
    return "atmost" in one.terms ^ other.terms and any("." in number for number in _numbers(one))


def _numbers(statement: Statement) -> list[str]:
    return [token.term for token in statement.tokens if token.kind is Kind.NUMBER]
