"""The lists that a person looks at: the queue, the active memories and the grave."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import NamedTuple

from curator.errors import CuratorError
from curator.findings.open import findings_of
from curator.model.finding import Finding
from curator.model.history import LogEntry
from curator.model.memory import GRAVE, Memory
from curator.model.query import Query, QueryError, Term, parse_query
from curator.store.filters import Filter, is_fuzzy
from curator.store.listing import (
    Counts,
    Listing,
    ListKind,
    Order,
    count_shelves,
    count_sightings,
    is_unfolded,
    list_shelf,
    narrow,
)
from curator.store.view import View
from curator.workspace import Workspace

__all__ = ["Browser", "Counts", "ListKind", "Listing", "Order", "Row", "browse", "counts", "rows_for"]

_LISTS_KEPT = 8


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
    """A whole shelf, before any filter."""

    view: View
    shelf: ListKind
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
    """Orders each shelf once and narrows it term by term, so that a keystroke only has its own term to check."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._whole = lru_cache(_LISTS_KEPT)(self._list)
        self._narrowed = lru_cache(_LISTS_KEPT)(self._narrow)
        self._last: _Search | None = None

    def forget(self) -> None:
        """Call this once the store has changed."""
        self._whole.cache_clear()
        self._narrowed.cache_clear()

    def browse(
        self, shelf: ListKind, query: str = "", order: Order = Order.NEWEST, *, all_projects: bool = False
    ) -> Listing:
        parsed, view = _parse(query), replace(self.workspace.view, all_projects=all_projects)
        order = Order.NEWEST if shelf in (ListKind.QUEUE, ListKind.GRAVE) else order
        return self._listing(_Stack(view, shelf, order, is_unfolded(shelf, parsed)), parsed.terms)

    def _listing(self, stack: _Stack, terms: tuple[Term, ...]) -> Listing:
        return self._narrowed(stack, terms) if terms else self._whole(stack)

    def _list(self, stack: _Stack) -> Listing:
        workspace = self.workspace
        return list_shelf(
            workspace.store.db, stack.view, stack.shelf, stack.order, workspace.now(), unfolded=stack.unfolded
        )

    def _narrow(self, stack: _Stack, terms: tuple[Term, ...]) -> Listing:
        """A slip in a word is forgiven only when nothing holds the word as typed."""
        workspace, term, wider = self.workspace, terms[-1], self._listing(stack, terms[:-1])
        me = workspace.person_aliases if term.value == "mine" else []
        chosen = partial(Filter, Query((term,)), stack.view, workspace.now(), me)
        start = self._last.found if self._last and self._last.covers(wider, term) else wider
        exact = narrow(workspace.store.db, start, chosen())
        self._last = _Search(wider, term, exact)
        if exact.keys or not is_fuzzy(term):
            return exact
        return narrow(workspace.store.db, wider, chosen(fuzzy=True))


def browse(
    workspace: Workspace,
    shelf: ListKind,
    query: str = "",
    order: Order = Order.NEWEST,
    *,
    all_projects: bool = False,
) -> Listing:
    """The memories on a shelf that fit a filter. It shows the findings of the last `refresh`."""
    return Browser(workspace).browse(shelf, query, order, all_projects=all_projects)


def counts(workspace: Workspace, *, all_projects: bool = False) -> Counts:
    at, view = workspace.now(), replace(workspace.view, all_projects=all_projects)
    return count_shelves(workspace.store.db, view, at, workspace.settings.policy.grace_start(at))


def rows_for(
    workspace: Workspace, keys: Sequence[int], members: Mapping[int, Sequence[int]]
) -> dict[int, Row]:
    """`members` is as `Listing.cards` gives it. A key that no longer names a memory is left out."""
    store = workspace.store
    memories = store.memories.get_many(keys)
    findings = findings_of(store, workspace.view, memories, workspace.now())
    deaths = store.log.status_changes([memory.key for memory in memories if memory.status in GRAVE])
    return {
        memory.key: Row(
            memory,
            [finding for finding in findings[memory.key] if finding.is_open(memory)],
            deaths.get(memory.key),
            count_sightings(store.db, members[memory.key]) if memory.key in members else memory.sightings,
        )
        for memory in memories
    }


def _parse(query: str) -> Query:
    try:
        return parse_query(query.encode(errors="replace").decode())
    except QueryError as error:
        raise CuratorError(str(error), "Put it in double quotes to search for it as text.") from None
