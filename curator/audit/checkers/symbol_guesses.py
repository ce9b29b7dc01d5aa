"""Symbols that history never shows. Most are a library's or made up, so only two kinds get a warning."""

from collections import Counter

from curator.audit.facts.code import mention_of
from curator.audit.facts.code_file import is_test, language_of
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem
from curator.audit.symbol_claims import SymbolDetail
from curator.language.passage import Form
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.patterns import lazy

_PART = lazy(r"[A-Z]+(?![a-z])|[A-Za-z][a-z0-9]*")
_STAND_INS = {"x", "n", "name", "example", "new", "here", "custom", "concrete", "sample"}
_FILES_TO_A_ROLE = 4


def never_defined(claim: Claim[SymbolDetail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name = claim.name
    parts = [part.lower() for part in _PART.findall(name)]
    if claim.form is not Form.SPAN or claim.stance is not Stance.STATES or facts.history.since:
        return None
    if len(parts) < 2 or name.isupper() or claim.about.owner or not _STAND_INS.isdisjoint(parts):
        return None
    is_a_type = name[0].isupper() and "_" not in name
    has_a_home = any(facts.files.ending_in(place) for place in claim.places)
    has_a_role = is_a_type and len(parts) > 2 and parts[-1] in facts.cached(_roles)
    if not (has_a_home or has_a_role) or facts.code.find(mention_of(name)):
        return None
    if name in facts.files.by_name or facts.files.with_stem(name):
        return None
    return Problem("missing-symbol", Severity.WARNING, f"`{name}` is nowhere in this repository's code")


def _roles(facts: RepoFacts) -> set[str]:
    """Return the words, such as `job` or `controller`, that end the names of many source files."""
    names = (name for name in facts.files.by_name if language_of(name) and not is_test(name))
    split = (_PART.findall(name.partition(".")[0]) for name in names)
    counts = Counter(parts[-1].lower() for parts in split if len(parts) > 1)
    return {role for role, files in counts.items() if files >= _FILES_TO_A_ROLE}
