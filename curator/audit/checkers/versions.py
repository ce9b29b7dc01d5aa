"""Stated versions of languages, tools, packages and images, against those declared."""

import re
from collections.abc import Iterator
from functools import partial

from curator.audit.claims import Claim, ClaimLocation, Problem, claim_in, error_if
from curator.audit.facts.change import CodeChange
from curator.audit.facts.history import Fact
from curator.audit.facts.packages import dropped_names, edited_dependencies, own_files
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename, folder_of, upwards
from curator.audit.facts.words import text_of
from curator.ecosystems.versions import (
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
from curator.language import stance
from curator.language.passage import Form, Mention, Passage
from curator.language.stance import Stance
from curator.text.patterns import lazy

RULES = {"wrong-version": "A manifest or version file declares another version than the one stated."}

_NUMBER = r"\d{1,4}(?:\.\d{1,4}){0,2}"
_STATED = lazy(
    rf"""(?<![\w/.-])(?P<name>[A-Za-z][A-Za-z-]{{1,30}}(?:\.js|\sCSS)?)[*`]{{0,2}}(?:\sversion)?[*`:]{{0,4}}(?:\sis)?
    (?:\s\(?|@|(?=[>≥]))[*`]{{0,2}}(?P<from>>=?\s?|≥\s?)?\^?v?(?P<ref>(?P<number>{_NUMBER})(?:\.x)?(?P<plus>\+)?)
    (?![\w%/]|[.,-]\d|\s?[-–]\s?\d)(?P<later>[*`]{{0,2}}\s\(?(?:or|and)\s(?:later|newer|higher|above|up))?""",
    re.VERBOSE,
)
_IMAGE = lazy(rf"(?<![\w/.:-])([a-z][a-z-]{{1,30}}):({_NUMBER})(?:-[a-z][\w.]*)?(?![\w/:]|\.\d)")
_AT_LEAST = lazy(r"(?i)minimum|at least|\bmin\b|msrv|oldest")
_DECLARING = lazy(
    r"(?i)(?:^|\b(?:requires?|requirements?|use|uses|using|runs? on|needs?|targets?|language|runtime|is|on|with))\W*$"
)
_DATED = lazy(
    r"(?i)\b(?:verified|tested|checked|since|added|introduced|fixed|before|from|as of)\b[^,;]{0,20}$"
)
_OF_A_FEATURE = lazy(r"(?i)[*`]{0,2}\s(?:[\w-]+\s)?(?:features?|syntax|idioms|improvements|release\snotes)\b")
_HOLDS_IN = lazy(r"(?i)(?<!written)(?<!built)(?<!implemented)(?<!developed)\sin\s[*`]{0,2}$")
_PART_OF_A_PROJECT = lazy(
    r"(?i)\b(?:(?:back|front)-?end|server|service|app\w*|api|cli|core|sdk|runtime|language|toolchain|stack"
    r"|project|library|package|module|code|image|environment|installed|require\w+|dependenc\w+)s?\W*$"
)
_NUMBERED_ON_THEIR_OWN = {
    "api",
    "sdk",
    "cli",
    "core",
    "client",
    "server",
    "protocol",
    "schema",
    "spec",
    "http",
}
"""As in "API v1", which is not about a package that happens to have the name."""
_NUMBERED_BY_MINOR = {"python", "go", "rust"}
_ALIASES = {"nodejs": "node", "golang": "go", "jdk": "java", "msrv": "rust", "tailwind": "tailwindcss"}
_MINIMUM = "+"


def claims(passage: Passage) -> Iterator[Claim]:
    if passage.language is not None or not any(map(str.isdigit, passage.text)):
        return
    for found in _STATED.finditer(passage.text):
        name = found["name"].lower().removesuffix(".js").replace(" ", "")
        name = _ALIASES.get(name, name)
        before = stance.sentence_before(passage.outline, found.start())
        if _DATED.search(before[-40:]) or (name in _NUMBERED_BY_MINOR and "." not in found["number"]):
            continue
        if name in _NUMBERED_ON_THEIR_OWN or _dates_a_feature(name, before, passage.text, found.end()):
            continue
        is_minimum = found["from"] or found["plus"] or found["later"] or _AT_LEAST.search(before)
        mention = Mention(found["ref"], Form.PROSE, *found.span())
        claim = claim_in(
            passage, mention, found["ref"], name, name, found["number"] + _MINIMUM * bool(is_minimum)
        )
        is_declaration = _DECLARING.search(before[-40:]) and not re.match(
            r"\s(?!and|or|for|with)[a-z]", passage.text[found.end() :][:9]
        )
        yield claim if is_declaration else claim._replace(stance=stance.weaker(claim.stance, Stance.EXAMPLE))
    for found in _IMAGE.finditer(passage.text):
        mention = Mention(found[0], Form.PROSE, *found.span())
        yield claim_in(passage, mention, found[0], IMAGE + found[1], found[1], found[2])


def _dates_a_feature(name: str, before: str, text: str, end: int) -> bool:
    """As in "prefer `slices` (Go 1.21+)", which stays true when the project moves on."""
    if _OF_A_FEATURE.match(text, end):
        return True
    if name in TOOLS and before.endswith("("):
        return stance.FILLER in before or not _PART_OF_A_PROJECT.search(before[-40:])
    return text.endswith("+", 0, end) and _HOLDS_IN.search(before[-40:]) is not None


def touched(change: CodeChange) -> set[str]:
    files = [one for one in change.files if one.old and may_declare(basename(one.path))]
    tools = {
        tool
        for one in files
        for tool in TOOLS
        if declares(basename(one.path), tool)
        and len({tuple(declared_in(one.path, text_of(data), tool)) for data in change.contents(one)}) > 1
    }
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


def confirms(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> bool:
    return any(
        _has_agreed(claim, found) for found in scene.once(_declared, claim.name, origin.folder).values()
    )


def judge(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    name = claim.name
    if claim.stance is Stance.DENIES:
        return None
    if name not in TOOLS and not name.startswith(IMAGE) and name not in scene.once(dropped_names):
        return None  # Only history can prove a package's version stale.
    declared = scene.once(_declared, name, origin.folder)
    agrees = partial(_agrees, number_of(claim.detail.rstrip(_MINIMUM)), claim.detail.endswith(_MINIMUM))
    everything = [one for found in declared.values() for one in found]
    if not everything or agrees(everything):
        return None
    loss = scene.past.last_loss(
        list(declared),
        Fact(
            f"version {name} {claim.detail}",
            claim.detail.partition(".")[0].rstrip(_MINIMUM),
            lambda path, data: _has_agreed(claim, declared_in(path, text_of(data), name)),
        ),
    )
    if loss and not scene.dating.was_cited(claim.ref, origin, loss):
        loss = None
    if loss is None and (claim.stance is not Stance.STATES or name not in TOOLS):
        return None
    path = loss.path if loss else next(iter(declared))
    actual = declared[path][0].written
    message = f"`{path}` declares {name.removeprefix(IMAGE)} {actual}, not {claim.detail}"
    # That it works from an older version than the one stated does not make the statement false.
    is_too_old = all(one.number > number_of(claim.detail.rstrip(_MINIMUM)) for one in everything)
    return Problem("wrong-version", error_if(loss is not None or is_too_old), message, loss, actual)


def _declared(scene: RepoFacts, name: str, folder: str) -> dict[str, list[Declared]]:
    """By file: in the nearest folder that declares any, or failing that in all."""
    files = [path for path in scene.once(_files) if declares(basename(path), name)]
    groups = [[path for path in files if folder_of(path) == above] for above in upwards(folder)]
    for group in (*groups, files):
        found = {path: versions for path in group if (versions := declared_in(path, scene.text(path), name))}
        if found:
            return found
    return {}


def _files(scene: RepoFacts) -> list[str]:
    return own_files(scene.files, may_declare)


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


def _has_agreed(claim: Claim, declared: list[Declared]) -> bool:
    stated = number_of(claim.detail.rstrip(_MINIMUM))
    return any(
        _is_same(stated[:2] if claim.detail.endswith(_MINIMUM) else stated, one.number) for one in declared
    )


def _is_same(one: Number, other: Number) -> bool:
    """As far as the shorter goes: 3.12 is 3.12.4."""
    return all(left == right for left, right in zip(one, other, strict=False))
