"""Skills that teach a library, or serve other projects, and so name much that this repository never had."""

import re

from curator.audit.facts.packages import declared_dependencies
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename, folder_of, is_within
from curator.audit.model import Claim, Problem
from curator.audit.rules import Example
from curator.audit.suppressions import Suppression

_PUBLISHED = re.compile(r"\A---\r?\n(?:(?!---).*\n){0,40}?\s*(?:license|author):")
_ROLES = {"development", "dev", "testing", "usage", "guide", "docs", "best", "practices", "use", "using"}

SKILL_ABOUT_SOMETHING_ELSE = Suppression(
    "skill-about-something-else",
    "The skill is shipped, published or named after a library, so only proof from history counts.",
    Example("See `src/tax.py`.", {"src/cart.py": "a"}, file="skills/taxes/SKILL.md"),
)


def is_about_something_else(facts: RepoFacts, skill: str) -> bool:
    return (
        _is_shipped(skill)
        or bool(_PUBLISHED.match(facts.text(skill)))
        or _is_named_after_a_library(skill, facts)
    )


def means_its_users_project(skill: str, claim: Claim[object], problem: Problem) -> bool:
    """Tell whether a shipped skill names a tool's hidden folder, which each of its users has too."""
    is_its_own_file = problem.broken_by is not None and is_within(problem.broken_by.path, folder_of(skill))
    return _is_shipped(skill) and claim.name.startswith(".") and not is_its_own_file


def _is_shipped(skill: str) -> bool:
    return not any(part.startswith(".") for part in skill.split("/"))


def _is_named_after_a_library(skill: str, facts: RepoFacts) -> bool:
    subject = "-".join(word for word in basename(folder_of(skill)).lower().split("-") if word not in _ROLES)
    return any(
        subject == basename(name) or basename(name).endswith(f"-{subject}")
        for name in facts.cached(declared_dependencies)
    )
