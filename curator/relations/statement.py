"""Reads what a text asserts, what it denies, and in which order it wants things."""

from dataclasses import dataclass, field
from itertools import pairwise

from curator.relations.terms import LIGHT, REVERSING, SCOPES
from curator.relations.tokens import Kind, Token, normalise, split_reason, tokenise, word_token
from curator.relations.vocabulary import (
    AUXILIARIES,
    CLAUSE_STARTERS,
    CONNECTIVES,
    COPULAS,
    NEGATED_FORMS,
    NEGATIONS,
    PREPOSITIONS,
    SCOPE_PREPOSITIONS,
)

_ORDERING = ("before", "after", "then")
_PREFERRING = frozenset(("prefer", "prefers", "preferred", "favor", "favour", "choose", "use", "likes"))
_BOUNDS = {
    ">=": "atleast",
    "<=": "atmost",
    "under": "atmost",
    "below": "atmost",
    "within": "atmost",
    "above": "atleast",
    "over": "atleast",
    "after": "at",
}
_AMBIGUOUS = _PREFERRING.union(_BOUNDS, ("on", "named"))


@dataclass(slots=True)
class Clause:
    opener: str = ""
    """The connective that it starts with; `lead` for an opening phrase such as "In tests"."""
    negative: bool = False
    terms: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Statement:
    tokens: list[Token]
    terms: frozenset[str]
    asserted: frozenset[str]
    denials: tuple[frozenset[str], ...]
    """The terms of each negative clause."""
    placed: frozenset[str]
    """The terms of its conditions, and of phrases such as "in CI"."""
    earlier: frozenset[str]
    later: frozenset[str]
    has_contrast: bool
    reason: frozenset[str]
    is_retracted: bool
    """What looks like its reason may take it back, as in "Use the cache. That was wrong"."""

    @property
    def denied(self) -> frozenset[str]:
        return frozenset().union(*self.denials)

    @property
    def scoped(self) -> frozenset[str]:
        """Return all terms that say where or when the statement holds."""
        return self.placed | (self.terms & SCOPES)

    @property
    def opening(self) -> str:
        """Return the first term, which is the verb of an order or the start of a subject."""
        return next((token.term for token in self.tokens if token.term), "")

    def position(self, term: str) -> int | None:
        return next((index for index, token in enumerate(self.tokens) if token.term == term), None)


def parse(text: str) -> Statement:
    claim, reason = split_reason(normalise(text))
    tokens = _resolve_ambiguous_words(tokenise(claim))
    reader = _Reader()
    for token in tokens:
        reader.read(token)
    clauses = _without_double_negatives([clause for clause in reader.clauses if clause.terms])
    terms = frozenset().union(*(clause.terms for clause in clauses))
    earlier, later = _order(clauses)
    reason_tokens = tokenise(reason)
    return Statement(
        tokens=tokens,
        terms=terms,
        asserted=frozenset().union(*(clause.terms for clause in clauses if not clause.negative)),
        denials=tuple(
            frozenset(clause.terms - LIGHT or clause.terms) for clause in clauses if clause.negative
        ),
        placed=frozenset(reader.scoped),
        earlier=earlier,
        later=later,
        has_contrast=any(clause.opener == "rather" for clause in clauses),
        reason=frozenset(token.term for token in reason_tokens if token.term),
        is_retracted=any(map(_is_negative, reason_tokens)) and not any(one.negative for one in clauses),
    )


def _is_negative(token: Token) -> bool:
    return token.word in NEGATIONS or token.word in NEGATED_FORMS or token.term in REVERSING


def _resolve_ambiguous_words(tokens: list[Token]) -> list[Token]:
    """Give one meaning to a word such as "over", which is a bound before a number and a contrast after "prefer"."""
    prefers = False
    for index, token in enumerate(tokens):
        if token.word not in _AMBIGUOUS:
            continue
        following = tokens[index + 1] if index + 1 < len(tokens) else word_token(".")
        if token.word in _BOUNDS and following.kind is Kind.NUMBER:
            tokens[index] = word_token(_BOUNDS[token.word])
        elif token.word in ("on", "named") and index and tokens[index - 1].word in (*COPULAS, "to"):
            if token.word == "on" and following.word in (".", "in", "by", "for"):
                tokens[index] = word_token("enable")
            elif token.word == "named" and following.word != ".":
                tokens[index] = word_token("called")
        elif token.word == "over" and prefers:
            tokens[index] = word_token("rather")
        prefers = prefers or token.word in _PREFERRING
    if _prefers_one_to_another(tokens):
        tokens[2] = word_token("rather")
    return tokens


