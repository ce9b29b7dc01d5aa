"""Parts that are named without their path, and were moved or deleted: Python modules, skills and the like."""

import re
from collections.abc import Iterator

from curator.audit.claims import Claim, ClaimLocation, Problem, claim_in, error_if
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import mention_of
from curator.audit.facts.code_file import is_test
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import Tree, folder_of
from curator.audit.path_claims import key_of
from curator.language.passage import Form, Passage
from curator.language.stance import Stance, sentence_after, sentence_before
from curator.model.finding import Severity
from curator.text.patterns import lazy

RULES = {
    "removed-module": "A Python module, named with dots, was moved or deleted.",
    "removed-part": "A skill, workflow, plugin or the like, named after its file or folder, is gone.",
}

_DOTTED = r"[a-z_][a-z0-9_]*(?:\.[a-z_][a-z0-9_]*)+"
_IMPORT = lazy(rf"(?:^\s*(?:from|import)|\s-m)\s({_DOTTED})(?:\s|$)")
_FROM_A_PACKAGE = lazy(r"[a-z_][a-z0-9_]*(?:\.[a-z_][a-z0-9_]*){2,}")
"""With one dot it is as likely a file, or an attribute of the package."""
_PART_NAME = lazy(r"/?([a-z][a-z0-9]*(?:-[a-z0-9]+)+)")
_KIND = lazy(r"(?i)\b(?:sub-?)?(skill|agent|command|workflow|plugin|crate|package|app|rule)s?\b")


def claims(passage: Passage) -> Iterator[Claim]:
    spans = (mention for mention in passage.mentions if mention.form is Form.SPAN)
    in_blocks = (mention for _, mention in passage.commands if passage.language is not None)
    for mention in dict.fromkeys([*spans, *passage.snippet, *in_blocks]):
        if found := _FROM_A_PACKAGE.fullmatch(mention.text) or _IMPORT.search(mention.text):
            name = found[found.lastindex or 0]
            path = name.replace(".", "/")
            yield claim_in(passage, mention, name, path, key_of(path))
    for mention in passage.mentions:
        if mention.form is Form.SPAN and (part := _PART_NAME.fullmatch(mention.text)):
            sentence = sentence_before(passage.outline, mention.start)
            sentence += sentence_after(passage.outline, mention.end)
            if kinds := sorted(set(_KIND.findall(sentence.lower()))):
                yield claim_in(passage, mention, part[1], part[1], part[1], " ".join(kinds))


def touched(change: CodeChange) -> set[str]:
    modules = (
        path.removesuffix("/__init__.py").removesuffix(".py")
        for path in change.vanished
        if path.endswith(".py")
    )
    parts = (name.partition(".")[0] for name in change.vanished_names if "-" in name)
    return {*map(key_of, modules), *parts}


def confirms(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> bool:
    return bool(_parts(claim, scene.files) if claim.detail else _files_of(claim.name, scene.files))


def judge(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    name = claim.name
    if claim.stance is Stance.DENIES or scene.files.ending_in(name) or scene.files.with_stem(name):
        return None
    if claim.detail:
        return _removed_part(claim, origin, scene)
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


def _removed_part(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    path = next(iter(_parts(claim, scene.past.gone)), None)
    if path is None or not scene.dating.was_cited(claim.ref, origin, loss := scene.past.deletion(path)):
        return None
    if scene.is_ignored(path) or scene.code.find(mention_of(claim.name)):
        return None  # It may now be installed, or defined in code.
    # Unless it was renamed, an agent may now have it from a plugin or from its user's own folder.
    severity = error_if(scene.past.successor(path, scene.files) is not None)
    return Problem("removed-part", severity, f"`{claim.ref}` is gone from `{folder_of(path)}/`", loss)


def _parts(claim: Claim, tree: Tree) -> list[str]:
    """Those of that name below a folder of the kind that the sentence speaks of, such as `skills/`."""
    folders = {f"{kind}s" for kind in claim.detail.split()}
    paths = (*tree.named(claim.name), *tree.with_stem(claim.name))
    return [path for path in paths if not is_test(path) and not folders.isdisjoint(path.split("/")[-3:-1])]


def _files_of(name: str, tree: Tree) -> list[str]:
    return tree.ending_in(f"{name}.py") + tree.ending_in(f"{name}/__init__.py")
