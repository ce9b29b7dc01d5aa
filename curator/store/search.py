"""Keeps and searches the full-text index of active memories."""

import re
from collections.abc import Callable, Collection, Iterable

from curator.model.memory import Memory, Status
from curator.store.database import EACH, Database, each
from curator.store.view import View
from curator.text.patterns import lazy

_HAN = lazy(r"[\u3040-\u30ff\u3400-\u9fff]")
_WORD = lazy(r"[\u3040-\u30ff\u3400-\u9fff]+|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_IDENTIFIER = lazy(r"(?<!\w)(?:\w\w++(?:[./:]++\w++)++|(?=\w*?(?:[^\W_]_[^\W_]|[a-z][A-Z]))\w++)", re.ASCII)
"""It has a path's or a member's separator, an underscore or a capital inside."""
_MAX_WORDS = 64
_PHRASES_PER_QUERY = 100


class Search:
    def __init__(self, db: Database) -> None:
        self.db = db

    def index(self, memories: Iterable[Memory]) -> None:
        rows = [(memory.key, _indexed_text(memory)) for memory in memories if memory.status is Status.ACTIVE]
        self.db.execute_many("INSERT INTO active_text (rowid, body) VALUES (?, ?)", rows)

    def drop(self, keys: Collection[int]) -> None:
        self.db.execute(f"DELETE FROM active_text WHERE rowid IN {EACH}", (each(keys),))

    def mentioning(self, phrases: Collection[str]) -> set[int]:
        """Return the keys of active memories that may hold any of these phrases, ignoring case and punctuation."""
        quoted = [_quoted(phrase) for phrase in phrases if _WORD.search(phrase)]
        keys: set[int] = set()
        for start in range(0, len(quoted), _PHRASES_PER_QUERY):
            keys.update(self._matching(" OR ".join(quoted[start : start + _PHRASES_PER_QUERY])))
        return keys

    def best_matches(self, view: View, text: str, limit: int, condition: str = "1") -> dict[int, float]:
        """Return the score of each active memory in view that shares words with `text`, the best first.

        `condition` is SQL that a row of `memories m` must fit as well.
        """
        sql = (
            f"SELECT key FROM memories m NOT INDEXED WHERE m.key IN {EACH} AND {view.sees()} AND {condition}"
        )
        return self._best(text, limit, lambda keys: set(self.db.column(sql, (each(keys),))))

    def best_among(self, text: str, keys: set[int], limit: int) -> dict[int, float]:
        return self._best(text, limit, keys.intersection)

    def holding_an_identifier(self, text: str) -> set[int]:
        """Return the keys of the active memories that hold one of the identifiers or paths in `text`."""
        return self.mentioning(_IDENTIFIER.findall(text)[:_MAX_WORDS])

    def holding_every_word(self, text: str) -> set[int]:
        words = query_words(text)
        return set(self._matching(" AND ".join(words))) if words else set()

    def _matching(self, expression: str) -> list[int]:
        return self.db.column("SELECT rowid FROM active_text WHERE active_text MATCH ?", (expression,))

    def _best(
        self, text: str, limit: int, fitting: Callable[[Collection[int]], set[int]]
    ) -> dict[int, float]:
        expression = any_word_of(text)
        if not expression:
            return {}
        best = (
            "SELECT rowid, -bm25(active_text) AS score FROM active_text WHERE active_text MATCH ? "
            "ORDER BY score DESC, rowid DESC LIMIT ?"
        )
        # Looking up the project of every match would cost more than the search, so only the best are looked up.
        reach = limit * 2
        while True:
            scores = dict(self.db.rows(best, (expression, reach)))
            wanted = fitting(scores)
            if len(wanted) >= limit or len(scores) < reach:
                keys = [key for key in scores if key in wanted]
                return {key: scores[key] for key in keys[:limit]}
            reach *= 8


def any_word_of(text: str) -> str:
    """Build a full-text query in which nothing of `text` is syntax."""
    return " OR ".join(query_words(text))


def query_words(text: str) -> list[str]:
    """Chinese is sought in pairs of characters."""
    words: list[str] = []
    for word in _WORD.findall(text.lower()):
        if _HAN.match(word) and len(word) > 1:
            words += [word[start : start + 2] for start in range(len(word) - 1)]
        else:
            words.append(word)
    distinct = list(dict.fromkeys(words))
    return list(map(_quoted, distinct[:_MAX_WORDS]))


def _indexed_text(memory: Memory) -> str:
    return _spaced("\n".join((memory.title or "", memory.content, *memory.tags, *memory.review_when)))


def _quoted(phrase: str) -> str:
    return f'"{" ".join(_WORD.findall(_spaced(phrase)))}"'


def _spaced(text: str) -> str:
    # The tokenizer would take a whole Chinese sentence for one word.
    return text if text.isascii() else _HAN.sub(r" \g<0> ", text)
