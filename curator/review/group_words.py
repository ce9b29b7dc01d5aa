"""Says what a group is called, how large it is and why it is in the queue, for the app and the command line."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from curator.model.finding import Finding
from curator.model.rank import Rank, rank_of
from curator.review.cards import likely_reason_in
from curator.review.groups import Group, GroupKind
from curator.text.display import count

if TYPE_CHECKING:
    from curator.review.links import TopicLink

_MOST_NAMED = 6
_RANK_WORDS = {
    Rank.RISK: "risky",
    Rank.FALSE: "false",
    Rank.CONTRADICTED: "opposed",
    Rank.DUE: "due",
    Rank.DOUBTFUL: "doubtful",
    Rank.MOVED: "moved",
}
_FATES = {Rank.FALSE: "out of date", Rank.DOUBTFUL: "in doubt", Rank.MOVED: "only moved"}


class Reason(NamedTuple):
    """This is one line on why a row is in the queue."""

    finding: Finding
    """This is the first of the findings that the line sums up."""
    text: str


def reasons_of(group: Group) -> list[Reason]:
    """Sum up a group's findings in one line for each rank, the most harmful first."""
    by_rank = groupby((finding for _, finding in group.findings), rank_of)
    return [_reason(rank, list(findings)) for rank, findings in by_rank]


def title_of(group: Group) -> str:
    """Return what a list calls the group."""
    name = PurePath(group.name).name
    if group.commit:
        return f"{group.commit.short} {group.commit.subject}"
    if group.kind is GroupKind.ENTRIES:
        return f"The rest of {name}"
    if group.kind is GroupKind.DOCUMENT:
        return f"{name} (tracked)" if group.is_tracked else name
    if PurePath(name).stem == "*":
        folder = PurePath(group.name).parent
        if group.is_tracked:
            return f"Tracked documents in {folder.as_posix()}/"
        return f"Other documents in {folder.name or '.'}/"
    return f"Documents named {name}"


def size_of(group: Group) -> str:
    if group.kind is GroupKind.CAUSE:
        return count(len(group.findings), "ref")
    return count(len(group.children), "file" if group.kind is GroupKind.ALIKE else "part")


def _reason(rank: Rank, findings: list[Finding]) -> Reason:
    first = findings[0]
    messages = list(dict.fromkeys(finding.message for finding in findings))
    references = list(dict.fromkeys(finding.ref for finding in findings if finding.ref))
    is_of_references = all(finding.ref for finding in findings)
    if len(messages) == 1 or not is_of_references or rank not in _FATES:
        more = f" (and {len(messages) - 1:,} more)" if len(messages) > 1 else ""
        return Reason(first, first.message + more)
    named = ", ".join(references[:_MOST_NAMED]) + (", …" if len(references) > _MOST_NAMED else "")
    return Reason(first, f"{count(len(references), 'reference')} {_FATES[rank]}: {named}")


def tally_of(group: Group) -> str:
    """Count a group's findings in a few words, such as `2 false, 7 moved`."""
    if group.is_deleted:
        return "deleted outside"
    ranks = Counter(rank_of(finding) for _, finding in group.findings)
    return ", ".join(f"{ranks[rank]:,} {word}" for rank, word in _RANK_WORDS.items() if ranks[rank])


def likely_reason_of(group: Group) -> str:
    """Return why a person would bury the group."""
    if group.is_deleted:
        return "deleted outside"
    if group.commit:
        return f"stale since {group.commit.short}"
    reason = likely_reason_in(finding for _, finding in group.findings) or "not worth keeping"
    # The commit that broke the first of several documents says nothing of the others.
    return reason.partition(" since ")[0] if group.kind is GroupKind.ALIKE else reason


def links_text(links: Iterable["TopicLink"]) -> str:
    """Name the files that hold these links."""
    return ", ".join(dict.fromkeys(PurePath(link.memory.file or "").name for link in links))
