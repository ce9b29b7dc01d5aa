"""Relates new notes to each other and to those that are settled already."""

import gc
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from curator.model.memory import GLOBAL_PROJECT, UNASSIGNED_PROJECT, Relation
from curator.relations.judge import is_rewording, judge
from curator.relations.note import Note, Overlap, explain_other_things, overlap
from curator.relations.reach import within_reach
from curator.relations.shortlist import PairShortlist
from curator.relations.statement import parse
from curator.relations.terms import Terms
from curator.relations.tokens import skeleton
from curator.relations.values import Difference
from curator.text.rules import WordingRule

SHARED_PROJECTS = (GLOBAL_PROJECT, UNASSIGNED_PROJECT)
MAX_TEXT_LENGTH = 20_000

_WINDOW = 10
"""Only so many notes under one key are looked at: the latest."""
_SMALL_PROJECT = -1
"""A key that all notes of a small project share."""
_ANY_PROJECT = 0
_MOST_ALTERNATIVES = 3
_MOST_MEMBERS_OPPOSED = 8
_WORDS_OF_A_RULE = 8
_WORTH_NARROWING = 1000
_SETTLED_FOR_EACH_NEW = 200
_REPORT_EVERY = 5000
_DETAILS = (Difference.NUMBER, Difference.PATH, Difference.NAME)
_NOT_A_STATEMENT = WordingRule(
    "not-a-statement",
    "The entry is code, a table row, a heading, a lead-in, an example or a question, so it is not compared.",
    r"""\A[|<{\[#$@✗❌▲]|[{};]\s*\n|\n\s*(?:[#$|]|//|[ ]{2})|[ ]=[ ]
    |[:：][*_]*\Z|\A\S+\Z(?<=[!-~])|\A["“][^"“”]+["”]\Z|[?？]\Z|\ANot \w+ing\s
    |\A\*\*(?:Wh(?:at|en|ere|ich|y)|How|\w{3,}ing) [^*,]+(?<!\.)\*\*\Z
    |\A(?!Use|No|Never|Always|Avoid|Prefer)[A-Z][a-z]+(?: [A-Z][a-z]+){1,3}\Z|\AApplies to |\b[Ss]tep \d+\.?\Z""",
    flags=re.NOFLAG,
    matches=[
        *(
            "| a | b |",
            "go();\nstop()",
            "make\n# then wait",
            "port = 80",
            "Run these:",
            "Setup",
            '"Be brief"',
        ),
        *("Is it tested?", "Not closing files", "**When to split**", "Error Handling"),
        *("Applies to all views", "Then go to step 4."),
    ],
    spares=["Use Tabs", "**Never push to main.**"],
)


class Pair(NamedTuple):
    new: Note
    known: Note
    relation: Relation
    difference: Difference | None = None
    joins: bool = False
    """The new note belongs to the known one's cluster."""


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Nothing here makes cycles, and walking so many live objects again and again would double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def find_pairs(
    new: Sequence[Note], settled: Sequence[Note] = (), progress: Callable[[int], None] = lambda _: None
) -> list[Pair]:
    """Settled notes are not compared with each other. A cluster comes out as a star, not as all its pairs."""
    new = sorted(filter(_is_comparable, new), key=lambda note: note.project_id not in SHARED_PROJECTS)
    if len(settled) > max(_WORTH_NARROWING, _SETTLED_FOR_EACH_NEW * len(new)):
        settled = within_reach(settled, new)
    matcher = _Matcher(list(filter(_is_comparable, settled)), new)
    pairs: list[Pair] = []
    for done, (note, terms) in enumerate(matcher.waiting):
        pairs += matcher.take(note, terms)
        if done % _REPORT_EVERY == _REPORT_EVERY - 1:
            progress(done + 1)
    pairs = _without_series(pairs)
    pairs += list(_for_members(pairs, matcher.members))
    return list({frozenset((pair.new.key, pair.known.key)): pair for pair in pairs}.values())


def _is_comparable(note: Note) -> bool:
    """Code, table rows and lead-ins of a file mean little without what stands around them."""
    if len(note.content) > MAX_TEXT_LENGTH:
        return False
    return not (note.tracked and _NOT_A_STATEMENT.found_in(note.content))


