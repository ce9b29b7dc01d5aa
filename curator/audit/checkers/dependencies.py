"""Packages, the repository's own among them, that have left the manifests."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from curator.audit.claims import Claim, ClaimLocation, Problem, claim_in, error_if
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import CodeQuery, mention_of
from curator.audit.facts.code_file import CodeFile, is_test
from curator.audit.facts.history import Fact
from curator.audit.facts.packages import (
    declared_dependencies,
    dropped_names,
    edited_dependencies,
    manifests,
    manifests_ever,
    withdrawn_names,
)
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.words import has_word, lines_with, longest_word, text_of
from curator.ecosystems.manifests import dependencies_in, normal_package, provided_in
from curator.language.passage import Form, Mention, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.patterns import lazy

RULES = {
    "removed-dependency": "A package was a dependency, and no manifest or code has it any more.",
    "removed-package": "The same, for a package or program that the repository itself made.",
}

_PACKAGE = lazy(r"@?[A-Za-z][\w.-]+(?:/[\w.-]+){0,3}")
_WORD = lazy(r"(?<![\w/.-])[A-Za-z][\w-]{1,40}\w(?![\w/-])")
_STACK = lazy(r"(?i)\b(?:stack|technolog\w+|dependenc\w+|librar\w+|frameworks?|tooling)\b")
_USING = lazy(
    r"\b(?:[Uu]s(?:e|es|ing)|with|via|on)\s\**(?!(?:the|this|that|its|any|all)\b)([A-Za-z][\w-]{1,40}\w)(?![\w/-])"
)
_IMPORTING = lazy(
    r"(?:\b(?:from|import|require|use|using|extern crate)\b[\s(]*[\"']?|^\s*(?:\w+ )?\"[\w./-]*)$"
)
_WORKSPACE_TOOLS = {"cargo", "pnpm", "npm", "yarn", "bun", "uv", "turbo"}
_PACKAGE_OPTIONS = {"-p", "--package", "--bin", "--filter", "-F", "--workspace", "workspace"}


def claims(passage: Passage) -> Iterator[Claim]:
    named = [one for one in passage.mentions if one.form is Form.SPAN and _PACKAGE.fullmatch(one.text)]
    if passage.language is None:
        if _STACK.search(passage.context.topic) or _STACK.search(passage.outline[:40]):
            named += [Mention(word[0], Form.PROSE, *word.span()) for word in _WORD.finditer(passage.outline)]
        else:
            named += [
                Mention(word[1], Form.PROSE, *word.span(1)) for word in _USING.finditer(passage.outline)
            ]
    for command, mention in passage.commands:
        if (
            command.launched
            and _PACKAGE.fullmatch(command.launched[0])
            and command.words[0] not in ("npx", "bunx", "uvx")
        ):
            named.append(mention._replace(text=command.launched[0]))
        if command.words and command.words[0] in _WORKSPACE_TOOLS:
            words = (part for word in command.words for part in word.split("="))
            selected = (word for option, word in pairwise(words) if option in _PACKAGE_OPTIONS)
            named += [mention._replace(text=word) for word in selected if _PACKAGE.fullmatch(word)]
    for mention in named:
        name = normal_package(mention.text)
        yield claim_in(passage, mention, mention.text, name, name)


def touched(change: CodeChange) -> set[str]:
    dropped = (name for before, after in edited_dependencies(change) for name in before.keys() - after.keys())
    return {*dropped, *withdrawn_names(change)}


def confirms(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> bool:
    return claim.form is not Form.PROSE and claim.name in scene.once(declared_dependencies)


def judge(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    name = claim.name
    if (
        claim.stance is Stance.DENIES
        or name not in scene.once(dropped_names)
        or scene.once(_is_declared, name)
    ):
        return None
    if scene.once(_is_still_used, name, claim.ref):
        return None

    def declares(path: str, data: bytes) -> bool:
        return name in dependencies_in(path, text_of(data))

    loss = scene.past.last_loss(
        scene.once(manifests_ever), Fact(f"dependency {name}", longest_word(name), declares)
    )
    if loss is None:
        return _withdrawn(claim, origin, scene)
    if not scene.dating.was_cited(claim.ref, origin, loss):
        return None
    is_sure = claim.form is not Form.PROSE or claim.stance is Stance.STATES
    return Problem("removed-dependency", error_if(is_sure), f"`{claim.ref}` is no longer a dependency", loss)


def _withdrawn(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    name = claim.name
    if name.isalnum() or claim.form is Form.PROSE or scene.code.find(mention_of(claim.ref)):
        return None

    def provides(path: str, data: bytes) -> bool:
        return name in provided_in(path, text_of(data))

    fact = Fact(f"package {name}", longest_word(name), provides)
    loss = scene.past.last_loss(scene.once(manifests_ever), fact)
    if loss is None or not scene.dating.was_cited(claim.ref, origin, loss):
        return None
    message = f"`{claim.ref}` is no longer one of this repository's packages or programs"
    return Problem("removed-package", Severity.ERROR, message, loss)


def _is_declared(scene: RepoFacts, name: str) -> bool:
    """Also as a workspace's own package, as a scope, or as part of a successor such as `psycopg-binary`."""
    return has_word(scene.once(_manifest_text), name)


def _manifest_text(scene: RepoFacts) -> str:
    return normal_package("\n".join(scene.text(path) for path in scene.once(manifests)))


def _is_still_used(scene: RepoFacts, name: str, ref: str) -> bool:
    """A tool can be installed in other ways, and a plain word can mean something else."""
    if name in scene.files.by_name or scene.files.with_stem(name):
        return True
    spellings = {name, name.replace("-", "_"), ref}
    probes = (
        CodeQuery(f"use {one}", longest_word(one), partial(_uses, name=one)) for one in sorted(spellings)
    )
    return any(map(scene.code.find, probes))


def _uses(source: CodeFile, name: str) -> bool:
    if name.isalnum() or source.language in (None, "bash"):
        return not is_test(source.path) and source.mentions(name)
    return any(_IMPORTING.search(before) for before, _ in lines_with(source.code, name))
