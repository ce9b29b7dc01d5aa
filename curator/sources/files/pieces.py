"""A file as a row of pieces, such as lines, from which some are cut and later put back in their place.

What was cut earlier is laid back in as hidden pieces before anything else is done. Every cut therefore
describes its place in the same whole file, and cuts can be undone in any order.

A cut's place lies between its anchors: the nearest pieces above and below it that are not blank. If they no
longer stand next to each other, somebody has edited the place, and the cut is not put back.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NotRequired, TypedDict

from curator.sources.base import PlaceEditedError
from curator.text.redaction import has_mask, redact

_CONTEXT = 3
_BLANK = 0
"""The checksum of a piece that holds only white space."""

Side = Literal["before", "after"]
SIDES: tuple[Side, ...] = ("before", "after")
OtherTexts = Callable[[str, Side], Iterable[str]]
"""Gives the other texts by which a piece is known as an anchor on that side, such as the wording that it replaced."""


class Cut(TypedDict):
    at: int
    texts: list[str]
    before: list[int]
    """Checksums of the neighbours, nearest first. Their text is not ours to keep."""
    after: list[int]
    aliases: NotRequired[dict[str, list[int]]]
    """For each side, the checksums of the other texts by which its anchor was known."""
    fillers: NotRequired[list[list[str]]]
    """What may stand in its place meanwhile."""


class _Fit(IntEnum):
    """How much of a cut's neighbourhood must be found at a place, from the most to the least."""

    ALL_ABOVE = 1
    BOTH_ANCHORS = 2
    UPPER_ANCHOR = 3


@dataclass(eq=False, slots=True)
class Piece:
    text: str
    shown: str
    """What is written for it, which is nothing once it is cut."""


