"""A write that has never met the real program needs the person's consent, once for each kind of store."""

from curator.apply.changes import Origin
from curator.workspace import Workspace


def open_question(workspace: Workspace, origin: Origin) -> str | None:
    """Return what the person must be told before this origin is written to, unless they have agreed."""
    source = origin.source
    if source is None or not source.needs_consent or workspace.store.db.get_meta(_name_of(source.kind)):
        return None
    return f"memcurate's writes to {source.kind} follow its source, but were never tried against the real program."


def allow_untried(workspace: Workspace, kind: str) -> None:
    with workspace.store.transaction():
        workspace.store.db.set_meta(_name_of(kind), "yes")


def _name_of(kind: str) -> str:
    return f"untried-writes:{kind}"
