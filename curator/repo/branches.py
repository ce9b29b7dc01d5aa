"""The branches that a clone knows of."""

from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from curator.repo.repository import Repository

USUAL_DEFAULTS = ("main", "master", "trunk")


@dataclass(frozen=True, slots=True)
class Branches:
    names: frozenset[str]
    """Local and remote ones, without the remote's name."""
    default: str | None


class Lag(NamedTuple):
    """How far one branch is behind another."""

    commits: int
    time: timedelta


def lag_behind(repo: Repository, name: str, other: str) -> Lag | None:
    """Compare two branches, each by the newest of its local and remote copies."""
    tips = []
    for branch in name, other:
        copies = (f"refs/heads/{branch}", f"refs/remotes/*/{branch}")
        options = ("--count=1", "--sort=-committerdate", "--format=%(objectname) %(committerdate:unix)")
        tips.append((repo.git.value("for-each-ref", *options, *copies) or "").split())
    if not all(len(tip) == 2 for tip in tips):
        return None
    (commit, time), (other_commit, other_time) = tips
    commits = repo.git.value("rev-list", "--count", f"{commit}..{other_commit}", "--")
    return Lag(int(commits or 0), timedelta(seconds=int(other_time) - int(time)))


def read_branches(repo: Repository) -> Branches:
    listing = repo.git.value("for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
    names, default = set(), None
    for row in (listing or "").splitlines():
        ref, _, target = row.partition(" ")
        if ref == "refs/remotes/origin/HEAD":
            default = target.removeprefix("refs/remotes/origin/")
        else:
            names.add(ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1])
    return Branches(frozenset(names), default or next((n for n in USUAL_DEFAULTS if n in names), None))


def default_tips(repo: Repository) -> list[str]:
    """Return the commits at which the local and the remote copy of the default branch stand, each once."""
    listing = repo.git.value(
        "for-each-ref",
        "--format=%(refname) %(objectname) %(symref)",
        "refs/heads",
        *(f"refs/remotes/origin/{name}" for name in ("HEAD", *USUAL_DEFAULTS)),
    )
    tips, names = {}, list(USUAL_DEFAULTS)
    for row in (listing or "").splitlines():
        ref, commit, *target = row.split()
        tips[target[0] if target else ref] = commit
        if ref == "refs/remotes/origin/HEAD" and target:
            names = [target[0].removeprefix("refs/remotes/origin/")]
    for name in names:
        copies = (f"refs/heads/{name}", f"refs/remotes/origin/{name}")
        if found := [tips[ref] for ref in copies if ref in tips]:
            return list(dict.fromkeys(found))
    return []
