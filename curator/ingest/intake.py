"""The way in: every new memory is masked, given a project and a lease, and merged with an identical text."""

import re
import secrets
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from curator.errors import CuratorError
from curator.ingest.provenance import Provenance, ProvenanceResolver
from curator.model.entry import Entry
from curator.model.history import Action
from curator.model.memory import GRAVE, MAX_CONTENT_LENGTH, Evidence, Memory, MemoryType, Status, text_hash
from curator.store.batch import Batch
from curator.store.project_identity import ProjectResolver
from curator.text.redaction import holds_real_secret, redact
from curator.workspace import Workspace

_USABLE_ID = re.compile(r"\w[\w.:-]{0,79}", re.ASCII)


class PreparedMemory(NamedTuple):
    """A memory that is ready to be stored."""

    memory: Memory
    text_hash: str
    masked: bool
    """Its source holds a secret, and not just a sample of one."""

    def with_id(self, given: str | None) -> "PreparedMemory":
        """Under the id by which another program or store knows it, if that is fit to be one."""
        if given and _USABLE_ID.fullmatch(given) and redact(given) == given:
            return self._replace(memory=replace(self.memory, id=given))
        return self


class Taken(NamedTuple):
    key: int
    is_new: bool


class Intake:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._projects = ProjectResolver(workspace.store)
        self._placer = ProvenanceResolver(workspace.repo)
        self._now = workspace.now()
        policy = workspace.settings.policy
        self._lease_ends = {kind: policy.lease_end(kind, self._now) for kind in MemoryType}

    def draft(self, entry: Entry, source: str | None, file: str | None = None) -> PreparedMemory:
        """Needs no transaction, so that the slow part keeps no other writer waiting."""
        project = self._projects.global_project if entry.is_global else self._projects.resolve(entry.project)
        raw, raw_title = _storable(entry.content).strip(), entry.title and _storable(entry.title)
        content, title = redact(raw), raw_title and _masked_label(raw_title)
        created_at = entry.created_at or self._now
        place = Provenance(_masked_all(entry.paths), _masked(entry.owner), _masked(entry.revision), False)
        if project.id == self.workspace.project.id:
            place = self._placer.place(content, place.paths, place.owner, place.revision, created_at)
        memory = Memory(
            id=secrets.token_hex(8),
            content=content,
            title=title or None,
            type=entry.type,
            confidence=entry.confidence,
            source=_masked(source),
            project=project.name,
            project_id=project.id,
            repo_root=project.root,
            branch=_masked(entry.branch),
            scope=_masked(entry.scope),
            tags=_masked_all(entry.tags),
            owner=place.owner,
            revision=place.revision,
            revision_inferred=place.revision_inferred,
            paths=place.paths,
            review_when=_masked_all(entry.review_when),
            created_at=created_at,
            updated_at=entry.updated_at or created_at,
            expires_at=entry.expires_at or self._lease_ends[entry.type],
            file=file,
            line=entry.line if file else None,
        )
        was_masked = content != raw or title != raw_title
        return PreparedMemory(
            memory, text_hash(content), was_masked and holds_real_secret(f"{raw_title or ''}\n{raw}")
        )

    def store(self, batch: Batch, drafts: Sequence[PreparedMemory]) -> list[Taken]:
        """Each draft's memory: a new one, or the one in its project that has the same text."""
        known = self.workspace.store.memories.by_text([draft.text_hash for draft in drafts])
        identities = [(draft.memory.project_id, draft.text_hash) for draft in drafts]
        fresh: dict[tuple[int, str], PreparedMemory] = {}
        for identity, draft in zip(identities, drafts, strict=True):
            if identity not in known:
                fresh.setdefault(identity, draft)
        keys = batch.create(
            [draft.memory for draft in fresh.values()],
            placed_in=self.workspace.project.id,
            hashes=[digest for _, digest in fresh],
        )
        known.update(zip(fresh, keys, strict=True))
        return [
            Taken(known[identity], fresh.get(identity) is draft)
            for identity, draft in zip(identities, drafts, strict=True)
        ]

    def propose(self, batch: Batch, entry: Entry, source: str, evidence: Evidence | None = None) -> Memory:
        """Take in one entry that has no place in any source, as from a person or a transcript."""
        (taken,) = self.store(batch, [self.draft(entry, source)])
        memory = self.workspace.store.memories.get(taken.key)
        if evidence and not self.add_evidence(memory, evidence):
            return memory
        return memory if taken.is_new else self.seen_again(batch, memory)

    def add_evidence(self, memory: Memory, evidence: Evidence) -> bool:
        """False if the memory has this event already. Runs in the caller's transaction."""
        store = self.workspace.store
        if memory.purged or not store.evidence.add(memory.key, evidence):
            return False
        store.memories.recount_sightings([memory.key])
        return True

    def seen_again(self, batch: Batch, memory: Memory, event: str | None = None) -> Memory:
        """The grave remembers: what a person laid there stays, and what only expired is queued again."""
        if memory.status not in GRAVE:
            return memory
        fields: dict[str, object] = {"asked_again": memory.asked_again + 1}
        if memory.status is Status.EXPIRED or memory.withdrawn:
            fields |= {
                "status": Status.CANDIDATE,
                "withdrawn": False,
                "expires_at": self._lease_ends[memory.type],
            }
        return batch.change(memory, Action.REPEAT, event, **fields)

    def rewrite(
        self, batch: Batch, memory: Memory, draft: PreparedMemory, *, shared: bool, moved: bool = False
    ) -> int:
        """Follow an outside edit, and return the key of the memory that now has the text.

        An approval binds to the exact text and project, so the edited memory is a candidate again. The old
        text stays a memory of its own if it is in the grave, or `shared` with another place.
        """
        new = draft.memory
        if not moved:  # The person may have given it another project than its source did.
            new = replace(
                new, project=memory.project, project_id=memory.project_id, repo_root=memory.repo_root
            )
        previous = memory.previous_version or memory.version
        twin = self.workspace.store.memories.by_text([draft.text_hash]).get((new.project_id, draft.text_hash))
        if twin == memory.key:  # Only a secret or the title changed.
            return batch.change(memory, Action.REWRITE, title=new.title).key
        if twin:
            return self.seen_again(batch, self.workspace.store.memories.get(twin)).key
        if shared or memory.status in GRAVE or memory.tracked:
            return batch.create(
                [replace(new, previous_version=previous)], placed_in=self.workspace.project.id
            )[0]
        wording = {
            name: getattr(new, name) for name in ("content", "title", "project", "project_id", "repo_root")
        }
        fresh_start: dict[str, Any] = {
            "status": Status.CANDIDATE,
            "attention": None,
            "accepted": (),
            "pinned": False,
            "previous_version": previous,
            "expires_at": self._lease_ends[memory.type],
            "paths": new.paths or self._placer.cited_paths(new.content),
        }
        batch.change(memory, Action.REWRITE, **wording, **fresh_start)
        return memory.key


