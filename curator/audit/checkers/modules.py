"""Parts that are named without their path, and were moved or deleted: Python modules, skills and the like."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import mention_of
from curator.audit.facts.code_file import is_test
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import Tree, folder_of
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in
from curator.audit.path_claims import key_of
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import IGNORED_BY_GIT, WRITTEN_AFTER_THE_BREAK, Suppression
from curator.language.passage import Form, Passage
from curator.language.stance import Stance, sentence_after, sentence_before
from curator.model.finding import Severity
from curator.text.patterns import lazy
from curator.text.rules import WordingRule

_MODULE = Example(
    "Totals are in `shop.cart.totals`.", {"shop/cart/totals.py": "a = 1"}, {"shop/cart/totals.py": None}
)
_PART = Example(
    "Load the `price-check` skill.",
    {"skills/price-check/run.sh": "true"},
    {"skills/price-check/run.sh": None},
)
RULES = [
    Rule(
        "removed-module",
        Severity.WARNING,
        "A Python module, named with dots, was moved or deleted.",
        reports=_MODULE,
        spares="Parse with `xml.etree.cElementTree`.",
    ),
    Rule(
        "removed-part",
        Severity.WARNING,
        "A skill, workflow, plugin or the like, named after its file or folder, is gone.",
        reports=_PART,
        spares="Do a `price-check` first.",
    ),
]
OFFERED_BY_ITS_PACKAGE = Suppression(
    "offered-by-its-package",
    "The module's package still offers something under the same name.",
    _MODULE._replace(after={**_MODULE.after, "shop/cart/__init__.py": "from . import sums as totals"}),
)
PART_NAMED_IN_CODE = Suppression(
    "part-named-in-code",
    "The code names the part, so it may now be defined there.",
    _PART._replace(after={**_PART.after, "a.py": 'register("price-check")'}),
)

_DOTTED = r"[a-z_][a-z0-9_]*(?:\.[a-z_][a-z0-9_]*)+"
_IMPORT = lazy(rf"(?:^\s*(?:from|import)|\s-m)\s({_DOTTED})(?:\s|$)")
_FROM_A_PACKAGE = lazy(r"[a-z_][a-z0-9_]*(?:\.[a-z_][a-z0-9_]*){2,}")
"""With one dot it is as likely a file, or an attribute of the package."""
_PART_NAME = lazy(r"/?([a-z][a-z0-9]*(?:-[a-z0-9]+)+)")
_KIND = WordingRule(
    "kind-of-part",
    "The sentence says what kind of part a name stands for.",
    r"\b(?:sub-?)?(skill|agent|command|workflow|plugin|crate|package|app|rule)s?\b",
    matches=["Ask the review sub-agent."],
    spares=["Apply the patch."],
)


class Detail(NamedTuple):
    kinds: tuple[str, ...] = ()
    """What the sentence calls the part, such as `skill`. A Python module has none."""

    def __str__(self) -> str:
        return " ".join(self.kinds)


def claims(passage: Passage) -> Iterator[Claim[Detail]]:
    spans = (mention for mention in passage.mentions if mention.form is Form.SPAN)
    in_blocks = (mention for _, mention in passage.commands if passage.language is not None)
    for mention in dict.fromkeys([*spans, *passage.snippet, *in_blocks]):
        if found := _FROM_A_PACKAGE.fullmatch(mention.text) or _IMPORT.search(mention.text):
            name = found[found.lastindex or 0]
            path = name.replace(".", "/")
            yield claim_in(passage, mention, name, path, key_of(path), Detail())
    for mention in passage.mentions:
        if mention.form is Form.SPAN and (part := _PART_NAME.fullmatch(mention.text)):
            sentence = sentence_before(passage.outline, mention.start)
            sentence += sentence_after(passage.outline, mention.end)
            if kinds := sorted(set(_KIND.regex.findall(sentence.lower()))):
                yield claim_in(passage, mention, part[1], part[1], part[1], Detail(tuple(kinds)))


def touched(change: CodeChange) -> set[str]:
    modules = (
        path.removesuffix("/__init__.py").removesuffix(".py")
        for path in change.vanished
        if path.endswith(".py")
    )
    parts = (name.partition(".")[0] for name in change.vanished_names if "-" in name)
    return {*map(key_of, modules), *parts}


def confirms(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> str | None:
    paths = _parts(claim, facts.files) if claim.about.kinds else _files_of(claim.name, facts.files)
    return min(paths, default=None)


def judge(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name = claim.name
    if claim.stance is Stance.DENIES or facts.files.ending_in(name) or facts.files.with_stem(name):
        return None
    if claim.about.kinds:
        return _removed_part(claim, location, facts)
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


def _removed_part(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    path = next(iter(_parts(claim, facts.history.gone)), None)
    if path is None:
        return None
    breaking = facts.history.deletion(path)
    if not facts.references.was_cited(claim.ref, location, breaking):
        return WRITTEN_AFTER_THE_BREAK
    if facts.is_ignored(path):
        return IGNORED_BY_GIT
    if facts.code.find(mention_of(claim.name)):
        return PART_NAMED_IN_CODE
    return Problem(
        "removed-part", Severity.WARNING, f"`{claim.ref}` is gone from `{folder_of(path)}/`", breaking
    )


def _parts(claim: Claim[Detail], tree: Tree) -> list[str]:
    """Return the paths of that name below a folder of the kind that the sentence speaks of, such as `skills/`."""
    folders = {f"{kind}s" for kind in claim.about.kinds}
    paths = (*tree.named(claim.name), *tree.with_stem(claim.name))
    return [path for path in paths if not is_test(path) and not folders.isdisjoint(path.split("/")[-3:-1])]


def _files_of(name: str, tree: Tree) -> list[str]:
    return tree.ending_in(f"{name}.py") + tree.ending_in(f"{name}/__init__.py")