def _prefers_one_to_another(tokens: list[Token]) -> bool:
    """Recognise "prefer tabs to spaces", but not "prefer logging to stderr"."""
    words = [token.word for token in tokens[:3]]
    return words[::2] == ["prefer", "to"] and not words[1].endswith("ing")


class _Reader:
    """Cuts tokens into clauses. A negation reaches over its whole clause, and through a list."""

    def __init__(self) -> None:
        self.clauses = [Clause()]
        self.scoped: set[str] = set()
        self._in_scope = False
        self._previous = "."

    def read(self, token: Token) -> None:
        word = token.word
        if self._previous in (",", ":", "and") and self._starts_clause(word):
            self._open()
        if token.kind is Kind.GRAMMAR:
            self._grammar(word)
        elif word in NEGATED_FORMS and (word != "optional" or self._previous in COPULAS):
            self._negate()
        if token.term:
            self.clauses[-1].terms.add(token.term)
            if self._in_scope:
                self.scoped.add(token.term)
        self._previous = word

    def _starts_clause(self, word: str) -> bool:
        clause = self.clauses[-1]
        if clause.opener == "lead" or not clause.terms:
            if clause.terms:
                clause.opener = ""
            self._in_scope = False
            return False
        if clause.opener and self._previous == ",":
            return True
        return word in CLAUSE_STARTERS or word in NEGATIONS

    def _grammar(self, word: str) -> None:
        clause = self.clauses[-1]
        if word in (".", "but"):
            self._open()
        elif word in ("rather", "without") or (word == "not" and self._is_contrast()):
            self._open("without" if word == "without" else "rather", negative=True)
        elif word in NEGATIONS and word != "nor":
            self._negate()
        elif word in ("except", "even"):
            governing = next((one for one in reversed(self.clauses) if one.terms), clause)
            self._open(word, negative=governing.negative == (word == "even"))
        elif word in CONNECTIVES and word != "and":
            self._open(word)
            self._in_scope = word not in _ORDERING
        elif word in PREPOSITIONS:
            if clause.opener == "rather" and clause.terms and word != "of":
                self._open()
            elif self._previous == ".":
                clause.opener = "lead"
            self._in_scope = self._in_scope or word in SCOPE_PREPOSITIONS

    def _is_contrast(self) -> bool:
        """Recognise the "not" of "uv, not pip", but not that of "do not" or "tests not run"."""
        if self._previous in AUXILIARIES or self._previous in (".", "to"):
            return False
        if self.clauses[-1].opener in ("when", "unless"):
            return False
        return any(one.terms for one in self.clauses[-2:])

    def _negate(self) -> None:
        clause = self.clauses[-1]
        if clause.opener in ("when", "unless"):
            clause.terms.add("not")
        else:
            clause.negative = not clause.negative

    def _open(self, opener: str = "", *, negative: bool = False) -> None:
        self.clauses.append(Clause(opener, negative))
        self._in_scope = False


def _without_double_negatives(clauses: list[Clause]) -> list[Clause]:
    """Read "never A without B" as "A after B", and "never A unless B" as "only A when B"."""
    for main, condition in pairwise(clauses):
        if main.negative and condition.opener in ("without", "until"):
            main.negative = condition.negative = False
            condition.opener = "after"
        elif main.negative and condition.opener == "unless":
            main.negative, condition.opener = False, "when"
            main.terms.add(word_token("only").term)
    for clause in clauses:
        if clause.opener in ("unless", "until"):
            clause.terms.add(clause.opener)
        if clause.negative or "atmost" in clause.terms:
            clause.terms.discard("may")
    return clauses


def _order(clauses: list[Clause]) -> tuple[frozenset[str], frozenset[str]]:
    """Return the terms on either side of the first word of order."""
    marked = next((clause for clause in clauses if clause.opener in _ORDERING), None)
    if marked is None:
        return frozenset(), frozenset()
    own = frozenset(marked.terms)
    rest = frozenset().union(*(clause.terms for clause in clauses if clause is not marked))
    if marked.opener == "after":
        return own - rest, rest - own
    return rest - own, own - rest
