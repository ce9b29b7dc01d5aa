"""Judges a path that history shows to be gone, with the exceptions for one that may live on."""

import posixpath
from functools import partial

from curator.audit.checkers.path_fit import Fit
from curator.audit.checkers.path_guesses import NAMED_AS_AN_IMPORT, PATH_NAMED_IN_CODE
from curator.audit.facts.code import CodeQuery
from curator.audit.facts.code_file import is_test, language_of
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.successors import has_one_successor
from curator.audit.facts.tree import basename, folder_of, is_within
from curator.audit.facts.words import longest_word
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, error_if
from curator.audit.path_claims import PathDetail
from curator.audit.rules import Example
from curator.audit.suppressions import BEHIND_A_LINK, IGNORED_BY_GIT, WRITTEN_AFTER_THE_BREAK, Suppression
from curator.language.passage import Form
from curator.language.paths import has_extension
from curator.language.stance import Stance
from curator.text.globs import is_glob
from curator.text.patterns import lazy

_TOOL_FOLDER = lazy(r"\.(?!github/)")
_FILES_OF_A_KIND = 3

LOG_FILE = Suppression(
    "log-file",
    "A log is written at run time, and was committed only by accident.",
    Example("See `logs/app.log`.", {"logs/app.log": "a"}, {"logs/app.log": None}),
)
MOVED_INTO_A_TEMPLATE = Suppression(
    "moved-into-a-template",
    "The file became a template, which still makes it under its old name.",
    Example("See `app/a.py`.", {"app/a.py": "a"}, {"app/a.py": None, "{{name}}/app/{{a}}.py": "a"}),
)
NAMESAKE_MAY_BE_MEANT = Suppression(
    "namesake-may-be-meant",
    "Another file whose path ends in the same way is there, and may be the one meant.",
    Example("See `cart.py`.", {"cart.py": "a"}, {"cart.py": None, "src/cart.py": "rewritten"}),
)


def stale_path(
    claim: Claim[PathDetail],
    location: ClaimLocation,
    facts: RepoFacts,
    meant: str,
    fit: Fit,
    namesake: str | None,
) -> Outcome:
    """`meant` is gone. `namesake` is there and ends the same way, but fits less well."""
    breaking = facts.history.deletion(meant)
    was_cited = facts.references.was_cited(claim.ref, location, breaking)
    is_exact = fit >= Fit.ANCHORED and ("/" in claim.name or claim.form is Form.LINK)
    is_exact = is_exact or (was_cited and _is_in_a_named_folder(claim, meant))
    if not was_cited and (namesake or not _is_worth_a_word(claim, fit, is_exact)):
        return WRITTEN_AFTER_THE_BREAK
    successor = None if is_glob(claim.name) else facts.history.successor(meant, facts.files)
    if suppression := _how_it_lives_on(claim, meant, successor, facts):
        return suppression
    quoted = None if successor and was_cited else _name_in_the_code(claim, facts)
    # Unless the program changed its use of the name in the same commit, it has only stopped tracking the file.
    if quoted and not (was_cited and facts.code.holders_before(quoted, breaking)):
        return PATH_NAMED_IN_CODE
    if not is_exact and fit < Fit.ANCHORED and _is_a_kind_of_file(claim, successor, facts):
        return NAMESAKE_MAY_BE_MEANT
    if namesake and not is_exact:
        was_there = facts.history.existed_before(namesake, breaking)
        could_be_either = fit != Fit.NAMED and was_there
        is_nearer = is_within(namesake, location.folder) and not is_within(meant, location.folder)
        if could_be_either and (fit < Fit.ANCHORED or is_nearer):
            return NAMESAKE_MAY_BE_MEANT
        # Git records no move for a file that was also rewritten.
        took_its_place = (
            successor is None and not was_there and facts.history.existed_after(namesake, breaking)
        )
        if took_its_place or successor in facts.files.ending_in(claim.name):
            return NAMESAKE_MAY_BE_MEANT
    may_be_made_again = quoted is not None or (successor is None and claim.stance is Stance.MAKES)
    severity = error_if(not may_be_made_again and _names_one_thing(claim, location, meant, fit, facts))
    held_at = partial(facts.history.existed_at, meant)
    if successor is None:
        what = "matches no file any more" if is_glob(claim.name) else "was deleted"
        return Problem("deleted-path", severity, f"`{claim.ref}` {what}", breaking, held_at=held_at)
    if successor in facts.files.folders:
        successor += "/"
    if has_one_successor(meant, facts.files, facts.history):
        message, fix = (
            f"`{claim.ref}` was moved to `{successor}`",
            _rewritten(claim, location, meant, successor),
        )
    else:
        message, fix = f"`{claim.ref}` is gone, and may now be `{successor}`", None
    return Problem("moved-path", severity, message, breaking, successor, fix, held_at=held_at)


