"""Holds a memory as it is compared, and decides whether two of them speak of the same place."""

import posixpath
import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from curator.model.memory import UNASSIGNED_PROJECT
from curator.relations.terms import LIGHT, SCOPES, terms_of
from curator.relations.tokens import normalise, tokenise
from curator.text.rules import WordingRule


class Note(NamedTuple):
    key: int
    content: str
    project_id: int = UNASSIGNED_PROJECT
    title: str | None = None
    file: str | None = None
    scope: str | None = None
    paths: tuple[str, ...] = ()
    tracked: bool = False
    is_living: bool = True
    cluster: int | None = None


class Overlap(Enum):
    SAME = auto()
    PARTIAL = auto()
    """One holds in a part of the other's place, where it may fill in its own details."""
    NONE = auto()


_GENERAL_HEADINGS = terms_of("""
    agent agents.md claude claude.md gemini gemini.md copilot guide guideline guidance instruction memory overview
    general common key quick reference start essential basic critical best practice principle pattern tip gotcha
    setup install build test testing development dependency tooling stack tech workflow process git commit pr
    lint quality check environment config architecture structure working contribute requirement preference
    decision fact constraint misc other learning context information policy
""")
_WARNING_HEADING = WordingRule(
    "warning-heading",
    "The entries under this heading are examples or things not to do, so they are not compared.",
    r"\b(?:don'?ts?|do not|never|avoid|bad|wrong|anti-?patterns?|examples?|before)\b|❌",
    matches=["Common anti-patterns", "❌ Old style"],
    spares=["Conventions"],
)
_SETTINGS_FOLDER = re.compile(r"(?:^|/)(?:\.[\w-]+|memory-bank)(?:/.*)?$")
_ON_DEMAND = re.compile(r"(?:^|/)skill\.md$", re.IGNORECASE)
_EXPLAINED_CODE = re.compile(r"`(?P<code>[^`]+)`(?::| [-–—]) (?P<effect>.+)")


def overlap(one: Note, other: Note, subject: frozenset[str]) -> Overlap:
    """`subject` holds the terms of both texts: a heading that repeats them narrows nothing."""
    if one.scope and other.scope and one.scope.lower() != other.scope.lower():
        return Overlap.NONE
    overlaps = (_of_files(one, other), _of_titles(one, other, subject))
    return max(overlaps, key=lambda found: found.value)


def explain_other_things(one: Note, other: Note) -> bool:
    """Recognise two lines of a list of commands, each with its own command and its own effect."""
    first, second = (_EXPLAINED_CODE.match(note.content) for note in (one, other))
    if first is None or second is None:
        return False
    return first["code"] != second["code"] and first["effect"] != second["effect"]


def _of_files(one: Note, other: Note) -> Overlap:
    if one.file and one.file == other.file:
        return Overlap.SAME
    if any(note.file and _ON_DEMAND.search(note.file) for note in (one, other)):
        return Overlap.NONE
    outer, inner = sorted((_governed_folder(one), _governed_folder(other)), key=len)
    if outer == inner:
        return Overlap.SAME
    return Overlap.PARTIAL if not outer or inner.startswith(outer + "/") else Overlap.NONE


def _governed_folder(note: Note) -> str:
    if note.tracked and note.file:
        return _SETTINGS_FOLDER.sub("", posixpath.dirname(note.file))
    # A path that the text cites is what it talks about, and is compared as a part of it.
    governed = [path.partition("*")[0].lstrip("/") for path in note.paths if path not in note.content]
    return posixpath.commonpath(governed) if governed else ""


def _of_titles(one: Note, other: Note, subject: frozenset[str]) -> Overlap:
    if one.title == other.title:
        return Overlap.SAME
    if any(note.tracked and note.title and _WARNING_HEADING.found_in(note.title) for note in (one, other)):
        return Overlap.NONE
    narrowed = [_narrows(one, other, subject), _narrows(other, one, subject)]
    if all(narrowed):
        return Overlap.NONE
    return Overlap.PARTIAL if any(narrowed) else Overlap.SAME


def _narrows(note: Note, other: Note, subject: frozenset[str]) -> bool:
    title = note.title or ""
    if note.file != other.file and " › " in title:
        title = title.partition(" › ")[2]  # The first heading names the file.
    own = _title_terms(title) - _title_terms(other.title or "") - subject - _GENERAL_HEADINGS
    # A heading sets the topic of what follows. A store's title mostly rewords the text.
    is_heading = note.tracked or (note.file and note.file == other.file)
    return bool(own if is_heading else own & SCOPES)


@lru_cache(maxsize=4096)
def _title_terms(title: str) -> frozenset[str]:
    return frozenset(token.term for token in tokenise(normalise(title)) if token.term) - LIGHT
