"""One memory's card as text."""

from collections.abc import Iterator
from difflib import unified_diff
from itertools import islice

from curator.cli.output import paint, say
from curator.cli.tables import finding_line, short_id
from curator.curation.cards import Card
from curator.curation.workspace import Workspace
from curator.model.history import LogEntry
from curator.model.memory import GRAVE, Evidence, Memory, Occurrence, Presence
from curator.text.display import count, home_relative, one_line, relative_time

_MOST_LINES = 10
_DIFF_HEADER_LINES = 3


def print_card(workspace: Workspace, card: Card) -> None:
    memory = card.memory
    if memory.title:
        say(paint(one_line(memory.title), dim=True))
    say(paint(memory.content, bold=True))
    if card.previous_text is not None:
        say()
        diff = unified_diff(card.previous_text.split("\n"), memory.content.split("\n"), lineterm="")
        for line in islice(diff, _DIFF_HEADER_LINES, None):
            say(paint(line, {"-": "red", "+": "green"}.get(line[:1])))
    if card.findings:
        say()
    for finding in card.findings:
        say(finding_line(finding))
    say()
    for name, values in _facts(workspace, card):
        lines = [value for value in values if value]
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = [f"and {len(lines) - _MOST_LINES:,} more"]
        for number, line in enumerate(lines):
            say(paint(("" if number else name).ljust(10), dim=True), one_line(line))


def _facts(workspace: Workspace, card: Card) -> Iterator[tuple[str, list[str | None]]]:
    memory = card.memory
    standing = "" if memory.status in GRAVE else ", an authority" if card.is_authority else ", a hint"
    yield "Id", [memory.id]
    yield "Status", [f"{memory.status}{standing}"]
    yield "Type", [f"{memory.type}, {memory.confidence} confidence"]
    yield "Project", [memory.project]
    own_place = f"{memory.file}:{memory.line}" if memory.tracked else memory.source
    yield "Source", [*map(_occurrence, card.occurrences)] or [own_place or "none given"]
    yield "Revision", [_revision(workspace, memory)]
    yield "Owner", [memory.owner or "nobody yet"]
    yield "Expires", [f"{_expiry(workspace, memory)}, reused {count(memory.reuse_count, 'time')}"]
    yield "Paths", [", ".join(memory.paths)]
    yield "Review on", [", ".join(memory.review_when)]
    yield "Tags", [", ".join(memory.tags)]
    yield "Evidence", [*map(_evidence, card.evidence)]
    yield "Related", [f"{one.relation} of {_headline(one.memory)}" for one in card.related]
    yield "Replaced", [*map(_headline, card.predecessors)]
    yield "Successor", [_headline(card.successor)] if card.successor else []
    yield "History", [*map(_step, reversed(card.history))]


def _occurrence(occurrence: Occurrence) -> str:
    place = home_relative(occurrence.file or occurrence.location)
    facts = [
        f"{occurrence.kind} {place}:{occurrence.line}" if occurrence.line else f"{occurrence.kind} {place}",
        not occurrence.line and occurrence.key,
        occurrence.presence is not Presence.PRESENT and occurrence.presence,
        occurrence.access_count is not None and f"its own count of accesses is {occurrence.access_count}",
        occurrence.note,
    ]
    return " · ".join(fact for fact in facts if fact)


def _revision(workspace: Workspace, memory: Memory) -> str:
    if not memory.revision:
        return "unknown"
    behind = workspace.repo.commits_since(memory.revision)
    if behind is None:
        distance = "not in this clone"
    elif behind:
        distance = f"{count(behind, 'commit')} behind"
    else:
        distance = "current"
    inferred = " (inferred from its date)" if memory.revision_inferred else ""
    return f"{memory.revision[:8]}, {distance}{inferred}"


def _expiry(workspace: Workspace, memory: Memory) -> str:
    if memory.pinned or memory.expires_at is None:
        return "never (pinned)" if memory.pinned else "never"
    return f"{memory.expires_at:%Y-%m-%d} ({relative_time(memory.expires_at, workspace.now())})"


def _evidence(evidence: Evidence) -> str:
    facts = (
        evidence.role,
        evidence.client,
        evidence.model,
        f"{evidence.at:%Y-%m-%d}" if evidence.at else None,
    )
    return f"“{evidence.quote}” ({', '.join(filter(None, facts))})"


def _headline(memory: Memory) -> str:
    return f"{short_id(memory)} ({memory.status}) {one_line(memory.content, 100)}"


def _step(entry: LogEntry) -> str:
    step = f"{entry.at:%Y-%m-%d} {entry.action} by {entry.actor.name} ({entry.actor.via})"
    return f"{step}: {entry.reason}" if entry.reason else step
