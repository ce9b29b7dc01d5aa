"""Stated values that the code has since changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import CodeQuery
from curator.audit.facts.code_file import CodeFile, is_test
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.words import lines_with
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in
from curator.audit.rules import Example, Rule
from curator.language.passage import Form, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.patterns import lazy
from curator.text.rules import WordingRule

SUBJECT = "a constant with its value"
RULES = [
    Rule(
        "changed-value",
        Severity.WARNING,
        "A constant had the stated value, and now has another.",
        reports=Example("`MAX_ITEMS` is 20.", {"a.py": "MAX_ITEMS = 20\n"}, {"a.py": "MAX_ITEMS = 50\n"}),
        spares="`MAX_ITEMS` is 50.",
    ),
]

_LITERAL = r"""-?\d[\d_]{0,20}(?:,\d{3})*(?:\.\d+){0,3}|"[^"\n]{1,80}"|'[^'\n]{1,80}'|[Tt]rue|[Ff]alse"""
_NAME = r"[A-Za-z]\w*(?:_\w|[a-z][A-Z])\w*"
_IN_SPAN = lazy(rf"(?:\w+\.)*({_NAME})\s?[=:]\s?({_LITERAL})")
_AFTER_NAME = WordingRule(
    "stated-value",
    "The words after a name give its value.",
    rf"""\s?(?:=|\(|is(?:\sset\sto|\scurrently)?|defaults\sto|\(default:?|\(currently|of)\s?[`*]{{0,2}}
    ({_LITERAL})(?![\w%]|[.,-]\d)""",
    matches=[" defaults to `30`", " (default: true)"],
    spares=[" is 30%", " is large"],
    flags=0,
)
_ASSIGNED = lazy(
    rf"""["']?(?::\s?[\w&'\[\] ]{{1,30}}?|\s[\w.]{{1,20}})?\s*(?::?=|:)\s*({_LITERAL})\s*(?:[,;)}}]|as\sconst|$)"""
)


class Detail(NamedTuple):
    value: str
    """The stated value, as written."""

    def __str__(self) -> str:
        return self.value


def claims(passage: Passage) -> Iterator[Claim[Detail]]:
    for mention in passage.mentions:
        if len(mention.text) > 120 or mention.form is Form.LINK:
            continue
        if stated := _IN_SPAN.fullmatch(mention.text):
            name, value = stated.groups()
        elif (after := _AFTER_NAME.regex.match(passage.text, mention.end)) and re.fullmatch(
            _NAME, mention.text
        ):
            name, value = mention.text, after[1]
        else:
            continue
        yield claim_in(passage, mention, name, name, name, Detail(value))


def touched(change: CodeChange) -> set[str]:
    return change.code_words


def confirms(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> str | None:
    return facts.code.find(_agreeing(claim))


def judge(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    if claim.stance is not Stance.STATES:
        return None
    name = claim.name
    agrees = _agreeing(claim)
    breaking = facts.code.breaking_change(name, location, then=agrees, now=agrees)
    if breaking is None:
        return None
    path = facts.history.successor(breaking.path, facts.files)
    values = _values(CodeFile(path, facts.snapshot.read(path) or b""), name) if path else set()
    if len(values) != 1:
        return None
    value = values.pop()
    message = f"`{name}` is now {value}, not {claim.about.value}"
    return Problem("changed-value", Severity.WARNING, message, breaking, value)


def _agreeing(claim: Claim[Detail]) -> CodeQuery:
    name, stated = claim.name, _plain(claim.about.value)
    return CodeQuery(f"value {name} {stated}", name, lambda source: stated in _values(source, name))


def _values(source: CodeFile, name: str) -> set[str]:
    if is_test(source.path):
        return set()
    return {
        _plain(found[1]) for _, after in lines_with(source.code, name) if (found := _ASSIGNED.match(after))
    }


def _plain(literal: str) -> str:
    if literal[0] in "\"'":
        return literal[1:-1]
    return literal.lower().replace("_", "").replace(",", "").removesuffix(".0")
