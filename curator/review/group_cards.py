"""Gathers what a person needs for a verdict on a document, on alike documents or on a cause."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from curator.hygiene.load import find_cuts
from curator.model.finding import Finding
from curator.model.memory import Memory
from curator.model.rank import Rank, rank_of
from curator.repo.provenance import blame
from curator.review.file_kinds import is_always_loaded
from curator.review.groups import Group, GroupKind
from curator.review.links import TopicLink, dangling_in, links_to
from curator.review.summaries import Summary, stale_references, summaries_of
from curator.sources.files.claude_index import index_beside
from curator.sources.files.topics import SummaryPart, Topic
from curator.text.display import count
from curator.text.tokens import estimate_tokens
from curator.workspace import Workspace

MOST_SHOWN = 300
"""A card holds at most this many memories or documents. Unfolding its row reaches the others."""
_MOST_NAMED = 6


class Reason(NamedTuple):
    """This is one line on why a row is in the queue."""

    finding: Finding
    """This is the first of the findings that the line sums up."""
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentCard:
    group: Group
    topic: Topic
    parts: list[Memory]
    """These are all its living memories in file order, also those that are not in the queue."""
    summaries: list[Summary]
    remarks: list[str]
    """These say what keeps its client from reading it."""
    is_listed_in_index: bool

    @property
    def is_deleted(self) -> bool:
        return self.topic.saved_at is None

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.topic.text)

    @property
    def is_always_loaded(self) -> bool:
        return is_always_loaded(self.group.name)


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentDetails:
    """These take git, the audit or the rest of the folder to find."""

    date: datetime | None
    date_source: str
    links_in: list[TopicLink] = field(default_factory=list)
    dangling: list[TopicLink] = field(default_factory=list)
    stale_summaries: list[Finding] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class GroupCard:
    group: Group
    documents: list[DocumentCard]
    """A row for one file has one of these, and a cause has none."""

    @property
    def document(self) -> DocumentCard | None:
        return self.documents[0] if self.group.is_one_file else None


def group_card(workspace: Workspace, group: Group, groups: Mapping[int, Group]) -> GroupCard:
    if group.kind is GroupKind.CAUSE:
        return GroupCard(group=group, documents=[])
    files = [group] if group.is_one_file else [groups[key] for key in group.children[:MOST_SHOWN]]
    return GroupCard(group=group, documents=[_document_card(workspace, one) for one in files])


def details_of(workspace: Workspace, documents: Sequence[DocumentCard]) -> dict[int, DocumentDetails]:
    """Return the details of each document by its group's key."""
    living = [one for one in documents if one.parts]
    stale = stale_references(workspace, {one.parts[0]: one.summaries for one in living if not one.is_deleted})
    dangling = dangling_in(workspace, [part for one in living for part in one.parts])
    details = {}
    for document in living:
        file, first = document.group.name, document.parts[0]
        date, source = _date_of(workspace, document)
        details[document.group.key] = DocumentDetails(
            date=date,
            date_source=source,
            links_in=links_to(workspace, first.project_id, [file]) if len(documents) == 1 else [],
            dangling=[link for link in dangling if link.memory.file == file],
            stale_summaries=stale.get(first.key, []),
        )
    return details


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
        return name
    if PurePath(name).stem == "*":
        return f"Other documents in {PurePath(group.name).parent.name or 'the root'}/"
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
    if len(messages) == 1 or not is_of_references or rank not in (Rank.FALSE, Rank.DOUBTFUL, Rank.MOVED):
        more = f" (and {len(messages) - 1:,} more)" if len(messages) > 1 else ""
        return Reason(first, first.message + more)
    fate = "only moved" if rank is Rank.MOVED else "out of date"
    named = ", ".join(references[:_MOST_NAMED]) + (", …" if len(references) > _MOST_NAMED else "")
    return Reason(first, f"{count(len(references), 'reference')} {fate}: {named}")


def _document_card(workspace: Workspace, group: Group) -> DocumentCard:
    store = workspace.store
    topic = Topic.read(workspace.repo.root / group.name)
    parts = [
        part
        for lead in store.memories.get_many([group.lead])
        for part in store.memories.in_files(workspace.view, lead.project_id, [group.name])
    ]
    # A fix that apply has written to a tracked file stands in the store as well.
    tracked_texts = {part.content for part in parts if part.tracked}
    parts = [part for part in parts if part.tracked or part.content not in tracked_texts]
    summaries = summaries_of(workspace, group.name, topic) if group.kind is GroupKind.DOCUMENT else []
    return DocumentCard(
        group=group,
        topic=topic,
        parts=parts,
        summaries=summaries,
        remarks=list(_remarks(workspace, group, topic)),
        is_listed_in_index=any(one.part is SummaryPart.INDEX_LINE for one in summaries),
    )


def _remarks(workspace: Workspace, group: Group, topic: Topic) -> Iterator[str]:
    source = workspace.store.origins.source(str(topic.path))
    if source is None or topic.saved_at is None:
        return
    if source.note:
        yield source.note[0].upper() + source.note[1:]
    if source.kind != "claude-memory" or group.kind is not GroupKind.DOCUMENT:
        return
    index, line = index_beside(topic.path), topic.index_line_number
    if line is None:
        yield f"No line of {index.name} names it, so Claude Code is not told of it"
    elif any(cut.line <= line for cut in find_cuts({str(index): topic.index_text})):
        yield f"Its line in {index.name} lies beyond what Claude Code loads"


def _date_of(workspace: Workspace, document: DocumentCard) -> tuple[datetime | None, str]:
    """A file's own time is the last resort, since a checkout, a copy and a fix all reset it."""
    if stated := document.topic.stated_date:
        return stated, "by its header"
    if workspace.repo.tracks(document.topic.path) and (commits := blame(workspace.repo, document.group.name)):
        return max(commit.date for commit in commits.values()), "by git"
    return document.topic.saved_at, "by the file's time"
