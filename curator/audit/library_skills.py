"""Skills, sub-agents and commands that teach a library or serve other projects, and so name much that is not here."""

from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import folder_of, is_within
from curator.audit.facts.words import is_compound
from curator.audit.model import Claim, Problem
from curator.audit.rules import Example
from curator.audit.suppressions import Suppression
from curator.audit.tiers import UNPROVEN, Doubt
from curator.clients.documents import skill_of
from curator.language.paths import has_extension, paths_in

SKILL_ABOUT_SOMETHING_ELSE = Suppression(
    "skill-about-something-else",
    "Most paths of the skill, sub-agent or command were never here, so only proof from history counts.",
    Example("See `src/tax.py`.", {"src/cart.py": "a"}, file=".claude/skills/taxes/SKILL.md"),
)


def excuses(file: str, claim: Claim[object], problem: Problem, doubt: Doubt | None, facts: RepoFacts) -> bool:
    skill = skill_of(file, facts.snapshot.files.__contains__)
    if skill and _is_shipped(skill):
        return doubt is not None or means_its_users_project(skill, claim, problem)
    # No other project has a `cart_total` or a `src/cart.py` by chance, as it may have a `pkg/`.
    if problem.broken_by and (is_compound(claim.ref) or ("/" in claim.name and has_extension(claim.name))):
        return False
    return doubt in UNPROVEN and facts.cached(is_about_something_else, file)


def is_about_something_else(facts: RepoFacts, skill: str) -> bool:
    """Tell whether no more than half of the files that a text names beyond its own folder were ever here."""
    own = folder_of(skill_of(skill, facts.snapshot.files.__contains__) or skill)
    were_here = []
    for path in filter(has_extension, paths_in(facts.text(skill))):
        found = facts.files.ending_in(path) or facts.history.gone.ending_in(path)
        if not any(is_within(one, own) for one in found):
            were_here.append(bool(found))
    return 2 * sum(were_here) <= len(were_here)


def means_its_users_project(skill: str, claim: Claim[object], problem: Problem) -> bool:
    """Tell whether a shipped skill names a tool's hidden folder, which each of its users has too."""
    is_its_own_file = problem.broken_by is not None and is_within(problem.broken_by.path, folder_of(skill))
    return _is_shipped(skill) and claim.name.startswith(".") and not is_its_own_file


def _is_shipped(skill: str) -> bool:
    return not any(part.startswith(".") for part in skill.split("/"))
