"""Duplicate, contradiction or neither, decided on what differs between two statements.

A similarity score cannot do this: opposites are more alike than paraphrases are.
"""

from dataclasses import dataclass
from itertools import product

from rapidfuzz.distance import OSA

from curator.audit.relations.statement import Statement
from curator.audit.relations.terms import (
    LIGHT,
    LIGHT_NOUNS,
    LIGHT_VERBS,
    RIVALRIES,
    SCOPES,
    Rivalry,
    rivalries_of,
)
from curator.audit.relations.tokens import Kind
from curator.audit.relations.values import Clash, Difference, clash_of
from curator.model.memory import Relation

Terms = frozenset[str]

_MOST_DIFFERING = 8
_TERMS_FOR_EACH_EXTRA = 10
"""A long text may have one more word for every so many, and still be the same."""
_SYMMETRIC = frozenset((",", "and", "or", "is", "are", ".", ":", "="))
_MODALS = frozenset(("may", "optional"))


@dataclass(frozen=True, slots=True)
class Judgement:
    relation: Relation
    difference: Difference | None = None


_DUPLICATE = Judgement(Relation.DUPLICATE)


def judge(one: Statement, other: Statement) -> Judgement | None:
    extra, other_extra = _without_misspellings(one.terms - other.terms, other.terms - one.terms)
    if not one.terms or not other.terms or min(len(extra), len(other_extra)) > _MOST_DIFFERING // 2:
        return None
    if difference := _opposition(one, extra, other, other_extra):
        return Judgement(Relation.CONTRADICTION, difference)
    is_same = _say_the_same(one, extra, other, other_extra) or _are_mirrored(one, extra, other, other_extra)
    return _DUPLICATE if is_same else None


def is_rewording(one: Statement, other: Statement) -> bool:
    """Looser than a duplicate, for showing a new memory beside a buried one. Never true of opposites."""
    if judgement := judge(one, other):
        return judgement.relation is Relation.DUPLICATE
    shared = (one.terms & other.terms) - LIGHT
    extra, other_extra = one.terms - other.terms - LIGHT, other.terms - one.terms - LIGHT
    allowed = len(shared) // (3 if extra and other_extra else 2)
    return (
        len(shared) >= 2
        and len(extra) + len(other_extra) <= allowed
        and _are_plain(extra, one)
        and _are_plain(other_extra, other)
        and _have_one_stance(one, other)
        and not _is_reversed(one, other)
    )


def _without_misspellings(extra: Terms, other_extra: Terms) -> tuple[Terms, Terms]:
    if len(extra) == len(other_extra) == 1:
        (term,), (other,) = extra, other_extra
        is_long_word = min(len(term), len(other)) >= 7 and (term + other).isalpha()
        if is_long_word and term[:3] == other[:3] and OSA.distance(term, other) == 1:
            return frozenset(), frozenset()
    return extra, other_extra


def _opposition(one: Statement, extra: Terms, other: Statement, other_extra: Terms) -> Difference | None:
    if _denies(one, extra, other, other_extra) or _denies(other, other_extra, one, extra):
        return None if _is_reversed_in_time(one, other) else Difference.NEGATION
    if extra and other_extra and (clash := _value_clash(one, extra, other, other_extra)):
        return clash.difference
    if not (extra | other_extra) - LIGHT and not (one.denials or other.denials) and _is_reversed(one, other):
        return Difference.ORDER
    return None


def _denies(one: Statement, extra: Terms, other: Statement, other_extra: Terms) -> bool:
    """Whether `one` forbids just what `other` asks for, in the same circumstances."""
    for denial in one.denials:
        if not denial <= other.asserted or denial <= other.denied or denial <= one.asserted:
            continue
        if "optional" in one.terms and "may" in other.terms:
            continue
        implied = LIGHT.union(*(rivalry.purpose for term in denial for rivalry in _tool_rivalries(term)))
        unmatched, other_unmatched = extra - implied, other_extra - implied
        if _are_different_actions(one, extra, other, other_extra) and not (unmatched or other_unmatched):
            continue
        # What is offered in its place, and what else is ruled out, do not narrow a ban.
        if unmatched & one.scoped or (unmatched and one.earlier):
            continue
        other_unmatched -= other.denied
        if unmatched and (
            other_unmatched or len(unmatched) > 3 or (one.asserted & other.asserted) - denial - LIGHT
        ):
            continue
        has_own_verb = _opening(other) in other_unmatched
        if not other_unmatched or (
            len(denial) >= 2 and not has_own_verb and _is_detail(other_unmatched, other)
        ):
            return True
    return False


