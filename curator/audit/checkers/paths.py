"""Files, folders and globs that were moved or deleted, or were never there."""

import posixpath
import re
from collections.abc import Iterator

from curator.audit.checkers.path_guesses import never_there
from curator.audit.claims import BreakingChange, Claim, ClaimLocation, Problem, error_if
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import CodeQuery
from curator.audit.facts.code_file import is_test, language_of
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import Tree, basename, folder_of, is_within, upwards
from curator.audit.facts.words import lines_with, longest_word
from curator.audit.path_claims import ANY_FILE, ROOT_LABEL, key_of, path_claims
from curator.ecosystems.folders import SELDOM_MEANT
from curator.language.passage import Form, Passage
from curator.language.paths import has_extension
from curator.language.stance import Stance, is_placeholder
from curator.model.finding import Severity
from curator.text.globs import is_glob
from curator.text.patterns import lazy

RULES = {
    "moved-path": "A file or folder was moved, and git recorded where to.",
    "deleted-path": "A file or folder was deleted, or a glob lost its last match.",
    "missing-path": "A path that should be there is not, and history does not show it.",
    "missing-line": "The line in `path:line` is past the end of the file.",
    "now-exists": "The memory says that there is no such file or symbol, and now there is.",
}

_MADE_UP_TOP = lazy(r"(?i)(?:my|your)(?:[-_][\w-]+|project|app|site|package|plugin)|\w+[-_]name")
_TOOL_FOLDER = lazy(r"\.(?!github/)")

# How well a path fits the place where its ending is written, from best to worst.
_NAMED = 4  # Right under a folder that the text names.
_ANCHORED = 3  # Right under the file's own folder, or one above that.
_BELOW_NAMED = 2
_BELOW_OWN = 1
_ELSEWHERE = 0
_SET_ASIDE = -1


def claims(passage: Passage) -> Iterator[Claim]:
    return path_claims(passage)


def touched(change: CodeChange) -> set[str]:
    if not change.vanished:
        return set()
    stems = (path.rpartition(".")[0] for path in change.vanished if language_of(path))
    tails = (key for key in map(key_of, (*change.vanished, *stems)) if "/" in key)
    return {*change.vanished_names, *tails, ANY_FILE}


