"""Parameters that a quoted signature lists, and the function has lost."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import CodeQuery
from curator.audit.facts.code_file import CodeFile, is_test
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.words import has_word, is_compound
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import WRITTEN_AFTER_THE_BREAK
from curator.language.passage import Form, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.patterns import lazy

SUBJECT = "a parameter"
RULES = [
    Rule(
        "removed-parameter",
        Severity.WARNING,
        "A function is quoted with a parameter that it had, and no longer mentions.",
        reports=Example(
            "Call `charge(cart, coupon)`.",
            {"a.py": "def charge(cart, user, coupon): ...\n"},
            {"a.py": "def charge(cart, user): ...\n"},
        ),
        spares="Call `charge(cart, user)`.",
    ),
]

_SIGNATURE = lazy(r"(?:\w+\.)*(\w{4,})\(([^()]+)\)(?:\s?(?:->|:).*)?")
_PARAMETER = lazy(r"(?:^|,)\s*([a-z]\w{2,})\s*(?=[,=:?]|$)")


class Detail(NamedTuple):
    function: str

    def __str__(self) -> str:
        return self.function


def claims(passage: Passage) -> Iterator[Claim[Detail]]:
    for mention in passage.mentions:
        if mention.form is Form.SPAN and (signature := _SIGNATURE.fullmatch(mention.text)):
            function, listed = signature.groups()
            names = _PARAMETER.findall(listed)
            # A lone bare word is as likely the caller's own variable.
            if len(names) > 1 or "=" in listed:
                for name in names:
                    # In a signature of several lines, a change may touch only the parameter's own.
                    key = name if is_compound(name) else function
                    yield claim_in(passage, mention, name, name, key, Detail(function))


def touched(change: CodeChange) -> set[str]:
    return change.code_words | set(filter(is_compound, change.lost_tokens))


def confirms(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> str | None:
    return None  # The function's own name is the symbols check's to confirm.


def judge(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name, function = claim.name, claim.about.function
    if claim.stance is Stance.DENIES:
        return None
    then = CodeQuery(
        f"takes {function} {name}",
        claim.key,
        lambda file: has_word(_header(file, function), name),
        (function, name),
    )
    now = CodeQuery(f"knows {function} {name}", function, lambda file: _accepts(file, function, name))
    breaking = facts.code.breaking_change(function, location, then=then, now=now)
    is_defined = CodeQuery(f"header {function}", function, lambda file: bool(_header(file, function)))
    if breaking is None:
        return None
    if not facts.references.was_cited(name, location, breaking):
        return WRITTEN_AFTER_THE_BREAK
    if not facts.code.find(is_defined):
        return None  # The whole function has gone, which the symbols check reports.
    return Problem("removed-parameter", Severity.WARNING, f"`{function}` no longer takes `{name}`", breaking)


def _header(source: CodeFile, function: str) -> str:
    """Return the text from the function's name to the bracket that closes its parameters."""
    definition = "" if is_test(source.path) else source.definition(function) or ""
    after_name = definition.partition(function)[2]
    depth = 0
    for bracket in re.finditer(r"[()]", after_name):
        depth += 1 if bracket.group() == "(" else -1
        if depth == 0:
            return after_name[: bracket.end()]
    return ""


def _accepts(source: CodeFile, function: str, name: str) -> bool:
    """Tell whether the function takes the name, if only as an alias, a keyword argument or in an overload."""
    header = _header(source, function)
    if not header:
        return False
    is_overloaded = len(re.findall(rf"\b(?:def|fn|func|fun|function) {function}\b", source.text)) > 1
    return has_word(header, name) or "**" in header or (is_overloaded and source.mentions(name))
