"""Paths that history never shows. Most are harmless, so only the likely kinds get a warning."""

from curator.audit.facts.code import mention_of
from curator.audit.facts.code_file import language_of
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename, folder_of, upwards
from curator.audit.facts.words import is_compound
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem
from curator.audit.path_claims import PathDetail
from curator.audit.rules import Example
from curator.audit.suppressions import BEHIND_A_LINK, IGNORED_BY_GIT, Suppression
from curator.language.passage import Form
from curator.language.paths import has_extension
from curator.language.stance import Stance, is_placeholder
from curator.model.finding import Severity
from curator.text.globs import is_glob
from curator.text.patterns import lazy
from curator.text.rules import WordingRule

_DOCUMENT = lazy(r"[A-Z][A-Z_-]+\.md")
_TEST_FILE = lazy(r"^test_\w+\.|[._](?:test|spec)\.\w+$")
_MADE_UP = WordingRule(
    "made-up-path",
    "A path has a part that writers use for a name that they make up.",
    r"""example|sample|specific(?![a-z])|test_script|name\.|[\[\]]
    |(?:^|[/_.-])(?:name|new|file|module|feature|component|x|n)(?:$|[/_.-])|(?-i:\bNew[A-Z])""",
    matches=[
        "docs/example.md",
        "data/sample.csv",
        "tests/test_specific.py",
        "test_script.sh",
        "ui/pagename.ts",
        "ui/[id].ts",
        "src/feature/a.py",
        "ui/NewCard.ts",
    ],
    spares=["docs/specification.md", "src/newsletter.py"],
)
_NEAR_MISS = 85

NAMED_AS_AN_IMPORT = Suppression(
    "named-as-an-import",
    "The path is what an import calls a file that is there, or a folder that became one file.",
    Example("See `src/cart.js`.", {"src/cart.ts": "a", "src/b.js": "b"}),
)
MADE_FROM_A_SAMPLE = Suppression(
    "made-from-a-sample",
    "A file with `.example` or `.in` after this name is there to make it from.",
    Example("See `src/keys.py`.", {"src/keys.py.example": "a", "src/b.py": "b"}),
)
PATH_NAMED_IN_CODE = Suppression(
    "path-named-in-code",
    "The code names the file, so it may read or write it when it runs.",
    Example("See `src/state.py`.", {"src/a.py": 'open("state.py", "w")'}),
)


