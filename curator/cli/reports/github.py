"""The audit's findings as GitHub Actions annotations. GitHub shows ten of each severity, on changed lines only."""

from collections import defaultdict

from curator.cli.reports.messages import message_at
from curator.cli.reports.text import summary
from curator.findings.full import Report
from curator.findings.review_places import ReviewPlace, placed
from curator.model.finding import Severity
from curator.text.display import one_line

_MOST_MESSAGES = 10


def show(report: Report) -> None:
    # What one line caused takes one of the ten.
    messages: dict[tuple[Severity, str, ReviewPlace | None], list[str]] = defaultdict(list)
    for one in placed(report):
        place = one.cause or one.statement
        messages[one.finding.severity, one.finding.rule, place].append(message_at(one, place or one.fallback))
    for (severity, rule, place), lines in messages.items():
        if len(lines) > _MOST_MESSAGES:
            lines[_MOST_MESSAGES:] = [f"and {len(lines) - _MOST_MESSAGES:,} more"]
        where = f",file={_property(place.path)},line={place.line}" if place else ""
        print(
            f"::{severity} title={_property(f'memcurate ({rule})')}{where}::{'%0A'.join(map(_data, lines))}"
        )
    print(f"Audited {report.scope}. {summary(report)}")


def _data(text: str) -> str:
    """On one line, so that a memory's text cannot start a workflow command of its own."""
    return one_line(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
