"""Symbols that history never shows. Most are a library's or made up, so only two kinds get a warning."""

from collections import Counter

from curator.audit.claims import Claim, ClaimLocation, Problem
from curator.audit.facts.code import mention_of
from curator.audit.facts.code_file import is_test, language_of
from curator.audit.facts.repo_facts import RepoFacts
from curator.language.passage import Form
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.patterns import lazy

_PART = lazy(r"[A-Z]+(?![a-z])|[A-Za-z][a-z0-9]*")
_STAND_INS = {"x", "n", "name", "example", "new", "here", "custom", "concrete", "sample"}
_FILES_TO_A_ROLE = 4


def never_defined(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    name = claim.name
    parts = [part.lower() for part in _PART.findall(name)]
    if claim.form is not Form.SPAN or claim.stance is not Stance.STATES or scene.past.since:
        return None
    if len(parts) < 2 or name.isupper() or claim.detail[:1].isupper() or not _STAND_INS.isdisjoint(parts):
        return None
    is_a_type = name[0].isupper() and "_" not in name
    has_a_home = any(scene.files.ending_in(place) for place in claim.places)
    has_a_role = is_a_type and len(parts) > 2 and parts[-1] in scene.once(_roles)
    if not (has_a_home or has_a_role) or scene.code.find(mention_of(name)):
        return None
    if name in scene.files.by_name or scene.files.with_stem(name):
        return None
    return Problem("missing-symbol", Severity.WARNING, f"`{name}` is nowhere in this repository's code")


def _roles(scene: RepoFacts) -> set[str]:
    """The words, such as `job` or `controller`, that end the names of many of the project's source files."""
    names = (name for name in scene.files.by_name if language_of(name) and not is_test(name))
    split = (_PART.findall(name.partition(".")[0]) for name in names)
    counts = Counter(parts[-1].lower() for parts in split if len(parts) > 1)
    return {role for role, files in counts.items() if files >= _FILES_TO_A_ROLE}
