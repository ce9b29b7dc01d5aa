"""Serena's references from one of its memories to another, which are written as `mem:auth/login`."""

from collections.abc import Iterator

from curator.audit.facts.change import CodeChange
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import upwards
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in
from curator.audit.rules import Example, Rule
from curator.language.passage import Form, Mention, Passage
from curator.language.stance import Stance, is_placeholder
from curator.model.finding import Severity
from curator.text.patterns import lazy

_FOLDER = ".serena/memories"
_PAGES = {f"{_FOLDER}/login.md": "a", f"{_FOLDER}/style.md": "b"}
SUBJECT = "a memory of Serena's"
RULES = [
    Rule(
        "missing-memory",
        Severity.WARNING,
        "A `mem:` reference names a memory that Serena does not have.",
        reports=Example("Read `mem:login`.", _PAGES, {f"{_FOLDER}/login.md": None}),
        spares="Read `mem:style`.",
    ),
]

# Serena keeps the memories under `global/` in the user's home folder.
_REFERENCE = lazy(r"(?<![\w:/-])mem:(?!global/)(\w[\w./-]{0,200}+)(?![*<{])")


def claims(passage: Passage) -> Iterator[Claim[None]]:
    if passage.language is not None or "mem:" not in passage.text:
        return
    for found in _REFERENCE.finditer(passage.text):
        written = found[1].rstrip("./")
        spans = (one for one in passage.mentions if one.start <= found.start() < one.end)
        mention = next(spans, Mention(found[0], Form.PROSE, *found.span()))
        name = written.removesuffix(".md")
        yield claim_in(passage, mention, f"mem:{written}", name, name, None)


def touched(change: CodeChange) -> set[str]:
    return {_name_of(path) for path in change.vanished if f"{_FOLDER}/" in path}


def confirms(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> str | None:
    path = _path_meant(claim, location, facts)
    return path if path and (path in facts.files or path.removesuffix(".md") in facts.files) else None


def judge(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    path = _path_meant(claim, location, facts)
    if path is None or claim.stance is Stance.DENIES or confirms(claim, location, facts):
        return None
    if facts.is_ignored(path):
        return None
    if path not in facts.history.gone:
        if claim.stance is not Stance.STATES or is_placeholder(claim.name):
            return None
        return Problem("missing-memory", Severity.WARNING, f"Serena has no memory `{claim.name}`")
    breaking, successor = facts.history.deletion(path), facts.history.successor(path, facts.files)
    if successor is None:
        return Problem("missing-memory", Severity.WARNING, f"`{claim.ref}` was deleted", breaking)
    now = f"mem:{_name_of(successor)}" if f"{_FOLDER}/" in successor else successor
    return Problem("missing-memory", Severity.WARNING, f"`{claim.ref}` was moved to `{now}`", breaking, now)


def _path_meant(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> str | None:
    """Return the memory's file in the nearest folder of Serena's, or None in a repository without one."""
    folders = (f"{above}/{_FOLDER}".lstrip("/") for above in upwards(location.folder))
    return next((f"{folder}/{claim.name}.md" for folder in folders if folder in facts.files), None)


def _name_of(path: str) -> str:
    return path.partition(f"{_FOLDER}/")[2].removesuffix(".md")
