"""Python modules that are named with dots, and were moved or deleted."""

import re
from collections.abc import Iterator

from curator.audit.facts.change import CodeChange
from curator.audit.facts.code_file import is_test
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import Tree
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in
from curator.audit.path_claims import key_of
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import WRITTEN_AFTER_THE_BREAK, Suppression
from curator.language.passage import Form, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.patterns import lazy

_MODULE = Example(
    "Totals are in `shop.cart.totals`.", {"shop/cart/totals.py": "a = 1"}, {"shop/cart/totals.py": None}
)
SUBJECT = "a module"
RULES = [
    Rule(
        "removed-module",
        Severity.WARNING,
        "A Python module, named with dots, was moved or deleted.",
        reports=_MODULE,
        spares="Parse with `xml.etree.cElementTree`.",
    ),
]
OFFERED_BY_ITS_PACKAGE = Suppression(
    "offered-by-its-package",
    "The module's package still offers something under the same name.",
    _MODULE._replace(after={**_MODULE.after, "shop/cart/__init__.py": "from . import sums as totals"}),
)

_DOTTED = r"[a-z_][a-z0-9_]*(?:\.[a-z_][a-z0-9_]*)+"
_IMPORT = lazy(rf"(?:^\s*(?:from|import)|\s-m)\s({_DOTTED})(?:\s|$)")
_FROM_A_PACKAGE = lazy(r"[a-z_][a-z0-9_]*(?:\.[a-z_][a-z0-9_]*){2,}")
"""With one dot it is as likely a file, or an attribute of the package."""


def claims(passage: Passage) -> Iterator[Claim[None]]:
    spans = (mention for mention in passage.mentions if mention.form is Form.SPAN)
    in_blocks = (mention for _, mention in passage.commands if passage.language is not None)
    for mention in dict.fromkeys([*spans, *passage.snippet, *in_blocks]):
        if found := _FROM_A_PACKAGE.fullmatch(mention.text) or _IMPORT.search(mention.text):
            name = found[found.lastindex or 0]
            path = name.replace(".", "/")
            yield claim_in(passage, mention, name, path, key_of(path), None)


def touched(change: CodeChange) -> set[str]:
    modules = (
        path.removesuffix("/__init__.py").removesuffix(".py")
        for path in change.vanished
        if path.endswith(".py")
    )
    return set(map(key_of, modules))


def confirms(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> str | None:
    return min(_files_of(claim.name, facts.files), default=None)


def judge(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name = claim.name
    if claim.stance is Stance.DENIES or facts.files.ending_in(name) or facts.files.with_stem(name):
        return None
    path = next((path for path in _files_of(name, facts.history.gone) if not is_test(path)), None)
    if path is None:
        return None
    breaking = facts.history.deletion(path)
    if not facts.references.was_cited(claim.ref, location, breaking):
        return WRITTEN_AFTER_THE_BREAK
    package, _, last = path.removesuffix("/__init__.py").removesuffix(".py").rpartition("/")
    if re.search(rf"(?<![\w.]){last}\b", facts.text(f"{package}/__init__.py")):
        return OFFERED_BY_ITS_PACKAGE
    successor = facts.history.successor(path, facts.files)
    fate = f"was moved to `{successor}`" if successor else "was deleted"
    return Problem(
        "removed-module", Severity.WARNING, f"The module `{claim.ref}` {fate}", breaking, successor
    )


def _files_of(name: str, tree: Tree) -> list[str]:
    return tree.ending_in(f"{name}.py") + tree.ending_in(f"{name}/__init__.py")
