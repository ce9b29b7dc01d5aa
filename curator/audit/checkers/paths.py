"""Files, folders and globs that were moved or deleted, or were never there."""

import posixpath
from collections.abc import Iterator
from itertools import groupby

from curator.audit.checkers.path_fit import Fit, best_fitting, matching_paths
from curator.audit.checkers.path_guesses import never_there
from curator.audit.checkers.stale_paths import stale_path
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code_file import language_of
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import folder_of, is_within
from curator.audit.model import BreakingChange, Claim, ClaimLocation, Outcome, Problem
from curator.audit.path_claims import ANY_FILE, PathDetail, key_of, path_claims
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import Suppression
from curator.language.passage import Form, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.globs import is_glob
from curator.text.rules import WordingRule

_CART = {"src/cart.py": "total = 1\n"}
_CITED = "Totals are in `src/cart.py`."
SUBJECT = "a path"
RULES = [
    Rule(
        "moved-path",
        Severity.ERROR,
        "A file or folder was moved, and git recorded where to.",
        reports=Example(_CITED, _CART, {"src/cart.py": None, "src/basket.py": "total = 1\n"}),
        spares="Totals are in `src/basket.py`.",
    ),
    Rule(
        "deleted-path",
        Severity.ERROR,
        "A file or folder was deleted, or a glob lost its last match.",
        reports=Example(_CITED, _CART, {"src/cart.py": None}),
        spares=Example("We removed `src/cart.py`.", _CART, {"src/cart.py": None}, written="after"),
    ),
    Rule(
        "missing-path",
        Severity.WARNING,
        "A path that should be there is not, and history does not show it.",
        reports=Example("Taxes are in `src/tax.py`.", _CART),
        spares="Create `src/tax.py`.",
    ),
    Rule(
        "missing-line",
        Severity.WARNING,
        "The line in `path:line` is past the end of the file.",
        reports=Example("See `src/cart.py:40`.", _CART),
        spares="See `src/cart.py:1`.",
    ),
    Rule(
        "now-exists",
        Severity.WARNING,
        "The memory says that there is no such file, folder or symbol, and now there is.",
        reports=Example("There is no `src/cart.py`.", {}, _CART),
        spares="There is no `src/tax.py`.",
    ),
]
MADE_UP_TREE = Suppression(
    "made-up-tree",
    "A diagram that starts at a name such as `myproject/` shows what a reader would make.",
    Example("```\nmyproject/\n├── src/\n│   └── cart.py\n```", _CART, {"src/cart.py": None}),
)

_MADE_UP_TOP = WordingRule(
    "made-up-top-folder",
    "A diagram's top folder has a name that stands for any project.",
    r"^(?:my|your)(?:[-_][\w-]+|project|app|site|package|plugin)\Z|^\w+[-_]name\Z",
    matches=["my-shop", "plugin-name"],
    spares=["mypy", "name-server"],
)

Detail = PathDetail


def claims(passage: Passage) -> Iterator[Claim[PathDetail]]:
    return path_claims(passage)


def touched(change: CodeChange) -> set[str]:
    if not change.vanished:
        return set()
    stems = (path.rpartition(".")[0] for path in change.vanished if language_of(path))
    tails = (key for key in map(key_of, (*change.vanished, *stems)) if "/" in key)
    return {*change.vanished_names, *tails, ANY_FILE}


def confirms(claim: Claim[PathDetail], location: ClaimLocation, facts: RepoFacts) -> str | None:
    claim = _settled(claim, location, facts)
    return best_fitting(matching_paths(claim, location, facts.files), claim, location)[0]