def confirms(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> bool:
    return bool(_matches(_settled(claim, origin, scene), origin, scene.files))


def judge(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    claim = _settled(claim, origin, scene)
    if claim.name.startswith("..") or _is_in_a_made_up_tree(claim, scene):
        return None
    if claim.stance is Stance.DENIES:
        return _now_exists(claim, origin, scene)
    present, present_fit = _best(_matches(claim, origin, scene.files), claim, origin)
    if present and present_fit >= _ANCHORED:
        return _missing_line(claim, present, scene)
    gone = [path for path in _matches(claim, origin, scene.past.gone) if path not in scene.files]
    meant, fit = _best(gone, claim, origin)
    if present and (meant is None or fit <= present_fit or is_glob(claim.name)):
        return _missing_line(claim, present, scene)
    if meant is None or fit == _SET_ASIDE:
        return None if scene.past.since else never_there(claim, origin, scene)
    return _stale(claim, origin, scene, meant, fit, None if present_fit == _SET_ASIDE else present)


def _settled(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Claim:
    """The claim with `..` resolved, and without a diagram's label for the repository itself."""
    if claim.name.startswith("../") and origin.file:
        start = claim.places[0] if claim.form is Form.COMMAND and claim.places else folder_of(origin.file)
        return claim._replace(name=posixpath.normpath(posixpath.join(start, claim.name)))
    top = claim.detail.removeprefix(ROOT_LABEL)
    if claim.form is Form.TREE and claim.name != top and not scene.files.ending_in(claim.name):
        rest = claim.name.removeprefix(f"{top}/")
        is_known = scene.files.ending_in(top) or scene.past.gone.ending_in(top)
        if not scene.past.gone.ending_in(claim.name) and (
            not is_known or rest in scene.files or rest in scene.past.gone
        ):
            return claim._replace(name=rest)
    return claim


def _is_in_a_made_up_tree(claim: Claim, scene: RepoFacts) -> bool:
    """A diagram that starts at `myproject/` or `plugin-name/` shows what a reader would make."""
    top = claim.detail.removeprefix(ROOT_LABEL)
    if claim.form is not Form.TREE or not _MADE_UP_TOP.fullmatch(top):
        return False
    return not (
        top == scene.now.repo.root.name or scene.files.ending_in(top) or scene.past.gone.ending_in(top)
    )


def _matches(claim: Claim, origin: ClaimLocation, tree: Tree) -> list[str]:
    found = tree.ending_in(claim.name)
    if not found and "/" in claim.name and not has_extension(claim.name) and not claim.ref.endswith("/"):
        found = tree.with_stem(claim.name)
    if claim.ref.endswith("/"):
        found = [path for path in found if path in tree.folders or "." not in path.rpartition("/")[2][1:]]
    if claim.form is Form.PROSE and not (has_extension(claim.name) or claim.ref.endswith("/")):
        # Two words with a slash between them are a path only where they start from a known folder.
        found = [path for path in found if _fit(path, claim, origin)[0] >= _ANCHORED]
    return found


def _best(paths: list[str], claim: Claim, origin: ClaimLocation) -> tuple[str | None, int]:
    best = max(paths, key=lambda path: _fit(path, claim, origin), default=None)
    return best, _fit(best, claim, origin)[0] if best else 0


def _fit(path: str, claim: Claim, origin: ClaimLocation) -> tuple[int, int]:
    """How well a path that ends as written fits where it is written: a degree, then a tie-break."""
    base = "/".join(path.split("/")[: -claim.name.count("/") - 1])
    for nearness, place in enumerate(claim.places):
        folder = folder_of(place) if has_extension(place) else place
        if folder and f"/{base}".endswith(f"/{folder}"):
            return _NAMED, -nearness
    if base in upwards(origin.folder) or (origin.file and base == folder_of(origin.file)):
        return _ANCHORED, len(base)
    if SELDOM_MEANT.search(f"{base}/") and not SELDOM_MEANT.search(f"{origin.folder}/"):
        return _SET_ASIDE, -len(base)
    if any(f"/{place}/" in f"/{base}/" for place in claim.places):
        return _BELOW_NAMED, -len(base)
    return _BELOW_OWN if is_within(path, origin.folder) else _ELSEWHERE, -len(base)


def _stale(
    claim: Claim, origin: ClaimLocation, scene: RepoFacts, meant: str, fit: int, namesake: str | None
) -> Problem | None:
    """`meant` is gone. `namesake` is there and ends the same way, but fits less well."""
    loss = scene.past.deletion(meant)
    was_cited = scene.dating.was_cited(claim.ref, origin, loss)
    is_exact = fit >= _ANCHORED and ("/" in claim.name or claim.form is Form.LINK)
    if not was_cited and (namesake or not _is_worth_a_word(claim, fit, is_exact)):
        return None
    if (loss.commit and scene.dating.came_with(claim.ref, origin, loss)) or (
        not is_exact and is_placeholder(claim.name)
    ):
        return None
    successor = None if is_glob(claim.name) else scene.past.successor(meant, scene.files)
    if _lives_otherwise(claim, meant, successor, scene):
        return None
    if successor is None and _is_a_tools_own(claim, meant):
        return None
    if not (successor and was_cited) and _is_a_name_in_the_code(claim, scene):
        return None
    is_proven = is_exact or (was_cited and claim.stance is not Stance.MAKES)
    if namesake and not is_exact:
        was_there = scene.past.existed_before(namesake, loss)
        could_be_either = fit != _NAMED and was_there
        is_nearer = is_within(namesake, origin.folder) and not is_within(meant, origin.folder)
        if could_be_either and (fit < _ANCHORED or is_nearer):
            return None
        # Git records no move for a file that was also rewritten.
        took_its_place = successor is None and not was_there and scene.past.existed_after(namesake, loss)
        if took_its_place or successor in scene.files.ending_in(claim.name):
            return None
        is_proven = is_proven and not could_be_either
    if successor is None:
        what = "matches no file any more" if is_glob(claim.name) else "was deleted"
        return Problem("deleted-path", error_if(is_proven), f"`{claim.ref}` {what}", loss)
    successor += "/" * (successor in scene.files.folders)
    message = f"`{claim.ref}` was moved to `{successor}`"
    return Problem(
        "moved-path",
        error_if(is_proven),
        message,
        loss,
        successor,
        _rewritten(claim, origin, meant, successor),
    )


def _is_worth_a_word(claim: Claim, fit: int, is_exact: bool) -> bool:
    """Of a reference that was written only after the file had gone, and so may mean something else."""
    is_rooted = fit >= _ANCHORED and claim.ref.startswith(("/", "./"))
    is_definite = is_exact or is_rooted or has_extension(claim.name)
    return claim.stance is Stance.STATES and fit >= _BELOW_OWN and is_definite


def _lives_otherwise(claim: Claim, meant: str, successor: str | None, scene: RepoFacts) -> bool:
    """Whether it is now generated, lies in a submodule, or is a module that went from folder to file."""
    if (
        scene.is_behind_a_link(meant)
        or meant.endswith(".log")
        or (successor is None and scene.is_ignored(meant))
    ):
        return True
    if successor and successor.count("{{") > meant.count("{{"):
        return True  # A template's name for it.
    is_module = claim.form is Form.SPAN and "/" in claim.name and not claim.ref.endswith("/")
    return is_module and not has_extension(claim.name) and bool(scene.files.with_stem(claim.name))


def _is_a_tools_own(claim: Claim, meant: str) -> bool:
    """What a tool creates in its folder, or reads its settings from, need not be committed."""
    is_a_setting = "/" in meant and "/" not in claim.name and claim.name.endswith(".json")
    is_made = claim.stance is Stance.MAKES and "/" in claim.ref and not has_extension(claim.name)
    return _TOOL_FOLDER.match(meant) is not None and (is_a_setting or is_made)


def _is_a_name_in_the_code(claim: Claim, scene: RepoFacts) -> bool:
    """A program that reads or writes a file of this name needs none in its own repository."""
    name = basename(claim.name)
    if is_glob(name) or language_of(name) or not (claim.stance is Stance.MAKES or "." in name):
        return False
    if "/" in claim.name and not _TOOL_FOLDER.match(claim.name):
        return False
    quoted = CodeQuery(
        f"file name {name}", longest_word(name), lambda file: not is_test(file.path) and file.quotes(name)
    )
    retired = CodeQuery(f"old file name {name}", quoted.word, lambda file: _calls_it_old(file.text, name))
    return bool(scene.code.find(quoted)) and not scene.code.find(retired)


def _calls_it_old(text: str, name: str) -> bool:
    return any(re.search(r"(?i)legacy|deprecated", before) for before, _ in lines_with(text, name))


def _rewritten(claim: Claim, origin: ClaimLocation, old: str, new: str) -> str | None:
    """The new path, written from the same folder as the old one."""
    written = claim.ref.removeprefix("./").strip("/")
    end = "/" * (claim.ref.endswith("/") and new.endswith("/"))
    if written.startswith("../") and origin.file:
        return posixpath.relpath(f"/{new}", f"/{folder_of(origin.file)}") + end
    if not f"/{old}".endswith(f"/{written}"):
        return None  # Written without its extension, or escaped.
    base, new = old.removesuffix(written), new.rstrip("/")
    if new.startswith(base):
        return claim.ref[: claim.ref.index(written)] + new.removeprefix(base) + end
    if claim.form is Form.LINK:
        return posixpath.relpath(f"/{new}", f"/{base}") + end
    # A diagram or a command would have to change in more than this token.
    return None if claim.form in (Form.TREE, Form.COMMAND) else new + end


def _now_exists(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    found, fit = _best(scene.files.ending_in(claim.name), claim, origin)
    if found is None or fit < _ANCHORED or is_glob(claim.name) or found not in scene.now.files:
        return None
    uncommitted = [change for change in scene.past.pending if change.path == found]
    for change in uncommitted or scene.past.versions([found]):
        if change.old is None and scene.dating.was_cited(
            claim.ref, origin, loss := BreakingChange(change.commit, found)
        ):
            return Problem("now-exists", Severity.ERROR, f"`{claim.ref}` now exists", loss)
    return None


def _missing_line(claim: Claim, path: str, scene: RepoFacts) -> Problem | None:
    if (
        not claim.detail.isdigit()
        or claim.form is Form.COMMAND
        or claim.stance is not Stance.STATES
        or path not in scene.now.files
    ):
        return None
    length = len(scene.text(path).splitlines())
    if 0 < length < int(claim.detail) and len(scene.files.ending_in(claim.name)) == 1:
        message = f"`{claim.ref}` has no line {claim.detail}: it ends at line {length}"
        return Problem("missing-line", Severity.WARNING, message)
    return None
