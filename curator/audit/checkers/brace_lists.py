"""One name in a list such as `src/{csv,xml}.rs`, whose loss the other names would hide."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.audit.checkers import paths
from curator.audit.facts.change import CodeChange
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem
from curator.audit.path_claims import ANY_FILE, PathDetail, key_of, path_claims
from curator.audit.rules import Example, Rule
from curator.language.passage import Passage
from curator.language.stance import Stance, weaker
from curator.model.finding import Severity
from curator.text.globs import expand_braces, is_glob
from curator.text.patterns import lazy

_LOADERS = {"src/csv.rs": "a", "src/xml.rs": "b"}
SUBJECT = "one path of a list"
RULES = [
    Rule(
        "missing-listed-path",
        Severity.WARNING,
        "One name in a list within braces is not there, although others are.",
        reports=Example("The loaders are `src/{csv,xml}.rs`.", _LOADERS, {"src/xml.rs": None}),
        spares="The loaders are `src/*.{rs,toml}`.",
    ),
]

_ONE_LIST = lazy(r"([^{}*?]*)\{([^{}*?]*,[^{}*?]*)\}([^{}*?]*)")


class Detail(NamedTuple):
    written: str
    """The whole list as it is written."""
    pattern: str
    """The whole list as a path."""
    diagram_top: str | None

    def __str__(self) -> str:
        return self.written


def claims(passage: Passage) -> Iterator[Claim[Detail]]:
    if "{" not in passage.text:
        return
    for whole in path_claims(passage):
        found = _ONE_LIST.fullmatch(whole.name)
        if found is None or "{" not in whole.ref or whole.stance is Stance.DENIES:
            continue
        start, listed, end = found.groups()
        # `config.{js,ts}` offers a choice, so only history can show one of them to be stale.
        stance = weaker(whole.stance, Stance.EXAMPLE) if start.endswith(".") else whole.stance
        detail = Detail(whole.ref, whole.name, whole.about.diagram_top)
        for choice in filter(None, re.split(r"\s*,\s*", listed.strip())):
            name = f"{start}{choice}{end}".rstrip("/")
            yield Claim(choice, name, key_of(name), whole.line, whole.form, stance, detail, whole.places)


def touched(change: CodeChange) -> set[str]:
    return paths.touched(change) - {ANY_FILE}


def confirms(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> str | None:
    return paths.confirms(_as_path(claim, claim.name), location, facts)


def judge(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    written, pattern, _ = claim.about
    if is_glob(claim.name) or not paths.confirms(_as_path(claim, pattern), location, facts):
        return None  # The check of paths reports a list of which nothing is left.
    outcome = paths.judge(_as_path(claim, claim.name), location, facts)
    if not isinstance(outcome, Problem):
        return outcome
    successor = outcome.replacement
    if successor and any(f"/{successor}".endswith(f"/{name}") for name in expand_braces(pattern)):
        return None  # It became another name of the same list.
    if outcome.broken_by is None:
        what = "is not in this repository"
    else:
        what = f"was moved to `{successor}`" if successor else "was deleted"
    message = f"`{claim.name}`, one of `{written}`, {what}"
    return Problem("missing-listed-path", Severity.WARNING, message, outcome.broken_by, successor)


def _as_path(claim: Claim[Detail], name: str) -> Claim[PathDetail]:
    detail = PathDetail(diagram_top=claim.about.diagram_top)
    return Claim(
        claim.about.written, name, claim.key, claim.line, claim.form, claim.stance, detail, claim.places
    )