def _are_different_actions(one: Statement, extra: Terms, other: Statement, other_extra: Terms) -> bool:
    """As in "run the tests" and "do not write tests"."""
    differ = _opening(one) in extra & LIGHT_VERBS and _opening(other) in other_extra & LIGHT_VERBS
    return differ and len(one.terms - LIGHT) < 2


def _opening(statement: Statement) -> str:
    return next(token.term for token in statement.tokens if token.term)


def _value_clash(one: Statement, extra: Terms, other: Statement, other_extra: Terms) -> Clash | None:
    if len(extra) + len(other_extra) > _MOST_DIFFERING or _have_opposite_bounds(one, other):
        return None
    for term, other_term in product(
        sorted(extra & one.asserted - LIGHT), sorted(other_extra & other.asserted - LIGHT)
    ):
        if (clash := clash_of(one, term, other, other_term)) is None:
            continue
        implied = LIGHT | clash.rivalry.purpose if clash.rivalry else LIGHT
        rest = extra - _whole_value(one, term) - implied - _rejected(one)
        other_rest = other_extra - _whole_value(other, other_term) - implied - _rejected(other)
        if _have_other_purposes(term, other_term, clash, extra | other_extra) or (rest and other_rest):
            continue
        is_exact = clash.difference in (Difference.NAME, Difference.PATH)
        shares_subject = bool((one.terms & other.terms) - LIGHT)
        if not (rest or other_rest):
            if one.terms & other.terms or (clash.rivalry and clash.rivalry.purpose):
                return clash
        elif shares_subject and not is_exact and (_is_detail(rest, one) or _is_detail(other_rest, other)):
            return clash
    return None


def _whole_value(statement: Statement, term: str) -> set[str]:
    """A choice with the number or choice that goes with it, as in "Postgres 15" and "integer cents"."""
    index = statement.position(term) or 0
    beside = statement.tokens[max(0, index - 1) : index + 2] if term in RIVALRIES else []
    return {term, *(token.term for token in beside if token.kind is Kind.NUMBER or token.term in RIVALRIES)}


def _rejected(statement: Statement) -> Terms:
    """The alternatives that a positive statement turns down."""
    return statement.denied - statement.scoped if statement.asserted else frozenset()


def _have_other_purposes(term: str, other_term: str, clash: Clash, differing: Terms) -> bool:
    """A tool with several uses is no rival in one of them when the text is about another."""
    if clash.rivalry is None:
        return False
    uses = (rivalry.purpose for tool in (term, other_term) for rivalry in _tool_rivalries(tool))
    return bool((differing & frozenset().union(*uses)) - clash.rivalry.purpose - {"run", "stor"})


def _tool_rivalries(term: str) -> list[Rivalry]:
    return [rivalry for rivalry in rivalries_of(term) if rivalry.of_tools]


def _have_opposite_bounds(one: Statement, other: Statement) -> bool:
    return {"atleast", "atmost"} <= one.terms ^ other.terms


def _is_detail(terms: Terms, statement: Statement) -> bool:
    """One more ordinary word, which does not narrow the statement to a place or a time."""
    return (
        len(terms) == 1
        and not terms & (statement.scoped - {"test"})
        and _are_plain(terms - {"test"}, statement)
    )


def _are_plain(terms: Terms, statement: Statement) -> bool:
    """Ordinary English words: no names, values, choices or limits."""
    if not terms.isdisjoint(SCOPES) or not all(term.isascii() and term.isalpha() for term in terms):
        return False
    named = (token.term for token in statement.tokens[1:] if token.is_name)
    return terms.isdisjoint(named) and terms.isdisjoint(RIVALRIES)


