from datetime import UTC, datetime

import pytest

from curator.model.times import format_time, parse_time

MOMENT = datetime(2026, 3, 1, 12, 30, tzinfo=UTC)
SECONDS = int(MOMENT.timestamp())


@pytest.mark.parametrize(
    "value",
    [
        "2026-03-01T12:30:00Z",
        "2026-03-01 12:30:00",
        "2026-03-01T20:30+08:00",
        "2026/3/1 12:30",
        "1 March 2026 12:30",
        "Mar 1st, 2026 12:30 PM",
        "Sun, 01 Mar 2026 07:30:00 -0500",
        "2026年3月1日 12:30",
        SECONDS,
        SECONDS * 1000,
        f"{SECONDS}.0",
    ],
)
def test_the_spellings_of_a_time_agree(value):
    assert format_time(parse_time(value)) == "2026-03-01T12:30:00Z"


@pytest.mark.parametrize(
    "value",
    [
        None,
        "",
        "soon",
        "01/03/2026",
        "March 2026",
        "2026/13/45",
        True,
        -1,
        1e99,
        float("nan"),
        "0001-01-01T00:00+08:00",
        [],
    ],
)
def test_anything_else_is_no_time(value):
    assert parse_time(value) is None
