"""The lists that a person looks at: the queue, the active memories and the grave."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from curator.clients.file_kinds import is_always_loaded, is_index, is_markdown
from curator.errors import CuratorError
from curator.findings.open import findings_of
from curator.meaning import Meaning
from curator.model.finding import Finding
from curator.model.history import LogEntry
from curator.model.memory import GRAVE, Memory
from curator.model.query import Query, QueryError, Term, parse_query
from curator.model.rank import rank_of
from curator.review.groups import GroupedListing, grouped
from curator.store.filters import Filter, is_fuzzy
from curator.store.listing import (
    Counts,
    FilePosition,
    Listing,
    ListKind,
    Order,
    count_shelves,
    count_sightings,
    first_of_queue,
    is_unfolded,
    list_shelf,
    narrow,
    places_in_files,
)
from curator.store.texts import HeldTexts
from curator.store.view import View
from curator.workspace import Workspace

__all__ = [
    "Browser",
    "Counts",
    "ListKind",
    "Listing",
    "Order",
    "Row",
    "browse",
    "counts",
    "open_findings",
    "rows_for",
]

_LISTS_KEPT = 8
_MOST_BY_MEANING = 10


@dataclass(frozen=True, slots=True)
class Row:
    """What a list says of one memory."""

    memory: Memory
    findings: list[Finding]
    """Those that no approval has accepted, the most harmful first."""
    death: LogEntry | None
    copies: int
    """How often it, or a near-copy on its card, was saved or said."""


class _Stack(NamedTuple):
    """This names a whole list, before any filter."""

    view: View
    kind: ListKind
    order: Order
    unfolded: bool


class _Search(NamedTuple):
    among: Listing
    term: Term
    found: Listing

    def covers(self, among: Listing, term: Term) -> bool:
        """Whether `term` is the same word typed further, which can only match less."""
        are_words = all(one.field == "text" and not one.negated for one in (self.term, term))
        return among is self.among and are_words and term.value.isascii() and self.term.value in term.value


class Browser:
    """A browser orders each list once and narrows it term by term, so a keystroke checks only its own term."""

    def __init__(self, workspace: Workspace, *, guesses_meaning: bool = True) -> None:
        """With `guesses_meaning`, several words that no memory holds are searched for by their meaning."""
        self.workspace = workspace
        self._guesses_meaning = guesses_meaning
        self._meaning: Meaning | None = None
        self._whole = lru_cache(_LISTS_KEPT)(self._list)
        self._narrowed = lru_cache(_LISTS_KEPT)(self._narrow)
        self._places = lru_cache(_LISTS_KEPT)(self._read_places)
        self._findings = lru_cache(_LISTS_KEPT)(self._read_findings)
        self._last: _Search | None = None
        self._texts = HeldTexts(workspace.store)

    def forget(self) -> None:
        """Call this once the store has changed."""
        for cached in self._whole, self._narrowed, self._places, self._findings:
            cached.cache_clear()

    def prepare_for_typing(self) -> None:
        """Hold the texts in memory from now on, which only pays when many filters follow."""
        self._texts.update()
        import_module("rapidfuzz.process")  # Or the first slip in a word would wait for it.

    def browse(
        self, shelf: ListKind, query: str = "", order: Order = Order.NEWEST, *, all_projects: bool = False
    ) -> Listing:
        parsed, view = _parse(query), replace(self.workspace.view, all_projects=all_projects)
        order = Order.NEWEST if shelf in (ListKind.QUEUE, ListKind.GRAVE) else order
        stack = _Stack(view, shelf, order, is_unfolded(shelf, parsed))
        listing = self._listing(stack, parsed.terms)
        if (
            not listing.keys
            and self._guesses_meaning
            and (terms := parsed.by_meaning())
            and self._open_meaning()
        ):
            return self._listing(stack, terms)
        return listing

    def rows(
        self,
        kind: ListKind,
        query: str = "",
        order: Order = Order.NEWEST,
        *,
        all_projects: bool = False,
        without: Set[int] = frozenset(),
        kept_apart: Set[int] = frozenset(),
    ) -> GroupedListing:
        """Return a list as its rows. The queue's documents and causes hold only the memories that fit the filter."""
        listing = self.browse(kind, query, order, all_projects=all_projects)
        if without:
            listing = listing.without(without)
        if kind is not ListKind.QUEUE:
            return grouped(listing, {}, {})
        view = replace(self.workspace.view, all_projects=all_projects)
        return grouped(listing, self._places(view), self._findings(view), kept_apart)

    def first_rows(self, *, all_projects: bool = False) -> GroupedListing | None:
        """Return rows to show while a long queue is still being ordered, or None if there is no need."""
        workspace, view = self.workspace, replace(self.workspace.view, all_projects=all_projects)
        listing = first_of_queue(workspace.store.db, view, workspace.now(), self._always_loaded(view))
        if listing is None or not listing.keys:
            return None
        places = self._places(view)
        placed = workspace.store.memories.get_many([key for key in listing.keys if key in places])
        return grouped(listing, places, open_findings(workspace, placed))

    def _always_loaded(self, view: View) -> list[str]:
        return list(filter(is_always_loaded, {place.file for place in self._places(view).values()}))

    def _read_places(self, view: View) -> dict[int, FilePosition]:
        places = places_in_files(self.workspace.store.db, view)
        prose = set(filter(is_markdown, {place.file for place in places.values()}))
        return _with_left_index_lines(
            self.workspace, {key: one for key, one in places.items() if one.file in prose}
        )

    def _read_findings(self, view: View) -> dict[int, list[Finding]]:
        ranks = self._whole(_Stack(view, ListKind.QUEUE, Order.NEWEST, unfolded=False)).ranks
        ranked = [key for key in self._places(view) if key in ranks]
        return open_findings(self.workspace, self.workspace.store.memories.get_many(ranked))

    def _listing(self, stack: _Stack, terms: tuple[Term, ...]) -> Listing:
        return self._narrowed(stack, terms) if terms else self._whole(stack)

    def _list(self, stack: _Stack) -> Listing:
        view, kind, order, unfolded = stack
        loaded = self._always_loaded(view) if kind is ListKind.QUEUE else []
        db, at = self.workspace.store.db, self.workspace.now()
        listing = list_shelf(db, view, kind, order, at, unfolded=unfolded, always_loaded=loaded)
        if self._texts.is_loaded:
            self._texts.update()
        return listing

    def _narrow(self, stack: _Stack, terms: tuple[Term, ...]) -> Listing:
        """A slip in a word is forgiven only when nothing holds the word as typed."""
        term, wider = terms[-1], self._listing(stack, terms[:-1])
        if term.field == "like":
            return self._closest(wider, term)
        start = self._last.found if self._last and self._last.covers(wider, term) else wider
        exact = self._fitting(start, term, stack.view, fuzzy=False)
        self._last = _Search(wider, term, exact)
        if exact.keys or not is_fuzzy(term):
            return exact
        return self._fitting(wider, term, stack.view, fuzzy=True)

    def _fitting(self, among: Listing, term: Term, view: View, *, fuzzy: bool) -> Listing:
        if self._texts.is_loaded and term.field in ("text", "phrase"):
            if fuzzy:
                return replace(among.only(self._texts.resembling(among.keys, term.value)), fuzzy=True)
            holding = self._texts.holding(among.keys, term.value)
            return among.without(set(holding)) if term.negated else among.only(holding)
        workspace = self.workspace
        me = workspace.person_aliases if term.value == "mine" else []
        return narrow(
            workspace.store.db, among, Filter(Query((term,)), view, workspace.now(), me, fuzzy=fuzzy)
        )

    def _closest(self, among: Listing, term: Term) -> Listing:
        meaning = self._open_meaning()
        if meaning is None:
            raise CuratorError("`like:` needs search by meaning", "Turn it on with `memcurate embed`.")
        closest = meaning.closest(term.value, among.keys, _MOST_BY_MEANING)
        if term.negated:
            return replace(among.without(closest.keys()), fuzzy=True)
        clusters = {key: among.clusters[key] for key in closest if key in among.clusters}
        return replace(among, keys=list(closest), clusters=clusters, fuzzy=True)

    def _open_meaning(self) -> Meaning | None:
        self._meaning = self._meaning or Meaning.open(self.workspace)
        return self._meaning


