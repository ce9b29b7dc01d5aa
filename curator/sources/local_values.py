"""Reads dates and numbers as people and spreadsheets write them, such as 25.11.2020 and 0,95."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import datetime, timedelta

from curator.errors import SourceError
from curator.model.times import parse_time
from curator.sources.columns import Row, is_unset, match_columns

_DATE_FIELDS = ("created_at", "updated_at", "expires_at", "deleted_at")
_YEAR_LAST = re.compile(r"(?P<first>\d{1,2})(?P<mark>[/.-]) ?(?P<second>\d{1,2})(?P=mark) ?\d{2,4}\b")
_HAS_A_YEAR = re.compile(r"\d{4}|\d-[A-Za-z]{3}-\d")
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")
"""Spreadsheets count the days since `_SERIAL_EPOCH`."""
_SERIAL_EPOCH = datetime(1899, 12, 30)
_ZERO_FRACTION_OR_SEPARATOR = re.compile(r"[.,]0{1,2}$|[.,'’ ](?=\d{3})")
_LONGEST_DATE = 60


def with_plain_values(
    read_rows: Callable[[], Iterable[Row]], mapping: Mapping[str, str], name: str, notices: set[str]
) -> Iterator[Row]:
    """Yield the rows with ISO dates and plain numbers. A date that cannot be read is added to `notices`.

    The rows are read twice, since only a whole column tells whether its dates have the day first.
    """
    dates = {}
    for (field, column), values in _local_dates(read_rows(), mapping).items():
        day_first = _is_day_first(values, f"In the column {column} of {name}")
        dates[column] = {value: iso for value in values if (iso := _as_iso(_plain(value), day_first))}
        unread = values - dates[column].keys()
        if unread and field != "deleted_at":  # That field may be a plain yes.
            example = min(unread)[:_LONGEST_DATE]
            notices.add(
                f"Values of {column} such as {example!r} are no dates, and were ignored. Use YYYY-MM-DD."
            )

    for row in read_rows():
        for column in dates.keys() & row.keys():
            row[column] = dates[column].get(str(row[column]), row[column])
        matched = match_columns(row, mapping)
        for column in matched.get("confidence", []):
            if isinstance(row[column], str):
                row[column] = _plain(row[column]).replace(",", ".").rstrip("% ")
        for column in matched.get("access_count", []):
            if isinstance(row[column], str):
                row[column] = _ZERO_FRACTION_OR_SEPARATOR.sub("", _plain(row[column]))
        yield row


def _local_dates(rows: Iterable[Row], mapping: Mapping[str, str]) -> dict[tuple[str, str], set[str]]:
    """Collect the values that cannot be read as they stand, for each field and column of dates."""
    found = defaultdict(set)
    for row in rows:
        matched = match_columns(row, mapping)
        for field in _DATE_FIELDS:
            for column in matched.get(field, []):
                value = row[column]
                if not is_unset(value) and (parse_time(value) is None or _SERIAL.fullmatch(str(value))):
                    found[field, column].add(str(value))
    return found


def _is_day_first(values: Collection[str], place: str) -> bool:
    dates = [date for value in sorted(values) if (date := _YEAR_LAST.match(_plain(value)))]
    day_first = [date for date in dates if int(date["first"]) > 12]
    month_first = [date for date in dates if int(date["second"]) > 12]
    # No country writes the month first with dots.
    unclear = [date for date in dates if date["mark"] != "." and int(date["first"]) != int(date["second"])]
    if day_first and month_first:
        cause = f"{place}, {day_first[0].group()} has the day first and {month_first[0].group()} the month"
    elif unclear and not day_first and not month_first:
        cause = f"{place}, {unclear[0].group()} could have the day or the month first"
    else:
        return not month_first
    raise SourceError(cause, "Save its dates as YYYY-MM-DD.")


def _as_iso(value: str, day_first: bool) -> str | None:
    if _SERIAL.fullmatch(value):
        return (_SERIAL_EPOCH + timedelta(days=float(value.replace(",", ".")))).isoformat()
    has_year_last = _YEAR_LAST.match(value) is not None
    if len(value) > _LONGEST_DATE or not (has_year_last or _HAS_A_YEAR.search(value)):
        return None
    from dateutil import parser  # Imported late: nearly every export has ISO dates.

    try:
        return parser.parse(value, dayfirst=day_first and has_year_last).isoformat()
    except (ValueError, OverflowError):
        return None


def _plain(value: str) -> str:
    return unicodedata.normalize("NFKC", value).strip()
