"""Whether two statements cannot both be followed."""

from itertools import product

from curator.audit.relations.comparison import (
    Side,
    are_plain,
    have_opposite_bounds,
    is_reversed,
    is_reversed_in_time,
)
from curator.audit.relations.statement import Statement
from curator.audit.relations.terms import (
    LIGHT,
    LIGHT_NOUNS,
    LIGHT_VERBS,
    RIVALRIES,
    Terms,
    rivalries_of,
    terms_of,
)
from curator.audit.relations.tokens import Kind
from curator.audit.relations.values import Clash, Difference, clash_of

_MOST_DIFFERING = 8
_MOST_UNMATCHED = 3
_EXCEPTIONS = terms_of("only unless not formerly previously legacy old")
_TEST = terms_of("test")


def opposition(one: Side, other: Side) -> Difference | None:
    if one.extra & LIGHT_NOUNS and other.extra & LIGHT_NOUNS:  # Such as files and directories.
        return None
    first, second = one.statement, other.statement
    if _denies(one, other) or _denies(other, one):
        return None if is_reversed_in_time(first, second) else Difference.NEGATION
    if difference := _clashing_values(one, other):
        return difference
    has_same_terms = (one.extra | other.extra) <= LIGHT and not (first.denials or second.denials)
    return Difference.ORDER if has_same_terms and is_reversed(first, second) else None


def _denies(ban: Side, order: Side) -> bool:
    """Whether the first forbids what the second asks for, wherever the second holds."""
    if "optional" in ban.statement.terms and "may" in order.statement.terms:
        return False
    return any(
        denial <= order.statement.asserted
        and not (denial <= order.statement.denied or denial <= ban.statement.asserted)
        and _reaches(denial, ban, order)
        for denial in ban.statement.denials
    )


def _reaches(denial: Terms, ban: Side, order: Side) -> bool:
    """Whether the words that only one side has leave the two about the same thing."""
    implied = LIGHT | _tool_purposes(denial)
    offered, added = ban.extra - implied, order.extra - implied - order.statement.denied
    if offered:
        # What a ban offers in its place does not narrow it, as a place or a time would.
        agreed = (ban.statement.asserted & order.statement.asserted) - denial - LIGHT
        is_narrowed = offered & ban.statement.scoped or ban.statement.earlier
        return not (added or agreed or is_narrowed) and len(offered) <= _MOST_UNMATCHED
    if not added:
        # "Run the tests" and "do not write tests" differ in nothing else.
        verbs_differ = all(_opening(side.statement) in side.extra & LIGHT_VERBS for side in (ban, order))
        return not (verbs_differ and len(ban.statement.terms - LIGHT) < 2)
    if added & _EXCEPTIONS or len(added) > _MOST_UNMATCHED or order.statement.denials:
        return False
    if ban.extra & ban.statement.placed:
        return False
    # A ban without limits is broken by an order for one place: "no mocks" by "use mocks in unit tests".
    unplaced = added - order.statement.placed
    if not unplaced:
        return not ban.statement.asserted and not (ban.extra | order.extra) & LIGHT_VERBS
    has_own_verb = _opening(order.statement) in added
    return len(denial) >= 2 and not has_own_verb and _is_detail(added, order.statement)


def _clashing_values(one: Side, other: Side) -> Difference | None:
    if len(one.extra) + len(other.extra) > _MOST_DIFFERING or have_opposite_bounds(
        one.statement, other.statement
    ):
        return None
    for term, other_term in product(
        *(sorted(side.extra & side.statement.asserted - LIGHT) for side in (one, other))
    ):
        clash = clash_of(one.statement, term, other.statement, other_term)
        if clash and _is_all_that_differs(clash, one, term, other, other_term):
            return clash.difference
    return None


def _is_all_that_differs(clash: Clash, one: Side, term: str, other: Side, other_term: str) -> bool:
    purpose = clash.rivalry.purpose if clash.rivalry else frozenset()
    # A tool with several uses is no rival in one of them when the text is about another.
    other_uses = _tool_purposes(frozenset((term, other_term))) - purpose - LIGHT
    rest, other_rest = _beside(one, term) - purpose, _beside(other, other_term) - purpose
    if (rest and other_rest) or (clash.rivalry and (one.extra | other.extra) & other_uses):
        return False
    shared = one.statement.terms & other.statement.terms
    if not (rest or other_rest):
        return bool(shared or purpose)
    if clash.difference in (Difference.NAME, Difference.PATH) or shared <= LIGHT:
        return False
    return _is_detail(rest, one.statement) or _is_detail(other_rest, other.statement)


def _beside(side: Side, value: str) -> Terms:
    """What else only this side says, apart from the alternatives that it turns down."""
    statement = side.statement
    index = statement.position(value) or 0
    # A choice takes its neighbour along, as in "Postgres 15" and "integer cents".
    neighbours = statement.tokens[max(0, index - 1) : index + 2] if value in RIVALRIES else []
    whole = {
        value,
        *(token.term for token in neighbours if token.kind is Kind.NUMBER or token.term in RIVALRIES),
    }
    return side.extra - whole - LIGHT - (statement.denied - statement.scoped)


def _tool_purposes(terms: Terms) -> Terms:
    rivalries = (rivalry for term in terms for rivalry in rivalries_of(term) if rivalry.of_tools)
    return frozenset().union(*(rivalry.purpose for rivalry in rivalries))


def _opening(statement: Statement) -> str:
    return next(token.term for token in statement.tokens if token.term)


def _is_detail(terms: Terms, statement: Statement) -> bool:
    """One more ordinary word, which does not narrow the statement to a place or a time."""
    return len(terms) == 1 and not terms & statement.placed and are_plain(terms - _TEST, statement)
