"""One module for each kind of claim. A new check is a module that fits `Check`, listed in CHECKS."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from curator.audit.checkers import (
    branches,
    constants,
    dependencies,
    managers,
    modules,
    parameters,
    paths,
    subcommands,
    symbols,
    tasks,
    variables,
    versions,
)
from curator.audit.claims import Claim, ClaimLocation, Problem
from curator.audit.facts.change import CodeChange
from curator.audit.facts.repo_facts import RepoFacts
from curator.language.passage import Passage


class Check(Protocol):
    RULES: dict[str, str]
    """The name of each rule that it reports, with what that means."""

    def claims(self, passage: Passage) -> Iterable[Claim]:
        """What the text asserts. It depends on the text alone, and is cached."""

    def judge(self, claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
        """None when the claim holds, and when it cannot be checked."""

    def confirms(self, claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> bool:
        """Whether the repository bears the claim out."""

    def touched(self, change: CodeChange) -> set[str]:
        """The `Claim.key` of every claim that the change may break."""


CHECKS: Mapping[str, Check] = {
    "paths": paths,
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
}
"""Where two report the same token in the same place, the earlier one is kept."""
