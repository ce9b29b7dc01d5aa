"""Holds the memories' texts in memory, where a word is found several times as fast as in the table."""

from collections.abc import Sequence
from itertools import compress, repeat
from operator import contains

from curator.store.database import EACH, each
from curator.store.filters import FUZZY_CUTOFF, ends_of
from curator.store.store import Store

_MOST_CHARACTERS = 32_000_000
_TEXTS = "SELECT key, content || coalesce(char(10) || title, '') FROM memories"


class HeldTexts:
    """It answers as `Filter` does for a word or a phrase. A store with too much text is left to `Filter`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._texts: list[str] = []
        """These are in lower case, each at the index of its memory's key."""
        self._log_id: int | None = None
        self.is_loaded = False

    def update(self) -> None:
        """Read all the texts the first time, and afterwards those that the log says have changed."""
        db, log = self._store.db, self._store.log
        since, self._log_id = self._log_id, log.last_id()
        if since is None and db.value("SELECT total(length(content)) FROM memories") < _MOST_CHARACTERS:
            rows, self.is_loaded = db.execute(_TEXTS), True
        elif since is not None and self.is_loaded:
            # Tracked entries come and go with the checkout, which the log does not record.
            sql = f"{_TEXTS} WHERE key IN {EACH} UNION ALL {_TEXTS} WHERE tracked"
            rows = db.execute(sql, (each(log.keys_changed_after(since)),))
        else:
            return
        texts = self._texts
        for key, text in rows:
            texts.extend(repeat("", key + 1 - len(texts)))
            texts[key] = text.lower()

    def holding(self, keys: Sequence[int], words: str) -> list[int]:
        """Return the keys of the texts that hold these words, in the order given."""
        self._texts.extend(repeat("", max(keys, default=0) + 1 - len(self._texts)))
        return list(compress(keys, map(contains, map(self._texts.__getitem__, keys), repeat(words.lower()))))

    def resembling(self, keys: Sequence[int], word: str) -> list[int]:
        from rapidfuzz import fuzz, process  # Imported late: most filters find their words as typed.

        likely = {key: self._texts[key] for end in ends_of(word) for key in self.holding(keys, end)}
        found = process.extract_iter(
            word.lower(), likely, scorer=fuzz.partial_ratio, score_cutoff=FUZZY_CUTOFF
        )
        close = {key for text, _, key in found if len(text) >= len(word)}
        return list(filter(close.__contains__, keys))
