"""Which pairs are worth judging. Texts are filed under their rarest terms, so the work grows linearly."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import chain, combinations

from rapidfuzz import fuzz

from curator.audit.relations.note import Note
from curator.audit.relations.terms import LIGHT, RIVALRIES, rivalries_of, term_of
from curator.audit.relations.tokens import Kind, chunk_tokens, normalise, split_reason

Terms = frozenset[str]

_RAREST = 3
_MOST_DIFFERING = 4
_MOST_JUDGED = 4
_SERIES = 6
"""So many texts that each swap a word for another are filled-in forms, and no one's disagreement."""
_NO_RANK = 1 << 60
_LETTERS = bytes(byte if chr(byte).isalpha() and byte < 128 else ord(" ") for byte in range(256)).lower()
_RIVALS = frozenset(RIVALRIES)


class Sketcher:
    """Gives each text's terms, without the grammar that takes time to read."""

    def __init__(self) -> None:
        self._chunks = _ChunkTerms()

    def terms(self, text: str) -> Terms:
        claim, _ = split_reason(normalise(text))
        return frozenset(chain.from_iterable(map(self._chunks.__getitem__, claim.split())))

    def ranks(self, sketches: Iterable[Terms]) -> dict[str, int]:
        """A number for each term, lowest for the rarest. Rivals share one, so that they meet."""
        counts = Counter(chain.from_iterable(sketches))
        families: Counter[str] = Counter()
        for term, count in counts.items():
            if term not in self._chunks.values_seen:
                families[_family(term)] += count
        shared = [family for family, count in families.items() if count > 1]
        rank_of = {
            family: rank for rank, family in enumerate(sorted(shared, key=lambda one: (families[one], one)))
        }
        return {term: rank_of.get(_family(term), _NO_RANK) for term in counts}


class _ChunkTerms(dict[str, tuple[str, ...]]):
    def __init__(self) -> None:
        self.values_seen: set[str] = set()

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        terms = []
        for kind, _, term, _ in chunk_tokens(chunk):
            if term and term not in LIGHT:
                terms.append(term)
                if kind is not Kind.WORD:
                    self.values_seen.add(term)
        found = self[chunk] = tuple(terms)
        return found


def filing_keys(terms: Terms, ranks: dict[str, int]) -> list[Hashable]:
    """Two texts share a key when their rarest terms differ by no more than one on each side."""
    rivals = terms & _RIVALS
    subject = terms - _purposes(rivals) if rivals else terms
    found = set(map(ranks.__getitem__, subject))
    found.discard(_NO_RANK)
    rarest = sorted(found)[:_RAREST]
    keys: list[Hashable] = [terms, *combinations(rarest, 2)]
    return keys + list(rarest) if len(rarest) < _RAREST else keys


def likeliest(note: Note, terms: Terms, filed: Iterable[tuple[Note, Terms]]) -> list[Note]:
    """The few among the notes filed beside this one that differ little enough from it."""
    limit = _MOST_DIFFERING + len(terms) // 8
    near = {other.key: (other, found) for other, found in filed if len(terms ^ found) <= limit}
    if len(near) >= _SERIES:
        near = {
            key: (other, found)
            for key, (other, found) in near.items()
            if terms <= found or found <= terms or (terms ^ found) <= _RIVALS
        }
    if len(near) <= _MOST_JUDGED:
        return [other for other, _ in near.values()]
    ranked = sorted(
        near.values(),
        key=lambda pair: (len(terms ^ pair[1]), -fuzz.ratio(note.content[:300], pair[0].content[:300])),
    )
    return [other for other, _ in ranked[:_MOST_JUDGED]]


def within_reach(settled: Sequence[Note], new: Sequence[Note]) -> list[Note]:
    """Those of many settled notes that share a rare word with one of a few new ones."""
    words = [note.content.encode(errors="replace").translate(_LETTERS) for note in settled]
    counts: Counter[bytes] = Counter()
    for start in range(0, len(words), 5000):
        counts.update(b" ".join(words[start : start + 5000]).split())
    spellings: dict[str, list[bytes]] = {}
    for word in counts:
        spellings.setdefault(_family(term_of(word.decode())), []).append(word)
    sketcher, wanted = Sketcher(), set()
    for note in new:
        known = [
            spellings[family]
            for family in set(map(_family, sketcher.terms(note.content)))
            if family in spellings
        ]
        known.sort(key=lambda forms: sum(map(counts.__getitem__, forms)))
        wanted.update(*known[:_RAREST] or [note.content.encode(errors="replace").translate(_LETTERS).split()])
    any_foreign = not all(note.content.isascii() for note in new)
    return [
        note
        for note, own in zip(settled, words, strict=True)
        if not wanted.isdisjoint(own.split()) or (any_foreign and not note.content.isascii())
    ]


def _purposes(rivals: Terms) -> set[str]:
    return {term for rival in rivals for rivalry in rivalries_of(rival) for term in rivalry.purpose} - rivals


def _family(term: str) -> str:
    return _families().get(term, term)


@cache
def _families() -> dict[str, str]:
    """One name for all terms that are linked by rivalries."""
    members: dict[object, list[str]] = {}
    for term, rivalries in RIVALRIES.items():
        for rivalry in rivalries:
            members.setdefault(rivalry, []).append(term)
    names: dict[str, str] = {}
    for first in sorted(RIVALRIES):
        waiting = [first]
        while waiting:
            if (term := waiting.pop()) not in names:
                names[term] = first
                waiting += chain.from_iterable(members[rivalry] for rivalry in RIVALRIES[term])
    return names
