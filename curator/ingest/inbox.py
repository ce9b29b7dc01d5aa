"""Takes in the rows that other programs inserted into the store, or updated there."""

from collections.abc import Mapping

from curator.ingest.intake import Intake
from curator.model.entry import Entry
from curator.model.history import Action
from curator.model.times import parse_time
from curator.sources.fields import as_confidence, as_list, as_type
from curator.store.batch import Batch
from curator.store.scrub import finish_scrub, request_scrub
from curator.text.redaction import redact
from curator.workspace import Workspace

_CHUNK = 2000


def empty_inbox(workspace: Workspace) -> None:
    """Whatever status a row claims, it becomes a candidate: only the log approves."""
    intake, store = Intake(workspace), workspace.store
    while not store.inbox.is_empty():
        with workspace.system_batch(Action.PROPOSE) as batch:
            texts = _take_proposals(workspace, intake, batch) + _take_edits(workspace, intake, batch)
            if any(redact(text) != text for text in texts):
                request_scrub(store.db)
    finish_scrub(store.db)


def _take_proposals(workspace: Workspace, intake: Intake, batch: Batch) -> list[str]:
    """Store a chunk of inserted rows, and return every text that stood in the file unmasked."""
    store = workspace.store
    rows = store.inbox.take_proposals(_CHUNK)
    prepared = [intake.draft(_entry(row), row["source"]).with_id(row["id"]) for row in rows if row["content"]]
    for taken in intake.store(batch, prepared):
        if taken.is_new:
            continue
        memory = intake.seen_again(batch, store.memories.get(taken.key))
        if memory.purged:  # The inserted row has put the purged text in the file again.
            request_scrub(store.db)
    return [value for row in rows for name, value in row.items() if value and name not in ("id", "revision")]


def _take_edits(workspace: Workspace, intake: Intake, batch: Batch) -> list[str]:
    """Follow a chunk of updates, and return every text that stood in the file unmasked."""
    store = workspace.store
    edits = store.inbox.take_edits(_CHUNK)
    for key, title, content in edits:
        if not content:
            continue
        for memory in store.memories.get_many([key]):
            entry = Entry(key="", content=content, title=title, type=memory.type, tags=memory.tags)
            shared = bool(store.origins.present_counts([key]))
            intake.rewrite(batch, memory, intake.draft(entry, memory.source), shared=shared)
    return [text for _, title, content in edits for text in (title, content) if text]


def _entry(row: Mapping[str, str | None]) -> Entry:
    return Entry(
        key="",
        content=row["content"] or "",
        title=row["title"],
        type=as_type(row["type"]),
        confidence=as_confidence(row["confidence"]),
        project=row["repo_root"] or row["project"],
        is_global=row["project"] == "global",
        branch=row["branch"],
        scope=row["scope"],
        tags=as_list(row["tags"]),
        owner=row["owner"],
        revision=row["revision"],
        paths=as_list(row["paths"]),
        review_when=as_list(row["review_when"]),
        created_at=parse_time(row["created_at"]),
        expires_at=parse_time(row["expires_at"]),
    )
