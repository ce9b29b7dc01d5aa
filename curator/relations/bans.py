"""Decides whether one statement forbids what another asks for."""

from itertools import takewhile

from curator.relations.comparison import Side, is_detail
from curator.relations.statement import Statement
from curator.relations.terms import (
    CONSENT,
    LIGHT,
    LIGHT_VERBS,
    RIVALRIES,
    UNPROMPTED,
    Terms,
    terms_of,
    tool_purposes,
)
from curator.relations.vocabulary import AUXILIARIES, CONNECTIVES

_MOST_UNMATCHED = 3
_EXCEPTIONS = terms_of("only unless not formerly previously legacy old")
_USING = terms_of("run call install")
_MAKING = terms_of("add write create make")
_OF_CONSENT = CONSENT | terms_of("only user")
_MEANS = ("with", "using", "via")
_AFTER_AN_OBJECT = (".", "for", "when", "to", "in", "on", "as", "at", "after", "before", *_MEANS)


def denies(ban: Side, order: Side) -> bool:
    """Return whether the first forbids what the second asks for, wherever the second holds."""
    if "optional" in ban.statement.terms and "may" in order.statement.terms:
        return False
    return any(
        denial <= order.statement.asserted
        and not (denial <= order.statement.denied or denial <= ban.statement.asserted)
        and _reaches(denial, ban, order)
        for denial in ban.statement.denials
    )


def overrules(general: Side, narrower: Side) -> bool:
    """Return whether a rule that knows no limits is broken by the other, however much more that one says."""
    rule, order = general.statement, narrower.statement
    if general.extra & (rule.scoped - _OF_CONSENT) or narrower.extra & _EXCEPTIONS:
        return False
    if _waives_consent(rule, order):
        return True
    if rule.earlier or rule.terms & _EXCEPTIONS:
        return False
    return _trade_choices(general, order) or any(_orders_banned(ban, general, order) for ban in rule.denials)


def _reaches(denial: Terms, ban: Side, order: Side) -> bool:
    """Return whether the words that only one side has leave the two about the same thing."""
    implied = LIGHT | tool_purposes(denial)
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
        verbs_differ = all(side.statement.opening in side.extra & LIGHT_VERBS for side in (ban, order))
        return not (verbs_differ and len(ban.statement.terms - LIGHT) < 2)
    if added & _EXCEPTIONS or len(added) > _MOST_UNMATCHED or order.statement.denials:
        return False
    if ban.extra & ban.statement.placed:
        return False
    # A ban without limits is broken by an order for one place: "no mocks" by "use mocks in unit tests".
    unplaced = added - order.statement.placed
    if not unplaced:
        return not ban.statement.asserted and not (ban.extra | order.extra) & LIGHT_VERBS
    has_own_verb = order.statement.opening in added
    return len(denial) >= 2 and not has_own_verb and is_detail(added, order.statement)


def _waives_consent(rule: Statement, order: Statement) -> bool:
    """Recognise a pair such as "ask before merging" and "merge automatically once the checks pass"."""
    deed = rule.terms - _OF_CONSENT - LIGHT
    needs_consent = bool(rule.asserted & CONSENT) and not rule.denials
    is_unprompted = bool(order.asserted & UNPROMPTED) and order.terms.isdisjoint(CONSENT)
    has_same_verb = order.opening in rule.terms - _OF_CONSENT
    return needs_consent and is_unprompted and has_same_verb and deed <= order.asserted


def _trade_choices(general: Side, order: Statement) -> bool:
    """Recognise a pair such as "spaces, never tabs" and "tabs in the engine, never spaces"."""
    rule = general.statement
    implied = LIGHT | _USING | tool_purposes(rule.terms)
    wanted, banned = rule.asserted - implied, rule.denied - implied
    if not (wanted and banned) or wanted & banned:
        return False
    return banned <= order.asserted and wanted == order.denied - implied


def _orders_banned(ban: Terms, general: Side, order: Statement) -> bool:
    """Recognise an order that breaks a ban, as "use regions to organise classes" breaks "no regions"."""
    rule = general.statement
    # Adding comments is writing them.
    alike = _USING | (_MAKING if rule.terms & _MAKING and order.terms & _MAKING else frozenset())
    if rule.has_contrast or not ban <= order.asserted - rule.asserted or general.extra & LIGHT_VERBS - alike:
        return False
    main_clause = takewhile(lambda token: token.word not in CONNECTIVES, order.tokens)
    is_imperative = not order.denials and not any(token.word in AUXILIARIES for token in main_clause)
    places = [index for index, token in enumerate(order.tokens) if token.term in ban][: len(ban)]
    if not (is_imperative and places):
        return False
    start, end = places[0], places[-1] + 1
    if start and order.tokens[start - 1].word in _MEANS:
        return end - start == len(ban)
    following = next((token.word for token in order.tokens[end:] if token.term not in rule.terms), ".")
    is_whole_object = following in _AFTER_AN_OBJECT or following.endswith("ly")
    lead_up = {token.term for token in order.tokens[:end] if token.term} - ban
    return is_whole_object and end > 1 and lead_up <= alike | (rule.terms & LIGHT)
