"""Which files have which words."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from curator.audit.facts.code_file import is_readable, is_source
from curator.audit.facts.history import History
from curator.audit.facts.words import split_into_words

_FEW_WORDS = 16
"""Up to this many, looking for each word beats splitting a file into words."""


class Scan:
    """One pass over some files, which goes only as far as the questions so far have needed.

    Each file comes with those of `words` that it has, or with None all of its words.
    """

    def __init__(
        self, files: Iterable[tuple[str, Collection[str]]], words: frozenset[str] | None = None
    ) -> None:
        self._files = iter(files)
        self._words = words
        self._paths: list[str] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        """The files that have each word, by their place in `_paths`."""

    def holders(self, word: str, others: Iterable[str] = ()) -> Iterator[str]:
        """Yield the files that have a word, and are not known to lack any of the others."""
        found = self._holders[word]
        further = [self._holders[other] for other in others if self._words is None or other in self._words]
        given = 0
        while given < len(found) or self._read_on(found):
            if all(_is_among(found[given], numbers) for numbers in further):
                yield self._paths[found[given]]
            given += 1

    def _read_on(self, wanted: list[int]) -> bool:
        before = len(wanted)
        for path, words in self._files:
            number = len(self._paths)
            self._paths.append(path)
            for word in words:
                self._holders[word].append(number)
            if len(wanted) > before:
                return True
        return False


class PastScan:
    """Like a `Scan`, for the words that each file has had in any of the old versions that were asked about.

    Versions of a file share most of their paragraphs, so each paragraph is searched only once.
    """

    def __init__(self, history: History, words: frozenset[str] | None) -> None:
        self._history = history
        self._words = words
        self._blobs: dict[str, dict[str, str]] = {}
        """For each commit, the blob that each source which has changed since then had."""
        self._searched: set[tuple[str, str]] = set()
        self._paragraphs: dict[str, set[int]] = defaultdict(set)
        self._holders: dict[str, list[str]] = defaultdict(list)

    def holders(self, words: Iterable[str], commit: str) -> list[tuple[str, str]]:
        """Return the path and old blob of each source changed since a commit that may then have had the words."""
        if commit not in self._blobs:
            self._take_in(commit)
        noted = (self._holders[word] for word in words if self._words is None or word in self._words)
        rarest, *others = sorted(noted, key=len)
        paths = set(rarest).intersection(*others) if rarest else set()
        return [(path, blob) for path, blob in self._blobs[commit].items() if path in paths] if paths else []

    def _take_in(self, commit: str) -> None:
        changes = self._history.changes_since(commit)
        blobs = {change.path: change.old for change in changes if change.old and is_source(change.path)}
        unread = [version for version in blobs.items() if version not in self._searched]
        contents = self._history.snapshot.objects.read_each(blob for _, blob in unread)
        for (path, _), data in zip(unread, contents, strict=True):
            if data and is_readable(data):
                self._search(path, data)
        self._searched.update(unread)
        self._blobs[commit] = blobs

    def _search(self, path: str, data: bytes) -> None:
        seen = self._paragraphs[path]
        new = [paragraph for paragraph in data.split(b"\n\n") if hash(paragraph) not in seen]
        seen.update(map(hash, new))
        for word in _words_in_text(self._words, b"\n".join(new)):
            self._holders[word].append(path)


def words_among(words: frozenset[str] | None, data: bytes | None) -> Collection[str]:
    """Those of `words` that a file has, or with None all it has. A few are found inside longer words too."""
    return _words_in_text(words, data) if data and is_readable(data) else ()


def _words_in_text(words: frozenset[str] | None, data: bytes) -> Collection[str]:
    if words is None:
        return set(split_into_words(data))
    if len(words) <= _FEW_WORDS:
        return [word for word in words if word.encode() in data]
    return words.intersection(split_into_words(data))


def _is_among(number: int, ascending: Sequence[int]) -> bool:
    place = bisect_left(ascending, number)
    return place < len(ascending) and ascending[place] == number
