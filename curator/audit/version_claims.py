"""Reads the versions that a text states."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.audit.model import Claim, claim_in
from curator.ecosystems.versions import (
    DOTNET,
    DOTNET_SDK,
    IMAGE,
    TOOLS,
)
from curator.language import stance
from curator.language.passage import Form, Mention, Passage
from curator.language.stance import Stance
from curator.text.patterns import lazy
from curator.text.rules import WordingRule

DOTNET_KEY = "net"
"""The word by which the store finds ".NET 8". The key of `net8.0` is `net8`."""

_NUMBER = r"\d{1,4}(?:\.\d{1,4}){0,2}"
_STATED = lazy(
    rf"""(?<![\w/.-])(?P<name>(?:ASP)?\.(?i:net)(?:\sCore)?(?:\sSDK)?|[A-Za-z][A-Za-z-]{{1,30}}(?:\.js|\sCSS)?)
    [*`]{{0,2}}(?:\sversion)?[*`:]{{0,4}}(?:\sis)?
    (?:\s\(?|@|(?=[>≥]))[*`]{{0,2}}(?P<from>>=?\s?|≥\s?)?\^?v?(?P<ref>(?P<number>{_NUMBER})(?:\.x)?(?P<plus>\+)?)
    (?![\w%/]|[.,-]\d|\s?[-–]\s?\d)(?P<later>[*`]{{0,2}}\s\(?(?:or|and)\s(?:later|newer|higher|above|up))?""",
    re.VERBOSE,
)
_IMAGE = lazy(rf"(?<![\w/.:-])([a-z][a-z-]{{1,30}}):({_NUMBER})(?:-[a-z][\w.]*)?(?![\w/:]|\.\d)")
_FRAMEWORK = lazy(r"(?<![\w/\\.-])(net(?:coreapp)?)(\d{1,2})\.\d(?![\w/\\]|\.\d)")
_AT_LEAST = WordingRule(
    "minimum-version",
    "The words before a version make it a minimum.",
    r"minimum|at least|\bmin\b|msrv|oldest",
    matches=["The minimum is ", "You need at least ", "Min. ", "Our MSRV is ", "The oldest we support is "],
    spares=["The admin runs on "],
)
_DECLARING = WordingRule(
    "declared-version",
    "A version opens its sentence, or follows a word that makes it the project's own.",
    r"(?:^|\b(?:requires?|requirements?|use|uses|using|runs? on|needs?|targets?|language|runtime|is|on|with))\W*$",
    matches=["The worker requires ", "- "],
    spares=["Compare against "],
)
_DATED = WordingRule(
    "dated-version",
    "The words before a version say when something happened, which stays true.",
    r"\b(?:verified|tested|checked|since|added|introduced|fixed|before|from|as of)\b[^,;]{0,20}$",
    matches=["This was fixed in "],
    spares=["Once tested, ship it on "],
)
_OF_A_FEATURE = WordingRule(
    "version-of-a-feature",
    "The words after a version make it the one that brought a feature.",
    r"[*`]{0,2}\s(?:[\w-]+\s)?(?:features?|syntax|idioms|improvements|release\snotes)\b",
    matches=[" union syntax"],
    spares=[" or later"],
)
_HOLDS_IN = WordingRule(
    "true-in-a-version",
    "Something is said to hold in a version, and not to be written in it.",
    r"(?<!written)(?<!built)(?<!implemented)(?<!developed)\sin\s[*`]{0,2}$",
    matches=["Loop variables are safe in "],
    spares=["It is written in "],
)
_PART_OF_A_PROJECT = WordingRule(
    "part-with-a-version",
    "A version in brackets follows a part of the project, and so is that part's own.",
    r"""\b(?:(?:back|front)-?end|server|service|app\w*|api|cli|core|sdk|runtime|language|toolchain|stack
    |project|library|package|module|code|image|environment|installed|require\w+|dependenc\w+)s?\W*$""",
    matches=["The backend ("],
    spares=["Prefer generics ("],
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
"""A text such as "API v1" is not about a package that happens to have the name."""
_NUMBERED_BY_MINOR = {"python", "go", "rust"}
_ALIASES = {"nodejs": "node", "golang": "go", "jdk": "java", "msrv": "rust", "tailwind": "tailwindcss"}


class VersionDetail(NamedTuple):
    number: str
    is_minimum: bool = False

    def __str__(self) -> str:
        return f"{self.number}+" if self.is_minimum else self.number


def version_claims(passage: Passage) -> Iterator[Claim[VersionDetail]]:
    if passage.language is not None or not any(map(str.isdigit, passage.text)):
        return
    for found in _STATED.finditer(passage.text):
        name = _tool_named(found)
        before = stance.sentence_before(passage.outline, found.start())
        if _DATED.search(before[-40:]) or (name in _NUMBERED_BY_MINOR and "." not in found["number"]):
            continue
        if name in _NUMBERED_ON_THEIR_OWN or _dates_a_feature(name, before, passage.text, found.end()):
            continue
        is_minimum = found["from"] or found["plus"] or found["later"] or _AT_LEAST.search(before)
        mention = Mention(found["ref"], Form.PROSE, *found.span())
        key = DOTNET_KEY if name in (DOTNET, DOTNET_SDK) else name
        detail = VersionDetail(found["number"], bool(is_minimum))
        claim = claim_in(passage, mention, found["ref"], name, key, detail)
        is_declaration = _DECLARING.search(before[-40:]) and not re.match(
            r"\s(?!and|or|for|with)[a-z]", passage.text[found.end() :][:9]
        )
        yield claim if is_declaration else claim._replace(stance=stance.weaker(claim.stance, Stance.EXAMPLE))
    for found in _FRAMEWORK.finditer(passage.text):
        if not _DATED.search(stance.sentence_before(passage.outline, found.start())[-40:]):
            mention = Mention(found[0], Form.PROSE, *found.span())
            detail = VersionDetail(found[0].removeprefix(found[1]))
            yield claim_in(passage, mention, found[0], DOTNET, found[1] + found[2], detail)
    for found in _IMAGE.finditer(passage.text):
        mention = Mention(found[0], Form.PROSE, *found.span())
        yield claim_in(passage, mention, found[0], IMAGE + found[1], found[1], VersionDetail(found[2]))


def _tool_named(found: re.Match[str]) -> str:
    name = found["name"].lower().removesuffix(".js").replace(" ", "")
    if name == DOTNET or ".net" in name:
        is_the_sdk = name.endswith("sdk") or found.string[found.end() :].lstrip("*` ").startswith("SDK")
        return DOTNET_SDK if is_the_sdk else DOTNET
    return _ALIASES.get(name, name)


def _dates_a_feature(name: str, before: str, text: str, end: int) -> bool:
    """A text such as "prefer `slices` (Go 1.21+)" stays true when the project moves on."""
    if _OF_A_FEATURE.regex.match(text, end):
        return True
    if name in TOOLS and before.endswith("("):
        return stance.FILLER in before or not _PART_OF_A_PROJECT.search(before[-40:])
    return text.endswith("+", 0, end) and _HOLDS_IN.search(before[-40:]) is not None
