"""Chooses the pairs that are worth judging. Texts are filed under their rarest terms, so the work is linear."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

from rapidfuzz import fuzz

from curator.relations.answers import closes_with_a_name
from curator.relations.judge import TERMS_FOR_EACH_EXTRA
from curator.relations.note import Note
from curator.relations.terms import (
    ATTRIBUTES,
    CONSENT,
    LIGHT,
    MANNERS,
    OPPOSED_VERBS,
    RIVALRIES,
    UNPROMPTED,
    Terms,
    rivalries_of,
    terms_of,
)
from curator.relations.tokens import Kind, Token, chunk_tokens, normalise, split_reason, tokenise, word_token
from curator.relations.vocabulary import NEGATED_FORMS, NEGATIONS, PHRASES, UNITS

_RAREST = 3
_MOST_DIFFERING = 4
_MOST_JUDGED = 4
_SERIES = 6
"""So many texts that each swap a word for another are filled-in forms, and no one's disagreement."""
_LIKE_SPELLING = 75
_LONGEST_SETTING = 4
_NO_RANK = 1 << 60
_RIVALS = frozenset(RIVALRIES)
_SETTINGS = ATTRIBUTES | MANNERS
_OPPOSED_VERBS = frozenset().union(*OPPOSED_VERBS)
_NEGATIVE = "¬"
_NEGATING = {*NEGATIONS, *NEGATED_FORMS, "instead", "rather", "over", "out", "except", "free"}
_UNCOUNTED = terms_of("under over below above only on enable >= <=") | {_NEGATIVE}
"""Reading the grammar may yet explain these words."""
_UNIT_TERMS = terms_of(" ".join(UNITS))


class PairShortlist:
    """Gives each text's terms, without the grammar that takes time to read."""

    def __init__(self) -> None:
        self._chunks = _ChunkTerms()
        self._ranks: dict[str, int] = {}
        self._forms: set[Terms] = set()
        self._phrases: dict[str, list[str]] = {}
        for phrase in PHRASES:
            for term in self._chunks.counted(map(word_token, phrase.split())):
                if term != _NEGATIVE:
                    self._phrases.setdefault(term, []).append(phrase)
        self._joining = _UNIT_TERMS.union(self._phrases)

    def terms(self, text: str) -> Terms:
        claim, _ = split_reason(normalise(text))
        terms = frozenset(chain.from_iterable(map(self._chunks.__getitem__, claim.split())))
        if terms.isdisjoint(self._joining) or not self._has_phrase(claim, terms):
            return terms
        return frozenset(self._chunks.counted(tokenise(claim)))

    def _has_phrase(self, text: str, terms: Terms) -> bool:
        """Return whether two words may have to be read as one, as in "pull request" and "5 minutes"."""
        if not terms.isdisjoint(_UNIT_TERMS) and not terms.isdisjoint(self._chunks.values_seen):
            return True
        spaced = text.lower().replace("-", " ")
        return any(
            phrase in spaced for term in terms & self._joining for phrase in self._phrases.get(term, ())
        )

    def rank(self, sketches: Sequence[Terms]) -> None:
        """Number the terms, lowest for the rarest. Rivals share a number, so that they meet."""
        counts = Counter(chain.from_iterable(sketches))
        families: Counter[str] = Counter()
        for term in counts.keys() - self._chunks.values_seen - {_NEGATIVE}:
            families[family(term)] += counts[term]
        shared = sorted((count, name) for name, count in families.items() if count > 1)
        rank_of = {name: rank for rank, (_, name) in enumerate(shared)}
        self._ranks = {term: rank_of.get(family(term), _NO_RANK) for term in counts}
        values = self._chunks.values_seen
        forms = Counter(terms - values for terms in set(sketches) if not terms.isdisjoint(values))
        self._forms = {form for form, fillings in forms.items() if fillings >= _SERIES and form}

    def filing_keys(self, terms: Terms) -> list[int]:
        """Two texts share a key when their rarest terms differ by no more than one on each side."""
        values = self._chunks.values_seen
        if self._forms and not terms.isdisjoint(values) and terms - values in self._forms:
            return [hash(terms)]
        subject = terms if terms.isdisjoint(_RIVALS) else terms - _purposes(terms & _RIVALS)
        ranks = set(map(self._ranks.__getitem__, subject))
        ranks.discard(_NO_RANK)
        if len(ranks) < _RAREST:
            return [hash(terms), *ranks, hash(tuple(sorted(ranks)))]
        first, second, third = sorted(ranks)[:_RAREST]
        keys = [hash(terms), hash((first, second)), hash((first, third)), hash((second, third))]
        if subject is not terms:
            # A long rule on tools must meet the short, general one, which is filed under the tools alone.
            keys += {self._ranks[tool] for tool in terms & _RIVALS} & ranks
        return keys

    def likeliest(self, note: Note, terms: Terms, filed: Iterable[tuple[Note, Terms]]) -> list[Note]:
        """Return the few notes filed beside this one that differ from it in a way that the judge may accept."""
        fewest_shared = len(terms) - _MOST_DIFFERING - len(terms) // 8
        near = {
            other.key: (other, found)
            for other, found in filed
            if len(terms & found) >= fewest_shared and self._may_relate(terms, found, other)
        }
        chosen = list(near.values())
        if len(chosen) >= _SERIES:
            chosen = [pair for pair in chosen if _is_more_than_a_variant(terms, pair[1])]
        if len(chosen) > _MOST_JUDGED:
            opening = note.content[:300]
            chosen.sort(key=lambda pair: (len(terms ^ pair[1]), -fuzz.ratio(opening, pair[0].content[:300])))
        return [other for other, _ in chosen[:_MOST_JUDGED]]

    def _may_relate(self, terms: Terms, other: Terms, filed: Note) -> bool:
        own, others = terms - other - _UNCOUNTED, other - terms - _UNCOUNTED
        differing = len(own) + len(others)
        if differing > _MOST_DIFFERING + len(terms) // 8:
            return False
        if _may_overrule(terms, own, others) or _may_overrule(other, others, own):
            return True
        if not filed.is_living or (own and others and self._may_be_values(own, others)):
            return True
        if differing <= 2 and (own or others) and (own | others) <= _OPPOSED_VERBS:
            return True
        is_one_word = len(own) == len(others) == 1 and (_NEGATIVE in terms) == (_NEGATIVE in other)
        if is_one_word and self._may_be_names(own | others, terms & other, filed):
            return True
        if self._may_be_answers(own, others, terms & other) and closes_with_a_name(filed.content):
            return True
        # A ban may name what to do instead, and what it bans may be said with one word more.
        if _NEGATIVE in terms and _may_deny(own, others, other):
            return True
        if _NEGATIVE in other and _may_deny(others, own, terms):
            return True
        return not (own and others) and differing <= len(terms) // TERMS_FOR_EACH_EXTRA

    def _may_be_values(self, own: Terms, others: Terms) -> bool:
        """Return whether each side has a rival, a number or a path that could stand in the other's place."""
        if not set(map(family, own & _RIVALS)).isdisjoint(map(family, others & _RIVALS)):
            return True
        values = self._chunks.values_seen
        return len(own) + len(others) <= 3 and not (values.isdisjoint(own) or values.isdisjoint(others))

    def _may_be_answers(self, own: Terms, others: Terms, shared: Terms) -> bool:
        """Return whether two short texts each have a name of their own."""
        names = self._chunks.names_seen
        return 0 < len(shared) <= _LONGEST_SETTING and not (names.isdisjoint(own) or names.isdisjoint(others))

    def _may_be_names(self, words: Terms, shared: Terms, filed: Note) -> bool:
        """Return whether the one differing word may be a slip, or the answer in a short text that sets something."""
        term, other = words
        if fuzz.ratio(term, other) >= _LIKE_SPELLING:
            return True
        names_a_choice = filed.content.lower().startswith(("use ", "we use "))
        sets_something = names_a_choice or not shared.isdisjoint(_SETTINGS)
        return len(shared) <= _LONGEST_SETTING and (sets_something or words <= self._chunks.names_seen)


