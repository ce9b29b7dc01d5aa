"""What a change does to memory, as a job summary or a comment on a pull request."""

import re
from datetime import datetime
from itertools import accumulate

from curator.cli.output import say
from curator.cli.reports.messages import statement_name
from curator.cli.reports.text import summary
from curator.findings.full import Report
from curator.findings.memory_changes import Effect, MemoryChange, memory_changes
from curator.findings.review_places import PlacedFinding, placed
from curator.model.finding import Concern
from curator.model.times import format_time
from curator.text.display import one_line

MARK = "<!-- memcurate:report -->"
"""A job finds its earlier comment by this first line."""

_TEXT_LENGTH = 400
_SECTION_LENGTH = 10_000
"""Six sections of this many characters fit in a comment on GitHub."""
_SECTIONS = {Concern.CONFLICT: "Broken", Concern.DUE: "Due for review"}
_OTHER = "Other findings"
_PLAIN_WORD = re.compile(r"[^\W_]*+(?:[-'’][^\W_]++)*+[.,;:?]?")


def show(report: Report) -> None:
    sections: dict[str, list[str]] = {name: [] for name in (*_SECTIONS.values(), _OTHER)}
    for one in placed(report):
        sections[_SECTIONS.get(one.finding.concern, _OTHER)].append(_finding_item(one))
    if report.repo and report.base:
        changes = memory_changes(report.repo, report.base, staged=report.is_staged)
        for effect in Effect:
            sections[effect.capitalize()] = [_change_item(one) for one in changes if one.effect is effect]
    say(f"{MARK}\n## Agent memory\n")
    if report.base and not any(sections.values()):
        say(f"Audited {report.scope}. No memory is added, changed, retired or broken.")
    else:
        say(f"Audited {report.scope}. {summary(report)}")
    for name, items in sections.items():
        if items:
            say(f"\n### {name} ({len(items):,})\n")
            shown = sum(length <= _SECTION_LENGTH for length in accumulate(map(len, items)))
            for item in items[:shown]:
                say(item)
            if shown < len(items):
                say(f"- and {len(items) - shown:,} more")
    for note in report.notes:
        say(f"\n> {_prose(note)}")


def _finding_item(one: PlacedFinding) -> str:
    finding = one.finding
    lines = [
        f"- **{finding.severity}** {_code(finding.rule)} in {_code(statement_name(one))}{_owned_by(one.owner)}",
        _prose(finding.message.removesuffix(f". Owner: {one.owner}")),
    ]
    if finding.excerpt:
        lines.append(f"It says: {_code(finding.excerpt)}")
    if one.cause and one.cause != one.statement:
        lines.append(f"Caused at {_code(f'{one.cause.path}:{one.cause.line}')}")
    if finding.broken_by:
        lines.append(f"Since {finding.broken_by.short} {_code(finding.broken_by.subject)}")
    return "<br>\n  ".join(lines)


def _change_item(change: MemoryChange) -> str:
    memory, before = change.memory, change.before
    has_line = memory.line and change.effect is not Effect.RETIRED
    place = f"{memory.file}:{memory.line}" if has_line else memory.file or ""
    lines = [f"- {_code(memory.content)}", f"In {_code(place)}{_owned_by(change.owner)}"]
    if before and before.content != memory.content:
        lines.append(f"It was: {_code(before.content)}")
    for name, old, new in change.changed_fields:
        lines.append(f"`{name}` goes from {_value(old)} to {_value(new)}")
    if change.why:
        lines.append(f"Why: {_code(change.why)}")
    if change.successor:
        lines.append(f"Superseded by: {_code(change.successor.content)}")
    return "<br>\n  ".join(lines)


def _value(value: object) -> str:
    if isinstance(value, datetime):
        return _code(format_time(value))
    return _code(", ".join(value) if isinstance(value, tuple) else str(value)) if value else "none"


def _owned_by(owner: str | None) -> str:
    """A handle stays bare, so that a comment notifies its owner."""
    names = (word if re.fullmatch(r"@\w[\w/-]*", word) else _prose(word) for word in (owner or "").split())
    return f", owned by {' '.join(names)}" if owner else ""


def _code(text: str) -> str:
    """In a code span a host shows text as it is: it draws no HTML, makes no link and notifies nobody."""
    line = one_line(text, _TEXT_LENGTH)
    ticks = "`" * (1 + max(map(len, re.findall(r"`+", line)), default=0))
    return f"{ticks} {line} {ticks}" if "`" in line or not line else f"`{line}`"


def _prose(message: str) -> str:
    """A message may quote a memory, so each word that is more than letters goes in a code span."""
    words = []
    for word in re.findall(r"(?:`[^`]*`|\S)+", one_line(message, _TEXT_LENGTH)):
        is_safe = _PLAIN_WORD.fullmatch(word.strip('()“”"')) or re.fullmatch(r"`[^`]+`[.,;:?]?", word)
        words.append(word if is_safe else _code(word))
    return " ".join(words)