def _say_the_same(one: Statement, extra: Terms, other: Statement, other_extra: Terms) -> bool:
    if (extra | other_extra) & _MODALS or _have_opposite_bounds(one, other):
        return False
    if one.reason and other.reason and not (one.reason <= other.reason or other.reason <= one.reason):
        return False
    shared = one.terms & other.terms
    extra, other_extra = extra - _implied(one, shared), other_extra - _implied(other, shared)
    if not shared - LIGHT:
        return _frame(one) == _frame(other)
    if any(extra & kind and other_extra & kind for kind in (LIGHT_VERBS, LIGHT_NOUNS)):
        return False
    if added := (extra | other_extra) - LIGHT:
        if (extra and other_extra) or len(added) > len(shared) // _TERMS_FOR_EACH_EXTRA:
            return False
        if not _are_plain(added, one if extra else other):
            return False
    return (
        _have_one_stance(one, other)
        and bool(one.earlier) == bool(other.earlier)
        and not _is_reversed(one, other)
        and _numbers(one) == _numbers(other)
    )


def _implied(statement: Statement, shared: Terms) -> Terms:
    """With a choice named in both, turning down its rivals adds nothing."""
    chosen = {rivalry for term in shared & statement.asserted for rivalry in rivalries_of(term)}
    refused = frozenset(term for term in statement.denied if not chosen.isdisjoint(rivalries_of(term)))
    return refused - shared


def _are_mirrored(one: Statement, extra: Terms, other: Statement, other_extra: Terms) -> bool:
    """As in "no relative imports" and "imports are absolute"."""
    extra, other_extra = extra - LIGHT, other_extra - LIGHT
    if len(extra) != 1 or len(other_extra) != 1 or not (one.terms & other.terms) - LIGHT:
        return False
    (term,), (other_term,) = extra, other_extra
    shared = rivalries_of(term) & rivalries_of(other_term)
    is_flipped = (not one.asserted and not other.denials) or (not other.asserted and not one.denials)
    return is_flipped and any(rivalry.two_sided for rivalry in shared) and not {term, other_term} & SCOPES


def _have_one_stance(one: Statement, other: Statement) -> bool:
    shared = one.terms & other.terms
    core = shared - LIGHT or shared
    denied, other_denied = one.denied & core, other.denied & core
    if denied == other_denied and one.asserted & core == other.asserted & core:
        return (one.denied & shared) - LIGHT != frozenset() or _light_words_agree(one, other)
    # "Use A for X, not B" and "Do not use B for X; use A" differ only in where X stands.
    is_nested = denied <= other_denied or other_denied <= denied
    agree = bool(denied & other_denied) and bool(
        (one.asserted & other.asserted & core) - denied - other_denied
    )
    return is_nested and agree and (one.has_contrast or other.has_contrast)


def _light_words_agree(one: Statement, other: Statement) -> bool:
    return (one.denied & other.terms) == (other.denied & one.terms)


def _numbers(statement: Statement) -> list[str]:
    return [token.term for token in statement.tokens if token.kind is Kind.NUMBER]


def _is_reversed(one: Statement, other: Statement) -> bool:
    return _is_reversed_in_time(one, other) or _have_traded_places(one, other)


def _is_reversed_in_time(one: Statement, other: Statement) -> bool:
    return bool(one.earlier & other.later) and bool(one.later & other.earlier)


def _have_traded_places(one: Statement, other: Statement) -> bool:
    """As in "copy A to B" and "copy B to A": the same frame, with its two ends exchanged."""
    first, second = _frame(one), _frame(other)
    while first and second and first[-1] == second[-1]:
        del first[-1], second[-1]
    start = next(
        (index for index, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]), 0
    )
    first, second = first[start:], second[start:]
    if len(first) != len(second) or len(first) > 40:
        return False
    for head, tail in product(range(1, 4), repeat=2):
        middle = first[head:-tail]
        if middle and second == first[-tail:] + middle + first[:head]:
            return not _SYMMETRIC.issuperset(middle)
    return False


def _frame(statement: Statement) -> list[str]:
    words = [token.term or token.word for token in statement.tokens if token.word not in ("the", "a", "an")]
    return words[:-1] if words[-1:] == ["."] else words