def _names_one_thing(
    claim: Claim[PathDetail], location: ClaimLocation, meant: str, fit: Fit, facts: RepoFacts
) -> bool:
    """Tell whether the path has its folder, or a link, a diagram or the file's own folder places it."""
    if is_glob(claim.name):
        return False
    is_placed = (
        "/" in claim.name or claim.form in (Form.LINK, Form.TREE) or _is_in_a_named_folder(claim, meant)
    )
    if is_placed and fit >= Fit.ANCHORED:
        return True
    is_unique = {*facts.files.ending_in(claim.name), *facts.history.gone.ending_in(claim.name)} == {meant}
    is_beside = folder_of(meant) == (folder_of(location.file) if location.file else location.folder)
    return is_unique and (is_placed or is_beside)


def _is_in_a_named_folder(claim: Claim[PathDetail], meant: str) -> bool:
    """Tell whether the sentence, a parent bullet or a heading names the very folder that held the path."""
    return any(f"/{meant}".endswith(f"/{place}/{claim.name}") for place in claim.places)


def _is_a_kind_of_file(claim: Claim[PathDetail], successor: str | None, facts: RepoFacts) -> bool:
    """Tell whether a bare name has moved with its file, or is one that many files have had."""
    if "/" in claim.ref.rstrip("/"):
        return False
    namesakes = {*facts.files.named(claim.name), *facts.history.gone.named(claim.name)}
    return successor in namesakes or len(namesakes) >= _FILES_OF_A_KIND


def _is_worth_a_word(claim: Claim[PathDetail], fit: Fit, is_exact: bool) -> bool:
    """Tell whether a reference that was written after its file had gone still surely means that file."""
    is_rooted = fit >= Fit.ANCHORED and claim.ref.startswith(("/", "./"))
    is_definite = is_exact or is_rooted or has_extension(claim.name)
    return claim.stance is Stance.STATES and fit >= Fit.BELOW_OWN and is_definite


def _how_it_lives_on(
    claim: Claim[PathDetail], meant: str, successor: str | None, facts: RepoFacts
) -> Suppression | None:
    if facts.is_behind_a_link(meant):
        return BEHIND_A_LINK
    if meant.endswith(".log"):
        return LOG_FILE
    if successor is None and facts.is_ignored(meant):
        return IGNORED_BY_GIT
    if successor and successor.count("{{") > meant.count("{{"):
        return MOVED_INTO_A_TEMPLATE
    is_module = claim.form is Form.SPAN and "/" in claim.name and not claim.ref.endswith("/")
    if is_module and not has_extension(claim.name) and facts.files.with_stem(claim.name):
        return NAMED_AS_AN_IMPORT
    return None


def _name_in_the_code(claim: Claim[PathDetail], facts: RepoFacts) -> CodeQuery | None:
    """Return the query that finds the file's name in the code. A program that reads or writes it needs no copy."""
    name = basename(claim.name)
    if is_glob(name) or language_of(name) or not (claim.stance is Stance.MAKES or "." in name):
        return None
    if "/" in claim.name and not _TOOL_FOLDER.match(claim.name):
        return None
    quoted = CodeQuery(
        f"file name {name}", longest_word(name), lambda file: not is_test(file.path) and file.quotes(name)
    )
    return quoted if facts.code.find(quoted) else None


def _rewritten(claim: Claim[PathDetail], location: ClaimLocation, old: str, new: str) -> str | None:
    """Return the new path, written from the same folder as the old one."""
    written = claim.ref.removeprefix("./").strip("/")
    end = "/" if claim.ref.endswith("/") and new.endswith("/") else ""
    if written.startswith("../") and location.file:
        return posixpath.relpath(f"/{new}", f"/{folder_of(location.file)}") + end
    if not f"/{old}".endswith(f"/{written}"):
        return None  # Written without its extension, or escaped.
    base, new = old.removesuffix(written), new.rstrip("/")
    if new.startswith(base):
        return claim.ref[: claim.ref.index(written)] + new.removeprefix(base) + end
    if claim.form is Form.LINK:
        return posixpath.relpath(f"/{new}", f"/{base}") + end
    # A diagram or a command would have to change in more than this token.
    return None if claim.form in (Form.TREE, Form.COMMAND) else new + end
