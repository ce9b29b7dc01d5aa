"""Works out which subjects of a job are settled by an answer that names only the remarkable ones."""

from collections.abc import Iterable

from curator.asking.jobs import Receipt


class Coverage:
    """Silence about a subject settles it, unless a refused part of the answer was or may have been about it."""

    def __init__(self, subjects: Iterable[str], receipt: Receipt) -> None:
        self._subjects = set(subjects)
        self._taken: set[str] = set()
        self._refused: set[str] = set()
        # The refusals so far are of malformed parts.
        self._may_be_about_any = bool(receipt.refused)

    def take(self, named: Iterable[str]) -> None:
        self._taken |= self._subjects.intersection(named)

    def refuse(self, named: Iterable[str]) -> None:
        known = self._subjects.intersection(named)
        self._refused |= known
        if not known:
            self._may_be_about_any = True

    def settled(self) -> set[str]:
        return (self._taken if self._may_be_about_any else self._subjects) - self._refused
