"""A finding in one sentence, for a code host."""

from curator.cli.reports.text import described
from curator.findings.review_places import PlacedFinding, ReviewPlace
from curator.text.display import home_relative, one_line


def statement_name(placed: PlacedFinding) -> str:
    finding = placed.finding
    if finding.file is None:
        return f"Memory {finding.memory}"
    return home_relative(finding.file) + (f":{finding.line}" if finding.line else "")


def message_at(placed: PlacedFinding, place: ReviewPlace) -> str:
    """Return the message to show at `place`. It names the statement if that stands somewhere else."""
    finding = placed.finding
    message = finding.message if place == placed.statement else f"{statement_name(placed)}: {finding.message}"
    if finding.broken_by:
        message += f". Since {described(finding.broken_by)}"
    if placed.owner and placed.owner not in message:
        message += f". Owner: {placed.owner}"
    return one_line(message)
