"""Every new memory comes in here. It is masked, given a project and a lease, and merged with an identical one."""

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
from curator.store.shared import keys_stated_by_files
from curator.text.masking import known_values, secrets_in_entry, summary_of_secrets
from curator.text.redaction import redact
from curator.workspace import Workspace

_USABLE_ID = re.compile(r"\w[\w.:-]{0,79}", re.ASCII)


class PreparedMemory(NamedTuple):
    """This memory is ready to be stored."""

    memory: Memory
    text_hash: str
    masked: bool
    """Its source holds a secret, proven or guessed, and not just a sample of one."""
    secrets: str = ""
    """This is what `summary_of_secrets` says of its entry."""

    @property
    def identity(self) -> tuple[int, str]:
        """Equal identities mean one memory. A tracked entry goes by its id, since each file keeps its own."""
        memory = self.memory
        return memory.project_id, memory.id if memory.tracked else self.text_hash

    def with_id(self, given: str | None) -> "PreparedMemory":
        """Give it the id by which another program or store knows it, if that is fit to be one."""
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
        self._provenance = ProvenanceResolver(workspace.repo)
        self._now = workspace.now()
        self.not_secrets = workspace.store.memories.not_secrets()
        policy = workspace.settings.policy
        self._lease_ends = {kind: policy.lease_end(kind, self._now) for kind in MemoryType}

    def draft(self, entry: Entry, source: str | None, file: str | None = None) -> PreparedMemory:
        """Make a memory of an entry. This is the slow part, and it needs no transaction that others would wait
        for.
        """
        project = self._projects.global_project if entry.is_global else self._projects.resolve(entry.project)
        raw, raw_title = _storable(entry.content).strip(), entry.title and _storable(entry.title)
        known = known_values(entry)
        content = redact(raw, known, self.not_secrets)
        title = raw_title and _masked_label(raw_title, known, self.not_secrets)
        secrets_found = summary_of_secrets(entry) if (content, title) != (raw, raw_title) else ""
        created_at = entry.created_at or self._now
        place = Provenance(_masked_all(entry.paths), _masked(entry.owner), _masked(entry.revision), False)
        if project.id == self.workspace.project.id:
            place = self._provenance.place(content, place.paths, place.owner, place.revision, created_at)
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
            not_secrets=self._cleared_in(entry),
        )
        return PreparedMemory(memory, text_hash(content), bool(secrets_found), secrets_found)

    def _cleared_in(self, entry: Entry) -> tuple[str, ...]:
        """A value that the person has cleared in one memory is no secret in a later one either."""
        if not self.not_secrets:
            return ()
        return tuple(
            one.fingerprint for one in secrets_in_entry(entry) if one.fingerprint in self.not_secrets
        )

    def prepare_stated(self, stated: Memory) -> PreparedMemory:
        """Prepare a memory that a file of this checkout states. The reader of that file has masked it."""
        memory = replace(stated, content=_storable(stated.content), **self.workspace.project.memory_fields)
        if not memory.tracked:
            # A file cannot approve itself, so its claim to be pinned or approved is dropped.
            memory = replace(
                memory,
                pinned=False,
                approved_at=None,
                created_at=memory.created_at or self._now,
                updated_at=self._now,
                paths=memory.paths or self._provenance.cited_paths(memory.content),
                **self.as_candidate(memory),
            )
        return PreparedMemory(memory, text_hash(memory.content), masked=False)

    def store(self, batch: Batch, drafts: Sequence[PreparedMemory]) -> list[Taken]:
        """Store those that are new to their project, and say for each which memory it is."""
        store, project_id = self.workspace.store, self.workspace.project.id
        known = store.memories.by_text([one.text_hash for one in drafts if not one.memory.tracked])
        if any(one.memory.tracked for one in drafts):
            for entry_id, key in store.checkouts.tracked_keys(self.workspace.view).items():
                known[project_id, entry_id] = key
        identities = [one.identity for one in drafts]
        new: dict[tuple[int, str], PreparedMemory] = {}
        for identity, one in zip(identities, drafts, strict=True):
            if identity not in known:
                new.setdefault(identity, one)
        keys = batch.create(
            [one.memory for one in new.values()],
            placed_in=project_id,
            hashes=[one.text_hash for one in new.values()],
        )
        known.update(zip(new, keys, strict=True))
        return [
            Taken(known[identity], is_new=new.get(identity) is one)
            for identity, one in zip(identities, drafts, strict=True)
        ]

    def propose(self, batch: Batch, entry: Entry, source: str, evidence: Evidence | None = None) -> Memory:
        """Take in one entry that has no place in any source, as from a person or a transcript."""
        (taken,) = self.store(batch, [self.draft(entry, source)])
        memory = self.workspace.store.memories.get(taken.key)
        if evidence and not self.add_evidence(memory, evidence):
            return memory
        return memory if taken.is_new else self.seen_again(batch, memory)

    def add_evidence(self, memory: Memory, evidence: Evidence) -> bool:
        """Add a quote in the caller's transaction. Return False if the memory has this event already."""
        store = self.workspace.store
        if memory.purged or not store.evidence.add(memory.key, evidence):
            return False
        store.memories.recount_sightings([memory.key])
        return True

    def seen_again(self, batch: Batch, memory: Memory, event: str | None = None) -> Memory:
        """Count a memory in the grave as asked for again. It is queued again unless a person laid it there."""
        if memory.status not in GRAVE:
            return memory
        fields: dict[str, Any] = {"asked_again": memory.asked_again + 1}
        if memory.status is Status.EXPIRED or memory.withdrawn:
            fields |= self.as_candidate(memory)
        return batch.change(memory, Action.REPEAT, event, **fields)

    def as_candidate(self, memory: Memory) -> dict[str, Any]:
        """Return the fields that put a memory in the queue with a new lease."""
        return {
            "status": Status.CANDIDATE,
            "superseded_by": None,
            "withdrawn": False,
            "stays_in_origin": False,
            "expires_at": self._lease_ends[memory.type],
            "expiry_chosen": False,
        }

    def reword(self, batch: Batch, memory: Memory, **wording: Any) -> Memory:
        """Give a memory the text that it got outside. An approval binds to the exact text, so it is lost."""
        return batch.change(
            memory,
            Action.REWRITE,
            previous_version=memory.previous_version or memory.version,
            attention=None,
            accepted=(),
            pinned=False,
            **self.as_candidate(memory),
            **wording,
        )

    def rewrite(
        self, batch: Batch, memory: Memory, draft: PreparedMemory, *, shared: bool, moved: bool = False
    ) -> int:
        """Follow an outside edit, and return the key of the memory that now has the text.

        The old text stays a memory of its own if it is in the grave, in a file of the repository, or `shared` with
        another place.
        """
        new = draft.memory
        if not moved:  # The person may have given it another project than its source did.
            new = replace(
                new, project=memory.project, project_id=memory.project_id, repo_root=memory.repo_root
            )
        memories = self.workspace.store.memories
        twin = memories.by_text([draft.text_hash]).get((new.project_id, draft.text_hash))
        if twin == memory.key:  # Only a secret or the title changed.
            return batch.change(memory, Action.REWRITE, title=new.title).key
        if twin:
            return self.seen_again(batch, memories.get(twin)).key
        has_a_file = memory.tracked or memory.key in keys_stated_by_files(self.workspace.store.db)
        if shared or has_a_file or memory.status in GRAVE:
            separate = replace(new, previous_version=memory.previous_version or memory.version)
            (taken,) = self.store(batch, [draft._replace(memory=separate)])
            return taken.key
        self.reword(
            batch,
            memory,
            content=new.content,
            title=new.title,
            not_secrets=tuple(sorted({*memory.not_secrets, *new.not_secrets})),
            project=new.project,
            project_id=new.project_id,
            repo_root=new.repo_root,
            paths=new.paths or self._provenance.cited_paths(new.content),
        )
        return memory.key


def add(
    workspace: Workspace, entry: Entry, source: str = "manual", evidence: Evidence | None = None
) -> Memory:
    """Propose a candidate for this project, at the revision that is checked out. Without one it is unassigned."""
    check_wording(entry.content)
    repo = workspace.repo
    if workspace.has_repository:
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
    """Replace what SQLite cannot keep: it cuts a text at a NUL, and refuses a lone surrogate."""
    if not text.isascii():
        text = text.encode(errors="replace").decode()
    return text.replace("\0", "\N{SYMBOL FOR NULL}")


@lru_cache(maxsize=4096)
def _masked_label(
    label: str, known: frozenset[str] = frozenset(), cleared: frozenset[str] = frozenset()
) -> str:
    return redact(_storable(label), known, cleared)


def _masked(label: str | None) -> str | None:
    return _masked_label(label) if label else None


def _masked_all(labels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(_masked_label, labels)) if labels else ()
