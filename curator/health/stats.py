"""The health of a project's memory, in numbers that each lead to their memories."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from curator.apply import Change, ChangeKind, find_changes
from curator.health.costs import ClientLoad, FileCost, measure_costs
from curator.model.memory import GRAVE, LIVING, Status
from curator.store import stats as counts
from curator.store.listing import ListKind
from curator.text.tokens import estimate_tokens
from curator.workspace import Workspace

_LIVING = "is:living"
_AGES = {
    "under a week": "..6",
    "1 to 4 weeks": "7..29",
    "1 to 3 months": "30..89",
    "3 to 12 months": "90..364",
    "a year or more": "365..",
}
_EXPIRIES = {
    "past": "..-1",
    "within a week": "0..6",
    "within a month": "7..29",
    "within 3 months": "30..89",
    "later": "90..",
}
_REUSES = {"never": "0", "once": "1", "2 to 4 times": "2..4", "5 times or more": "5.."}
_ATTENTION = {
    "risks": f"is:risk {_LIVING}",
    "in conflict with the code": f"is:conflict {_LIVING}",
    "contradicted": f"is:opposed {_LIVING}",
    "duplicates": f"is:duplicate {_LIVING}",
    "task leftovers": f"is:leftover {_LIVING}",
    "due within 14 days": "is:active expires:..13",
    "approved, never reused": "is:active is:unused -is:tracked",
    "without a source": f"is:unsourced {_LIVING}",
    "without an owner": f"is:unowned {_LIVING}",
}


@dataclass(frozen=True, slots=True)
class Bucket:
    label: str
    count: int
    query: str
    """This filter lists the bucket's memories."""
    shelf: ListKind = ListKind.ALL


@dataclass(frozen=True, slots=True, kw_only=True)
class Stats:
    """Only `by_status` and `deaths` count the grave. The rest count candidates and active memories."""

    project: str
    living: int
    by_status: list[Bucket]
    by_type: list[Bucket]
    by_source: list[Bucket]
    by_owner: list[Bucket]
    attention: list[Bucket]
    age: list[Bucket]
    expiry: list[Bucket]
    reuse: list[Bucket]
    deaths: list[Bucket]
    files: list[FileCost]
    loads: list[ClientLoad]
    tokens_apply_saves: int


def stats(workspace: Workspace) -> Stats:
    """Count the memories. Findings are counted as the last `refresh` left them."""
    by_status = counts.count_by_status(workspace.store.db, workspace.view)
    files, loads = measure_costs(workspace)
    return Stats(
        project=workspace.project.name,
        living=sum(by_status.get(status, 0) for status in LIVING),
        by_status=[
            Bucket(
                str(status),
                by_status.get(status, 0),
                f"is:{status}",
                ListKind.GRAVE if status in GRAVE else ListKind.ALL,
            )
            for status in Status
        ],
        by_type=_grouped(workspace, "type"),
        by_source=_grouped(workspace, "source"),
        by_owner=_grouped(workspace, "owner"),
        attention=_matching(workspace, _ATTENTION),
        age=_ranges(workspace, "age", _AGES),
        expiry=_ranges(workspace, "expires", _EXPIRIES),
        reuse=_ranges(workspace, "reuse", _REUSES),
        deaths=[_death(*row) for row in counts.count_deaths(workspace.store.db, workspace.view)],
        files=files,
        loads=loads,
        tokens_apply_saves=sum(
            _tokens_saved(change)
            for origin in find_changes(workspace, mask_secrets=False)
            if not (origin.read_only or origin.problem)
            for change in origin.changes
            if not change.problem
        ),
    )


def _grouped(workspace: Workspace, field: Literal["type", "source", "owner"]) -> list[Bucket]:
    rows = counts.count_living_by(workspace.store.db, workspace.view, field)
    return [Bucket(value, number, f"{_term(field, value)} {_LIVING}") for value, number in rows]


def _ranges(workspace: Workspace, field: str, ranges: Mapping[str, str]) -> list[Bucket]:
    return _matching(workspace, {label: f"{field}:{span} {_LIVING}" for label, span in ranges.items()})


def _matching(workspace: Workspace, queries: Mapping[str, str]) -> list[Bucket]:
    db, view, now = workspace.store.db, workspace.view, workspace.now()
    return [
        Bucket(label, counts.count_matching(db, view, query, now), query) for label, query in queries.items()
    ]


def _death(status: str, reason: str | None, number: int) -> Bucket:
    if reason is None:
        return Bucket(status, number, f"is:{status} is:unexplained", ListKind.GRAVE)
    return Bucket(f"{status}: {reason}", number, f"is:{status} {_term('reason', reason)}", ListKind.GRAVE)


def _term(field: str, value: str) -> str:
    """The filter language cannot quote a quotation mark, so the longest stretch without one stands in."""
    if '"' not in value and field != "type":
        return f'{field}:="{value}"'
    return f'{field}:"{max(value.split(chr(34)), key=len)}"'


def _tokens_saved(change: Change) -> int:
    own = estimate_tokens(change.memory.content)
    successor = estimate_tokens(change.successor.content) if change.successor else 0
    match change.kind:
        case ChangeKind.REMOVE:
            return own
        case ChangeKind.REPLACE:
            return own - successor
        case _:
            return successor - own