def never_there(claim: Claim[PathDetail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name = claim.name
    may_be_words = " " in claim.ref and claim.form is not Form.LINK
    if claim.stance is not Stance.STATES or may_be_words or is_placeholder(name) or _MADE_UP.search(name):
        return None
    if is_glob(name) and (claim.form is not Form.HEADER or is_glob(name.partition("/")[0])):
        return None
    if _is_a_choice_of_files(name, facts):
        return None
    places = _where_it_would_be(claim, location, facts)
    if not _is_likely_meant(claim, places, location, facts):
        return None
    if explanation := _explanation(claim, places, location, facts):
        return explanation
    message = f"`{name if claim.form is Form.TREE else claim.ref}` is not in this repository"
    if facts.history.is_incomplete:
        message += ", and this shallow clone cannot show whether it ever was"
    elif similar := _near_miss(name, places, facts):
        message += f"; `{similar}` is"
    return Problem("missing-path", Severity.WARNING, message)


def _is_a_choice_of_files(name: str, facts: RepoFacts) -> bool:
    """Nothing lies within a file, so the slash of `AGENTS.md/CLAUDE.md` stands for "or"."""
    parent = folder_of(name)
    found = facts.files.ending_in(parent) if has_extension(parent) else []
    return bool(found) and facts.files.folders.isdisjoint(found)


def _where_it_would_be(claim: Claim[PathDetail], location: ClaimLocation, facts: RepoFacts) -> list[str]:
    """Return its full paths, in each existing folder that fits."""
    parent, last = folder_of(claim.name), basename(claim.name)
    if parent:
        folders = facts.files.ending_in(parent)
    else:
        named = (folder_of(place) if has_extension(place) else place for place in claim.places)
        folders = [found for place in named if place for found in facts.files.ending_in(place)]
    return [f"{folder}/{last}" for folder in folders if folder in facts.files.folders]


def _is_likely_meant(
    claim: Claim[PathDetail], places: list[str], location: ClaimLocation, facts: RepoFacts
) -> bool:
    name = claim.name
    if claim.form in (Form.LINK, Form.HEADER):
        return has_extension(name) or "/" in name
    if claim.ref.startswith("/") or (name.startswith(".") and "/" not in name):
        return False  # A route, or only an extension.
    if not has_extension(name):
        is_folder = claim.ref.endswith("/") or (claim.form is Form.SPAN and name.count("/") > 1)
        return is_folder and "/" in name and bool(places) and not _names_a_member(name, facts)
    if _DOCUMENT.fullmatch(name):
        return claim.form is Form.SPAN
    if name.rpartition(".")[2] not in facts.cached(_extensions):
        return False
    if "/" in name:
        return (
            bool(places)
            or location.file is None
            or facts.history.is_incomplete
            or name.partition("/")[0] in facts.files
        )
    if claim.form is Form.PROSE:
        return False
    is_distinct = claim.form is Form.SPAN and is_compound(name)
    return (
        bool(language_of(name) and (places or is_distinct))
        or bool(_TEST_FILE.search(name) or _near_miss(name, places, facts))
        or facts.history.is_incomplete
    )


def _explanation(
    claim: Claim[PathDetail], places: list[str], location: ClaimLocation, facts: RepoFacts
) -> Suppression | None:
    """Return the reason why the path need not be in the repository, if there is one."""
    name = claim.name
    if facts.files.ending_in(f"{name}.example") or facts.files.ending_in(f"{name}.in"):
        return MADE_FROM_A_SAMPLE
    if facts.files.with_stem(name.removesuffix(".js")):
        return NAMED_AS_AN_IMPORT
    anchored = [f"{folder}/{name}".lstrip("/") for folder in upwards(location.folder)]
    for path in *anchored, *places[:3]:
        if facts.is_behind_a_link(path):
            return BEHIND_A_LINK
        if facts.is_ignored(path):
            return IGNORED_BY_GIT
    # The code's use of a name that other files have says nothing of this one.
    has_namesakes = language_of(name) and facts.files.named(basename(name))
    telling = basename(name) if has_extension(name) and not has_namesakes else name
    if claim.form not in (Form.LINK, Form.HEADER) and facts.code.find(mention_of(telling)):
        return PATH_NAMED_IN_CODE
    return None


def _names_a_member(name: str, facts: RepoFacts) -> bool:
    """Tell whether the path ends in a symbol, as `shop/cart/cart_total` does."""
    last = basename(name)
    if not (is_compound(last) or last[0].isupper() or "." in last):
        return False
    return facts.code.find(mention_of(last.rpartition(".")[2])) is not None


def _extensions(facts: RepoFacts) -> set[str]:
    return {name.rpartition(".")[2] for name in facts.files.by_name}


def _near_miss(name: str, places: list[str], facts: RepoFacts) -> str | None:
    """Return a file with almost that name. It is only ever shown, never written in."""
    from rapidfuzz import fuzz, process

    extension = name.rpartition(".")[2]
    names = facts.cached(_names_with, extension)
    found = process.extractOne(basename(name), names, scorer=fuzz.ratio, score_cutoff=_NEAR_MISS)
    if found is None:
        return None
    folders = {folder_of(place) for place in places}
    namesakes = (path for path in facts.files.named(found[0]) if not folders or folder_of(path) in folders)
    return max(namesakes, key=lambda path: fuzz.ratio(name, path), default=None)


def _names_with(facts: RepoFacts, extension: str) -> list[str]:
    return [name for name in facts.files.by_name if name.endswith(f".{extension}")]
