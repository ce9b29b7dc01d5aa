"""Parameters that a quoted signature lists, and the function has lost."""

import re
from collections.abc import Iterator

from curator.audit.claims import Claim, ClaimLocation, Problem, claim_in
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import CodeQuery
from curator.audit.facts.code_file import CodeFile, is_test
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.words import has_word
from curator.language.passage import Form, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.patterns import lazy

RULES = {"removed-parameter": "A function is quoted with a parameter that it had, and no longer mentions."}

_SIGNATURE = lazy(r"(?:\w+\.)*(\w{4,})\(([^()]+)\)(?:\s?(?:->|:).*)?")
_PARAMETER = lazy(r"(?:^|,)\s*([a-z]\w{2,})\s*(?=[,=:?]|$)")


def claims(passage: Passage) -> Iterator[Claim]:
    for mention in passage.mentions:
        if mention.form is Form.SPAN and (signature := _SIGNATURE.fullmatch(mention.text)):
            function, listed = signature.groups()
            names = _PARAMETER.findall(listed)
            # A lone bare word is as likely the caller's own variable.
            if len(names) > 1 or "=" in listed:
                yield from (claim_in(passage, mention, name, name, function, function) for name in names)


def touched(change: CodeChange) -> set[str]:
    return change.code_words


def confirms(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> bool:
    return False  # The function's own name is the symbols check's to confirm.


def judge(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    name, function = claim.name, claim.detail
    if claim.stance is Stance.DENIES:
        return None
    then = CodeQuery(
        f"takes {function} {name}", function, lambda file: has_word(_header(file, function), name)
    )
    now = CodeQuery(f"knows {function} {name}", function, lambda file: _accepts(file, function, name))
    loss = scene.code.loss(function, origin, then=then, now=now)
    is_defined = CodeQuery(f"header {function}", function, lambda file: bool(_header(file, function)))
    if loss is None or not scene.dating.was_cited(name, origin, loss) or not scene.code.find(is_defined):
        return None
    return Problem("removed-parameter", Severity.ERROR, f"`{function}` no longer takes `{name}`", loss)


def _header(source: CodeFile, function: str) -> str:
    """From the function's name to the bracket that closes its parameters."""
    definition = "" if is_test(source.path) else source.definition(function) or ""
    after_name = definition.partition(function)[2]
    depth = 0
    for bracket in re.finditer(r"[()]", after_name):
        depth += 1 if bracket.group() == "(" else -1
        if depth == 0:
            return after_name[: bracket.end()]
    return ""


def _accepts(source: CodeFile, function: str, name: str) -> bool:
    """Also under an alias, among keyword arguments, or in another function of the same name."""
    header = _header(source, function)
    is_overloaded = len(re.findall(rf"\b(?:def|fn|func|fun|function) {function}\b", source.text)) > 1
    return bool(header) and (
        has_word(header, name) or "**" in header or (is_overloaded and source.mentions(name))
    )