def judge(claim: Claim[PathDetail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    claim = _settled(claim, location, facts)
    if claim.name.startswith(".."):
        return None
    if _is_in_a_made_up_tree(claim, facts):
        return MADE_UP_TREE
    if claim.stance is Stance.DENIES:
        return _now_exists(claim, location, facts)
    present, present_fit = best_fitting(matching_paths(claim, location, facts.files), claim, location)
    if present and present_fit >= Fit.ANCHORED:
        return _missing_line(claim, present, facts)
    gone = [path for path in matching_paths(claim, location, facts.history.gone) if path not in facts.files]
    meant, fit = best_fitting(gone, claim, location)
    if present and (meant is None or fit <= present_fit or is_glob(claim.name)):
        return _missing_line(claim, present, facts)
    if meant is None or fit == Fit.SET_ASIDE:
        return None if facts.history.since else never_there(claim, location, facts)
    return stale_path(claim, location, facts, meant, fit, None if present_fit == Fit.SET_ASIDE else present)


def _settled(claim: Claim[PathDetail], location: ClaimLocation, facts: RepoFacts) -> Claim[PathDetail]:
    """Return the claim with `..` resolved, and without a diagram's label for the repository itself."""
    if claim.name.startswith("../") and location.file:
        start = claim.places[0] if claim.form is Form.COMMAND and claim.places else folder_of(location.file)
        return claim._replace(name=posixpath.normpath(posixpath.join(start, claim.name)))
    top = claim.about.diagram_top or ""
    if claim.form is Form.TREE and claim.name != top and not facts.files.ending_in(claim.name):
        rest = claim.name.removeprefix(f"{top}/")
        is_known = facts.files.ending_in(top) or facts.history.gone.ending_in(top)
        fits_the_root = rest in facts.files or rest in facts.history.gone
        # A repository often has a folder of its own name, such as `cmd/shop`.
        if folder_of(rest) in facts.files.folders and not facts.files.ending_in(folder_of(claim.name)):
            fits_the_root = True
        if not facts.history.gone.ending_in(claim.name) and (fits_the_root or not is_known):
            return claim._replace(name=rest)
    return claim


def _is_in_a_made_up_tree(claim: Claim[PathDetail], facts: RepoFacts) -> bool:
    top = claim.about.diagram_top or ""
    if claim.form is not Form.TREE or not _MADE_UP_TOP.found_in(top):
        return False
    return not (
        top == facts.snapshot.repo.root.name
        or facts.files.ending_in(top)
        or facts.history.gone.ending_in(top)
    )


def _now_exists(claim: Claim[PathDetail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    found, fit = best_fitting(facts.files.ending_in(claim.name), claim, location)
    if found is None or fit < Fit.ANCHORED or is_glob(claim.name):
        return None
    arrival = _arrival(found, facts)
    if arrival and facts.references.was_cited(claim.ref, location, arrival):
        return Problem("now-exists", Severity.WARNING, f"`{claim.ref}` now exists", arrival)
    return None


def _arrival(path: str, facts: RepoFacts) -> BreakingChange | None:
    """Return the change that brought a file, or the first file of a folder."""
    files = {file for file in facts.snapshot.files if is_within(file, path)}
    uncommitted = [change for change in facts.history.pending if is_within(change.path, path)]
    # Undoes each commit in turn, until none of the files is left.
    for commit, changes in groupby([*uncommitted, *facts.history.versions([path])], lambda one: one.commit):
        existed = {change.path: change.old is not None for change in changes}
        files = {file for file in files | existed.keys() if existed.get(file, True)}
        if not files:
            return BreakingChange(commit, min(existed))
    return None


def _missing_line(claim: Claim[PathDetail], path: str, facts: RepoFacts) -> Outcome:
    line = claim.about.cited_line
    if line is None or path not in facts.snapshot.files:
        return None
    if claim.form is Form.COMMAND or claim.stance is not Stance.STATES:
        return None
    length = len(facts.text(path).splitlines())
    if 0 < length < line and len(facts.files.ending_in(claim.name)) == 1:
        message = f"`{claim.ref}` has no line {line}: it ends at line {length}"
        return Problem("missing-line", Severity.WARNING, message)
    return None
