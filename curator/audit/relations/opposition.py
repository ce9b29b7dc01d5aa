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
    CONSENT,
    LIGHT,
    LIGHT_NOUNS,
    LIGHT_VERBS,
    OPPOSED_VERBS,
    RIVALRIES,
    UNPROMPTED,
    Terms,
    rivalries_of,
    terms_of,
)
from curator.audit.relations.tokens import Kind
from curator.audit.relations.values import Clash, Difference, clash_of
from curator.audit.relations.vocabulary import AUXILIARIES, COPULAS

_MOST_DIFFERING = 8
_MOST_UNMATCHED = 3
_EXCEPTIONS = terms_of("only unless not formerly previously legacy old")
_TEST = terms_of("test")
_USING = terms_of("run call install")
_OF_CONSENT = CONSENT | terms_of("only user")
_AFTER_AN_OBJECT = (".", "for", "when", "to", "in", "on", "as", "at", "after", "before")


def opposition(one: Side, other: Side) -> Difference | None:
    if one.extra & LIGHT_NOUNS and other.extra & LIGHT_NOUNS:  # Such as files and directories.
        return None
    first, second = one.statement, other.statement
    if _denies(one, other) or _denies(other, one):
        return None if is_reversed_in_time(first, second) else Difference.NEGATION
    if _overrules(one, other) or _overrules(other, one):
        return Difference.NEGATION
    if difference := _clashing_values(one, other):
        return difference
    if first.denials or second.denials:
        return None
    differing, verbs = one.extra | other.extra, frozenset((_opening(first), _opening(second)))
    if verbs in OPPOSED_VERBS and differing - verbs <= LIGHT and not (first.earlier or second.earlier):
        return Difference.CHOICE
    return Difference.ORDER if differing <= LIGHT and is_reversed(first, second) else None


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


def _overrules(general: Side, narrower: Side) -> bool:
    """Whether a rule that knows no limits is broken by the other, however much more that one says."""
    rule, order = general.statement, narrower.statement
    if general.extra & (rule.scoped - _OF_CONSENT) or narrower.extra & _EXCEPTIONS:
        return False
    if _waives_consent(rule, order):
        return True
    if rule.earlier or rule.terms & _EXCEPTIONS:
        return False
    return _trade_choices(general, order) or any(_orders_banned(ban, general, order) for ban in rule.denials)


def _waives_consent(rule: Statement, order: Statement) -> bool:
    """As in "ask before merging" and "merge automatically once the checks pass"."""
    deed = rule.terms - _OF_CONSENT - LIGHT
    needs_consent = bool(rule.asserted & CONSENT) and not rule.denials
    is_unprompted = bool(order.asserted & UNPROMPTED) and order.terms.isdisjoint(CONSENT)
    return needs_consent and is_unprompted and deed <= order.asserted and _opening(order) == _verb(rule, deed)


def _trade_choices(general: Side, order: Statement) -> bool:
    """As in "spaces, never tabs" and "tabs in the engine, never spaces"."""
    rule = general.statement
    implied = LIGHT | _USING | _tool_purposes(rule.terms)
    wanted, banned = rule.asserted - implied, rule.denied - implied
    if not (wanted and banned) or wanted & banned:
        return False
    return banned <= order.asserted and wanted == order.denied - implied


def _orders_banned(ban: Terms, general: Side, order: Statement) -> bool:
    """As in "no regions" and "use regions to organise classes"."""
    rule = general.statement
    if rule.has_contrast or order.denials or not ban <= order.asserted or ban & rule.asserted:
        return False
    if general.extra & LIGHT_VERBS - _USING or any(token.word in AUXILIARIES for token in order.tokens):
        return False
    places = [index for index, token in enumerate(order.tokens) if token.term in ban][: len(ban)]
    before, after = order.tokens[: places[0]], order.tokens[places[-1] + 1 :]
    if before and before[-1].word in ("with", "using", "via"):
        # The means of a task, as in "build it with `maker all`" against "do not run maker".
        first = order.tokens[places[0]]
        return places[-1] - places[0] < len(ban) and (first.is_name or first.term in RIVALRIES or bool(after))
    is_whole_object = not after or after[0].word in _AFTER_AN_OBJECT or after[0].word.endswith("ly")
    others = {token.term for token in order.tokens[: places[-1]] if token.term} - ban
    return is_whole_object and others <= _USING | (rule.terms & LIGHT) and (bool(before) or len(ban) > 1)


def _reaches(denial: Terms, ban: Side, order: Side) -> bool:
    """Whether the words that only one side has leave the two about the same thing."""
    implied = LIGHT | _tool_purposes(denial)
    offered, added = ban.extra - implied, order.extra - implied - order.statement.denied
    if offered:
        # What a ban offers in its place does not narrow it, as a place or a time would.
        agreed = (ban.statement.asserted & order.statement.asserted) - denial - LIGHT - order.statement.placed
        is_narrowed = offered & ban.statement.scoped or ban.statement.earlier
        # "A over B" and "B over C" make one ranking, unless B is a tool, of which there is but one.
        is_ranking = ban.statement.has_contrast and order.extra & order.statement.denied
        if is_ranking and denial.isdisjoint(RIVALRIES):
            return False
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
    if _open_differently(one, other, {term, other_term} | purpose):
        return False
    shared = one.statement.terms & other.statement.terms
    if not (rest or other_rest):
        return bool(shared or purpose)
    if clash.difference in (Difference.NAME, Difference.PATH) or shared <= LIGHT:
        return False
    return _is_detail(rest, one.statement) or _is_detail(other_rest, other.statement)


def _open_differently(one: Side, other: Side, explained: set[str]) -> bool:
    """As in "read timeout" and "write timeout", or "store dates" and "show dates": these are two questions."""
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


def _verb(statement: Statement, deed: Terms) -> str | None:
    """The first term of the deed, or the verb that leads up to it."""
    return next(
        (token.term for token in statement.tokens if token.term in deed | LIGHT_VERBS - {"get"}), None
    )


def _is_detail(terms: Terms, statement: Statement) -> bool:
    """One more ordinary word, which does not narrow the statement to a place or a time."""
    return len(terms) == 1 and not terms & statement.placed and are_plain(terms - _TEST, statement)