def browse(
    workspace: Workspace,
    shelf: ListKind,
    query: str = "",
    order: Order = Order.NEWEST,
    *,
    all_projects: bool = False,
) -> Listing:
    """The memories on a shelf that fit a filter. It shows the findings of the last `refresh`."""
    return Browser(workspace, guesses_meaning=False).browse(shelf, query, order, all_projects=all_projects)


def counts(workspace: Workspace, *, all_projects: bool = False) -> Counts:
    at, view = workspace.now(), replace(workspace.view, all_projects=all_projects)
    return count_shelves(workspace.store.db, view, at, workspace.settings.policy.grace_start(at))


def rows_for(
    workspace: Workspace, keys: Sequence[int], members: Mapping[int, Sequence[int]]
) -> dict[int, Row]:
    """`members` is as `Listing.cards` gives it. A key that no longer names a memory is left out."""
    store = workspace.store
    memories = store.memories.get_many(keys)
    findings = open_findings(workspace, memories)
    deaths = store.log.status_changes([memory.key for memory in memories if memory.status in GRAVE])
    return {
        memory.key: Row(
            memory,
            findings[memory.key],
            deaths.get(memory.key),
            count_sightings(store.db, members[memory.key]) if memory.key in members else memory.sightings,
        )
        for memory in memories
    }


def open_findings(workspace: Workspace, memories: Sequence[Memory]) -> dict[int, list[Finding]]:
    """Return the findings of each memory that no approval has accepted, in the order of the queue."""
    findings = findings_of(workspace.store, workspace.view, memories, workspace.now())
    return {
        memory.key: sorted((one for one in findings[memory.key] if one.is_open(memory)), key=rank_of)
        for memory in memories
    }


def _with_left_index_lines(workspace: Workspace, places: dict[int, FilePosition]) -> dict[int, FilePosition]:
    """Place the index line that a deleted topic left behind in that topic, so that one verdict covers both."""
    indexes = set(filter(is_index, {place.file for place in places.values() if not place.tracked}))
    if not indexes:
        return places
    # Imported late: few indexes hold memories.
    from curator.sources.files.claude_index import target_of
    from curator.sources.places import is_gone

    moved = {}
    for line in workspace.store.memories.get_many([key for key in places if places[key].file in indexes]):
        topic = str(PurePath(line.file or "").parent / (target_of(f"- {line.content}") or ""))
        if workspace.store.origins.source(topic) and is_gone(topic):
            moved[line.key] = places[line.key]._replace(file=topic, line=0, is_deleted=True)
    return places | moved


def _parse(query: str) -> Query:
    try:
        return parse_query(query.encode(errors="replace").decode())
    except QueryError as error:
        raise CuratorError(str(error), "Put it in double quotes to search for it as text.") from None
