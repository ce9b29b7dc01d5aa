"""The queue's documents and causes as lines of text."""

import shlex
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePath

from curator.cli.card import print_facts
from curator.cli.output import Styled, paint, say, warn
from curator.cli.tables import INDENT, finding_line, print_queue_rows, short_id
from curator.model.rank import Rank, rank_of
from curator.review.group_cards import DocumentCard, DocumentDetails
from curator.review.group_words import links_text, reasons_of, size_of, title_of
from curator.review.groups import Group, GroupedListing, GroupKind
from curator.text.display import count, home_relative, one_line
from curator.workspace import Workspace

_LABELS = {
    Rank.RISK: ("! risk", "magenta"),
    Rank.FALSE: ("✗ conflict", "red"),
    Rank.CONTRADICTED: ("≠ opposed", "yellow"),
    Rank.DUE: ("◷ due", "cyan"),
    Rank.DOUBTFUL: ("? doubtful", "yellow"),
    Rank.MOVED: ("→ moved", "blue"),
    Rank.NOTICE: ("· notice", "blue"),
    Rank.NONE: ("+ new", "green"),
}
_MOST_NAMED = 30


def print_rows(workspace: Workspace, rows: GroupedListing) -> None:
    for is_group, keys in groupby(rows.keys, rows.groups.__contains__):
        if is_group:
            for key in keys:
                _print_group(workspace, rows.groups[key], rows)
        else:
            print_queue_rows(workspace, list(keys), rows.members)
    warn(
        f"{count(len(rows.keys), 'row')} in the queue. `memcurate show`, approve and bury take an id or a file."
    )


def print_document(workspace: Workspace, document: DocumentCard, details: DocumentDetails) -> None:
    say(paint(one_line(home_relative(document.group.name)), bold=True))
    for reason in _reasons(document.group):
        say(reason)
    for remark in document.remarks:
        say(paint(one_line(remark), "yellow"))
    say()
    dangling = ", ".join(dict.fromkeys(link.written for link in details.dangling))
    print_facts(
        [
            *((summary.label, [summary.text]) for summary in document.summaries),
            ("Stale", list(dict.fromkeys(finding.message for finding in details.stale_summaries))),
            ("Written", [details.written(workspace.now())]),
            ("Costs", [] if document.is_deleted else [document.cost]),
            ("Links in", [links_text(details.links_in) or "none"]),
            ("Dangling", [dangling]),
            ("Burial", [f"removes {document.burial}"]),
        ]
    )
    findings = document.group.findings_by_member
    for part in document.parts:
        say()
        say(paint(f"{short_id(part)}  line {part.line}, {part.status}", dim=True))
        say(part.content)
        for finding in findings.get(part.key, ()):
            say(finding_line(finding))


def _print_group(workspace: Workspace, group: Group, rows: GroupedListing) -> None:
    label, colour = ("∅ vanished", "cyan") if group.is_deleted else _LABELS[group.rank]
    kind, title = paint(group.kind.ljust(8), dim=True), paint(one_line(title_of(group)), bold=True)
    say(kind, "", paint(label.ljust(10), colour), title, paint(f"({size_of(group)})", dim=True))
    for reason in _reasons(group):
        say(INDENT, reason)
    say(INDENT, paint(one_line(_contents(workspace, group, rows)), dim=True))


def _reasons(group: Group) -> Iterator[Styled]:
    if group.is_deleted:
        yield paint("It was deleted outside memcurate", "cyan")
        return
    for finding, text in reasons_of(group):
        yield paint(one_line(text), _LABELS[rank_of(finding)][1])


def _contents(workspace: Workspace, group: Group, rows: GroupedListing) -> str:
    """Return what a person needs to name the group to another verb."""
    if group.commit and any(finding.fix for _, finding in group.findings):
        return f"memcurate audit --cause {group.commit.short} --fix"
    if group.kind is GroupKind.DOCUMENT:
        return home_relative(group.name)
    named = group.children[:_MOST_NAMED]
    if group.kind is GroupKind.ALIKE:
        folder = home_relative(str(PurePath(group.name).parent))
        names = f"in {folder}: " + shlex.join(PurePath(rows.groups[key].name).name for key in named)
    else:
        names = " ".join(map(short_id, workspace.store.memories.get_many(named)))
    unnamed = len(group.children) - len(named)
    return f"{names} and {unnamed:,} more, which --json lists" if unnamed else names
