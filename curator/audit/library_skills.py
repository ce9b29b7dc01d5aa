"""Skills that teach a library, or serve other projects, and so name much that this repository never had."""

import re

from curator.audit.claims import Claim, Problem
from curator.audit.facts.packages import declared_dependencies
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename, folder_of, is_within
from curator.language.passage import Form

_PUBLISHED = re.compile(r"\A---\r?\n(?:(?!---).*\n){0,40}?\s*(?:license|author):")
_NOT_CODE = (".md", ".json", ".jsonc", ".yaml", ".yml", ".toml", ".ini")
_ROLES = {"development", "dev", "testing", "usage", "guide", "docs", "best", "practices", "use", "using"}


def is_about_something_else(scene: RepoFacts, skill: str) -> bool:
    return (
        _is_shipped(skill)
        or bool(_PUBLISHED.match(scene.text(skill)))
        or _is_named_after_a_library(skill, scene)
    )


def means_its_users_project(skill: str, claim: Claim, problem: Problem) -> bool:
    """A shipped skill names its user's settings, documents and packages, whose namesakes may have been here."""
    if not _is_shipped(skill) or (problem.loss and is_within(problem.loss.path, folder_of(skill))):
        return False
    if problem.rule in ("moved-path", "deleted-path"):
        return claim.name.startswith(".") or ("/" not in claim.name and claim.name.endswith(_NOT_CODE))
    return problem.rule == "removed-dependency" and claim.form is Form.PROSE


def _is_shipped(skill: str) -> bool:
    return not any(part.startswith(".") for part in skill.split("/"))


def _is_named_after_a_library(skill: str, scene: RepoFacts) -> bool:
    subject = "-".join(word for word in basename(folder_of(skill)).lower().split("-") if word not in _ROLES)
    return any(
        subject == basename(name) or basename(name).endswith(f"-{subject}")
        for name in scene.once(declared_dependencies)
    )