class _Matcher:
    """Files one note of each cluster. The others are its duplicates directly, so nothing is chained."""

    def __init__(self, settled: list[Note], new: list[Note]) -> None:
        self.members: dict[int, list[Note]] = defaultdict(list)
        heads = list(self._heads(settled))
        self._shortlist = PairShortlist()
        sketches = [self._shortlist.terms(note.content) for note in (*heads, *new)]
        self.waiting = list(zip(new, sketches[len(heads) :], strict=True))
        self._shortlist.rank(sketches)
        self._sizes = Counter(note.project_id for note in (*heads, *new))
        self._shared = [project for project in SHARED_PROJECTS if project in self._sizes]
        self._files: dict[int, dict[int, list[tuple[Note, Terms]]]] = defaultdict(dict)
        self._copied: dict[Terms, dict[Hashable, Note]] = {}
        """The heads of large clusters, by the looks of their members: one more like them needs no judging."""
        self._parse = lru_cache(maxsize=10_000)(parse)
        any_new_is_shared = any(note.project_id in SHARED_PROJECTS for note in new)
        for note, terms in zip(heads, sketches, strict=False):
            keys = self._keys(note, terms)
            self._file(note.project_id, note, terms, keys)
            if any_new_is_shared and note.project_id not in SHARED_PROJECTS:
                self._file(_ANY_PROJECT, note, terms, keys)

    def take(self, note: Note, terms: Terms) -> list[Pair]:
        if terms in self._copied and (head := self._copied[terms].get(_likeness(note))):
            return [Pair(note, head, Relation.DUPLICATE, joins=True)]
        keys = self._keys(note, terms)
        filed: list[tuple[Note, Terms]] = []
        own_project = _ANY_PROJECT if note.project_id in SHARED_PROJECTS else note.project_id
        for project in own_project, *self._shared:
            for bucket in filter(None, map(self._files[project].get, keys)):
                filed += bucket[-_WINDOW:]
        others = self._shortlist.likeliest(note, terms, filed) if filed else []
        if not others:
            self._file(note.project_id, note, terms, keys)
            return []
        pairs = self._relate(note, others)
        head = next((pair.known for pair in pairs if pair.joins), None)
        if head:
            self.members[head.key].append(note)
            if len(self.members[head.key]) >= _MOST_MEMBERS_OPPOSED:
                self._copied.setdefault(terms, {})[_likeness(note)] = head
        # A head in the grave or in another project is not there for everything that this note must meet.
        if not (head and head.is_living and head.project_id in (note.project_id, *SHARED_PROJECTS)):
            stand_in = note._replace(cluster=head.cluster or head.key) if head else note
            self._file(note.project_id, stand_in, terms, keys)
        return pairs

    def _heads(self, settled: list[Note]) -> Iterator[Note]:
        first: dict[tuple[int, int, bool], Note] = {}
        for note in settled:
            head = note
            if note.cluster:
                head = first.setdefault((note.cluster, note.project_id, note.is_living), note)
            if head is note:
                yield note
            else:
                self.members[head.key].append(note)

    def _keys(self, note: Note, terms: Terms) -> list[int]:
        keys = self._shortlist.filing_keys(terms)
        return [*keys, _SMALL_PROJECT] if self._sizes[note.project_id] <= _WINDOW else keys

    def _file(self, project: int, note: Note, terms: Terms, keys: list[int]) -> None:
        files, entry = self._files[project], (note, terms)
        for key in keys:
            files.setdefault(key, []).append(entry)

    def _relate(self, note: Note, others: list[Note]) -> list[Pair]:
        pairs = [pair for other in others if (pair := self._pair(note, other))]
        twins = sorted((pair for pair in pairs if pair.joins), key=lambda pair: not pair.known.is_living)
        if not twins:
            return pairs
        # In a large cluster, enough others stand for it against whatever opposes them.
        is_spoken_for = len(self.members[twins[0].known.key]) >= _MOST_MEMBERS_OPPOSED
        kept = [pair for pair in pairs if pair is not twins[0] and not (is_spoken_for and pair.difference)]
        return [twins[0], *(pair._replace(joins=False) for pair in kept)]

    def _pair(self, note: Note, other: Note) -> Pair | None:
        one, two = self._parse(note.content), self._parse(other.content)
        judgement = judge(one, two)
        if judgement is None:
            is_echo = not other.is_living and is_rewording(one, two)
            return Pair(note, other, Relation.DUPLICATE) if is_echo else None
        if judgement.difference and not other.is_living:
            return None
        if judgement.difference and explain_other_things(note, other):
            return None
        pair = Pair(note, other, judgement.relation, judgement.difference, joins=not judgement.difference)
        return pair if _holds(pair, overlap(note, other, one.terms | two.terms)) else None


def _likeness(note: Note) -> Hashable:
    place = note.project_id, note.title, note.file, note.scope, note.paths, note.tracked
    return skeleton(note.content), place


def _holds(pair: Pair, shared_place: Overlap) -> bool:
    if shared_place is not Overlap.PARTIAL:
        return shared_place is Overlap.SAME
    if pair.difference:
        return pair.difference not in _DETAILS
    # A short step may well recur in two procedures of a manual.
    if pair.new.tracked and pair.known.tracked:
        return len(pair.new.content.split()) >= _WORDS_OF_A_RULE
    return True


def _without_series(pairs: list[Pair]) -> list[Pair]:
    """A text with many variants in one number, path or name is a form that was filled in many times."""
    variants = Counter(
        note.key for pair in pairs if pair.difference in _DETAILS for note in (pair.new, pair.known)
    )
    return [
        pair
        for pair in pairs
        if pair.difference not in _DETAILS
        or max(variants[pair.new.key], variants[pair.known.key]) <= _MOST_ALTERNATIVES
    ]


def _for_members(pairs: list[Pair], members: dict[int, list[Note]]) -> Iterator[Pair]:
    """A contradiction must outlast the burial of the one note that stood for its cluster."""
    for pair in pairs:
        if pair.difference:
            for member in members[pair.new.key][:_MOST_MEMBERS_OPPOSED]:
                yield pair._replace(new=member)
            for member in members[pair.known.key][:_MOST_MEMBERS_OPPOSED]:
                yield pair._replace(known=member)
