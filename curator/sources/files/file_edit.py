"""What edits of text files have in common: staging their bytes, and following a replacement's later fate."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self

from curator.sources.base import SourceEdit, Stash, replacement_keys
from curator.sources.files.pieces import SIDES, Side
from curator.sources.files.source import FileSource
from curator.sources.files.text_file import TextFile
from curator.text.file_changes import FileWrite, StagedFiles


class FileEdit(SourceEdit):
    def __init__(self, source: FileSource, held: Sequence[Stash], staged: StagedFiles | None = None) -> None:
        self._source = source
        self.held = held
        self.own = [stash for stash in held if stash["file"] == source.path.name]
        """The held stashes of this file, without those of the files beside it."""
        self.staged = staged or StagedFiles()
        data = self.staged.read(source.path) if source.path in self.staged else source.load()
        self.file = TextFile(source.path, data, held)
        self._earlier: list[FileWrite] = []
        self._order = {id(stash): number for number, stash in enumerate(self.own)}
        self._by_key: defaultdict[str, list[Stash]] = defaultdict(list)
        for stash in self.own:
            self._by_key[stash["key"]].append(stash)

    @abstractmethod
    def rendered(self) -> list[FileWrite]:
        """Return each file that this edit has read, changed or not, in the order in which to write them."""

    @abstractmethod
    def texts_of(self, key: str) -> list[str]:
        """Return the pieces of text that the entry with this key takes up, or none if it is not there."""

    def reread(self, held: Sequence[Stash]) -> Self:
        staged = StagedFiles()
        changes = [*self._earlier, *self.rendered()]
        for change in changes:
            staged.stage(change)
        fresh = type(self)(self._source, held, staged)
        fresh._earlier = changes
        return fresh

    def file_changes(self) -> list[FileWrite]:
        staged = StagedFiles()
        for change in *self._earlier, *self.rendered():
            staged.stage(change)
        return staged.changes

    def commit(self) -> None:
        changes = self.file_changes()
        for change in changes:
            change.check()
            change.require_current()
        for change in changes:
            change.write()

    def in_place_of(self, stash: Stash) -> Iterator[tuple[str, Stash | None]]:
        """Yield the entries that replace a stashed one by now: each key, and its stash if it was removed."""
        for key in replacement_keys(stash):
            later = self._next_stash(key, stash)
            if later is not None and replacement_keys(later):
                yield from self.in_place_of(later)
            else:
                yield key, later

    def later_in_place_of(self, stash: Stash) -> Iterator[Stash]:
        """Yield the stashes that were made of this one's replacements, and of theirs."""
        for key in replacement_keys(stash):
            if later := self._next_stash(key, stash):
                yield later
                yield from self.later_in_place_of(later)

    def other_texts(self, piece: str, side: Side) -> Iterable[str]:
        """Return the texts that a piece of a replacement stands for. Cuts that were made earlier know only those."""
        return self._earlier_wordings.get((piece.strip(), side), ())

    @cached_property
    def _earlier_wordings(self) -> dict[tuple[str, Side], set[str]]:
        wordings: defaultdict[tuple[str, Side], set[str]] = defaultdict(set)
        for stash in self.own:
            keys = replacement_keys(stash)
            for side in SIDES if keys else ():
                # Only a replacement's last piece can stand before a cut, and only its first one after.
                edge = -1 if side == "before" else 0
                later = self._next_stash(keys[edge], stash)
                new = _filled(later["cut"]["texts"] if later else self.texts_of(keys[edge]))
                old = _filled(stash["cut"]["texts"])[edge]
                if new:
                    wordings[new[edge], side] |= {old, *wordings[old, side]}
        return dict(wordings)

    def _next_stash(self, key: str, earlier: Stash) -> Stash | None:
        """Return the first stash that was made of this key after `earlier`."""
        start = self._order[id(earlier)] if id(earlier) in self._order else self.own.index(earlier)
        return next((one for one in self._by_key.get(key, ()) if self._order[id(one)] > start), None)


def _filled(texts: list[str]) -> list[str]:
    return [text.strip() for text in texts if text.strip()]
