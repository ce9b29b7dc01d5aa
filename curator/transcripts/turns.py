"""Tracks the turns read so far, to know which an undo takes back and where the next scan resumes."""

from collections import deque
from dataclasses import replace
from itertools import dropwhile

from curator.transcripts.cursor import Cursor, Turn
from curator.transcripts.events import Undo
from curator.transcripts.readers.base import TranscriptReader

UNDO_DEPTH = 200
"""How many turns back an undo is followed."""


class Turns:
    def __init__(self, reader: TranscriptReader, earlier: Cursor) -> None:
        self._reader = reader
        self._earlier = earlier
        saved = earlier.position
        self.start = saved if saved and saved == reader.position_at(saved.offset, saved.line) else None
        """This is None for a transcript that is new, rewritten or not resumable."""
        if self.start and earlier.setting:
            reader.setting = earlier.setting
        depth = None if reader.erases_undone_turns else UNDO_DEPTH
        self._standing = deque(earlier.turns if self.start else (), depth)
        self._resume_at = (self.start.offset, self.start.line) if self.start else None
        self._resume_with = reader.setting, tuple(self._standing)

    def begin(self, name: str | int | None) -> None:
        """Begin a turn, whose prompt the reader has just yielded."""
        if self._reader.offset:
            self._resume_at = self._reader.offset, self._reader.line
            self._resume_with = self._reader.setting, tuple(self._standing)
        self._standing.append(Turn(name))

    def record(self, event: str) -> None:
        """Note that evidence was taken from the present turn."""
        turn = self._standing.pop() if self._standing else Turn(None)
        self._standing.append(replace(turn, events=(*turn.events, event)))

    def take_back(self, undo: Undo) -> set[str]:
        """Return the evidence of the turns that are undone."""
        names = [turn.name for turn in self._standing]
        if isinstance(first := undo.first_turn, int):
            count = sum(isinstance(name, int) and name >= first for name in names)
        else:
            count = len(names) - names.index(first) if first and first in names else undo.count
        return {event for _ in range(min(count, len(names))) for event in self._standing.pop().events}

    def erased(self) -> set[str]:
        """Return the evidence from an earlier scan whose turn the client has since removed."""
        if not self._reader.erases_undone_turns:
            return set()
        standing = {event for turn in self._standing for event in turn.events}
        return {event for turn in self._earlier.turns for event in turn.events} - standing

    def cursor(self) -> Cursor:
        if self._reader.erases_undone_turns:
            return Cursor(None, self._reader.setting, tuple(turn for turn in self._standing if turn.events))
        if self._resume_at and (position := self._reader.position_at(*self._resume_at)):
            setting, turns = self._resume_with
            return Cursor(position, setting, tuple(dropwhile(lambda turn: not turn.events, turns)))
        return Cursor(setting=self._reader.setting)
