"""Tells whether an export holds only some pages of a longer list."""

from collections.abc import Mapping
from typing import Any

from curator.sources.columns import fold_name
from curator.sources.fields import as_count

_TOTALS = ("total", "totalcount", "totalitems", "totalrecords", "totalresults", "totalmemories", "count")
_GOES_ON = (
    "next",
    "nextpage",
    "nextpageoffset",
    "nextpagetoken",
    "nextcursor",
    "nextoffset",
    "hasmore",
    "hasnext",
)
_PAGE_COUNTS = ("pages", "totalpages")
_PAGE_SIZES = ("limit", "size", "pagesize", "perpage")
_HOLDERS = ("pagination", "paging", "meta", "metadata", "links")
_MEM0_LIMITS = (20, 1000)
"""mem0 says nothing when it cuts a list. Its library does so at the first by default, its server at the second."""


class Paging:
    """It is shown each wrapper around records, since one file may hold all the pages of a list."""

    def __init__(self) -> None:
        self._total: int | None = None
        self._pages_stated = 0
        self._pages_seen = 0
        self._last_page: dict[str, Any] = {}
        self._last_length = 0
        self._is_mem0 = False

    def note(self, wrapper: Mapping[str, Any], records: Any) -> None:
        facts = {fold_name(name): value for name, value in wrapper.items()}
        for holder in [facts[name] for name in _HOLDERS if isinstance(facts.get(name), dict)]:
            facts |= {fold_name(name): value for name, value in holder.items()}
        if (total := _first_count(facts, _TOTALS)) is not None:
            self._total = max(total, self._total or 0)
        self._pages_stated = max(self._pages_stated, _first_count(facts, _PAGE_COUNTS) or 0)
        self._last_page = facts if isinstance(records, list) else self._last_page | facts
        if isinstance(records, list):
            self._pages_seen += 1
            self._last_length = len(records)
            self._is_mem0 = any(
                isinstance(one, dict) and {"memory", "hash"} <= one.keys() for one in records[:1]
            )

    def why_partial(self, held: int) -> str | None:
        """`held` counts all the records in the file, live or not."""
        page, remedy = self._last_page, "Export all pages into one file."
        if self._total is not None and self._total > held:
            return f"it holds {held:,} of {self._total:,} records. {remedy}"
        if any(page.get(name) for name in _GOES_ON):
            return f"it says that another page follows. {remedy}"
        if self._pages_stated > self._pages_seen and self._total is None:
            return f"it holds {self._pages_seen:,} of {self._pages_stated:,} pages. {remedy}"
        if as_count(page.get("offset") or 0) not in range(held - self._last_length + 1):
            return f"it lacks the first pages. {remedy}"
        tells_its_end = self._total is not None or self._pages_stated or not page.keys().isdisjoint(_GOES_ON)
        limits = _MEM0_LIMITS if self._is_mem0 else [_first_count(page, _PAGE_SIZES)]
        if not tells_its_end and self._last_length and self._last_length in limits:
            return f"it ends at exactly {self._last_length:,} records, where its list may have been cut. Ask for more."
        return None


def _first_count(facts: Mapping[str, Any], names: tuple[str, ...]) -> int | None:
    counts = (as_count(facts.get(name)) for name in names)
    return next((count for count in counts if count is not None), None)