def add(
    workspace: Workspace, entry: Entry, source: str = "manual", evidence: Evidence | None = None
) -> Memory:
    """Propose a candidate for this project, at the revision that is checked out."""
    check_wording(entry.content)
    repo = workspace.repo
    entry = replace(entry, project=str(repo.root), revision=repo.head(), branch=repo.branch())
    with workspace.batch(Action.PROPOSE) as batch:
        return Intake(workspace).propose(batch, entry, source, evidence)


def check_wording(text: str) -> None:
    if not _storable(text).strip():
        raise CuratorError("A memory cannot be empty", "Give it some text.")
    if len(text) > MAX_CONTENT_LENGTH:
        raise CuratorError(f"The text is over the limit of {MAX_CONTENT_LENGTH:,} characters", "Shorten it.")


def retract(workspace: Workspace, events: Collection[str]) -> None:
    """Forget prompts that the person took back. An unreviewed memory that had nothing else expires."""
    store = workspace.store
    with workspace.system_batch(Action.EXPIRE, "the prompt was undone") as batch:
        keys = list(store.evidence.withdraw(events))
        quotes, places = store.evidence.of(keys), store.origins.present_counts(keys)
        for memory in store.memories.get_many(keys):
            if memory.status is Status.CANDIDATE and not quotes[memory.key] and memory.key not in places:
                batch.change(memory, status=Status.EXPIRED)
        store.memories.recount_sightings(keys)


def _storable(text: str) -> str:
    """SQLite cuts a text at a NUL and refuses a lone surrogate."""
    if not text.isascii():
        text = text.encode(errors="replace").decode()
    return text.replace("\0", "\N{SYMBOL FOR NULL}")


@lru_cache(maxsize=4096)
def _masked_label(label: str) -> str:
    return redact(_storable(label))


def _masked(label: str | None) -> str | None:
    return _masked_label(label) if label else None


def _masked_all(labels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(_masked_label, labels)) if labels else ()
