"""The branches that a clone knows of."""

from dataclasses import dataclass

from curator.repo.repository import Repository

USUAL_DEFAULTS = ("main", "master", "trunk")


@dataclass(frozen=True, slots=True)
class Branches:
    names: frozenset[str]
    """Local and remote ones, without the remote's name."""
    default: str | None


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
