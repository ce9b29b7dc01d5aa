"""A main branch that goes by another name."""

import re
from collections.abc import Iterator

from curator.audit.claims import Claim, ClaimLocation, Problem, claim_in
from curator.audit.facts.change import CodeChange
from curator.audit.facts.repo_facts import RepoFacts
from curator.language.passage import Form, Mention, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.repo.branches import USUAL_DEFAULTS, Branches, read_branches
from curator.text.patterns import lazy

RULES = {"missing-branch": "The memory names a main branch that this repository does not have."}

# Other names are left alone: a clone need not have fetched every branch.
_NAMES = "|".join(USUAL_DEFAULTS)
_BRANCH = lazy(
    rf"""(?<![\w/-])(?:
        (origin/(?:{_NAMES}))
      | `({_NAMES})`(?=\sbranch) | (master|trunk)(?=\sbranch)
      | (?:[Bb]ranch(?:\s(?:from|off|off\sof|is))?|(?:PRs?|requests?)\s(?:against|to|into|target)|--base
          |git\s(?:checkout|switch|rebase|merge|(?:pull|push)\sorigin))\s`?({_NAMES})
    )(?![\w/-])""",
    re.VERBOSE,
)


def claims(passage: Passage) -> Iterator[Claim]:
    if not any(name in passage.text for name in USUAL_DEFAULTS):
        return
    for found in _BRANCH.finditer(passage.text):
        ref = found[found.lastindex or 0]
        name = ref.removeprefix("origin/")
        # A text that names two of them allows for either.
        if not any(re.search(rf"\b{other}\b", passage.text) for other in USUAL_DEFAULTS if other != name):
            yield claim_in(passage, Mention(ref, Form.PROSE, *found.span()), ref, name, name)


def touched(change: CodeChange) -> set[str]:
    return set()


def confirms(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> bool:
    return claim.name in scene.once(_branches).names


def judge(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    branches = scene.once(_branches)
    if (
        claim.stance is not Stance.STATES
        or branches.default in (None, claim.name)
        or claim.name in branches.names
    ):
        return None
    message = f"There is no branch `{claim.name}`: the default branch is `{branches.default}`"
    return Problem("missing-branch", Severity.WARNING, message, replacement=branches.default)


def _branches(scene: RepoFacts) -> Branches:
    return read_branches(scene.now.repo)
