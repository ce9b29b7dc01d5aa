"""The lists that a person looks at: the queue, the active memories and the grave."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from curator.curation.findings import findings_of
from curator.curation.workspace import Workspace
from curator.errors import CuratorError
from curator.model.finding import Finding, Severity
from curator.model.history import LogEntry
from curator.model.memory import GRAVE, Memory
from curator.model.query import Query, QueryError, parse_query
from curator.store.listing import (
    Counts,
    Listing,
    Order,
    Shelf,
    count_shelves,
    count_sightings,
    is_unfolded,
    list_shelf,
    narrow,
)

__all__ = ["Browser", "Counts", "Listing", "Order", "Row", "Shelf", "browse", "counts", "rows_for"]


@dataclass(frozen=True, slots=True)
class Row:
    """What a list says of one memory."""

    memory: Memory
    findings: list[Finding]
    """Those that no approval has accepted, the most harmful first."""
    death: LogEntry | None
    copies: int
    """How often it, or a near-copy on its card, was saved or said."""


class Browser:
    """Orders each shelf once and then filters that order, which is quick enough for every keystroke."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._shelves: dict[tuple[Shelf, Order | None, bool, bool], Listing] = {}

    def forget(self) -> None:
        """Call this once the store has changed."""
        self._shelves.clear()

    def browse(
        self, shelf: Shelf, query: str = "", order: Order = Order.NEWEST, *, all_projects: bool = False
    ) -> Listing:
        workspace, parsed = self.workspace, _parse(query)
        db, view, at = workspace.store.db, replace(workspace.view, all_projects=all_projects), workspace.now()
        unfolded = is_unfolded(shelf, parsed)
        name = (shelf, None if shelf in (Shelf.QUEUE, Shelf.GRAVE) else order, unfolded, all_projects)
        if name not in self._shelves:
            self._shelves[name] = list_shelf(db, view, shelf, order, at, unfolded=unfolded)
        me = workspace.person_aliases if any(term.value == "mine" for term in parsed.terms) else []
        return narrow(db, view, shelf, self._shelves[name], parsed, at, me)


def browse(
    workspace: Workspace,
    shelf: Shelf,
    query: str = "",
    order: Order = Order.NEWEST,
    *,
    all_projects: bool = False,
) -> Listing:
    """The memories on a shelf that fit a filter. It shows the findings of the last `refresh`."""
    return Browser(workspace).browse(shelf, query, order, all_projects=all_projects)


def counts(workspace: Workspace, *, all_projects: bool = False) -> Counts:
    at, view = workspace.now(), replace(workspace.view, all_projects=all_projects)
    grace_start = at - timedelta(days=workspace.settings.policy.grace_days)
    return count_shelves(workspace.store.db, view, at, grace_start)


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
            _open_findings(memory, findings[memory.key]),
            deaths.get(memory.key),
            count_sightings(store.db, members[memory.key]) if memory.key in members else memory.sightings,
        )
        for memory in memories
    }


def _open_findings(memory: Memory, findings: Sequence[Finding]) -> list[Finding]:
    return [one for one in findings if one.severity is Severity.ERROR or one.signature not in memory.accepted]


def _parse(query: str) -> Query:
    try:
        return parse_query(query.encode(errors="replace").decode())
    except QueryError as error:
        raise CuratorError(str(error), "Put it in double quotes to search for it as text.") from None
