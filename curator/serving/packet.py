"""Builds the packet, which holds as much of what matters most as fits a budget."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from curator.language.paths import paths_in
from curator.meaning import Meaning
from curator.model.finding import Finding
from curator.repo.state import State
from curator.serving import render
from curator.serving.items import Item, Serving
from curator.serving.ranking import PathsInHand, Ranked, Section, rank, relative_paths
from curator.store.serving import Outline
from curator.text.display import count, one_line
from curator.text.tokens import estimate_tokens
from curator.workspace import Workspace

DEFAULT_TOKENS = 4000
MAX_LINES = 200
MAX_BYTES = 25_000

_GUIDE = (
    "Approved by a person, or from this repository's instruction files. "
    "For one in full, use memcurate's `get` tool or `memcurate show ID`."
)
_MOST = {Section.LESSONS: 12, Section.WITHHELD: 12}
_MOST_TRACKED_FOR_PATHS = 20
_MOST_TRACKED_FOR_TASK = 5
_SURE_BY_MEANING = 0.4
_LONGEST_IN_FULL = 1500
_SHARE_IN_FULL = 0.75
"""Whole memories get this share of the budget. The rest is kept for headlines."""
_FRAME_TOKENS = 35
"""An item's id and provenance take about this many tokens."""
_SMALLEST_AUDIT = 8
_MOST_AUDIT_ROUNDS = 25
_MOST_MATCHES = 300
_TASK_LENGTH = 10_000


class Size(NamedTuple):
    tokens: int
    lines: int
    bytes: int

    @classmethod
    def of(cls, text: str) -> "Size":
        """Measure a text with its line break. It is counted at no less than one token for four characters."""
        tokens = max(estimate_tokens(text) + 1, len(text) // 4 + 1)
        return cls(tokens, text.count("\n") + 1, len(text.encode()) + 1)


@dataclass(slots=True)
class Packet:
    project: str
    state: State
    problems: list[Finding]
    """These findings name the shared files that could not be read."""
    sections: dict[Section, list[Item]] = field(default_factory=lambda: {one: [] for one in Section})
    omitted: int = 0
    text: str = ""
    has_repository: bool = True

    @property
    def is_empty(self) -> bool:
        return not any(self.sections.values())

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)

    def as_json(self) -> dict[str, Any]:
        served = [section for section in Section if section is not Section.WITHHELD]
        return {
            "project": self.project,
            "revision": self.state.head,
            "branch": self.state.branch if self.has_repository else None,
            "dirty": bool(self.state.changed),
            "memories": [
                render.as_json(item) | {"section": section.name.lower()}
                for section in served
                for item in self.sections[section]
            ],
            "withheld": list(map(render.as_json, self.sections[Section.WITHHELD])),
            "omitted": self.omitted,
            "tokens": self.tokens,
        }


def build_packet(
    workspace: Workspace,
    task: str = "",
    paths: Sequence[str] = (),
    budget: int | None = None,
    *,
    max_bytes: int = MAX_BYTES,
    is_loaded: Callable[[str], bool] | None = None,
    by_meaning: bool = True,
) -> Packet:
    """`budget` is in tokens, and lifts the other limits. `is_loaded` tells the texts that the agent has already.

    Without `paths`, the uncommitted files are the paths in hand; those that the task names always are.
    With `by_meaning`, an installed embedding model helps to match the task.
    """
    room = Size(DEFAULT_TOKENS, MAX_LINES, max_bytes)
    if budget is not None:
        room = Size(budget, sys.maxsize, sys.maxsize)
    meaning = Meaning.open(workspace) if by_meaning else None

    def fill() -> Packet:
        ranked = _distinct(_ranked(serving, task[:_TASK_LENGTH], paths, meaning), is_loaded)
        packet = Packet(workspace.project.name, serving.state, serving.problems)
        packet.has_repository = workspace.has_repository
        filler = _Filler(packet, room, len(ranked))
        for item, section in _judged(serving, _with_few_tracked(ranked), filler):
            if not filler.place(item, section):
                break
        return filler.finish()

    with Serving(workspace) as serving:
        return serving.undisturbed(fill)


def _ranked(serving: Serving, task: str, paths: Sequence[str], meaning: Meaning | None) -> list[Ranked]:
    workspace = serving.workspace
    named = relative_paths(workspace.repo.root, [*paths, *paths_in(task)])
    in_hand = PathsInHand([*named, *(() if paths else serving.state.changed)])
    matches = serving.matches(task, _MOST_MATCHES, meaning)

    def helps(one: Outline) -> bool:
        """A client loads its own instruction files, so a line of another's needs a reason to be given."""
        if not one.tracked or one.pinned or in_hand.governed_by(one):
            return True
        if one.key not in matches:
            return False
        is_sure = meaning is not None and matches[one.key] >= _SURE_BY_MEANING
        return is_sure or not _terms_of(task).isdisjoint(_terms_of(one.content))

    return rank(list(filter(helps, serving.servable.outlines())), in_hand, matches, workspace.now())


@lru_cache(maxsize=2)
def _terms_of(text: str) -> frozenset[str]:
    """The full-text index also matches words such as "the", which these leave out."""
    from curator.relations.tokens import normalise, tokenise  # Imported late: most packets have no task.

    return frozenset(token.term for token in tokenise(normalise(text)) if token.term)


