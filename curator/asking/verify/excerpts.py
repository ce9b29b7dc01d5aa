"""Finds the passages of the repository that are most likely to bear on a statement.

Files are ranked by the rare words that they share with it, and then windows of lines in the best files. Nothing
here judges: a poor excerpt costs an `unclear`, or a look by an agent that has tools.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from curator.audit.facts.code_file import is_source, is_test
from curator.audit.facts.words import words_in
from curator.findings.opinions.citations import CitableFiles
from curator.text.decoding import split_lines
from curator.text.redaction import redact

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_FILES_READ = 10
_WINDOW_LINES = 14
_LINE_LENGTH = 240
_EXCERPTS_IN_A_FILE = 2
_FEWEST_EXCERPTS = 3
_MOST_EXCERPTS = 8
_CHARACTERS_FOR_AN_EXCERPT = 80
"""A statement gets one more excerpt for so many characters of its text, since it then says more."""
_TYPICAL_FILE_BYTES = 8000
_MASKING_REACH = 80


class CodeExcerpt(NamedTuple):
    path: str
    line: int
    text: str


class _Window(NamedTuple):
    path: str
    start: int
    terms: frozenset[str]
    standing: float


class ExcerptFinder:
    def __init__(self, files: CitableFiles) -> None:
        self._files = files
        self._lines = lru_cache(maxsize=256)(self._read_lines)

    def find(self, text: str, context: str, named: Sequence[str], folder: str) -> list[CodeExcerpt]:
        """`named` are the files that the statement mentions, and `folder` is the one that it stands in."""
        weights = self._weights(text, context)
        standing = {path: _standing(path, named, folder) for path in self._best_files(weights, named, folder)}
        windows = [one for path in standing for one in self._windows(path, weights, standing[path])]
        wanted = min(_FEWEST_EXCERPTS + len(text) // _CHARACTERS_FOR_AN_EXCERPT, _MOST_EXCERPTS)
        chosen: list[_Window] = []
        while windows and len(chosen) < wanted:
            best = max(windows, key=lambda one: one.standing * sum(map(weights.__getitem__, one.terms)))
            chosen.append(best)
            # What one excerpt shows counts for less in the next, so that every part of the statement gets one.
            weights |= {term: weights[term] / 2 for term in best.terms}
            is_full = sum(one.path == best.path for one in chosen) == _EXCERPTS_IN_A_FILE
            windows = [
                one
                for one in windows
                if one.path != best.path or (not is_full and abs(one.start - best.start) >= _WINDOW_LINES)
            ]
        return [self._excerpt(window) for window in chosen]

    def _weights(self, text: str, context: str) -> dict[str, float]:
        """Weigh each term by its rarity. One in a code span counts double, and one of the context far less."""
        emphasis = dict.fromkeys(_terms(context), 0.3) | dict.fromkeys(_terms(text), 1.0)
        emphasis |= dict.fromkeys(_terms(" ".join(_CODE_SPAN.findall(text))), 2.0)
        total = len(self._files.contents)
        return {
            term: emphasis[term] * math.log(1 + total / len(self._index[term]))
            for term in sorted(emphasis)
            if term in self._index
        }

    def _best_files(self, weights: Mapping[str, float], named: Sequence[str], folder: str) -> list[str]:
        shared: dict[str, float] = defaultdict(float)
        for term, weight in weights.items():
            for path in self._index[term]:
                shared[path] += weight * (2 if term in _terms(path) else 1)
        # A long file shares words with everything.
        length = {path: 1 + len(self._files.contents[path]) / _TYPICAL_FILE_BYTES for path in shared}
        score = {path: shared[path] * _standing(path, named, folder) / length[path] ** 0.2 for path in shared}
        return sorted(score, key=lambda path: -score[path])[:_FILES_READ]

    def _windows(self, path: str, weights: Mapping[str, float], standing: float) -> Iterator[_Window]:
        """Yield a window that starts a little above each line that holds a term."""
        found = [terms.intersection(weights) for _, terms in self._lines(path)]
        in_path = _terms(path).intersection(weights)
        for start in sorted({max(number - 2, 0) for number, terms in enumerate(found) if terms} or {0}):
            yield _Window(path, start, in_path.union(*found[start : start + _WINDOW_LINES]), standing)

    def _excerpt(self, window: _Window) -> CodeExcerpt:
        # Its neighbours are masked with it, since a key's first line may stand above the window.
        first = max(window.start - _MASKING_REACH, 0)
        lines = [line for line, _ in self._lines(window.path)[first : window.start + _MASKING_REACH]]
        shown = split_lines(redact("".join(lines)))[window.start - first :][:_WINDOW_LINES]
        return CodeExcerpt(
            window.path, window.start + 1, "\n".join(one.rstrip()[:_LINE_LENGTH] for one in shown)
        )

    def _read_lines(self, path: str) -> list[tuple[str, frozenset[str]]]:
        return [(line, _terms(line)) for line in split_lines(self._files.text(path))]

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        """This gives the tracked files whose text or path holds each term."""
        index = defaultdict(list)
        for path, data in self._files.contents.items():
            if path in self._files.snapshot.tracked:
                for term in _terms(path).union(*map(_terms_of_word, words_in(data))):
                    index[term].append(path)
        return dict(index)


def _standing(path: str, named: Sequence[str], folder: str) -> float:
    """Say how good a witness a file is. Documents and tests repeat names, and seldom settle anything."""
    if path in named:
        return 2.0
    nearness = 1.3 if folder and path.startswith(f"{folder}/") else 1.0
    return nearness * (0.45 if not is_source(path) else 0.7 if is_test(path) else 1.0)


@lru_cache(maxsize=1 << 16)
def _terms(text: str) -> frozenset[str]:
    return frozenset().union(*map(_terms_of_word, words_in(text.encode(errors="replace"))))


@lru_cache(maxsize=1 << 18)
def _terms_of_word(word: str) -> tuple[str, ...]:
    """A name such as `maxRetries` is a term, and so is each of its parts, without a plural's ending."""
    parts = (part.lower().removesuffix("s") for part in _PART.findall(word))
    return (word.lower().removesuffix("s"), *(part for part in parts if len(part) > 1))
