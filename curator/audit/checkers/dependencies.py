"""Packages, the repository's own among them, that have left the manifests."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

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
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in, error_if
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import WRITTEN_AFTER_THE_BREAK, Suppression
from curator.ecosystems.manifests import dependencies_in, normal_package, provided_in
from curator.language.passage import Form, Mention, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.patterns import lazy
from curator.text.rules import WordingRule

_DROPPED = Example(
    "Fetch with `httpx`.", {"requirements.txt": "httpx\nrich\n"}, {"requirements.txt": "rich\n"}
)
SUBJECT = "a dependency"
RULES = [
    Rule(
        "removed-dependency",
        Severity.ERROR,
        "A package was a dependency, and no manifest or code has it any more.",
        reports=_DROPPED,
        spares="Print with `rich`.",
    ),
    Rule(
        "removed-package",
        Severity.WARNING,
        "The repository itself made a package or program, and no manifest or code has it any more.",
        reports=Example(
            "Build `shop-till`.",
            {"package.json": '{"name": "shop-till"}'},
            {"package.json": '{"name": "shop-desk"}'},
        ),
        spares="Build `shop-desk`.",
    ),
]
PACKAGE_STILL_USED = Suppression(
    "package-still-used",
    "The code still uses the package, which may be installed in another way.",
    _DROPPED._replace(after={**_DROPPED.after, "a.py": "import httpx"}),
)

_PACKAGE = lazy(r"@?[A-Za-z][\w.-]+(?:/[\w.-]+){0,3}")
_WORD = lazy(r"(?<![\w/.-])[A-Za-z][\w-]{1,40}\w(?![\w/-])")
_STACK = WordingRule(
    "list-of-libraries",
    "A heading or an opening says that the plain words after it name libraries.",
    r"\b(?:stack|technolog\w+|dependenc\w+|librar\w+|frameworks?|tooling)\b",
    matches=["Tech stack"],
    spares=["Stacked branches"],
)
_USING = WordingRule(
    "used-library",
    'A plain word after "use" or "with" may name a library.',
    r"\b(?:[Uu]s(?:e|es|ing)|with|via|on)\s\**(?!(?:the|this|that|its|any|all)\b)([A-Za-z][\w-]{1,40}\w)(?![\w/-])",
    matches=["Validate with zod."],
    spares=["Start with the tests."],
    flags=0,
)
_IMPORTING = lazy(
    r"(?:\b(?:from|import|require|use|using|extern crate)\b[\s(]*[\"']?|^\s*(?:\w+ )?\"[\w./-]*)$"
)
_WORKSPACE_TOOLS = {"cargo", "pnpm", "npm", "yarn", "bun", "uv", "turbo"}
_PACKAGE_OPTIONS = {"-p", "--package", "--bin", "--filter", "-F", "--workspace", "workspace"}


def claims(passage: Passage) -> Iterator[Claim[None]]:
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
            named.append(mention._replace(text=command.launched[0], form=Form.COMMAND))
        if command.words and command.words[0] in _WORKSPACE_TOOLS:
            words = (part for word in command.words for part in word.split("="))
            selected = (word for option, word in pairwise(words) if option in _PACKAGE_OPTIONS)
            named += [mention._replace(text=word) for word in selected if _PACKAGE.fullmatch(word)]
    for mention in named:
        name = normal_package(mention.text)
        yield claim_in(passage, mention, mention.text, name, name, None)


def touched(change: CodeChange) -> set[str]:
    dropped = (name for before, after in edited_dependencies(change) for name in before.keys() - after.keys())
    return {*dropped, *withdrawn_names(change)}


def confirms(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> str | None:
    is_declared = claim.form is not Form.PROSE and claim.name in facts.cached(declared_dependencies)
    return "a manifest" if is_declared else None


def judge(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name = claim.name
    if claim.stance is Stance.DENIES:
        return None
    if name not in facts.cached(dropped_names) or facts.cached(_is_declared, name):
        return None
    if facts.cached(_is_still_used, name, claim.ref):
        return PACKAGE_STILL_USED

    def declares(path: str, data: bytes) -> bool:
        return name in dependencies_in(path, text_of(data))

    breaking = facts.history.last_break(
        facts.cached(manifests_ever), Fact(f"dependency {name}", longest_word(name), declares)
    )
    if breaking is None:
        return _withdrawn(claim, location, facts)
    if not facts.references.was_cited(claim.ref, location, breaking):
        return WRITTEN_AFTER_THE_BREAK

    def held_at(commit: str) -> bool:
        paths = [breaking.path, *facts.cached(manifests_ever)]
        return any(declares(path, facts.snapshot.objects.read_at(commit, path) or b"") for path in paths)

    # A program that a command runs may be installed outside the project.
    severity = error_if(claim.form is Form.SPAN)
    message = f"`{claim.ref}` is no longer a dependency"
    return Problem("removed-dependency", severity, message, breaking, held_at=held_at)


def _withdrawn(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name = claim.name
    if name.isalnum() or claim.form is Form.PROSE or facts.code.find(mention_of(claim.ref)):
        return None

    def provides(path: str, data: bytes) -> bool:
        return name in provided_in(path, text_of(data))

    fact = Fact(f"package {name}", longest_word(name), provides)
    breaking = facts.history.last_break(facts.cached(manifests_ever), fact)
    if breaking is None:
        return None
    if not facts.references.was_cited(claim.ref, location, breaking):
        return WRITTEN_AFTER_THE_BREAK
    message = f"`{claim.ref}` is no longer one of this repository's packages or programs"
    return Problem("removed-package", Severity.WARNING, message, breaking)


def _is_declared(facts: RepoFacts, name: str) -> bool:
    """A workspace's own package counts too, as do a scope and a successor such as `psycopg-binary`."""
    return has_word(facts.cached(_manifest_text), name)


def _manifest_text(facts: RepoFacts) -> str:
    return normal_package("\n".join(facts.text(path) for path in facts.cached(manifests)))


def spellings_of(name: str, ref: str) -> list[str]:
    """Return the ways in which code may spell a package that a text calls `ref`."""
    return sorted({name, name.replace("-", "_"), ref})


def _is_still_used(facts: RepoFacts, name: str, ref: str) -> bool:
    """A tool can be installed in other ways, and a plain word can mean something else."""
    if name in facts.files.by_name or facts.files.with_stem(name):
        return True
    queries = (
        CodeQuery(f"use {one}", longest_word(one), partial(_uses, name=one), (one,))
        for one in spellings_of(name, ref)
    )
    return any(map(facts.code.find, queries))


def _uses(source: CodeFile, name: str) -> bool:
    if name.isalnum() or source.language in (None, "bash"):
        return not is_test(source.path) and source.mentions(name)
    # The whole text is tried first, since leaving out the comments takes a parser.
    return _imports(source.text, name) and _imports(source.code, name)


def _imports(code: str, name: str) -> bool:
    return any(_IMPORTING.search(before) for before, _ in lines_with(code, name))
