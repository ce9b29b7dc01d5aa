"""Paths that history never shows. Most are harmless, so only the likely kinds get a warning."""

from curator.audit.claims import Claim, ClaimLocation, Problem
from curator.audit.facts.code import mention_of
from curator.audit.facts.code_file import language_of
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename, folder_of, upwards
from curator.audit.facts.words import is_compound
from curator.language.passage import Form
from curator.language.paths import has_extension
from curator.language.stance import Stance, is_placeholder
from curator.model.finding import Severity
from curator.text.globs import is_glob
from curator.text.patterns import lazy

_DOCUMENT = lazy(r"[A-Z][A-Z_-]+\.md")
_TEST_FILE = lazy(r"^test_\w+\.|[._](?:test|spec)\.\w+$")
_MADE_UP = lazy(
    r"(?i)example|sample|specific(?![a-z])|test_script|name\.|[\[\]]|(?:^|[/_.-])(?:name|new|file|module|feature|component|x|n)(?:$|[/_.-])"
    r"|(?-i:\bNew[A-Z])"
)
_NEAR_MISS = 85


def never_there(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    name = claim.name
    if claim.stance is not Stance.STATES or " " in claim.ref or is_placeholder(name) or _MADE_UP.search(name):
        return None
    if is_glob(name) and (claim.form is not Form.HEADER or is_glob(name.partition("/")[0])):
        return None
    places = _where_it_would_be(claim, origin, scene)
    if not _is_likely_meant(claim, places, origin, scene) or _is_explained(claim, places, origin, scene):
        return None
    message = f"`{name if claim.form is Form.TREE else claim.ref}` is not in this repository"
    if scene.past.is_incomplete:
        message += ", and this shallow clone cannot show whether it ever was"
    elif similar := _near_miss(name, places, scene):
        message += f"; `{similar}` is"
    return Problem("missing-path", Severity.WARNING, message)


def _where_it_would_be(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> list[str]:
    """Its full paths, in each existing folder that fits."""
    parent, last = folder_of(claim.name), basename(claim.name)
    if parent:
        folders = scene.files.ending_in(parent)
    else:
        named = (folder_of(place) if has_extension(place) else place for place in claim.places)
        folders = [found for place in named if place for found in scene.files.ending_in(place)]
    return [f"{folder}/{last}" for folder in folders if folder in scene.files.folders]


def _is_likely_meant(claim: Claim, places: list[str], origin: ClaimLocation, scene: RepoFacts) -> bool:
    name = claim.name
    if claim.form in (Form.LINK, Form.HEADER):
        return has_extension(name) or "/" in name
    if claim.ref.startswith("/") or (name.startswith(".") and "/" not in name):
        return False  # A route, or only an extension.
    if not has_extension(name):
        is_folder = claim.ref.endswith("/") or (claim.form is Form.SPAN and name.count("/") > 1)
        return is_folder and "/" in name and bool(places) and not _names_a_member(name, scene)
    if _DOCUMENT.fullmatch(name):
        return claim.form is Form.SPAN
    if name.rpartition(".")[2] not in scene.once(_extensions):
        return False
    if "/" in name:
        return (
            bool(places)
            or origin.file is None
            or scene.past.is_incomplete
            or name.partition("/")[0] in scene.files
        )
    if claim.form is Form.PROSE:
        return False
    is_distinct = claim.form is Form.SPAN and is_compound(name)
    return (
        bool(language_of(name) and (places or is_distinct))
        or bool(_TEST_FILE.search(name) or _near_miss(name, places, scene))
        or scene.past.is_incomplete
    )


def _is_explained(claim: Claim, places: list[str], origin: ClaimLocation, scene: RepoFacts) -> bool:
    """Whether it is an import's name for a file, is ignored, or is a name that the code itself uses."""
    name = claim.name
    if scene.files.with_stem(name.rpartition(".")[0] if name.endswith(".js") else name):
        return True
    anchored = [f"{folder}/{name}".lstrip("/") for folder in upwards(origin.folder)]
    if any(scene.is_behind_a_link(path) or scene.is_ignored(path) for path in (*anchored, *places[:3])):
        return True
    if scene.files.ending_in(f"{name}.example") or scene.files.ending_in(f"{name}.in"):
        return True
    # The code's use of a name that other files have says nothing of this one.
    has_namesakes = language_of(name) and scene.files.named(basename(name))
    telling = basename(name) if has_extension(name) and not has_namesakes else name
    return claim.form not in (Form.LINK, Form.HEADER) and scene.code.find(mention_of(telling)) is not None


def _names_a_member(name: str, scene: RepoFacts) -> bool:
    """As in `shop/cart/cart_total`."""
    last = basename(name)
    return (is_compound(last) or last[0].isupper() or "." in last) and scene.code.find(
        mention_of(last.rpartition(".")[2])
    ) is not None


def _extensions(scene: RepoFacts) -> set[str]:
    return {name.rpartition(".")[2] for name in scene.files.by_name}


def _near_miss(name: str, places: list[str], scene: RepoFacts) -> str | None:
    """A file with almost that name. It is only ever shown, never written in."""
    from rapidfuzz import fuzz, process

    extension = name.rpartition(".")[2]
    names = scene.once(_names_with, extension)
    found = process.extractOne(basename(name), names, scorer=fuzz.ratio, score_cutoff=_NEAR_MISS)
    if found is None:
        return None
    folders = {folder_of(place) for place in places}
    return next(
        (path for path in scene.files.named(found[0]) if not folders or folder_of(path) in folders), None
    )


def _names_with(scene: RepoFacts, extension: str) -> list[str]:
    return [name for name in scene.files.by_name if name.endswith(f".{extension}")]
