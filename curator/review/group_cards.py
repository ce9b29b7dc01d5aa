"""Gathers what a person needs for a verdict on a document, on alike documents or on a cause."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from curator.clients.file_kinds import is_always_loaded, is_document
from curator.hygiene.load import find_cuts
from curator.model.finding import Finding
from curator.model.memory import Memory
from curator.repo.provenance import blame
from curator.review.cards import Card, card_for
from curator.review.groups import Group, GroupKind, by_rank
from curator.review.links import TopicLink, dangling_in, links_to
from curator.review.lists import open_findings
from curator.review.summaries import Summary, stale_references, summaries_of
from curator.sources.files.claude_index import index_beside
from curator.sources.files.topics import SummaryPart, Topic
from curator.store.origins import SourceRecord
from curator.text.display import count, relative_time
from curator.text.tokens import estimate_tokens
from curator.workspace import Workspace

_CLAUDE_MEMORY = "claude-memory"
_MOST_DOCUMENTS = 40
"""A card describes at most this many alike documents. Unfolding its row reaches the others."""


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
    is_deleted_when_empty: bool
    read_only: str | None

    @property
    def is_deleted(self) -> bool:
        return self.topic.saved_at is None

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.topic.text)

    @property
    def is_always_loaded(self) -> bool:
        return is_always_loaded(self.group.name)

    @property
    def gist(self) -> str:
        """This is what it says of itself, or else how it begins."""
        texts = [*(one.text for one in reversed(self.summaries)), *(part.content for part in self.parts)]
        return texts[0] if texts else ""

    @property
    def cost(self) -> str:
        tokens = count(self.tokens, "token")
        if self.is_always_loaded:
            return f"{tokens} in every conversation"
        lines = [one.text for one in self.summaries if one.part is SummaryPart.INDEX_LINE]
        if lines and not self.remarks:
            return f"{tokens} when opened, and {estimate_tokens(lines[0]):,} in every conversation"
        return f"{tokens} when opened"

    @property
    def burial(self) -> str:
        """This says what apply would remove after a burial of the row."""
        members = {*self.group.members, *self.group.rest}
        buried = sum(part.key in members for part in self.parts)
        if self.is_deleted:
            return (
                "its index line; the file is gone" if buried < len(members) else "nothing; the file is gone"
            )
        if self.read_only:
            return f"nothing from the file: {self.read_only}"
        if buried < len(self.parts):
            return f"{buried:,} of its {count(len(self.parts), 'part')}; the file stays"
        if not self.is_deleted_when_empty:
            return "all its entries; the file stays, with its headings"
        return "the file and its index line" if self.is_listed_in_index else "the file"


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentDetails:
    """These take git, the audit or the rest of the folder to find."""

    date: datetime | None
    date_source: str
    links_in: list[TopicLink] = field(default_factory=list)
    dangling: list[TopicLink] = field(default_factory=list)
    stale_summaries: list[Finding] = field(default_factory=list)

    def written(self, now: datetime) -> str:
        if self.date is None:
            return "unknown"
        return f"{self.date:%Y-%m-%d}, {relative_time(self.date, now)}, {self.date_source}"


@dataclass(frozen=True, slots=True, kw_only=True)
class GroupCard:
    group: Group
    documents: list[DocumentCard]
    """A row for one file has one of these, and a cause has none."""
    only_part: Card | None = None
    """A document that has one memory in the queue takes every verdict that the memory takes."""

    @property
    def document(self) -> DocumentCard | None:
        return self.documents[0] if self.group.is_one_file else None


def group_card(workspace: Workspace, group: Group, groups: Mapping[int, Group]) -> GroupCard:
    if group.kind is GroupKind.CAUSE:
        return GroupCard(group=group, documents=[])
    files = [group] if group.is_one_file else [groups[key] for key in group.children[:_MOST_DOCUMENTS]]
    is_one_memory = len(group.members) == 1 and workspace.store.memories.get_many(group.members)
    return GroupCard(
        group=group,
        documents=[_document_card(workspace, one) for one in files],
        only_part=card_for(workspace, group.lead) if is_one_memory else None,
    )


def whole_document(workspace: Workspace, parts: Sequence[Memory]) -> DocumentCard:
    """Return the card of the file that has these parts, whether or not they are in the queue."""
    keys, findings = [part.key for part in parts], open_findings(workspace, parts)
    file = parts[0].file or ""
    group = Group(
        key=0,
        kind=GroupKind.DOCUMENT,
        name=file,
        members=keys,
        children=keys,
        findings=by_rank((key, finding) for key in keys for finding in findings[key]),
        is_deleted=not (workspace.repo.root / file).exists(),
    )
    return _document_card(workspace, group)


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
    summaries = summaries_of(workspace, group.name, topic) if is_document(group.name) else []
    source = store.origins.source(str(topic.path))
    return DocumentCard(
        group=group,
        topic=topic,
        parts=parts,
        summaries=summaries,
        remarks=list(_remarks(source, group, topic)) if source and topic.saved_at else [],
        is_deleted_when_empty=source is not None
        and source.kind == _CLAUDE_MEMORY
        and is_document(group.name),
        read_only=source.read_only if source else None,
        is_listed_in_index=any(one.part is SummaryPart.INDEX_LINE for one in summaries),
    )


def _remarks(source: SourceRecord, group: Group, topic: Topic) -> Iterator[str]:
    if source.note:
        yield source.note[0].upper() + source.note[1:]
    if source.kind != _CLAUDE_MEMORY or not is_document(group.name):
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
    # Its memories keep the time that the file had when they were first read.
    first_read = max(filter(None, (part.created_at for part in document.parts)), default=None)
    return min(filter(None, (document.topic.saved_at, first_read)), default=None), "by the file's time"
