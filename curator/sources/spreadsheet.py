"""CSV as spreadsheets save it: any delimiter, a title above the header, and local dates and numbers."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from curator.errors import SourceError
from curator.model.times import parse_time
from curator.sources.columns import match_columns
from curator.text.decoding import split_lines

Row = dict[str, str]

_DELIMITERS = ",;\t|"
_HEADER_REACH = 10
_DATE_FIELDS = ("created_at", "updated_at", "expires_at", "deleted_at")
_YEAR_LAST = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2\d{2,4}\b")
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")
_SERIAL_EPOCH = datetime(1899, 12, 30)


def read_csv(text: str, mapping: Mapping[str, str], name: str) -> list[Row]:
    rows = list(_rows(text, mapping, name))
    matched = match_columns(rows[0], mapping) if rows else {}
    for column in (column for field in _DATE_FIELDS for column in matched.get(field, [])):
        _normalise_dates(rows, column, name)
    for row in rows:
        for column in matched.get("confidence", []):
            row[column] = _plain(row[column]).replace(",", ".").rstrip("% ")
        for column in matched.get("access_count", []):
            row[column] = re.sub(r"[.,]0{1,2}$|[.,' ](?=\d{3})", "", _plain(row[column]))
    return rows


def is_header(line: str, mapping: Mapping[str, str]) -> bool:
    """Whether a line names several columns, one of them a memory's text."""
    names = _names(line)
    return len(names) > 1 and "content" in match_columns(names, mapping)


def _rows(text: str, mapping: Mapping[str, str], name: str) -> Iterator[Row]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    lines = split_lines(text)
    skipped = _header_line(lines, mapping)
    rows = csv.reader(
        lines[skipped:], delimiter=_delimiter(lines[skipped]), skipinitialspace=True, strict=True
    )
    try:
        header = next(rows, [])
        for row in rows:
            if any(row[len(header) :]):
                raise csv.Error("it has more fields than the header")
            if any(row) and row != header:
                yield dict.fromkeys(header, "") | dict(zip(header, row, strict=False))
    except csv.Error as error:
        cause = f"Line {skipped + rows.line_num} of {name} is not valid CSV: {error}"
        raise SourceError(cause, "Check its quotes, or export it again.") from None


def _header_line(lines: list[str], mapping: Mapping[str, str]) -> int:
    """The first line that names several fields; failing that, the first with several cells, or any."""
    top = [_names(line) for line in lines[:_HEADER_REACH]]
    ranks = [(len(match_columns(names, mapping)) > 1, min(2, len(names))) for names in top]
    return ranks.index(max(ranks))


def _names(line: str) -> list[str]:
    return list(filter(None, (name.strip('" \r\n') for name in line.split(_delimiter(line)))))


def _delimiter(line: str) -> str:
    return max(_DELIMITERS, key=line.count)


def _plain(value: str) -> str:
    return unicodedata.normalize("NFKC", value).strip()


def _normalise_dates(rows: list[Row], column: str, name: str) -> None:
    values = {
        row[column] for row in rows if parse_time(row[column]) is None or _SERIAL.fullmatch(row[column])
    }
    day_first = _is_day_first([_plain(value) for value in values], column, name)
    dates = {value: _as_iso(_plain(value), day_first) for value in values}
    for row in rows:
        row[column] = dates.get(row[column], row[column])


def _is_day_first(values: list[str], column: str, name: str) -> bool:
    dates = list(filter(None, map(_YEAR_LAST.match, sorted(values))))
    if any(int(date[1]) > 12 or date[2] == "." for date in dates):
        return True
    unclear = [date for date in dates if int(date[1]) != int(date[3])]
    if unclear and not any(int(date[3]) > 12 for date in dates):
        cause = (
            f"In the column {column} of {name}, {unclear[0].group()} could have the day or the month first"
        )
        raise SourceError(cause, "Save its dates as YYYY-MM-DD.")
    return False


def _as_iso(value: str, day_first: bool) -> str:
    """The value itself if it is no date."""
    if _SERIAL.fullmatch(value):
        return (_SERIAL_EPOCH + timedelta(days=float(value.replace(",", ".")))).isoformat()
    if not (_YEAR_LAST.match(value) or re.search(r"\d{4}|\d-[A-Za-z]{3}-\d", value)):
        return value
    from dateutil import parser  # Imported late: nearly every export has ISO dates.

    try:
        return parser.parse(value, dayfirst=day_first and bool(_YEAR_LAST.match(value))).isoformat()
    except (ValueError, OverflowError):
        return value
