"""Decides whether two statements cannot both be followed."""

from itertools import product

from curator.relations.answers import give_other_names
from curator.relations.bans import denies, overrules
from curator.relations.comparison import (
    Side,
    have_opposite_bounds,
    is_detail,
    is_reversed,
    is_reversed_in_time,
)
from curator.relations.terms import (
    LIGHT,
    LIGHT_NOUNS,
    LIGHT_VERBS,
    OPPOSED_VERBS,
    RIVALRIES,
    Terms,
    tool_purposes,
)
from curator.relations.tokens import Kind
from curator.relations.values import Clash, Difference, clash_of
from curator.relations.vocabulary import COPULAS

_MOST_DIFFERING = 8


def opposition(one: Side, other: Side) -> Difference | None:
    if one.extra & LIGHT_NOUNS and other.extra & LIGHT_NOUNS:  # Such as files and directories.
        return None
    first, second = one.statement, other.statement
    if denies(one, other) or denies(other, one):
        return None if is_reversed_in_time(first, second) else Difference.NEGATION
    if overrules(one, other) or overrules(other, one):
        return Difference.NEGATION
    if difference := _clashing_values(one, other):
        return difference
    if give_other_names(first, second):
        return Difference.NAME
    if first.denials or second.denials:
        return None
    differing, verbs = one.extra | other.extra, frozenset((first.opening, second.opening))
    if verbs in OPPOSED_VERBS and differing - verbs <= LIGHT and not (first.earlier or second.earlier):
        return Difference.CHOICE
    return Difference.ORDER if differing <= LIGHT and is_reversed(first, second) else None


def _clashing_values(one: Side, other: Side) -> Difference | None:
    is_far_apart = len(one.extra) + len(other.extra) > _MOST_DIFFERING
    if is_far_apart or have_opposite_bounds(one.statement, other.statement):
        return None
    values, other_values = (sorted(side.extra & side.statement.asserted - LIGHT) for side in (one, other))
    for term, other_term in product(values, other_values):
        clash = clash_of(one.statement, term, other.statement, other_term)
        if clash and _is_all_that_differs(clash, one, term, other, other_term):
            return clash.difference
    return None


def _is_all_that_differs(clash: Clash, one: Side, term: str, other: Side, other_term: str) -> bool:
    purpose = clash.rivalry.purpose if clash.rivalry else frozenset()
    # A tool with several uses is no rival in one of them when the text is about another.
    other_uses = tool_purposes(frozenset((term, other_term))) - purpose - LIGHT
    rest, other_rest = _beside(one, term) - purpose, _beside(other, other_term) - purpose
    if (rest and other_rest) or (clash.rivalry and (one.extra | other.extra) & other_uses):
        return False
    if _open_differently(one, other, {term, other_term} | purpose):
        return False
    shared = one.statement.terms & other.statement.terms
    if not (rest or other_rest):
        return bool(shared or purpose)
    if clash.difference in (Difference.NAME, Difference.PATH) or shared <= LIGHT:
        return False
    return _only_adds(rest, one, other) or _only_adds(other_rest, other, one)


def _only_adds(rest: Terms, side: Side, other: Side) -> bool:
    """Return whether `rest` is a detail, and neither a verb of its own nor an object in place of the other's."""
    is_own_verb = side.statement.opening in rest and other.statement.opening in other.extra
    return is_detail(rest, side.statement) and not is_own_verb and other.extra.isdisjoint(LIGHT_NOUNS)


def _open_differently(one: Side, other: Side, explained: set[str]) -> bool:
    """Recognise two different questions, as in "read timeout" and "write timeout"."""
    first, second = (
        [token.term or token.word for token in side.statement.tokens if token.term or token.word in COPULAS]
        for side in (one, other)
    )
    openings = {first[0], second[0]}
    if len(openings) == 1 or not openings <= (one.extra | other.extra) - explained:
        return False
    is_subject = not COPULAS.isdisjoint(first[1:3]) and not COPULAS.isdisjoint(second[1:3])
    return first[1:2] == second[1:2] and (is_subject or not openings <= LIGHT_VERBS)


def _beside(side: Side, value: str) -> Terms:
    """Return what else only this side says, apart from the alternatives that it turns down."""
    statement = side.statement
    index = statement.position(value) or 0
    # A choice takes its neighbour along, as in "Postgres 15" and "integer cents".
    neighbours = statement.tokens[max(0, index - 1) : index + 2] if value in RIVALRIES else []
    attached = {token.term for token in neighbours if token.kind is Kind.NUMBER or token.term in RIVALRIES}
    return side.extra - {value} - attached - LIGHT - (statement.denied - statement.scoped)
