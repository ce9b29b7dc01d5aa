"""Times are aware UTC datetimes in memory and ISO 8601 text at rest."""

import re
from datetime import UTC, datetime

_YEAR_5138_IN_SECONDS = 1e11  # An epoch beyond this counts something finer than seconds.
_LONGEST_SPELLING = 60
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_UNAMBIGUOUS_DATE = (
    rf"(?i)\d{{4}}[/.-]\d{{1,2}}[/.-]\d{{1,2}}|(?:\w+,? )?(?:{_DAY}[ -]{_MONTH}|{_MONTH} {_DAY}),?[ -]\d{{4}}"
)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def format_time(moment: datetime) -> str:
    """Write a time as text that sorts in time order."""
    return moment.astimezone(UTC).isoformat()[: len("YYYY-MM-DDTHH:MM:SS")] + "Z"


def parse_time(value: object) -> datetime | None:
    """Read an epoch in seconds or finer, or a date that can be read in only one way. Anything else gives None."""
    try:
        if isinstance(value, str):
            text = value.strip()
            is_number = text.replace(".", "", 1).isdigit()
            if is_number and len(text) > len("YYYYMMDD"):
                return parse_time(float(text))
            moment = _read_date(text)
            return moment.astimezone(UTC) if moment.tzinfo else datetime.combine(moment, moment.time(), UTC)
        if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < 1e20:
            seconds = float(value)
            while seconds > _YEAR_5138_IN_SECONDS:
                seconds /= 1000
            return datetime.fromtimestamp(seconds, UTC)
    except (ValueError, OverflowError, OSError):
        pass
    return None


def _read_date(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        text = re.sub("[年月]", "-", text).replace("日", " ")
        if len(text) > _LONGEST_SPELLING or not re.match(_UNAMBIGUOUS_DATE, text):
            raise
    from dateutil import parser  # Imported late: nearly every date is in ISO 8601.

    # The name of a zone, such as CST, means different things in different places. It is taken for UTC.
    return parser.parse(text, tzinfos=lambda _, offset: offset or 0)