class Pieces:
    def __init__(
        self, texts: Iterable[str], cuts: Iterable[Cut] = (), other_texts: OtherTexts = lambda *_: ()
    ) -> None:
        self.present = [Piece(text, text) for text in texts]
        """The pieces that the file holds now."""
        self.all = list(self.present)
        self.hidden: dict[Piece, Cut] = {}
        """Each cut that is still out, under its first piece."""
        self._other_texts = other_texts
        self._known_as: defaultdict[tuple[int, Side], set[int]] = defaultdict(set)
        """For each anchor's checksum and side, the checksums of the pieces that answer to it."""
        self._sums = [self._register(piece.text) for piece in self.all]
        self._firsts: dict[tuple[object, ...], Piece] = {}
        self._lay_in_all(cuts)
        self._positions = {piece: position for position, piece in enumerate(self.all)}
        self._edited = self._cuts_with_edited_places()

    def position(self, piece: Piece) -> int:
        return self._positions[piece]

    def describe(self, start: int, end: int) -> Cut:
        above, below = self._anchor_at(start - 1, -1), self._anchor_at(end, 1)
        top = max(0, min(above, start - _CONTEXT))
        return Cut(
            at=start,
            texts=[piece.text for piece in self.all[start:end]],
            before=self._sums[top:start][::-1],
            after=self._sums[end : max(below + 1, end + _CONTEXT)],
            aliases={"before": self._aliases(above, "before"), "after": self._aliases(below, "after")},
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

    def holds(self, cut: Cut) -> bool:
        """Whether this cut was given at the start and has been laid in."""
        return _identity(cut) in self._firsts

    def place_of(self, cut: Cut) -> tuple[int, int]:
        """Return the bounds of one of the cuts given at the start, or raise PlaceEditedError."""
        first = self._firsts.get(_identity(cut))
        if first is None or first in self._edited:
            raise PlaceEditedError
        return self.position(first), self.position(first) + len(cut["texts"])

    def put_back(self, cut: Cut) -> Piece:
        """Show the cut's pieces again, and return the first of them."""
        start, end = self.place_of(cut)
        for piece in self.all[start:end]:
            piece.shown = piece.text
        self.hidden.pop(self.all[start], None)
        return self.all[start]

    def shown(self) -> list[str]:
        return [piece.shown for piece in self.all if piece.shown]

    def likeness(self, cut: Cut, start: int, end: int) -> int:
        """Count the cut's neighbours that stand around these bounds as they stood around it."""
        above = zip(cut["before"], self._sums[max(0, start - _CONTEXT) : start][::-1], strict=False)
        below = zip(cut["after"], self._sums[end : end + _CONTEXT], strict=False)
        return sum(old == new != _BLANK for old, new in [*above, *below])

    def _lay_in_all(self, cuts: Iterable[Cut]) -> None:
        """A cut's anchor may itself be cut, so this goes round until no further cut finds its place."""
        waiting = sorted({_identity(cut): cut for cut in cuts}.values(), key=lambda cut: cut["at"])
        for cut in waiting:
            for text in cut["texts"]:
                self._register(text)
        # The clear matches go first, since a line such as a code fence can pass for another cut's anchor.
        fit = _Fit.ALL_ABOVE
        while waiting:
            drift, left = 0, []
            for cut in waiting:
                start = self._find_place(cut, cut["at"] + drift, waiting, fit)
                if start is None:
                    left.append(cut)
                else:
                    self._lay_in(cut, start)
                    drift = start - cut["at"]
            if len(left) < len(waiting):
                fit = _Fit.ALL_ABOVE
            elif fit is _Fit.UPPER_ANCHOR:
                return
            else:
                fit = _Fit(fit + 1)
            waiting = left

    def _find_place(self, cut: Cut, expected: int, others: list[Cut], fit: _Fit) -> int | None:
        if not any(cut["before"]):
            return self._place_without_anchor_above(cut, expected, others)
        if self._has_all_above(cut, expected):
            return expected
        places = [
            self._past_blanks(position + 1, _blanks(cut["before"]))
            for position in self._anchor_positions(cut, "before")
        ]
        if fit is _Fit.ALL_ABOVE:
            places = [place for place in places if self._has_all_above(cut, place)]
        elif fit is _Fit.BOTH_ANCHORS:
            places = [place for place in places if self._has_lower_anchor(cut, place, others)]
        return self._best(cut, places)

    def _has_lower_anchor(self, cut: Cut, place: int, others: list[Cut]) -> bool:
        """Whether the cut's lower anchor follows this place or, while that is out too, the anchor below it."""
        position = self._anchor_at(self._past_filler(cut, place), 1)
        below = self._sums[position] if position < len(self.all) else None
        following, waiting = [cut], [other for other in others if other is not cut]
        while following:
            sums = {one for each in following for one in self._anchor_sums(each, "after")}
            ended_the_file = any(not any(each["after"]) for each in following)
            if below in sums or (below is None and ended_the_file):
                return True
            following = [other for other in waiting if _first_sum(other) in sums and not self.holds(other)]
            waiting = [other for other in waiting if _first_sum(other) not in sums]
        return False

    def _place_without_anchor_above(self, cut: Cut, expected: int, others: list[Cut]) -> int | None:
        """A cut from the top of the file returns above what followed it, even if the file has a new top."""
        if len(cut["before"]) >= _CONTEXT and self._has_all_above(cut, expected):
            return expected
        top = self._past_blanks(0, len(cut["before"]))
        run = [cut]
        for other in others:
            if not self.holds(other) and _follows(other, run[-1]):
                run.append(other)
        last = run[-1]
        fillers = {text for one in run for filler in one.get("fillers", []) for text in filler}
        texts = (n for n, piece in enumerate(self.all) if piece.text.strip() and piece.text not in fillers)
        first_text = next(texts, len(self.all))
        anchors = list(self._anchor_positions(last, "after"))
        # Where a passage is repeated, the run can take in cuts of its other copy, so each of them is tried.
        if not anchors or any(first_text in self._anchor_positions(one, "after") for one in run):
            return top
        starts = [max(self._anchor_at(one - 1, -1) + 1, one - _blanks(last["after"])) for one in anchors]
        return self._best(last, starts)

    def _best(self, cut: Cut, places: list[int]) -> int | None:
        """Return the place that fits better than any other, or None if two fit equally well."""
        scores = {place: self.likeness(cut, place, self._past_filler(cut, place)) for place in places}
        highest = max(scores.values(), default=0)
        best = [place for place, score in scores.items() if score == highest]
        return best[0] if len(best) == 1 else None

    def _lay_in(self, cut: Cut, start: int) -> None:
        pieces = [Piece(text, "") for text in cut["texts"]]
        end = self._past_filler(cut, start)
        pieces[0].shown = "".join(piece.shown for piece in self.all[start:end])
        self.all[start:end] = pieces
        self._sums[start:end] = _checksums(cut["texts"])
        self.hidden[pieces[0]] = cut
        self._firsts[_identity(cut)] = pieces[0]

    def _cuts_with_edited_places(self) -> set[Piece]:
        """Each cut was laid in below its upper anchor. This checks that the lower one follows."""
        edited: set[Piece] = set()
        for first in sorted(self.hidden, key=self.position, reverse=True):
            cut = self.hidden[first]
            if not any(cut["after"]):  # It ended the file, and appending to a file is no edit of its place.
                continue
            below = self._anchor_at(self.position(first) + len(cut["texts"]), 1)
            is_anchored = below < len(self.all) and self._sums[below] in self._anchor_sums(cut, "after")
            if not is_anchored or self.all[below] in edited:
                edited.add(first)
        return edited

    def _register(self, text: str) -> int:
        checksum = _checksum(text)
        # Only some of a line's secrets may have been masked, and `_aliases` knows it with all of them masked.
        fully_masked = [redact(text)] if has_mask(text) else []
        for side in SIDES:
            for name in checksum, *_checksums([*fully_masked, *self._other_texts(text, side)]):
                self._known_as[name, side].add(checksum)
        return checksum

    def _aliases(self, position: int, side: Side) -> list[int]:
        if not 0 <= position < len(self.all):
            return []
        text = self.all[position].text
        # A neighbour that holds a secret may be masked before this cut returns.
        names = set(_checksums([redact(text), *self._other_texts(text, side)]))
        return sorted(names - {self._sums[position]})

    def _anchor_sums(self, cut: Cut, side: Side) -> set[int]:
        """Return the checksums that the cut's anchor on this side may have now."""
        names = [_anchor_of(cut[side]), *cut.get("aliases", {}).get(side, [])]
        return {one for name in names if name != _BLANK for one in self._known_as.get((name, side), ())}

    def _anchor_positions(self, cut: Cut, side: Side) -> Iterator[int]:
        for checksum in self._anchor_sums(cut, side):
            position = -1
            with suppress(ValueError):
                while True:
                    position = self._sums.index(checksum, position + 1)
                    yield position

    def _anchor_at(self, position: int, step: int) -> int:
        """Walk to the nearest piece that is not blank. The result is out of range if there is none."""
        while 0 <= position < len(self.all) and self._sums[position] == _BLANK:
            position += step
        return position

    def _has_all_above(self, cut: Cut, place: int) -> bool:
        reach = max(_CONTEXT, len(cut["before"]))
        return (
            0 <= place <= len(self.all) and self._sums[max(0, place - reach) : place][::-1] == cut["before"]
        )

    def _past_blanks(self, position: int, most: int) -> int:
        return min(self._anchor_at(position, 1), position + most)

    def _past_filler(self, cut: Cut, place: int) -> int:
        for filler in cut.get("fillers", []):
            if [piece.text for piece in self.all[place : place + len(filler)]] == filler:
                return place + len(filler)
        return place


def _checksum(text: str) -> int:
    return zlib.crc32(text.strip().encode(errors="replace"))


def _checksums(texts: Iterable[str]) -> list[int]:
    return [_checksum(text) for text in texts]


def _anchor_of(neighbours: Sequence[int]) -> int:
    return next(filter(None, neighbours), _BLANK)


def _blanks(neighbours: Sequence[int]) -> int:
    """Count the blank pieces between a cut and its anchor."""
    return neighbours.index(_anchor_of(neighbours))


def _follows(cut: Cut, above: Cut) -> bool:
    """Whether each of the two cuts is the other's anchor."""
    return (
        cut["at"] > above["at"]
        and _anchor_of(cut["before"]) == _anchor_of(_checksums(above["texts"])[::-1])
        and _anchor_of(above["after"]) == _first_sum(cut)
    )


def _first_sum(cut: Cut) -> int:
    return _anchor_of(_checksums(cut["texts"]))


def _identity(cut: Cut) -> tuple[object, ...]:
    return (cut["at"], *cut["texts"])
