"""The lists that a person looks at: the queue, the active memories and the grave."""

from dataclasses import replace

from curator.curation.workspace import Workspace
from curator.errors import CuratorError
from curator.model.query import Query, QueryError, parse_query
from curator.store.listing import Listing, Order, Shelf, list_keys

__all__ = ["Listing", "Order", "Shelf", "browse"]


def browse(
    workspace: Workspace,
    shelf: Shelf,
    query: str = "",
    order: Order = Order.NEWEST,
    *,
    all_projects: bool = False,
) -> Listing:
    """The memories on a shelf that fit a filter. It shows the findings of the last `refresh`."""
    parsed = _parse(query)
    me = workspace.person_aliases if any(term.value == "mine" for term in parsed.terms) else []
    view = replace(workspace.view, all_projects=all_projects)
    return list_keys(workspace.store.db, view, shelf, parsed, order, workspace.now(), me)


def _parse(query: str) -> Query:
    try:
        return parse_query(query.encode(errors="replace").decode())
    except QueryError as error:
        raise CuratorError(str(error), "Put it in double quotes to search for it as text.") from None
