"""Counts the memories that a checkout sees."""

from datetime import datetime
from typing import Literal

from curator.model.query import parse_query
from curator.store.database import Database
from curator.store.filters import Filter
from curator.store.log import LAST_STATUS_CHANGE
from curator.store.view import LIVING_SQL, View


def count_by_status(db: Database, view: View) -> dict[str, int]:
    """Count all but the memories that an undo withdrew, which the grave does not show either."""
    return dict(
        db.rows(f"SELECT status, count(*) FROM memories m WHERE {view.sees()} AND NOT withdrawn GROUP BY 1")
    )


def count_living_by(
    db: Database, view: View, column: Literal["type", "source", "owner"]
) -> list[tuple[str, int]]:
    """Count each value of a column, the most frequent first. Memories without a value are left out."""
    return db.rows(
        f"SELECT {column}, count(*) FROM memories m WHERE {view.sees()} AND status {LIVING_SQL} "
        f"AND {column} IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"
    )


def count_matching(db: Database, view: View, query: str, at: datetime) -> int:
    chosen = Filter(parse_query(query), view, at, ())
    return int(
        db.value(f"SELECT count(*) FROM memories m WHERE {view.sees()} AND {chosen.sql}", chosen.parameters)
    )


def count_deaths(db: Database, view: View) -> list[tuple[str, str | None, int]]:
    """Count each status of the grave with each reason given for it, the most frequent first."""
    return db.rows(
        f"SELECT m.status, t.body, count(*) FROM memories m CROSS JOIN log l ON l.id = {LAST_STATUS_CHANGE} "
        "JOIN batches b ON b.id = l.batch_id LEFT JOIN texts t ON t.id = b.reason_id "
        f"WHERE {view.sees()} AND m.status NOT {LIVING_SQL} AND NOT m.withdrawn GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2"
    )
