"""Functions, types and members that were removed, renamed, or moved out of the file named for them."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from curator.audit.checkers.symbol_guesses import never_defined
from curator.audit.claims import BreakingChange, Claim, ClaimLocation, Problem, claim_in, error_if
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import CodeQuery, definition_of, mention_of
from curator.audit.facts.code_file import CodeFile, is_test, language_of
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.words import has_word, is_compound, lines_with, text_of
from curator.language.passage import Form, Mention, Passage
from curator.language.stance import Stance, is_placeholder
from curator.model.finding import Severity
from curator.text.patterns import lazy

RULES = {
    "removed-symbol": "A function, type or member was defined, and no code names it any more.",
    "renamed-symbol": "The same, where one commit changed only the name in its definition.",
    "missing-symbol": "A name that looks like one of the project's own is nowhere in its code.",
    "moved-symbol": "A symbol is no longer defined in the file that the memory names for it.",
}

_CHAIN = lazy(r"(?<![\w/$<{-])[A-Za-z_]\w*+(?:(?:\.|::|#|->)[A-Za-z_]\w*+)*+(?![/*-]|:\w)", re.ASCII)
_REMARKED = lazy(r"(?<![\w./-])[A-Za-z_]\w*+(?![/*-]|\.\w)", re.ASCII)
_SEPARATOR = lazy(r"\.|::|#|->")
_STRING_OR_COMMENT = lazy(r""""[^"]*"|'[^']*'|\s(?://|#)\s.*""")
_FILE_NAME = lazy(r"\.(?:[cm]?[jt]sx?|py|rs|go|rb|md|json|ya?ml|toml|sh|txt|html|css|java|kt|swift|lock)$")
_NOT_CODE = {
    "json",
    "jsonc",
    "yaml",
    "yml",
    "toml",
    "ini",
    "xml",
    "markdown",
    "md",
    "mermaid",
    "diff",
    "env",
    "sql",
}
_TEST_OPTIONS = {"-run", "-k", "--filter", "--tests", "test"}
_OPERATOR = lazy(r"\s(?:[-+*/%<>]|[<>=!]=|&&|\|\|)\s")
_SHORTEST = 3
_MAX_HOMES = 3
_HOUSING = lazy(
    r"\s(?:(?:class|function|type|struct|method)\s)?(?:(?:is|lives)\s)?(?:(?:defined|declared|implemented)\s)?\(?in\s"
)

# A claim's detail is its owner, or one of these.
_CALL = "()"
_HOUSED = "in"
"""The text says in so many words that it is in the file named."""


def claims(passage: Passage) -> Iterator[Claim]:
    commands = {mention.start for command, mention in passage.commands if _is_shell(command.words, mention)}
    for mention in passage.mentions:
        if mention.form is not Form.LINK and mention.start not in commands:
            yield from _in_mention(passage, mention)
    if passage.language not in _NOT_CODE:
        for line in passage.snippet:
            yield from _in_mention(passage, line)
    for node in passage.nodes:
        for name in filter(is_compound, _REMARKED.findall(node.remark)):
            yield Claim(name, name, name, node.line, Form.TREE, passage.stance_in_remark(node, name))
    for command, mention in passage.commands:
        for before, word in pairwise(command.words):
            name = word.rpartition("::")[2]
            if (before in _TEST_OPTIONS or "::" in word) and name.isidentifier() and is_compound(name):
                yield claim_in(passage, mention, name, name, name)


def touched(change: CodeChange) -> set[str]:
    return change.code_words | {name.partition(".")[0] for name in change.vanished_names if is_compound(name)}