def _distinct(ranked: list[Ranked], is_loaded: Callable[[str], bool] | None) -> list[Ranked]:
    """A text that stands both in the store and in a tracked file, or in two files, is given once."""
    first: dict[str, Ranked] = {}
    for one in ranked:
        first.setdefault(one.outline.content, one)
    return [one for text, one in first.items() if not (is_loaded and is_loaded(text))]


def _with_few_tracked(ranked: list[Ranked]) -> list[Ranked]:
    """A repository can have hundreds of entries, which would fill every packet to its limit."""
    for_paths = [one.outline.key for one in ranked if one.outline.tracked and one.section is Section.PATHS]
    for_task = [one.outline.key for one in ranked if one.outline.tracked and one.section is Section.HEADLINES]
    surplus = {*for_paths[_MOST_TRACKED_FOR_PATHS:], *for_task[_MOST_TRACKED_FOR_TASK:]}
    return [one for one in ranked if one.outline.key not in surplus]


def _judged(serving: Serving, ranked: list[Ranked], filler: "_Filler") -> Iterator[tuple[Item, Section]]:
    """Yield the audited items in order, auditing no more at a time than could still fit."""
    waiting = iter(ranked)
    for _ in range(_MOST_AUDIT_ROUNDS):
        sections, room = {}, filler.room.tokens
        for one in waiting:
            sections[one.outline.key] = one.section
            room -= _FRAME_TOKENS + min(len(one.outline.content), render.HEADLINE_LENGTH) // 4
            if room < 0 and len(sections) >= _SMALLEST_AUDIT:
                break
        if not sections:
            return
        yield from ((item, sections[item.memory.key]) for item in serving.items(list(sections)))


class _Filler:
    """This takes items best first, and prints them by section."""

    def __init__(self, packet: Packet, room: Size, available: int) -> None:
        self.packet = packet
        self.room = room
        self._available = available
        self._kept_for_headlines = Size(*(int(limit * (1 - _SHARE_IN_FULL)) for limit in room))
        self._lines: dict[Section, list[str]] = {section: [] for section in Section}
        self._unnamed = 0
        self._opening = [_opening(packet)]
        self._take(self._opening[0], force=True)
        self._has_footer = self._take(_footer(available, available))
        if available and room.tokens >= 8 * Size.of(_GUIDE).tokens and self._take(_GUIDE):
            self._opening.append(_GUIDE)

    def place(self, item: Item, section: Section) -> bool:
        """Add an item in full or as a headline. Return False once the packet is full."""
        if item.withheld:
            if not self._add(item, Section.WITHHELD, render.withheld_line(item)):
                self._unnamed += 1
            return True
        is_pinned, is_short = section is Section.PINNED, len(item.memory.content) <= _LONGEST_IN_FULL
        in_full = is_pinned or (is_short and section is not Section.HEADLINES)
        # Only a short, pinned memory may use the room that is kept for headlines.
        leave_headline_room = not (is_pinned and is_short)
        if in_full and self._add(
            item, section, render.in_full(item), leave_headline_room=leave_headline_room
        ):
            return True
        return self._add(item, section if is_pinned else Section.HEADLINES, render.headline(item))

    def finish(self) -> Packet:
        packet = self.packet
        packet.omitted = self._available - sum(map(len, packet.sections.values()))
        lines = list(self._opening)
        for section, items in self._lines.items():
            if items:
                lines += [_heading(section), *items]
        if self._has_footer and packet.omitted:
            lines.append(_footer(packet.omitted, self._unnamed))
        elif self._has_footer and not self._available:
            lines.append("No approved memories apply here.")
        packet.text = "\n".join(lines) + "\n"
        return packet

    def _add(self, item: Item, section: Section, line: str, *, leave_headline_room: bool = False) -> bool:
        lines = self._lines[section]
        if len(lines) == _MOST.get(section):
            return False
        if not self._take(
            line if lines else f"{_heading(section)}\n{line}", leave_headline_room=leave_headline_room
        ):
            return False
        lines.append(line)
        self.packet.sections[section].append(item)
        return True

    def _take(self, text: str, *, leave_headline_room: bool = False, force: bool = False) -> bool:
        left = Size(*(limit - used for limit, used in zip(self.room, Size.of(text), strict=True)))
        floor = self._kept_for_headlines if leave_headline_room else Size(0, 0, 0)
        fits = all(rest >= least for rest, least in zip(left, floor, strict=True))
        if fits or force:
            self.room = left
        return fits


def _opening(packet: Packet) -> str:
    if not packet.has_repository:
        return "# Personal memory"
    state = packet.state
    revision = f"revision {state.head[:12]}" if state.head else "no revision yet"
    branch = f" on {one_line(state.branch, 60)}" if state.branch else ""
    tree = f"dirty tree ({count(len(state.changed), 'file')})" if state.changed else "clean tree"
    return f"# Memory of {one_line(packet.project, 60)}: {revision}{branch}, {tree}"


def _heading(section: Section) -> str:
    return f"\n## {section.value}"


def _footer(omitted: int, withheld: int) -> str:
    of_them = f", {withheld:,} of them withheld" if withheld else ""
    return f"\n{omitted:,} more{of_them}: use `recall`."
