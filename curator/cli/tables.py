"""Lists of memories as lines of text."""

import shutil
import sys
from collections.abc import Mapping, Sequence

from curator.cli.output import Styled, paint, say, warn
from curator.clients import SEARCHED
from curator.clients.file_kinds import is_document
from curator.findings.open import findings_of, harm_of
from curator.model.finding import Finding, Harm, Severity
from curator.model.memory import Memory
from curator.review.lists import Listing
from curator.text.display import count, one_line
from curator.workspace import Workspace

_HARM_LABELS = {
    Harm.RISK: ("! risk", "magenta"),
    Harm.CONFLICT: ("✗ conflict", "red"),
    Harm.CONTRADICTION: ("≠ opposed", "yellow"),
    Harm.DUE: ("◷ due", "cyan"),
    Harm.DOUBT: ("? doubtful", "yellow"),
    Harm.NOTICE: ("· notice", "blue"),
    Harm.NONE: ("+ new", "green"),
}
_SHORT_ID = 8
INDENT = " " * (_SHORT_ID + 12)
_MOST_FINDINGS = 3
_MOST_ALIKE = 5


def short_id(memory: Memory) -> str:
    """Ids that other programs chose may share a long beginning, so only our own are cut."""
    is_ours = len(memory.id) == 2 * _SHORT_ID and not memory.id.strip("0123456789abcdef")
    return memory.id[:_SHORT_ID] if is_ours else memory.id


def print_queue(workspace: Workspace, listing: Listing, *, filtered: bool) -> None:
    heads, members = listing.cards()
    print_queue_rows(workspace, heads, members)
    if heads:
        warn(
            f"{count(len(heads), 'card')} in the queue. Next: `memcurate show ID`, then approve, supersede or bury."
        )
        if any(is_document(file) for _, file in workspace.store.memories.files_of(heads)):
            warn("`memcurate list --grouped` gives one row for each document and cause.")
    elif filtered:
        warn("Nothing in the queue fits that filter. `--status all` looks beyond the queue.")
    else:
        warn(
            f"The queue is empty. `memcurate scan` looks for {SEARCHED}; `memcurate sources` says what it found."
        )


def print_queue_rows(
    workspace: Workspace, heads: Sequence[int], members: Mapping[int, Sequence[int]]
) -> None:
    for page in workspace.store.memories.pages(heads):
        findings = findings_of(workspace.store, workspace.view, page, workspace.now())
        for memory in page:
            harm = harm_of(findings[memory.key])
            label, colour = _HARM_LABELS[harm]
            if harm is Harm.NONE and memory.previous_version:
                label = "~ edited"
            alike = [key for key in members.get(memory.key, ()) if key != memory.key]
            _print_row(workspace, memory, paint(label.ljust(10), colour), memory.sightings + len(alike))
            _print_findings(findings[memory.key])
            _print_alike(workspace, alike)
            _print_grave_entry(workspace, memory)


def print_memories(workspace: Workspace, listing: Listing) -> None:
    for page in workspace.store.memories.pages(listing.keys):
        findings = findings_of(workspace.store, workspace.view, page, workspace.now())
        for memory in page:
            _print_row(workspace, memory, paint(memory.status.ljust(10)), memory.sightings)
            _print_findings(findings[memory.key])
    warn(f"{count(len(listing.keys), 'memory')}.")


def print_grave(workspace: Workspace, listing: Listing) -> None:
    for page in workspace.store.memories.pages(listing.keys):
        deaths = workspace.store.log.status_changes([memory.key for memory in page])
        for memory in page:
            _print_row(workspace, memory, paint(memory.status.ljust(10)), 1)
            death = deaths[memory.key]
            facts = [
                f"{death.at:%Y-%m-%d} by {death.actor.name}",
                death.actor.revision and f"at {death.actor.revision[:_SHORT_ID]}",
                memory.superseded_by and f"now {memory.superseded_by}",
                death.reason,
                memory.asked_again and f"asked for again {count(memory.asked_again, 'time')}",
            ]
            say(INDENT, paint(one_line(" · ".join(str(fact) for fact in facts if fact)), dim=True))
    way_back = " `memcurate restore ID` leads back." if listing.keys else ""
    warn(f"{count(len(listing.keys), 'memory')} in the grave.{way_back}")


def print_changed(verb: str, memories: Sequence[Memory]) -> None:
    for memory in memories:
        say(verb, paint(short_id(memory), dim=True), "", _fitted(memory.content, len(verb) + _SHORT_ID + 3))


def finding_line(finding: Finding) -> Styled:
    message = finding.message
    if (commit := finding.broken_by) and commit.short[:7] not in message:
        message += f" ({commit.short} {commit.subject})"
    return paint(
        one_line(f"{finding.rule}: {message}"), "red" if finding.severity is Severity.ERROR else "yellow"
    )


def _print_row(workspace: Workspace, memory: Memory, label: Styled, copies: int) -> None:
    own = memory.project_id == workspace.project.id
    facts = (copies > 1 and f"×{copies}", memory.source, not own and memory.project)
    suffix = one_line(", ".join(fact for fact in facts if fact), 40)
    text = _fitted(memory.content, len(INDENT) + len(suffix) + 4)
    origin = [paint(f"({suffix})", dim=True)] if suffix else []
    say(paint(short_id(memory), dim=True), "", label, text, *origin)


def _print_findings(findings: Sequence[Finding]) -> None:
    lines = list(dict.fromkeys(map(finding_line, findings)))
    for line in lines[:_MOST_FINDINGS]:
        say(INDENT, line)
    if len(lines) > _MOST_FINDINGS:
        say(INDENT, paint(f"and {len(lines) - _MOST_FINDINGS} more", dim=True))


def _print_alike(workspace: Workspace, keys: Sequence[int]) -> None:
    """A verdict on the command line covers only the ids that it names."""
    if keys:
        ids = " ".join(map(short_id, workspace.store.memories.get_many(keys[:_MOST_ALIKE])))
        rest = f" and {len(keys) - _MOST_ALIKE:,} more, which --json lists" if len(keys) > _MOST_ALIKE else ""
        say(INDENT, paint(f"nearly the same: {ids}{rest}", dim=True))


def _print_grave_entry(workspace: Workspace, memory: Memory) -> None:
    cluster = workspace.store.memories.cluster_of(workspace.view, memory) if memory.cluster else []
    if dead := next((other for other in cluster if other.is_condemned), None):
        say(INDENT, paint(f"a rewording of {short_id(dead)}, which was {dead.status}", "yellow"))


def _fitted(text: str, taken: int) -> str:
    """Cut the text to the line on a terminal. In a pipe it stays whole."""
    return one_line(
        text, max(30, shutil.get_terminal_size().columns - taken) if sys.stdout.isatty() else None
    )
