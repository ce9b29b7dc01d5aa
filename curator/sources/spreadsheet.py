"""Reads CSV as spreadsheets save it: with any delimiter, and perhaps with a title above the header."""

import csv
from collections.abc import Iterator, Mapping
from itertools import islice

from curator.errors import SourceError
from curator.sources.columns import Row, match_columns, no_text_error
from curator.sources.json_documents import MAX_VALUES, require_at_most
from curator.sources.local_values import with_plain_values
from curator.text.decoding import each_line

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"
_HEADER_REACH = 10
_LONGEST_HEADER = 20_000


def read_csv(text: str, mapping: Mapping[str, str], name: str) -> list[Row]:
    return list(with_plain_values(lambda: csv_rows(text, mapping, name), mapping, name, set()))


def csv_rows(text: str, mapping: Mapping[str, str], name: str) -> Iterator[Row]:
    require_at_most(MAX_VALUES, sum(map(text.count, f"{_DELIMITERS}\r\n")), "values", name)
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    skipped, delimiter = _find_header(list(islice(each_line(text), _HEADER_REACH)), mapping)
    lines = islice(each_line(text), skipped, None)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        header = next(rows, [])
        if "content" not in match_columns(header, mapping):
            raise no_text_error(name, header, mapping)
        for count, row in enumerate(rows, start=1):
            require_at_most(MAX_VALUES, count * len(header), "values", name)  # Short rows are filled up.
            if any(row[len(header) :]):
                raise csv.Error("it has more fields than the header")
            # A table that was copied from a chat may still have its closing fence.
            if any(row) and row not in (header, ["```"]):
                yield dict.fromkeys(header, "") | dict(zip(header, row, strict=False))
    except csv.Error as error:
        cause = f"Line {skipped + rows.line_num} of {name} is not valid CSV: {error}"
        raise SourceError(cause, "Check its quotes, or export it again.") from None


def is_header(line: str, mapping: Mapping[str, str]) -> bool:
    """Tell whether a line names several columns, one of them a memory's text."""
    names = _names(line, _find_header([line], mapping)[1])
    return len(names) > 1 and "content" in match_columns(names, mapping)


def _find_header(lines: list[str], mapping: Mapping[str, str]) -> tuple[int, str]:
    """Return the index of the first line that looks most like a header, and its delimiter."""

    def likeness(choice: tuple[int, str]) -> tuple[bool, bool, bool, int, int, int]:
        index, delimiter = choice
        names = _names(lines[index], delimiter)
        fields = match_columns(names, mapping)
        row_below = next(filter(str.strip, lines[index + 1 :]), "")
        heads_a_table = bool(fields) and len(names) > 1 and len(_names(row_below, delimiter)) == len(names)
        has_text = "content" in fields
        # Without a text column the file is refused, and the widest line makes the best message.
        return len(fields) > 1, heads_a_table, has_text, 0 if has_text else len(names), -index, len(names)

    # In a file of one column, a comma that a spreadsheet left unquoted belongs to the text.
    choices = [(index, mark) for index in range(len(lines)) for mark in _NO_DELIMITER + _DELIMITERS]
    return max(choices, key=likeness)


def _names(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[:_LONGEST_HEADER].strip()], delimiter=delimiter, skipinitialspace=True), [])
    return list(filter(None, cells))