def _may_overrule(rule: Terms, extra: Terms, order_extra: Terms) -> bool:
    """Return whether a short ban, or a call for consent, has its whole subject in the other text."""
    if extra and extra <= CONSENT and not order_extra.isdisjoint(UNPROMPTED):
        return True
    return _NEGATIVE in rule and len(extra) + 1 < len(rule) <= _LONGEST_SETTING


def _may_deny(extra: Terms, other_extra: Terms, other: Terms) -> bool:
    if rivals := other & _RIVALS:
        other_extra -= _purposes(rivals)
    if _NEGATIVE in other:
        return not (extra or other_extra) or (extra | other_extra) <= _RIVALS
    if not extra:
        return len(other_extra) <= 2
    most_offered_instead = 3 if len(other) <= 2 else 2
    return not other_extra and len(extra) <= most_offered_instead


class _ChunkTerms(dict[str, tuple[str, ...]]):
    def __init__(self) -> None:
        self.values_seen: set[str] = set()
        self.names_seen: set[str] = set()

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        found = self[chunk] = self.counted(chunk_tokens(chunk))
        return found

    def counted(self, tokens: Iterable[Token]) -> tuple[str, ...]:
        terms = []
        for kind, word, term, is_name in tokens:
            if word in _NEGATING:
                terms.append(_NEGATIVE)
            if term and term not in LIGHT:
                terms.append(term)
                if kind is not Kind.WORD:
                    self.values_seen.add(term)
                if is_name:
                    self.names_seen.add(term)
        return tuple(terms)


def _is_more_than_a_variant(terms: Terms, other: Terms) -> bool:
    return terms <= other or other <= terms or (terms ^ other) <= _RIVALS


def _purposes(rivals: Terms) -> set[str]:
    return {term for rival in rivals for rivalry in rivalries_of(rival) for term in rivalry.purpose}


def family(term: str) -> str:
    return _families().get(term, term)


@cache
def _families() -> dict[str, str]:
    """Return one name for all terms that are linked by rivalries."""
    members: dict[object, list[str]] = {}
    for term, rivalries in RIVALRIES.items():
        for rivalry in rivalries:
            members.setdefault(rivalry, []).append(term)
    names: dict[str, str] = {}
    for first in sorted(RIVALRIES):
        waiting = [first]
        while waiting:
            if (term := waiting.pop()) not in names:
                names[term] = first
                waiting += chain.from_iterable(members[rivalry] for rivalry in RIVALRIES[term])
    return names
