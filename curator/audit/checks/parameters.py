"""Parameters that a quoted signature lists, and the function has lost."""

import re
from collections.abc import Iterator

from curator.audit.claims import Claim, Form, Origin, Problem, Stance
from curator.audit.evidence.change import Change
from curator.audit.evidence.code import Probe
from curator.audit.evidence.scene import Scene
from curator.audit.evidence.source import Source, is_test
from curator.audit.evidence.words import has_word
from curator.audit.patterns import lazy
from curator.audit.reading.passage import Passage
from curator.model.finding import Severity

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
                yield from (passage.claim(mention, name, name, function, function) for name in names)


def touched(change: Change) -> set[str]:
    return change.code_words


def confirms(claim: Claim, origin: Origin, scene: Scene) -> bool:
    return False  # The function's own name is the symbols check's to confirm.


def judge(claim: Claim, origin: Origin, scene: Scene) -> Problem | None:
    name, function = claim.name, claim.detail
    if claim.stance is Stance.DENIES:
        return None
    then = Probe(f"takes {function} {name}", function, lambda file: has_word(_header(file, function), name))
    now = Probe(f"knows {function} {name}", function, lambda file: _accepts(file, function, name))
    loss = scene.code.loss(function, origin, then=then, now=now)
    is_defined = Probe(f"header {function}", function, lambda file: bool(_header(file, function)))
    if loss is None or not scene.dating.was_cited(name, origin, loss) or not scene.code.find(is_defined):
        return None
    return Problem("removed-parameter", Severity.ERROR, f"`{function}` no longer takes `{name}`", loss)


def _header(source: Source, function: str) -> str:
    """From the function's name to the bracket that closes its parameters."""
    definition = "" if is_test(source.path) else source.definition(function) or ""
    after_name = definition.partition(function)[2]
    depth = 0
    for bracket in re.finditer(r"[()]", after_name):
        depth += 1 if bracket.group() == "(" else -1
        if depth == 0:
            return after_name[: bracket.end()]
    return ""


def _accepts(source: Source, function: str, name: str) -> bool:
    """Also under an alias, among keyword arguments, or in another function of the same name."""
    header = _header(source, function)
    is_overloaded = len(re.findall(rf"\b(?:def|fn|func|fun|function) {function}\b", source.text)) > 1
    return bool(header) and (
        has_word(header, name) or "**" in header or (is_overloaded and source.mentions(name))
    )
