"""Chooses, for a few new notes in a large store, the settled ones that are worth reading at all."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from curator.relations.note import Note
from curator.relations.shortlist import PairShortlist, family
from curator.relations.terms import term_of

_RAREST = 3
_MOST_HOLDERS = 500
_PAGE = 5000
_LETTERS = bytes(byte if chr(byte).isalpha() and byte < 128 else ord(" ") for byte in range(256)).lower()


def within_reach(settled: Sequence[Note], new: Sequence[Note]) -> list[Note]:
    """Return the settled notes that hold all of a new note's rarest words, and the latest that hold one."""
    letters = [_letters(note) for note in settled]
    rarest = _rarest_words(new, letters)
    holders = _holders(letters, {word for words in rarest for spellings in words for word in spellings})
    chosen: set[int] = set()
    for words in filter(None, rarest):
        having = [set().union(*(holders[spelling] for spelling in spellings)) for spellings in words]
        for indexes in (*having, set.intersection(*having)):
            chosen.update(sorted(indexes)[-_MOST_HOLDERS:])
    # Other scripts have no words to go by.
    if not all(note.content.isascii() for note in new):
        chosen.update(index for index, note in enumerate(settled) if not note.content.isascii())
    return [settled[index] for index in sorted(chosen)]


def _letters(note: Note) -> bytes:
    return note.content.encode(errors="replace").translate(_LETTERS)


def _rarest_words(new: Sequence[Note], letters: list[bytes]) -> list[list[list[bytes]]]:
    """Return each new note's rarest words, each in all the spellings that the settled notes use."""
    counts: Counter[bytes] = Counter()
    for start in range(0, len(letters), _PAGE):
        counts.update(b" ".join(letters[start : start + _PAGE]).split())
    spellings = defaultdict(list)
    for word in counts:
        spellings[family(term_of(word.decode()))].append(word)
    shortlist, rarest = PairShortlist(), []
    for note in new:
        families = sorted(spellings.keys() & set(map(family, shortlist.terms(note.content))))
        words = [spellings[name] for name in families] or [[word] for word in _letters(note).split()]
        rarest.append(sorted(words, key=lambda forms: sum(map(counts.__getitem__, forms)))[:_RAREST])
    return rarest


def _holders(letters: list[bytes], wanted: set[bytes]) -> dict[bytes, list[int]]:
    holders = defaultdict(list)
    for index, text in enumerate(letters):
        for word in wanted.intersection(text.split()):
            holders[word].append(index)
    return holders
