"""Compares two statements that are worded alike up to a closing name, as in "Trials are tracked in ..."."""

import re
from itertools import takewhile

from curator.relations.statement import Statement
from curator.relations.terms import LIGHT, LIGHT_NOUNS, SCOPES, ExclusiveGroup, rivalries_of, terms_of
from curator.relations.tokens import Kind, Token
from curator.relations.vocabulary import ARTICLES

_DONE_IN_ONE_WAY = terms_of(
    """store manage track host serve generate validate handle come build version draw format wrap hash sign
    encrypt render style provision publish schedule encode parse cache package distribute authenticate"""
)
_LEADING_TO_A_NAME = ("from", "in", "on", "with", "by", "via", "through", "as")
_LONGEST_NAME = 3
_CLOSING_NAME = re.compile(rf" (?:{'|'.join(_LEADING_TO_A_NAME)}) (?:the )?[A-Z`]\S*(?: \S+){{0,2}}\Z")


def closes_with_a_name(text: str) -> bool:
    """Look quickly for a closing name, which spares most pairs the reading of their grammar."""
    return _CLOSING_NAME.search(text[-80:]) is not None


def give_other_names(one: Statement, other: Statement) -> bool:
    """Return whether each names its own place or means for what is done in one place or by one means."""
    first, second = _wording(one), _wording(other)
    alike = takewhile(lambda pair: _gist(pair[0]) == _gist(pair[1]), zip(first, second, strict=False))
    question = [token for token, _ in alike]
    if not _asks_for_one(question) or one.denials or other.denials:
        return False
    answer, other_answer = first[len(question) :], second[len(question) :]
    if not (_is_a_name(answer) and _is_a_name(other_answer)):
        return False
    kinds, other_kinds = _kinds(answer), _kinds(other_answer)
    if kinds and other_kinds:  # "In Markdown" and "in English" answer two questions.
        return not kinds.isdisjoint(other_kinds)
    return all(kind.of_tools for kind in kinds | other_kinds)


def _wording(statement: Statement) -> list[Token]:
    tokens = [token for token in statement.tokens if token.word not in ARTICLES]
    return tokens[:-1] if tokens and tokens[-1].word == "." else tokens


def _gist(token: Token) -> str:
    return token.term or token.word


def _asks_for_one(question: list[Token]) -> bool:
    terms = {token.term for token in question if token.term}
    has_verb = not terms.isdisjoint(_DONE_IN_ONE_WAY) or any(token.word == "based" for token in question)
    return has_verb and bool(terms - LIGHT - _DONE_IN_ONE_WAY) and question[-1].word in _LEADING_TO_A_NAME


def _is_a_name(answer: list[Token]) -> bool:
    """Return whether the tokens are a name, and not a scope ("in CI") or an aspect ("in ONNX format")."""
    terms = {token.term for token in answer}
    return (
        0 < len(answer) <= _LONGEST_NAME
        and (answer[0].is_name or bool(rivalries_of(answer[0].term)))
        and answer[0].kind is Kind.WORD
        and all(token.kind is not Kind.GRAMMAR for token in answer)
        and terms.isdisjoint(SCOPES | LIGHT_NOUNS)
    )


def _kinds(answer: list[Token]) -> frozenset[ExclusiveGroup]:
    return frozenset().union(*(rivalries_of(token.term) for token in answer))
