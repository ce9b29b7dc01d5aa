"""What a person still needs to know after apply: the copies that remain, and what was not written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from curator.apply.changes import Change, ChangeKind, Origin
from curator.model.memory import LIVING, Memory, Presence
from curator.store.apply_journal import ApplyJournal
from curator.workspace import Workspace

_SERVED_BY_US = "Agents get it from `memcurate context`; `memcurate setup CLIENT` connects one."
_MOST_LIKE_COPIES = 5


@dataclass(frozen=True, slots=True)
class Copy:
    memory: Memory
    """The one that was removed."""
    location: str
    why: str


def remaining_copies(workspace: Workspace, done: Sequence[Change]) -> list[Copy]:
    store = workspace.store
    gone = {one.memory.key: one.memory for one in done if one.kind in (ChangeKind.REMOVE, ChangeKind.REPLACE)}
    successors = {one.successor.key for one in done if one.successor}
    copies = [
        Copy(gone[key], location, "not removed there")
        for key in gone
        for location in _locations(workspace, gone[key], with_file=False)
    ]
    for key, twin_key in ApplyJournal(store.db).same_text(gone):
        twin = store.memories.get(twin_key)
        why = f"the same text, as {twin.id} of {twin.project}"
        copies += [Copy(gone[key], place, why) for place in _locations(workspace, twin) or ["memcurate"]]
    for memory in (memory for memory in gone.values() if memory.cluster):
        for like in store.memories.cluster_of(workspace.view, memory, _MOST_LIKE_COPIES):
            if like.status in LIVING and like.key not in successors and like.content != memory.content:
                places = _locations(workspace, like)
                copies += [Copy(memory, place, f"nearly the same text, as {like.id}") for place in places]
    return copies


def notes_on(workspace: Workspace, origins: Sequence[Origin]) -> list[str]:
    notes = [
        note
        for origin in origins
        for change in origin.changes
        if not change.problem
        for note in _notes(workspace, origin, change)
    ]
    return list(dict.fromkeys(notes))


def _notes(workspace: Workspace, origin: Origin, change: Change) -> Iterator[str]:
    memory, successor = change.memory, change.successor
    if change.saved and change.saved.stash.get("masked"):
        yield f"{memory.id} is back in {origin.label} with its secret masked: memcurate keeps no secrets."
    if successor and change.kind is ChangeKind.RESTORE and successor.status in LIVING:
        yield f"{successor.id} gave its place in {origin.label} back, but is still active. {_SERVED_BY_US}"
    if successor and change.kind is ChangeKind.REMOVE and not _locations(workspace, successor):
        yield f"The replacement {successor.id} could not be written to {origin.label}. {_SERVED_BY_US}"
    if change.kind in (ChangeKind.REMOVE, ChangeKind.MASK) and origin.source and not origin.source.erases:
        places = workspace.store.origins.occurrences([memory.key])[memory.key]
        if memory.purged or change.kind is ChangeKind.MASK or any(place.masked for place in places):
            yield f"{origin.label} no longer serves the old text of {memory.id}, but still stores it."
    if change.kind is ChangeKind.MASK:
        yield "A secret that an agent has read should be revoked."
    if origin.tracked_file:
        yield f"git tracks {origin.tracked_file}: commit it to make the change hold for everyone."


def _locations(workspace: Workspace, memory: Memory, *, with_file: bool = True) -> list[str]:
    if memory.tracked:
        return [f"{memory.file}:{memory.line}"] if with_file else []
    places = workspace.store.origins.occurrences([memory.key])[memory.key]
    return list(dict.fromkeys(place.location for place in places if place.presence is Presence.PRESENT))
