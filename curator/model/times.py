"""Times are aware UTC datetimes in memory and ISO 8601 text at rest."""

from datetime import UTC, datetime

_YEAR_5138_IN_SECONDS = 1e11  # An epoch beyond this counts something finer than seconds.


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def format_time(moment: datetime) -> str:
    """Text that sorts in time order."""
    return moment.astimezone(UTC).isoformat()[: len("YYYY-MM-DDTHH:MM:SS")] + "Z"


def parse_time(value: object) -> datetime | None:
    """An ISO 8601 text or an epoch (seconds or finer) as a time; None for anything else."""
    try:
        if isinstance(value, str):
            text = value.strip()
            if len(text) > len("YYYYMMDD") and text[4] != "-" and text.replace(".", "", 1).isdigit():
                return parse_time(float(text))
            moment = datetime.fromisoformat(text)
            return moment.astimezone(UTC) if moment.tzinfo else datetime.combine(moment, moment.time(), UTC)
        if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < 1e20:
            seconds = float(value)
            while seconds > _YEAR_5138_IN_SECONDS:
                seconds /= 1000
            return datetime.fromtimestamp(seconds, UTC)
    except (ValueError, OverflowError, OSError):
        pass
    return None
