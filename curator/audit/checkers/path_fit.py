"""Chooses among the paths that end as a reference is written."""

from enum import IntEnum

from curator.audit.facts.tree import Tree, folder_of, is_within, upwards
from curator.audit.model import Claim, ClaimLocation
from curator.audit.path_claims import PathDetail
from curator.ecosystems.folders import SELDOM_MEANT
from curator.language.passage import Form
from curator.language.paths import has_extension


class Fit(IntEnum):
    """How well a path fits the place where its ending is written."""

    SET_ASIDE = -1
    ELSEWHERE = 0
    BELOW_OWN = 1
    BELOW_NAMED = 2
    ANCHORED = 3
    """The path is right under the instruction file's own folder, or under one above that."""
    NAMED = 4
    """The path is right under a folder that the text names."""


def matching_paths(claim: Claim[PathDetail], location: ClaimLocation, tree: Tree) -> list[str]:
    found = tree.ending_in(claim.name)
    if not found and "/" in claim.name and not has_extension(claim.name) and not claim.ref.endswith("/"):
        found = tree.with_stem(claim.name)
    if claim.ref.endswith("/"):
        found = [path for path in found if path in tree.folders or "." not in path.rpartition("/")[2][1:]]
    if claim.form is Form.PROSE and not (has_extension(claim.name) or claim.ref.endswith("/")):
        # Two words with a slash between them are a path only where they start from a known folder.
        found = [path for path in found if _fit(path, claim, location)[0] >= Fit.ANCHORED]
    return found


def best_fitting(
    paths: list[str], claim: Claim[PathDetail], location: ClaimLocation
) -> tuple[str | None, Fit]:
    best = max(paths, key=lambda path: _fit(path, claim, location), default=None)
    if best is None:
        return None, Fit.ELSEWHERE
    return best, _fit(best, claim, location)[0]


def _fit(path: str, claim: Claim[PathDetail], location: ClaimLocation) -> tuple[Fit, int]:
    """Return how well the path fits where the reference is written, and a number that breaks ties."""
    base = "/".join(path.split("/")[: -claim.name.count("/") - 1])
    for nearness, place in enumerate(claim.places):
        folder = folder_of(place) if has_extension(place) else place
        if folder and f"/{base}".endswith(f"/{folder}"):
            return Fit.NAMED, -nearness
    if base in upwards(location.folder) or (location.file and base == folder_of(location.file)):
        return Fit.ANCHORED, len(base)
    if SELDOM_MEANT.search(f"{base}/") and not SELDOM_MEANT.search(f"{location.folder}/"):
        return Fit.SET_ASIDE, -len(base)
    if any(f"/{place}/" in f"/{base}/" for place in claim.places):
        return Fit.BELOW_NAMED, -len(base)
    return Fit.BELOW_OWN if is_within(path, location.folder) else Fit.ELSEWHERE, -len(base)
