"""Purge: scrub a text from everything that memcurate keeps. It alone cannot be undone."""

import shutil
from dataclasses import dataclass
from typing import Any

from curator.config import cache_folder
from curator.model.history import Action
from curator.model.memory import LIVING, Memory, Presence, Status
from curator.store import scrub
from curator.workspace import Workspace

_BLANK: dict[str, Any] = {
    "purged": True,
    "content": scrub.PURGED,
    "title": None,
    "withdrawn": False,
    "stays_in_origin": False,
    "put_back": False,
    "attention": None,
    "previous_version": None,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Purged:
    memories: list[Memory]
    """The one named, and those with the very same text in other files and projects."""
    origins: list[str]
    """The files, stores and servers that still hold the text, until `apply`."""
    transcripts: list[str]
    """Those that it was quoted from. memcurate never edits one."""
    similar: list[Memory]
    """Other memories that quote or reword it. Each takes a purge of its own."""
    is_finished: bool
    """False while another program reads the store, and so holds on to old pages of it."""


def purge(workspace: Workspace, key: int) -> Purged:
    """The memory stays as a buried blank with its text's hash, so that the same text never comes back."""
    store = workspace.store
    with workspace.batch(Action.PURGE, "purged") as batch:
        named = store.memories.get(key)
        holders = [] if named.purged else store.memories.get_many(scrub.holders_of(store.db, named.content))
        copies = [named, *(one for one in holders if one.content == named.content and one.key != key)]
        keys = [memory.key for memory in copies]
        others = {one.key: one for one in (*holders, *store.memories.cluster_of(workspace.view, named))}
        origins = _origins(workspace, copies)
        quotes = [quote for found in store.evidence.of(keys).values() for quote in found]
        blanks = []
        for memory in copies:
            status = Status.BURIED if memory.status in (*LIVING, Status.EXPIRED) else memory.status
            blanks.append(batch.change(memory, status=status, **_BLANK))
            scrub.erase_texts(store.db, memory.key)
    shutil.rmtree(cache_folder() / "audit", ignore_errors=True)
    return Purged(
        memories=blanks,
        origins=origins,
        transcripts=list(dict.fromkeys(quote.file for quote in quotes if quote.file)),
        similar=[one for one in others.values() if one.key not in keys and not one.purged],
        is_finished=scrub.finish_scrub(store.db),
    )


def _origins(workspace: Workspace, memories: list[Memory]) -> list[str]:
    occurrences = workspace.store.origins.occurrences([memory.key for memory in memories])
    places = [
        one.location for found in occurrences.values() for one in found if one.presence is Presence.PRESENT
    ]
    tracked = [f"{memory.file} (and its git history)" for memory in memories if memory.tracked]
    return list(dict.fromkeys(places + tracked))
