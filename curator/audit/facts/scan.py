"""Which files have which words."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from curator.audit.facts.code_file import is_readable
from curator.audit.facts.words import split_into_words

_FEW_WORDS = 16
"""Up to this many, looking for each word beats splitting a file into words."""


class Scan:
    """One pass over some files, which goes only as far as the questions so far have needed."""

    def __init__(self, files: Iterator[tuple[str, Collection[str]]]) -> None:
        self._files = files
        self._holders: dict[str, list[str]] = defaultdict(list)

    def holders(self, word: str) -> Iterator[str]:
        found = self._holders[word]
        given = 0
        while given < len(found) or self._read_on(found):
            yield found[given]
            given += 1

    def _read_on(self, wanted: list[str]) -> bool:
        before = len(wanted)
        for path, words in self._files:
            for word in words:
                self._holders[word].append(path)
            if len(wanted) > before:
                return True
        return False


def words_among(words: frozenset[str] | None, data: bytes | None) -> Collection[str]:
    """Those of `words` that a file has, or with None all it has. A few are found inside longer words too."""
    if data is None:
        return ()
    if words is not None and len(words) <= _FEW_WORDS:
        return [word for word in words if word.encode() in data]
    found = split_into_words(data) if is_readable(data) else []
    return set(found) if words is None else words.intersection(found)
