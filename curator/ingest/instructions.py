"""The entries of tracked instruction files, mirrored from the checkout so that lists and verdicts see them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from posixpath import dirname

from curator.errors import SourceError
from curator.ingest.provenance import ProvenanceResolver
from curator.model.history import Action
from curator.model.memory import Confidence, Memory, Status, entry_id
from curator.repo.provenance import blame
from curator.text.decoding import is_unicode
from curator.text.markdown import parse_markdown
from curator.text.redaction import redact
from curator.workspace import Workspace


def mirror_instructions(workspace: Workspace, files: Mapping[str, str]) -> dict[str, int]:
    """Make the entries of these files the checked-out ones, and return their keys by id."""
    store, view = workspace.store, workspace.view
    entries = {
        memory.id: memory
        for path in filter(is_unicode, files)
        for memory in _entries(workspace, path, files[path])
    }
    known = store.checkouts.tracked_keys(view)
    stored = {
        memory.id: memory
        for memory in store.memories.get_many([known[one] for one in entries if one in known])
    }
    # Blame is slow, so a file gets it only for entries that are new or were not yet committed.
    unblamed = [
        entry for entry in entries.values() if entry.id not in stored or not stored[entry.id].revision
    ]
    blamed = _with_provenance(workspace, unblamed)
    with workspace.system_batch(Action.PROPOSE) as batch:
        known = store.checkouts.tracked_keys(view)
        new = [memory for memory in blamed if memory.id not in known]
        store.memories.set_place(
            replace(one, key=known[one.id]) for one in blamed if one.id in known and one.revision
        )
        known.update(zip((one.id for one in new), batch.create(new, placed_in=view.project_id), strict=True))
        keys = {memory_id: known[memory_id] for memory_id in entries if memory_id in known}
        store.memories.set_positions((key, entries[one].file, entries[one].line) for one, key in keys.items())
        store.checkouts.set_entries(view, keys.values())
    return keys


def _entries(workspace: Workspace, path: str, text: str) -> Iterator[Memory]:
    try:
        blocks = parse_markdown(text, path).entries
    except SourceError:  # The audit reports it.
        return
    for block in reversed(blocks):  # Of two equal entries, the first is kept.
        content = redact(block.text)
        yield Memory(
            id=entry_id(path, content),
            content=content,
            title=block.title and redact(block.title),
            status=Status.ACTIVE,
            confidence=Confidence.HIGH,
            source=path,
            project=workspace.project.name,
            project_id=workspace.project.id,
            repo_root=workspace.project.root,
            tracked=True,
            file=path,
            line=block.line,
        )


def _with_provenance(workspace: Workspace, entries: list[Memory]) -> list[Memory]:
    placer = ProvenanceResolver(workspace.repo)
    commits = {path: blame(workspace.repo, path) for path in {entry.file or "" for entry in entries}}
    placed = []
    for entry in sorted(entries, key=lambda entry: (entry.file, entry.line)):
        path = entry.file or ""
        commit = commits[path].get(entry.line or 0)
        folder = dirname(path).partition("/.")[0]
        paths = placer.cited_paths(entry.content) or (
            (folder,) if folder and not folder.startswith(".") else ()
        )
        owner = placer.code_owner((*paths, path)) or (commit.author if commit else None)
        written = commit.date if commit else workspace.now()
        revision = commit.id if commit else None
        placed.append(
            replace(
                entry, paths=paths, owner=owner, revision=revision, created_at=written, updated_at=written
            )
        )
    return placed
