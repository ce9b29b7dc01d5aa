"""One module for each kind of claim. A new check is a module that fits `Check`, listed in CHECKS."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from curator.audit.checkers import (
    brace_lists,
    branches,
    constants,
    dependencies,
    headings,
    lines,
    managers,
    modules,
    names,
    parameters,
    paths,
    serena,
    subcommands,
    symbols,
    tasks,
    variables,
    versions,
)
from curator.audit.facts.change import CodeChange
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.model import Claim, ClaimLocation, Outcome
from curator.audit.rules import Rule
from curator.language.passage import Passage

D = TypeVar("D")


class Check(Protocol[D]):
    """A check whose claims carry more than a name also defines `Detail`, the NamedTuple in `Claim.about`."""

    @property
    def SUBJECT(self) -> str:  # noqa: N802
        """What `audit --explain` calls one of its claims, such as "a path"."""

    @property
    def RULES(self) -> Sequence[Rule]:  # noqa: N802 (A module's constant answers for it.)
        """The rules that it reports, each with its examples."""

    def claims(self, passage: Passage) -> Iterable[Claim[D]]:
        """Return what the text asserts. The result depends on the text alone, and is cached."""

    def judge(self, claim: Claim[D], location: ClaimLocation, facts: RepoFacts) -> Outcome:
        """Return what is wrong with the claim, or the suppression that excuses it, or None."""

    def confirms(self, claim: Claim[D], location: ClaimLocation, facts: RepoFacts) -> str | None:
        """Return what bears the claim out, as a rule a path, or None if nothing does."""

    def touched(self, change: CodeChange) -> set[str]:
        """Return the `Claim.key` of every claim that the change may break."""


CHECKS: Mapping[str, Check[Any]] = {
    "paths": paths,
    "brace_lists": brace_lists,
    "lines": lines,
    "headings": headings,
    "serena": serena,
    "modules": modules,
    "tasks": tasks,
    "managers": managers,
    "versions": versions,
    "dependencies": dependencies,
    "subcommands": subcommands,
    "variables": variables,
    "constants": constants,
    "symbols": symbols,
    "parameters": parameters,
    "branches": branches,
    "names": names,
}
"""Where two report the same token in the same place, the earlier one is kept."""
LAST_RESORT = "names"
"""This check is not asked about a token on which another has spoken, if only to excuse it."""
