"""Stated versions of languages, tools, packages and images, against those declared."""

from collections.abc import Iterator
from functools import partial

from curator.audit.facts.change import CodeChange
from curator.audit.facts.history import Fact
from curator.audit.facts.packages import dropped_names, edited_dependencies, own_files
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename, folder_of, upwards
from curator.audit.facts.words import text_of
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, error_if
from curator.audit.rules import Example, Rule
from curator.audit.version_claims import DOTNET_KEY, VersionDetail, version_claims
from curator.ecosystems.versions import (
    DOTNET,
    DOTNET_SDK,
    IMAGE,
    TOOLS,
    Declared,
    Number,
    declared_in,
    declares,
    images_in,
    may_declare,
    number_of,
)
from curator.language.passage import Passage
from curator.language.stance import Stance
from curator.model.finding import Severity

SUBJECT = "a version"
RULES = [
    Rule(
        "wrong-version",
        Severity.ERROR,
        "A manifest or version file declares another version than the one stated.",
        reports=Example("We use Node 20.", {".nvmrc": "20"}, {".nvmrc": "24"}),
        spares="The leak was fixed in Node 20.",
    ),
]

Detail = VersionDetail


def claims(passage: Passage) -> Iterator[Claim[Detail]]:
    return version_claims(passage)


def touched(change: CodeChange) -> set[str]:
    files = [one for one in change.files if one.old and may_declare(basename(one.path))]
    tools = {
        tool
        for one in files
        for tool in TOOLS
        if declares(basename(one.path), tool)
        and len({tuple(declared_in(one.path, text_of(data), tool)) for data in change.contents(one)}) > 1
    }
    if tools & {DOTNET, DOTNET_SDK}:
        targets = (declared_in(one.path, text_of(change.contents(one)[0]), DOTNET) for one in files)
        majors = {target.number[0] for declared in targets for target in declared}
        tools |= {DOTNET_KEY, *(f"{start}{major}" for start in ("net", "netcoreapp") for major in majors)}
    packages = {
        name
        for before, after in edited_dependencies(change)
        for name in before
        if after.get(name) != before[name]
    }
    images = (
        images_in(text_of(before)) - images_in(text_of(after))
        for before, after in map(change.contents, files)
    )
    return tools | packages | {name for changed in images for name, _ in changed}


def confirms(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> str | None:
    declared = facts.cached(_declared, claim.name, location.folder)
    return next((path for path, found in declared.items() if _has_agreed(claim, found)), None)


def judge(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name = claim.name
    if claim.stance is Stance.DENIES:
        return None
    if name not in TOOLS and not name.startswith(IMAGE) and name not in facts.cached(dropped_names):
        return None  # Only history can prove a package's version stale.
    declared = facts.cached(_declared, name, location.folder)
    agrees = partial(_agrees, number_of(claim.about.number), claim.about.is_minimum)
    everything = [one for found in declared.values() for one in found]
    if not everything or agrees(everything):
        return None
    breaking = facts.history.last_break(
        list(declared),
        Fact(
            f"version {name} {claim.about}",
            claim.about.number.partition(".")[0],
            lambda path, data: _has_agreed(claim, declared_in(path, text_of(data), name)),
        ),
    )
    if breaking and not facts.references.was_cited(claim.ref, location, breaking):
        breaking = None
    # That it works from an older version than the one stated does not make the statement false.
    is_too_old = all(one.number > number_of(claim.about.number) for one in everything)
    is_declaration = claim.stance is Stance.STATES and name in TOOLS
    # However it is worded, a minimum tells an agent that it may use a version that the manifest forbids.
    is_low_minimum = claim.about.is_minimum and is_too_old and name in TOOLS
    if not (breaking or is_declaration or is_low_minimum):
        return None
    path = breaking.path if breaking else next(iter(declared))
    actual = declared[path][0].written
    message = f"`{path}` declares {name.removeprefix(IMAGE)} {actual}, not {claim.about}"
    severity = error_if(breaking is not None or (is_declaration and is_too_old))
    return Problem("wrong-version", severity, message, breaking, actual)


def _declared(facts: RepoFacts, name: str, folder: str) -> dict[str, list[Declared]]:
    """Return each file's versions, from the nearest folder that declares any, or else from all folders."""
    files = [path for path in facts.cached(_files) if declares(basename(path), name)]
    groups = [[path for path in files if folder_of(path) == above] for above in upwards(folder)]
    if name == DOTNET:
        groups = []  # Each project of a solution may name a framework of its own.
    for group in (*groups, files):
        found = {path: versions for path in group if (versions := declared_in(path, facts.text(path), name))}
        if found:
            return found
    return {}


def _files(facts: RepoFacts) -> list[str]:
    return own_files(facts.files, may_declare)


def _agrees(stated: Number, is_minimum: bool, declared: list[Declared]) -> bool:
    minimums = [one.number for one in declared if one.is_minimum]
    pins = [one.number for one in declared if not one.is_minimum]
    if is_minimum and minimums:
        return any(_is_same(stated[:2], minimum) for minimum in minimums)
    if any(_is_same(stated, one.number) for one in declared):
        return True
    if is_minimum:
        return all(pin >= stated for pin in pins)
    return not pins and any(stated >= minimum for minimum in minimums)


def _has_agreed(claim: Claim[Detail], declared: list[Declared]) -> bool:
    stated = number_of(claim.about.number)
    if claim.about.is_minimum:
        stated = stated[:2]
    return any(_is_same(stated, one.number) for one in declared)


def _is_same(one: Number, other: Number) -> bool:
    """Compare as far as the shorter number goes, so that 3.12 is the same as 3.12.4."""
    return all(left == right for left, right in zip(one, other, strict=False))
