"""Full-text search over active memories."""

import re
from collections.abc import Collection, Iterable

from curator.model.memory import Memory, Status
from curator.store.database import EACH, Database, each
from curator.store.view import View

_HAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]+|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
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
        """The keys of active memories that may hold any of these phrases. Case and punctuation are ignored."""
        quoted = [_quoted(phrase) for phrase in phrases if _WORD.search(phrase)]
        keys: set[int] = set()
        for start in range(0, len(quoted), _PHRASES_PER_QUERY):
            expression = " OR ".join(quoted[start : start + _PHRASES_PER_QUERY])
            keys.update(
                self.db.column("SELECT rowid FROM active_text WHERE active_text MATCH ?", (expression,))
            )
        return keys

    def best_matches(self, view: View, text: str, limit: int) -> dict[int, float]:
        """The keys of active memories that share words with `text`, best first, each with its score."""
        if not (expression := any_word_of(text)):
            return {}
        rows = self.db.rows(
            "SELECT m.key, -bm25(active_text) AS score FROM active_text "
            "CROSS JOIN memories m ON m.key = active_text.rowid "
            f"WHERE active_text MATCH ? AND {view.sees()} ORDER BY score DESC LIMIT ?",
            (expression, limit),
        )
        return dict(rows)


def any_word_of(text: str) -> str:
    """A full-text expression in which nothing of `text` is syntax. Chinese is sought in pairs of characters."""
    words: list[str] = []
    for word in _WORD.findall(text.lower()):
        pairs = [word[start : start + 2] for start in range(len(word) - 1)] if _HAN.match(word) else []
        words += pairs or [word]
    return " OR ".join(map(_quoted, list(dict.fromkeys(words))[:_MAX_WORDS]))


def _indexed_text(memory: Memory) -> str:
    return _spaced("\n".join((memory.title or "", memory.content, *memory.tags, *memory.review_when)))


def _quoted(phrase: str) -> str:
    return f'"{" ".join(_WORD.findall(_spaced(phrase)))}"'


def _spaced(text: str) -> str:
    # The tokenizer would take a whole Chinese sentence for one word.
    return text if text.isascii() else _HAN.sub(r" \g<0> ", text)
