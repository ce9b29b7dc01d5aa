"""Python modules, named with dots, that were moved or deleted."""

import re
from collections.abc import Iterator

from curator.audit.claims import Claim, Form, Origin, Problem, Stance
from curator.audit.evidence.change import Change
from curator.audit.evidence.scene import Scene
from curator.audit.evidence.source import is_test
from curator.audit.evidence.tree import Tree
from curator.audit.patterns import lazy
from curator.audit.reading.passage import Passage
from curator.audit.reading.path_names import key_of
from curator.model.finding import Severity

RULES = {"removed-module": "A Python module, named with dots, was moved or deleted."}

_DOTTED = r"[a-z_][a-z0-9_]*(?:\.[a-z_][a-z0-9_]*)+"
_IMPORT = lazy(rf"(?:^\s*(?:from|import)|\s-m)\s({_DOTTED})(?:\s|$)")
_FROM_A_PACKAGE = lazy(r"[a-z_][a-z0-9_]*(?:\.[a-z_][a-z0-9_]*){2,}")
"""With one dot it is as likely a file, or an attribute of the package."""


def claims(passage: Passage) -> Iterator[Claim]:
    spans = (mention for mention in passage.mentions if mention.form is Form.SPAN)
    in_blocks = (mention for _, mention in passage.commands if passage.language is not None)
    for mention in dict.fromkeys([*spans, *passage.snippet, *in_blocks]):
        if found := _FROM_A_PACKAGE.fullmatch(mention.text) or _IMPORT.search(mention.text):
            name = found[found.lastindex or 0]
            path = name.replace(".", "/")
            yield passage.claim(mention, name, path, key_of(path))


def touched(change: Change) -> set[str]:
    modules = (
        path.removesuffix("/__init__.py").removesuffix(".py")
        for path in change.vanished
        if path.endswith(".py")
    )
    return set(map(key_of, modules))


def confirms(claim: Claim, origin: Origin, scene: Scene) -> bool:
    return bool(_files_of(claim.name, scene.files))


def judge(claim: Claim, origin: Origin, scene: Scene) -> Problem | None:
    name = claim.name
    if claim.stance is Stance.DENIES or scene.files.ending_in(name) or scene.files.with_stem(name):
        return None
    path = next((path for path in _files_of(name, scene.past.gone) if not is_test(path)), None)
    if path is None or not scene.dating.was_cited(claim.ref, origin, loss := scene.past.deletion(path)):
        return None
    # The package may still offer it under the same name.
    package, _, last = path.removesuffix("/__init__.py").removesuffix(".py").rpartition("/")
    if re.search(rf"(?<![\w.]){last}\b", scene.text(f"{package}/__init__.py")):
        return None
    successor = scene.past.successor(path, scene.files)
    fate = f"was moved to `{successor}`" if successor else "was deleted"
    return Problem("removed-module", Severity.ERROR, f"The module `{claim.ref}` {fate}", loss, successor)


def _files_of(name: str, tree: Tree) -> list[str]:
    return tree.ending_in(f"{name}.py") + tree.ending_in(f"{name}/__init__.py")
