"""Reads the functions, types and members that a text names."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from curator.audit.facts.code_file import language_of
from curator.audit.facts.words import is_compound
from curator.audit.model import Claim, claim_in
from curator.language.passage import Form, Mention, Passage
from curator.text.patterns import lazy
from curator.text.rules import WordingRule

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
_DEFINED_IN = WordingRule(
    "defined-in",
    "The words after a symbol say in which file it is defined.",
    r"""\s(?:(?:class|function|type|struct|method)\s)?(?:(?:is|lives)\s)?
    (?:(?:defined|declared|implemented)\s)?\(?in\s""",
    matches=[" is defined in a.py"],
    spares=[", see a.py"],
    flags=0,
)


class SymbolDetail(NamedTuple):
    owner: str = ""
    """The type that the symbol is written as a member of."""
    is_plain_call: bool = False
    """This is true of an ordinary word that only its brackets make a symbol, such as `total()`."""
    says_where_defined: bool = False
    """This is true if the text says in so many words that the symbol is in the file that it names."""

    def __str__(self) -> str:
        if self.is_plain_call:
            return "()"
        return "in" if self.says_where_defined else self.owner


def symbol_claims(passage: Passage) -> Iterator[Claim[SymbolDetail]]:
    commands = {mention.start for command, mention in passage.commands if _is_shell(command.words, mention)}
    for mention in passage.mentions:
        if mention.form is not Form.LINK and mention.start not in commands:
            yield from _in_mention(passage, mention)
    if passage.language not in _NOT_CODE:
        for line in passage.snippet:
            yield from _in_mention(passage, line)
    for node in passage.nodes:
        for name in filter(is_compound, _REMARKED.findall(node.remark)):
            yield Claim(
                name, name, name, node.line, Form.TREE, passage.stance_in_remark(node, name), SymbolDetail()
            )
    for command, mention in passage.commands:
        for before, word in pairwise(command.words):
            name = word.rpartition("::")[2]
            if (before in _TEST_OPTIONS or "::" in word) and name.isidentifier() and is_compound(name):
                yield claim_in(passage, mention, name, name, name, SymbolDetail())


def _is_shell(words: tuple[str, ...], mention: Mention) -> bool:
    return len(words) > 1 and re.fullmatch(r"[a-z][\w-]*(?: [^(){}=]*)", mention.text) is not None


def _in_mention(passage: Passage, mention: Mention) -> Iterator[Claim[SymbolDetail]]:
    text = _STRING_OR_COMMENT.sub("", mention.text)
    file, _, member = text.partition("::" if "::" in text else ":")
    if mention.form is not Form.SNIPPET and _FILE_NAME.search(file):
        if (name := member.rpartition("::")[2].removesuffix("()")).isidentifier():
            yield claim_in(passage, mention, name, name, name, SymbolDetail())._replace(places=(file,))
        return
    for chain in _CHAIN.finditer(text):
        yield from _in_chain(passage, mention, chain)


def _in_chain(passage: Passage, mention: Mention, chain: re.Match[str]) -> Iterator[Claim[SymbolDetail]]:
    """Read a chain such as `Cart.total`. An ordinary word counts only when it is written as a symbol."""
    names = _SEPARATOR.split(chain.group())
    is_called = mention.form is not Form.SNIPPET and chain.string.startswith(("(", "!("), chain.end())
    opens_the_mention = mention.form is not Form.SNIPPET and chain.start() <= 2
    is_quoted = opens_the_mention and mention.form is Form.SPAN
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
        if before or is_operand or not opens_the_mention or not (is_quoted or is_called):
            yield claim_in(passage, mention, name, name, name, SymbolDetail(owner))
            continue
        if is_called and is_quoted and not is_compound(name):
            detail = SymbolDetail(is_plain_call=True)
        elif _DEFINED_IN.regex.match(passage.outline, mention.end):
            detail = SymbolDetail(says_where_defined=True)
        else:
            detail = SymbolDetail()
        yield claim_in(passage, mention, name, name, name, detail)._replace(places=_homes(passage, mention))


def _homes(passage: Passage, mention: Mention) -> tuple[str, ...]:
    """Return the source files that are named with a symbol, or in the bullet or heading right above it."""
    beside = passage.places_beside(mention) or passage.context.places[:1]
    return tuple(place for place in beside if language_of(place))[:_MAX_HOMES]
