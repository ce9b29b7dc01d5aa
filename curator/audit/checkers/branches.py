"""A main branch that goes by another name, or that was left behind when another took its place."""

import re
from collections.abc import Iterator
from datetime import timedelta

from curator.audit.facts.change import CodeChange
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in
from curator.audit.rules import Example, Rule
from curator.language.passage import Form, Mention, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.repo.branches import USUAL_DEFAULTS, Branches, Lag, lag_behind, read_branches
from curator.text.rules import WordingRule

SUBJECT = "a branch"
RULES = [
    Rule(
        "missing-branch",
        Severity.WARNING,
        "The memory names a main branch that this repository does not have, or has left far behind.",
        reports=Example("Rebase on `origin/master`.", {}),
        spares="Rebase on `origin/main`.",
    ),
]

_FAR_BEHIND = Lag(commits=20, time=timedelta(days=180))

# Other names are left alone: a clone need not have fetched every branch.
_NAMES = "|".join(USUAL_DEFAULTS)
_BRANCH = WordingRule(
    "main-branch",
    "The text names the main branch.",
    rf"""(?<![\w/-])(?:(origin/(?:{_NAMES}))
      |`({_NAMES})`(?=\sbranch)|(master|trunk)(?=\sbranch)
      |(?:[Bb]ranch(?:\s(?:from|off|off\sof|is))?|(?:PRs?|requests?)\s(?:against|to|into|target)|--base
          |git\s(?:checkout|switch|rebase|merge|(?:pull|push)\sorigin))\s`?({_NAMES})
    )(?![\w/-])""",
    matches=[
        "Rebase on origin/main.",
        "Protect the `main` branch.",
        "Use the trunk branch.",
        "Open PRs against master.",
    ],
    spares=["The main loop polls.", "See origin/main-old."],
    flags=0,
)


def claims(passage: Passage) -> Iterator[Claim[None]]:
    if not any(name in passage.text for name in USUAL_DEFAULTS):
        return
    for found in _BRANCH.finditer(passage.text):
        ref = found[found.lastindex or 0]
        name = ref.removeprefix("origin/")
        # A text that names two of them allows for either.
        if not any(re.search(rf"\b{other}\b", passage.text) for other in USUAL_DEFAULTS if other != name):
            yield claim_in(passage, Mention(ref, Form.PROSE, *found.span()), ref, name, name, None)


def touched(change: CodeChange) -> set[str]:
    return set()


def confirms(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> str | None:
    return f"the branch {claim.name}" if claim.name in facts.cached(_branches).names else None


def judge(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    branches = facts.cached(_branches)
    # In "cut a new branch from master", what is made is the other branch.
    is_asserted = claim.stance in (Stance.STATES, Stance.MAKES)
    if not is_asserted or branches.default is None or branches.default == claim.name:
        return None
    if claim.name not in branches.names:
        message = f"There is no branch `{claim.name}`: the default branch is `{branches.default}`"
    elif lag := facts.cached(_left_behind, claim.name, branches.default):
        behind = f"{lag.commits:,} commits and {lag.time.days:,} days behind"
        message = f"The branch `{claim.name}` is {behind} the default branch, `{branches.default}`"
    else:
        return None
    return Problem("missing-branch", Severity.WARNING, message, replacement=branches.default)


def _left_behind(facts: RepoFacts, name: str, default: str) -> Lag | None:
    lag = lag_behind(facts.snapshot.repo, name, default)
    # Where work goes to a branch such as `develop`, the main branch moves only with each release.
    patience = 1 if default in USUAL_DEFAULTS else 3
    if lag and lag.commits >= _FAR_BEHIND.commits and lag.time >= _FAR_BEHIND.time * patience:
        return lag
    return None


def _branches(facts: RepoFacts) -> Branches:
    return read_branches(facts.snapshot.repo)
