"""Finds the texts that share the most telling words with another, so that a job need not hold them all."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Mapping

from curator.relations.shortlist import family
from curator.relations.tokens import normalise, tokenise

_COMPARED_LENGTH = 2000
_MOST_HOLDERS = 300
"""Only so many texts are looked at for each term, so that a search costs the same in a store of any size."""


class WordIndex:
    """Scores by the cosine of two texts' terms, in which a rare term weighs more."""

    def __init__(self, texts: Mapping[int, str]) -> None:
        terms = {key: _terms(text) for key, text in texts.items()}
        self._holders: dict[str, list[int]] = defaultdict(list)
        for key, own in terms.items():
            for term in own:
                self._holders[term].append(key)
        self._weights = {
            term: math.log(1 + len(texts) / len(keys)) ** 2 for term, keys in self._holders.items()
        }
        self._lengths = {key: self._length(own) for key, own in terms.items()}

    def closest(self, text: str, limit: int) -> dict[int, float]:
        """Return the score of the closest texts by their keys, the best first."""
        terms = [term for term in _terms(text) if term in self._weights]
        shared: Counter[int] = Counter()
        for term in terms:
            shared.update(dict.fromkeys(self._holders[term][-_MOST_HOLDERS:], self._weights[term]))
        length = self._length(terms)
        scores = {key: weight / length / self._lengths[key] for key, weight in shared.items()}
        return {key: scores[key] for key in heapq.nlargest(limit, scores, key=scores.__getitem__)}

    def _length(self, terms: list[str]) -> float:
        return math.sqrt(sum(self._weights[term] for term in terms))


def _terms(text: str) -> list[str]:
    """Rivals such as npm and pnpm are one term, since a contradiction names one on each side."""
    tokens = tokenise(normalise(text[:_COMPARED_LENGTH]))
    return sorted({family(token.term) for token in tokens if token.term})
