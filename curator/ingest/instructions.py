"""Mirrors the entries of tracked instruction files into the store, so that lists and verdicts see them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from posixpath import dirname

from curator.errors import SourceError
from curator.ingest.intake import Intake
from curator.ingest.provenance import ProvenanceResolver
from curator.ingest.remasking import remask
from curator.model.entry import Entry
from curator.model.history import Action
from curator.model.memory import Confidence, Memory, Status
from curator.repo.provenance import blame
from curator.store.scrub import finish_scrub
from curator.text.decoding import is_unicode
from curator.text.entry_ids import tracked_id
from curator.text.markdown import parse_markdown
from curator.text.redaction import masked_for_id, passwords_apart, redact
from curator.workspace import Workspace


def mirror_instructions(workspace: Workspace, files: Mapping[str, str]) -> dict[str, int]:
    """Make the entries of these files the checked-out ones, and return their keys by id."""
    store, view = workspace.store, workspace.view
    raw: defaultdict[str, list[Entry]] = defaultdict(list)
    entries: dict[str, Memory] = {}
    for path in filter(is_unicode, files):
        for entry in _raw_entries(path, files[path]):
            memory_id = tracked_id(path, entry.content)
            raw[memory_id].append(entry)
            entries[memory_id] = _memory_of(memory_id, path, raw[memory_id])
    known = store.checkouts.tracked_keys(view)
    stored = store.memories.get_many([known[one] for one in entries if one in known])
    committed = {memory.id for memory in stored if memory.revision}
    masked_otherwise = [one.key for one in stored if one.content != entries[one.id].content]
    # Blame is slow, so a file gets it only for entries that are new or were not yet committed.
    blamed = _with_provenance(workspace, [entry for entry in entries.values() if entry.id not in committed])
    intake = Intake(workspace)
    prepared = [intake.prepare_stated(entry) for entry in blamed]
    with workspace.system_batch(Action.PROPOSE) as batch:
        for memory in store.memories.get_many(masked_otherwise):
            remask(batch, memory, raw[memory.id], frozenset(memory.not_secrets))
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
    if masked_otherwise:
        finish_scrub(store.db)
    return keys


def raw_entries_of(memory: Memory, entries: Iterable[Entry]) -> list[Entry]:
    """Return those of a tracked file's entries that this memory stands for."""
    return [entry for entry in entries if tracked_id(memory.file or "", entry.content) == memory.id]


def _raw_entries(path: str, text: str) -> Iterator[Entry]:
    try:
        blocks = parse_markdown(text, path).entries
    except SourceError:  # The audit reports it.
        return
    known = passwords_apart(text)
    for block in blocks:
        yield Entry(key="", content=block.text, title=block.title, line=block.line, known_secrets=known)


def _memory_of(memory_id: str, path: str, entries: list[Entry]) -> Memory:
    """Entries with the same id are one memory, at the place of the first."""
    first = entries[0]
    # If they differ in a part that the id leaves out, the memory must not show one of them as if it were all.
    text = first.content if entries[-1].content == first.content else masked_for_id(first.content)
    return Memory(
        id=memory_id,
        content=redact(text, first.known_secrets),
        title=first.title and redact(first.title, first.known_secrets),
        status=Status.ACTIVE,
        confidence=Confidence.HIGH,
        source=path,
        tracked=True,
        file=path,
        line=first.line,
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
