"""The queue's rows and a document's card as the JSON that scripts read."""

from collections.abc import Iterator, Sequence

from curator.model.rank import worst_rank
from curator.model.times import format_time
from curator.review.group_cards import DocumentCard, DocumentDetails
from curator.review.group_words import reasons_of, title_of
from curator.review.groups import GroupedListing
from curator.review.lists import open_findings
from curator.review.records import Record, memory_records
from curator.sources.files.topics import SummaryPart
from curator.workspace import Workspace


def row_records(workspace: Workspace, rows: GroupedListing) -> Iterator[Record]:
    """A memory that is in no group is a row of the kind `memory`, with the same fields."""
    memories = workspace.store.memories

    def record(kind: str, title: str, rank: str, reasons: list[str], keys: Sequence[int]) -> Record:
        members = memories.get_many(keys)
        return {
            "kind": kind,
            "title": title,
            "rank": rank.lower(),
            "reasons": reasons,
            "files": list(dict.fromkeys(one.file for one in members if one.file)),
            "ids": [one.id for one in members],
            "commit": None,
        }

    for key in rows.keys:
        if group := rows.groups.get(key):
            reasons = [reason.text for reason in reasons_of(group)]
            row = record(group.kind, title_of(group), group.rank.name, reasons, group.members)
            yield row | {"commit": group.commit.id if group.commit else None}
        else:
            memory = memories.get(key)
            findings = open_findings(workspace, [memory])[key]
            reasons = [finding.message for finding in findings]
            yield record(
                "memory", memory.content, worst_rank(findings).name, reasons, rows.members.get(key, [key])
            )


def document_record(workspace: Workspace, document: DocumentCard, details: DocumentDetails) -> Record:
    summaries = {summary.part: summary.text for summary in document.summaries}
    return {
        "file": document.group.name,
        "deleted": document.is_deleted,
        "index_line": summaries.get(SummaryPart.INDEX_LINE),
        "description": summaries.get(SummaryPart.DESCRIPTION),
        "written_at": format_time(details.date) if details.date else None,
        "tokens": document.tokens,
        "remarks": document.remarks,
        "linked_from": list(dict.fromkeys(link.memory.file for link in details.links_in)),
        "dangling_links": list(dict.fromkeys(link.written for link in details.dangling)),
        "parts": list(memory_records(workspace, [part.key for part in document.parts])),
    }
