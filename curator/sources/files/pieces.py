"""A file as a row of pieces, such as lines, from which some are cut and later put back in their place.

What was cut earlier is laid back in as hidden pieces before anything else is done. Every cut therefore
describes its place in the same whole file, and cuts can be undone in any order.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NotRequired, TypedDict

_CONTEXT = 3
_NEAR = 20


class Cut(TypedDict):
    at: int
    texts: list[str]
    before: list[int]
    """Checksums of the neighbours, nearest first. Their text is not ours to keep."""
    after: list[int]
    fillers: NotRequired[list[list[str]]]
    """What may stand in its place meanwhile."""


@dataclass(eq=False, slots=True)
class Piece:
    text: str
    shown: str
    """What is written for it: nothing once it is cut."""


class Pieces:
    def __init__(self, texts: Iterable[str], cuts: Iterable[Cut] = ()) -> None:
        self.present = [Piece(text, text) for text in texts]
        """The pieces that the file holds now."""
        self.all = list(self.present)
        self.hidden: dict[Piece, Cut] = {}
        """Each cut that is still out, under its first piece."""
        self.displaced: set[Piece] = set()
        """The first pieces of cuts whose surroundings have changed."""
        self._sums = [_checksum(piece.text) for piece in self.all]
        self._known_sums = set(self._sums)
        self._firsts: dict[tuple[object, ...], Piece] = {}
        drift = 0
        for cut in sorted(cuts, key=lambda cut: cut["at"]):
            if _identity(cut) not in self._firsts:
                drift = self._lay_in(cut, cut["at"] + drift) - cut["at"]
        self._positions = {piece: position for position, piece in enumerate(self.all)}

    def position(self, piece: Piece) -> int:
        return self._positions[piece]

    def describe(self, start: int, end: int) -> Cut:
        return Cut(
            at=start,
            texts=[piece.text for piece in self.all[start:end]],
            before=self._sums[max(0, start - _CONTEXT) : start][::-1],
            after=self._sums[end : end + _CONTEXT],
        )

    def show(self, start: int, end: int, text: str) -> None:
        """Write `text` in place of these pieces."""
        for piece in self.all[start:end]:
            piece.shown = ""
        self.all[start].shown = text

    def cut(self, start: int, end: int) -> Cut:
        self.show(start, end, "")
        cut = self.hidden[self.all[start]] = self.describe(start, end)
        return cut

    def put_back(self, cut: Cut) -> Piece:
        """`cut` is one of those given at the start. Returns its first piece."""
        first = self._firsts[_identity(cut)]
        start = self.position(first)
        for piece in self.all[start : start + len(cut["texts"])]:
            piece.shown = piece.text
        self.hidden.pop(first, None)
        return first

    def shown(self) -> list[str]:
        return [piece.shown for piece in self.all if piece.shown]

    def _lay_in(self, cut: Cut, expected: int) -> int:
        pieces = [Piece(text, "") for text in cut["texts"]]
        start = expected
        if not self._fits(cut, start):
            places = sorted(self._likely_places(cut, expected))
            start = max(places, key=lambda place: (self._likeness(cut, place), -abs(place - expected)))
            self.displaced.add(pieces[0])
        filler = next((filler for filler in cut.get("fillers", []) if self._stands_at(filler, start)), [])
        pieces[0].shown = "".join(filler)
        self.all[start : start + len(filler)] = pieces
        self._sums[start : start + len(filler)] = map(_checksum, cut["texts"])
        self._known_sums.update(self._sums[start : start + len(pieces)])
        self.hidden[pieces[0]] = cut
        self._firsts[_identity(cut)] = pieces[0]
        return start

    def _fits(self, cut: Cut, place: int) -> bool:
        before = self._sums[max(0, place - _CONTEXT) : place][::-1]
        return 0 <= place <= len(self.all) and before == cut["before"]

    def _likely_places(self, cut: Cut, expected: int) -> set[int]:
        """Those near where it stood, and those beside one of its old neighbours."""
        near = max(0, min(expected, len(self.all)))
        places = set(range(near - _NEAR, near + _NEAR + 1))
        for distance, checksum in enumerate(cut["before"], 1):
            places.update(position + distance for position in self._positions_of(checksum))
        for distance, checksum in enumerate(cut["after"]):
            places.update(position - distance for position in self._positions_of(checksum))
        return {place for place in places if 0 <= place <= len(self.all)}

    def _positions_of(self, checksum: int) -> Iterator[int]:
        """None for a blank piece, which says nothing of where it is."""
        position = -1
        with suppress(ValueError):
            while checksum and checksum in self._known_sums:
                position = self._sums.index(checksum, position + 1)
                yield position

    def _likeness(self, cut: Cut, place: int) -> float:
        """Near neighbours count most, blank ones least, and those above more than those below."""
        score = 0.0
        above = self._sums[max(0, place - _CONTEXT) : place][::-1]
        below = self._sums[place : place + _CONTEXT]
        for weight, wanted, found in (1.5, cut["before"], above), (1.0, cut["after"], below):
            for distance, (one, other) in enumerate(zip(wanted, found, strict=False), 1):
                if one == other:
                    score += weight / distance * (1 if one else 0.1)
        return score

    def _stands_at(self, filler: Sequence[str], place: int) -> bool:
        return [piece.shown for piece in self.all[place : place + len(filler)]] == filler


def _checksum(text: str) -> int:
    return zlib.crc32(text.strip().encode(errors="replace"))


def _identity(cut: Cut) -> tuple[object, ...]:
    return (cut["at"], *cut["texts"])
