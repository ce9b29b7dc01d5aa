"""A memory file that git has begun to track: from now on its entries are read from the checkout."""

from contextlib import suppress
from dataclasses import replace

from curator.errors import UnknownMemoryError
from curator.ingest.refresh import look_up
from curator.ingest.source_reading import shown_path
from curator.model.history import Action
from curator.model.memory import Memory, Presence, Status
from curator.store.origins import SourceRecord
from curator.text.entry_ids import tracked_id
from curator.workspace import Workspace


def hand_over_to_git(workspace: Workspace, record: SourceRecord) -> None:
    """Unreviewed copies of its entries are let go. A verdict that was not yet applied passes to the entry."""
    store = workspace.store
    rows = list(store.origins.rows_of_source(record.id).values())
    standing = store.memories.get_many([row.memory_key for row in rows if row.presence == Presence.PRESENT])
    file = shown_path(record.location, workspace.repo.root)
    heirs = _tracked_twins(workspace, file, [memory for memory in standing if memory.is_condemned])
    with workspace.system_batch(Action.EXPIRE, "its file is tracked by git now") as batch:
        store.origins.drop_rows(rows)
        store.origins.detach(workspace.project.id, record.id)
        store.origins.save_source(replace(record, fingerprint=None))
        keys = [row.memory_key for row in rows]
        elsewhere = store.origins.present_counts(keys)
        for memory in store.memories.get_many([key for key in keys if key not in elsewhere]):
            if memory.status is Status.CANDIDATE:
                batch.change(memory, status=Status.BURIED, withdrawn=True)
        for heir in store.memories.get_many(list(heirs)):
            judged = heirs[heir.key]
            action = Action.SUPERSEDE if judged.superseded_by else Action.BURY
            batch.change(heir, action, status=judged.status, superseded_by=judged.superseded_by)


def _tracked_twins(workspace: Workspace, file: str, memories: list[Memory]) -> dict[int, Memory]:
    """Each memory by the key of the file's entry that has its text."""
    twins = {}
    for memory in memories:
        with suppress(UnknownMemoryError):  # The entry was edited or removed before git got the file.
            (twin,) = look_up(workspace, [tracked_id(file, memory.content)])
            twins[twin.key] = memory
    return twins