def confirms(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> bool:
    return scene.code.find(mention_of(claim.name)) is not None


def judge(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    if is_placeholder(claim.name):
        return None
    if claim.stance is Stance.DENIES:
        return _now_exists(claim, origin, scene)
    return (
        _removed(claim, origin, scene) or _moved(claim, origin, scene) or never_defined(claim, origin, scene)
    )


def _is_shell(words: tuple[str, ...], mention: Mention) -> bool:
    return len(words) > 1 and re.fullmatch(r"[a-z][\w-]*(?: [^(){}=]*)", mention.text) is not None


def _in_mention(passage: Passage, mention: Mention) -> Iterator[Claim]:
    text = _STRING_OR_COMMENT.sub("", mention.text)
    file, _, member = text.partition("::" if "::" in text else ":")
    if mention.form is not Form.SNIPPET and _FILE_NAME.search(file):
        if (name := member.rpartition("::")[2].removesuffix("()")).isidentifier():
            yield claim_in(passage, mention, name, name, name)._replace(places=(file,))
        return
    for chain in _CHAIN.finditer(text):
        yield from _in_chain(passage, mention, chain)


def _in_chain(passage: Passage, mention: Mention, chain: re.Match[str]) -> Iterator[Claim]:
    """Of a chain such as `Cart.total`. An ordinary word counts only when it is written as a symbol."""
    names = _SEPARATOR.split(chain.group())
    is_called = mention.form is not Form.SNIPPET and chain.string.startswith(("(", "!("), chain.end())
    is_subject = mention.form is not Form.SNIPPET and chain.start() <= 2
    is_quoted = is_subject and mention.form is Form.SPAN
    # A formula's terms are local variables, which no file is the home of.
    is_operand = _OPERATOR.match(chain.string, chain.end()) is not None
    for before, name in pairwise(["", *names]):
        owner = before if before[:1].isupper() and mention.form is Form.SPAN else ""
        is_symbol = (
            is_compound(name)
            or (is_called and name == names[-1])
            or (is_quoted and (name[0].isupper() or owner))
        )
        if len(name) < _SHORTEST or not is_symbol:
            continue
        if before or is_operand or not is_subject or not (is_quoted or is_called):
            yield claim_in(passage, mention, name, name, name, owner)
            continue
        is_housed = _HOUSING.match(passage.outline, mention.end) is not None
        detail = _CALL if is_called and is_quoted and not is_compound(name) else _HOUSED * is_housed
        yield claim_in(passage, mention, name, name, name, detail)._replace(places=_homes(passage, mention))


def _homes(passage: Passage, mention: Mention) -> tuple[str, ...]:
    """The source files that are named with a symbol, or in the bullet or heading right above it."""
    beside = passage.places_beside(mention) or passage.context.places[:1]
    return tuple(place for place in beside if language_of(place))[:_MAX_HOMES]


def _removed(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    name = claim.name
    loss = _loss(claim, origin, scene)
    if loss is None or (claim.form is Form.SNIPPET and is_test(loss.path)):
        return None
    is_a_sample = claim.stance is Stance.MAKES and claim.form is Form.SNIPPET
    severity = error_if(not is_a_sample and not _may_be_in_a_submodule(name, loss, scene))
    if new_name := _new_name(name, loss, scene):
        message = f"`{name}` was renamed to `{new_name}`"
        return Problem("renamed-symbol", severity, message, loss, new_name, new_name)
    return Problem("removed-symbol", severity, f"`{name}` was removed from `{loss.path}`", loss)


def _may_be_in_a_submodule(name: str, loss: BreakingChange, scene: RepoFacts) -> bool:
    """A name that was only ever a string, such as a field of a request, goes wherever its use goes."""
    if not scene.now.submodules:
        return False
    return not CodeFile(loss.path, scene.past.around(loss)[0]).defines(name)


def _loss(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> BreakingChange | None:
    name, owner = claim.name, claim.detail
    loss = partial(scene.code.loss, name, origin)
    if found := loss(then=definition_of(name), now=mention_of(name)):
        return found
    if owner == _CALL:
        # A plain word lives on in many places that are not this function.
        return loss(then=_probe("function", name, _is_a_function), now=_probe("callable", name, _is_callable))
    if owner[:1].isupper():
        then = CodeQuery(
            f"member {owner} {name}", name, lambda file: file.mentions(owner) and file.defines(name)
        )
        now = CodeQuery(
            f"both {owner} {name}", name, lambda file: file.mentions(owner) and file.mentions(name)
        )
        found = loss(then=then, now=now)
        return found if found and scene.code.find(mention_of(owner)) else None
    if claim.form is Form.SPAN and is_compound(name) and not name.isupper():
        return loss(then=_probe("named", name, _is_named), now=mention_of(name))
    return None


def _probe(label: str, name: str, test: Callable[[CodeFile, str], bool]) -> CodeQuery:
    return CodeQuery(f"{label} {name}", name, lambda source: test(source, name))


def _is_a_function(source: CodeFile, name: str) -> bool:
    return f"{name}(" in (source.definition(name) or "")


def _is_callable(source: CodeFile, name: str) -> bool:
    uses = lines_with(source.text, name)
    return any(
        after.startswith(("(", "<", "!", "::<", " = (", " = async", " = function")) for _, after in uses
    ) or source.quotes(name)


def _is_named(source: CodeFile, name: str) -> bool:
    """As a module, or in a string of its own."""
    return not is_test(source.path) and (has_word(source.path, name) or source.quotes(name))


def _moved(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    matches = ((place, scene.files.ending_in(place)) for place in claim.places)
    files = {found[0]: place for place, found in matches if len(found) == 1 and found[0] in scene.now.files}
    if not files or claim.stance is not Stance.STATES:
        return None
    name, defined = claim.name, definition_of(claim.name)
    loss = next(
        filter(
            None,
            (scene.code.loss_from(file, (name, place), origin, defined) for file, place in files.items()),
        ),
        None,
    )
    if loss is None or any(scene.code.holds_in(defined, file) for file in files):
        return None
    new_home = scene.code.find(defined)
    message = f"`{name}` is no longer defined in `{loss.path}`" + (
        f", but in `{new_home}`" if new_home else ""
    )
    # A file that still imports it may be named as a place where it is used.
    severity = error_if(claim.detail == _HOUSED or not scene.code.holds_in(mention_of(name), loss.path))
    return Problem("moved-symbol", severity, message, loss, new_home)


def _now_exists(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    name = claim.name
    defined = CodeQuery(f"product {name}", name, lambda file: not is_test(file.path) and file.defines(name))
    path = scene.code.find(defined)
    arrival = scene.code.arrival(defined, path) if path else None
    if arrival is None or not scene.dating.was_cited(name, origin, arrival):
        return None
    return Problem("now-exists", Severity.ERROR, f"`{name}` now exists, in `{path}`", arrival)


def _new_name(name: str, loss: BreakingChange, scene: RepoFacts) -> str | None:
    def find() -> str | None:
        before, after = scene.past.around(loss)
        return _renamed(name, CodeFile(loss.path, before), text_of(after))

    new_name = scene.past.remember(f"new name {name} {loss}", find) if loss.commit else find()
    return new_name if new_name and scene.code.find(mention_of(new_name)) else None


def _renamed(name: str, before: CodeFile, after: str) -> str | None:
    """The one new word that stands in the name's place, in a definition that otherwise starts the same."""
    definition = before.definition(name) or ""
    start = before.text.rfind("\n", 0, before.text.find(definition)) + 1
    lines = before.text[start : start + len(definition) + 200].splitlines()
    opening = "\n".join(lines[: min(definition.count("\n") + 1, 3)])[:400]
    first, *rest = map(re.escape, re.split(rf"\b{name}\b", opening))
    if not rest:
        return None
    pattern = "^" + first + r"(\w+)" + r"\1".join(rest)
    found = re.findall(pattern, after.replace("\r\n", "\n"), re.MULTILINE)
    new = {word for word in found if not has_word(before.text, word)}
    return new.pop() if len(new) == 1 else None
