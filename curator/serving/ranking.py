"""Ranks memories by how much they matter to the work in hand. The same store and checkout give the same order."""

import json
import posixpath
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from curator.model.memory import GLOBAL_PROJECT, Confidence, MemoryType
from curator.store.serving import Outline
from curator.text.globs import covers, is_glob

_PATH_WEIGHT = 16.0
_MATCH_WEIGHT = 12.0
_RECENCY_WEIGHT = 5.0
_PROJECT_WEIGHT = 1.0
_TRACKED_SHARE = 0.25
"""An agent can read an instruction file for itself, so its entries give way to stored memories."""
_TYPE_WEIGHTS: dict[str, float] = {
    MemoryType.CONSTRAINT: 2.0,
    MemoryType.DECISION: 1.6,
    MemoryType.PREFERENCE: 1.4,
    MemoryType.PROCEDURE: 1.2,
    MemoryType.BUG: 1.2,
    MemoryType.FACT: 0.8,
}
_CONFIDENCE_WEIGHTS: dict[str, float] = {Confidence.HIGH: 1.0, Confidence.MEDIUM: 0.5}
_HALF_LIFE_DAYS = 7
_LESSON_TYPES = {MemoryType.CONSTRAINT, MemoryType.BUG, MemoryType.PROCEDURE, MemoryType.PREFERENCE}
_LESSON_DAYS = 30
_EPOCH_JULIAN_DAY = 2440587.5
_MOST_PATHS = 200


class Section(Enum):
    """The sections come in this order, and each value is a heading."""

    PINNED = "Pinned"
    PATHS = "For the paths in hand"
    LESSONS = "Recent lessons"
    HEADLINES = "Headlines"
    WITHHELD = "Withheld: do not rely on these, and ask the user rather than guess"


class Ranked(NamedTuple):
    outline: Outline
    section: Section


class PathsInHand:
    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = list(dict.fromkeys(paths))[:_MOST_PATHS]
        self._own = set(self.paths)
        self._with_folders = {folder for path in self.paths for folder in _upwards(path)}
        self._answers: dict[str, bool] = {"[]": False}

    def governed_by(self, outline: Outline) -> bool:
        return self._touch(outline.paths) or self._touch(outline.review_when)

    def _touch(self, stored: str) -> bool:
        """Tell whether a stored list of paths and globs has one that is, holds or lies in a path in hand."""
        if stored not in self._answers:
            self._answers[stored] = bool(self.paths) and any(map(self._touch_one, json.loads(stored)))
        return self._answers[stored]

    def _touch_one(self, pattern: str) -> bool:
        pattern = pattern.removeprefix("./").strip("/")
        if pattern in self._with_folders or not self._own.isdisjoint(_upwards(pattern)):
            return True
        return is_glob(pattern) and any(covers(pattern, path) for path in self.paths)


def rank(
    outlines: Sequence[Outline], in_hand: PathsInHand, matches: Mapping[int, float], at: datetime
) -> list[Ranked]:
    """Put the best first, and the pinned before all others."""
    today = at.timestamp() / 86400 + _EPOCH_JULIAN_DAY
    best_match = max(matches.values(), default=0.0) or 1.0
    # Age counts from the latest approval and not from now, so that time alone never reorders a packet.
    latest = max((one.day for one in outlines if not one.tracked), default=0.0)
    scored = []
    for one in outlines:
        governs = in_hand.governed_by(one)
        bearing = _PATH_WEIGHT * governs + _MATCH_WEIGHT * matches.get(one.key, 0.0) / best_match
        if one.tracked and not (bearing or one.pinned) and _is_nested(one.file or ""):
            continue  # A subfolder's instructions count only where they bear.
        score = bearing * (_TRACKED_SHARE if one.tracked else 1.0)
        score += _TYPE_WEIGHTS.get(one.type, 0.0)
        score += _CONFIDENCE_WEIGHTS.get(one.confidence, 0.0)
        if one.project_id != GLOBAL_PROJECT:
            score += _PROJECT_WEIGHT
        if not one.tracked:
            score += _RECENCY_WEIGHT * 0.5 ** ((latest - one.day) / _HALF_LIFE_DAYS)
        # A tracked entry's key depends on when it was first read, so its id breaks a tie instead.
        newest_first = 0 if one.tracked else -one.key
        scored.append((not one.pinned, -score, newest_first, one.id, governs, one))
    scored.sort()
    return [Ranked(one, _section(one, governs, today)) for *_, governs, one in scored]


def relative_paths(root: Path, paths: Iterable[str]) -> list[str]:
    """Spell paths as memories name them, and leave out those outside the repository."""
    names = []
    for path in paths:
        if "\0" in path or not path.strip():
            continue
        resolved = str(Path(path).resolve()) if Path(path).is_absolute() else path
        name = posixpath.normpath(resolved.replace("\\", "/")).removeprefix(f"{root.as_posix()}/")
        is_outside = name.startswith("../") or Path(name).is_absolute()
        if name != "." and not is_outside:
            names.append(name)
    return names


def _section(outline: Outline, governs: bool, today: float) -> Section:
    if outline.pinned:
        return Section.PINNED
    if governs:
        return Section.PATHS
    is_lesson = outline.type in _LESSON_TYPES and not outline.tracked and today - outline.day <= _LESSON_DAYS
    return Section.LESSONS if is_lesson else Section.HEADLINES


def _is_nested(file: str) -> bool:
    return "/" in file and not file.startswith(".")


def _upwards(path: str) -> Iterable[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]
