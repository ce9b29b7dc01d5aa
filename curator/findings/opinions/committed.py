"""The opinions that a team keeps in its repository, one on each line, so that it pays for each only once."""

import json
from collections.abc import Iterable, Set
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from curator.config import CITATIONS_FILE
from curator.errors import SourceError
from curator.model.opinion import Opinion, decode_opinion
from curator.model.times import now
from curator.repo.snapshot import Snapshot
from curator.text.decoding import read_bytes, skim
from curator.text.files import is_inside

_MEMORY = '"memory":'


class CommittedOpinions:
    """Lines are picked before they are parsed, so that thousands cost the hook and a card next to nothing."""

    def __init__(self, data: bytes | None) -> None:
        self._text = skim(data or b"")
        self.problems: list[str] = []
        """This has a note on the lines, among those read so far, that are no opinions."""

    @classmethod
    def of(cls, snapshot: Snapshot) -> "CommittedOpinions":
        return cls(snapshot.read(snapshot.real_path(CITATIONS_FILE) or ""))

    @classmethod
    def on_disk(cls, root: Path) -> "CommittedOpinions":
        path = root / CITATIONS_FILE
        with suppress(SourceError):  # The audit says what is wrong with it.
            if path.is_file() and is_inside(path, root):
                return cls(read_bytes(path))
        return cls(None)

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    @cached_property
    def all(self) -> list[Opinion]:
        return self._decode(number for number, line in enumerate(self._lines) if line.strip())

    def about(self, memory_ids: Set[str]) -> list[Opinion]:
        ids = (line.partition(_MEMORY)[2].partition('"')[2].partition('"')[0] for line in self._lines)
        return self._decode(number for number, memory_id in enumerate(ids) if memory_id in memory_ids)

    def watching(self, touched: Set[str]) -> list[Opinion]:
        """A line's watches come first. They are compared as JSON spells them, cut at each quotation mark."""
        paths = [one for one in touched if not one.isidentifier()]
        spelled = {*touched, *json.dumps(paths, ensure_ascii=False).split('"')[1:-1]} - {", "}
        watches = (line.partition(_MEMORY)[0].split('"')[3:] for line in self._lines)
        return self._decode(number for number, names in enumerate(watches) if not spelled.isdisjoint(names))

    def _decode(self, numbers: Iterable[int]) -> list[Opinion]:
        opinions, unread = [], []
        for number in numbers:
            try:
                opinions.append(decode_opinion(self._lines[number]))
            except (ValueError, RecursionError):
                unread.append(number + 1)
        if unread:
            more = f" and {len(unread) - 1:,} more" if len(unread) > 1 else ""
            self.problems = [
                f"Line {unread[0]}{more} of {CITATIONS_FILE} cannot be read, and the others were used. "
                "Run `memcurate share --citations` to write the file anew."
            ]
        return opinions


def latest(*groups: Iterable[Opinion]) -> list[Opinion]:
    """Return the newest opinion on each topic of each wording. Of two as new, the later group's is kept."""
    # One from a clock that is ahead counts as the oldest, or no new answer could ever replace it.
    present = now()
    in_order = sorted((one for group in groups for one in group), key=lambda one: (one.at <= present, one.at))
    return list({(one.memory, one.digest, one.assessment.topic): one for one in in_order}.values())
