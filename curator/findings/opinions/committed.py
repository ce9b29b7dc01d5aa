"""The opinions that a team keeps in its repository, one on each line, so that it pays for each only once."""

import json
from collections.abc import Iterable, Set
from functools import cached_property

from curator.config import CITATIONS_FILE
from curator.model.opinion import Opinion, decode_opinion
from curator.repo.snapshot import Snapshot
from curator.text.decoding import skim
from curator.text.patterns import lazy

_WATCHES = lazy(r'\{"watch": ?\[(.*?)\], ?"')
_MEMORY = lazy(r'"memory": ?"([^"]*)"')
_JSON_TEXT = lazy(r'"((?:[^"\\]|\\.)*)"')


class CommittedOpinions:
    def __init__(self, snapshot: Snapshot) -> None:
        self._lines = skim(snapshot.read(snapshot.real_path(CITATIONS_FILE) or "") or b"").split("\n")
        self.problems: list[str] = []
        """This has a note on the lines, among those read so far, that are no opinions."""

    @cached_property
    def all(self) -> list[Opinion]:
        return self._decode(number for number, line in enumerate(self._lines) if line.strip())

    def about(self, memory_ids: Set[str]) -> list[Opinion]:
        return self._decode(
            number
            for number, line in enumerate(self._lines)
            if (memory := _MEMORY.search(line)) and memory[1] in memory_ids
        )

    def watching(self, touched: Set[str]) -> list[Opinion]:
        spelled = {json.dumps(one, ensure_ascii=False)[1:-1] if not one.isalnum() else one for one in touched}
        return self._decode(
            number
            for number, line in enumerate(self._lines)
            if (watches := _WATCHES.match(line)) and not spelled.isdisjoint(_JSON_TEXT.findall(watches[1]))
        )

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
    in_order = sorted((one for group in groups for one in group), key=lambda one: one.at)
    return list({(one.memory, one.digest, one.assessment.topic): one for one in in_order}.values())
