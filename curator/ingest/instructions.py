"""Mirrors the entries of tracked instruction files into the store, so that lists and verdicts see them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from posixpath import dirname

from curator.errors import SourceError
from curator.ingest.intake import Intake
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
        memory.id: memory for path in filter(is_unicode, files) for memory in _entries(path, files[path])
    }
    known = store.checkouts.tracked_keys(view)
    stored = store.memories.get_many([known[one] for one in entries if one in known])
    committed = {memory.id for memory in stored if memory.revision}
    # Blame is slow, so a file gets it only for entries that are new or were not yet committed.
    blamed = _with_provenance(workspace, [entry for entry in entries.values() if entry.id not in committed])
    intake = Intake(workspace)
    prepared = [intake.prepare_stated(entry) for entry in blamed]
    with workspace.system_batch(Action.PROPOSE) as batch:
        taken_in = intake.store(batch, prepared)
        store.memories.set_place(
            replace(entry, key=taken.key)
            for entry, taken in zip(blamed, taken_in, strict=True)
            if entry.revision and not taken.is_new
        )
        known = store.checkouts.tracked_keys(view)
        keys = {memory_id: known[memory_id] for memory_id in entries if memory_id in known}
        store.memories.set_positions((key, entries[one].file, entries[one].line) for one, key in keys.items())
        store.checkouts.set_entries(view, keys.values())
    return keys


def _entries(path: str, text: str) -> Iterator[Memory]:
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
            tracked=True,
            file=path,
            line=block.line,
        )


def _with_provenance(workspace: Workspace, entries: list[Memory]) -> list[Memory]:
    resolver = ProvenanceResolver(workspace.repo)
    commits = {path: blame(workspace.repo, path) for path in {entry.file or "" for entry in entries}}
    placed = []
    for entry in sorted(entries, key=lambda entry: (entry.file, entry.line)):
        path = entry.file or ""
        commit = commits[path].get(entry.line or 0)
        paths = resolver.cited_paths(entry.content) or _governed_folder(path)
        owner = resolver.code_owner((*paths, path))
        if commit:
            owner, revision, written = owner or commit.author, commit.id, commit.date
        else:
            revision, written = None, workspace.now()
        placed.append(
            replace(
                entry, paths=paths, owner=owner, revision=revision, created_at=written, updated_at=written
            )
        )
    return placed


def _governed_folder(path: str) -> tuple[str, ...]:
    """Return the folder that a nested instruction file is about: `web` for `web/.cursor/rules/a.mdc`."""
    folder = dirname(path).partition("/.")[0]
    return (folder,) if folder and not folder.startswith(".") else ()
