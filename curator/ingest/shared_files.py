"""Takes the team's shared files into the store. A file that is absent says nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from curator.ingest.intake import Intake
from curator.ingest.provenance import ProvenanceResolver
from curator.model.history import Action, Via
from curator.model.memory import LIVING, Attention, Memory, Status, text_hash
from curator.repo.provenance import blame
from curator.repo.state import is_behind_head
from curator.sources.shared.files import SharedFile, render_shared
from curator.sources.shared.folder import SharedFolder
from curator.store.batch import Batch
from curator.store.shared import SharedRow, SharedRows
from curator.workspace import Workspace

_DETAILS = ("title", "type", "confidence", "scope", "tags", "paths", "review_when", "revision", "pinned")


@dataclass(frozen=True, slots=True)
class SharedState:
    """This is what the shared folder says of one id."""

    id: str
    file: SharedFile
    """This file says it. It is the memory's own, or its successor's."""
    successor: str | None
    edition: int
    committed: bool
    trusted: bool

    @property
    def is_death(self) -> bool:
        return self.successor is not None or self.file.is_tombstone

    @property
    def counts(self) -> bool:
        """Tell whether it has the force of a verdict."""
        return self.committed and self.trusted

    @property
    def wording(self) -> str:
        """This hash changes with what is said, and not with whether it is binding."""
        return text_hash(f"{self.successor} {render_shared(self.file)}")

    @property
    def digest(self) -> str:
        return f"{self.wording} {self.committed:d}{self.trusted:d}"


class Sync:
    def __init__(self, workspace: Workspace, folder: SharedFolder) -> None:
        self.workspace = workspace
        self.store = workspace.store
        self.project = self.store.projects.get(workspace.project.id)
        self.folder = folder
        self.rows = SharedRows(self.store.db, self.project.id)
        self._known: dict[str, SharedRow] = {}
        self._intake = Intake(workspace)
        self._provenance = ProvenanceResolver(workspace.repo)
        self._is_behind_head = cache(partial(is_behind_head, workspace.repo))

    def run(self) -> None:
        states, head = sorted(self._states(), key=lambda state: state.is_death), self.workspace.repo.head()
        with self.store.transaction():
            self._known = self.rows.by_id()
            news = list(filter(self._is_news, states))
            for state in news:
                with self.workspace.system_batch(Action.PROPOSE, _reason(state)) as batch:
                    memory = self._retire(batch, state) if state.is_death else self._take(batch, state)
                row = SharedRow(state.id, memory.key if memory else None, state.digest, state.edition, head)
                self._known[state.id] = row
                self.rows.save(row)

    def _states(self) -> Iterator[SharedState]:
        shared, committed = self.folder.shared, self.folder.committed
        is_trusted = self.workspace.is_trusted()
        for shared_id in shared.files | shared.successors:
            own, successor = shared.files.get(shared_id), shared.successors.get(shared_id)
            edition = own.edition if own else 1
            if own and own.is_tombstone and (own.path in committed or not successor):
                speaker = own
            else:
                speaker = successor or shared.files[shared_id]
            if successor and not (own and own.is_tombstone):
                edition += 1  # That of the tombstone which is yet to be written.
            is_committed = speaker.path in committed
            successor_id = successor.memory.id if successor else None
            yield SharedState(shared_id, speaker, successor_id, edition, is_committed, is_trusted)

    def _is_news(self, state: SharedState) -> bool:
        """An earlier edition is an old branch's, unless history has led here from the later one."""
        row = self._known.get(state.id)
        if row is None:
            return True
        if row.digest == state.digest:
            return False
        if state.edition >= row.edition or row.revision is None:
            return True
        return self._is_behind_head(row.revision)

    def _find(self, shared_id: str) -> Memory | None:
        """Look in this project only, since a repository has no say over the memories of any other."""
        if (row := self._known.get(shared_id)) and row.memory_key:
            found = self.store.memories.get_many([row.memory_key])
        else:
            found = self.rows.holders_of(shared_id)
        return next((one for one in found if one.project_id == self.project.id and not one.tracked), None)

    def _take(self, batch: Batch, state: SharedState) -> Memory:
        stated = state.file.memory
        prepared = self._intake.prepare_stated(stated)
        digest = prepared.text_hash
        twin = self.store.memories.by_text([digest]).get((self.project.id, digest))
        memory = self.store.memories.get(twin) if twin else self._find(state.id)
        memory = memory or self._create(batch, stated)
        self.store.memories.set_positions([(memory.key, stated.file, stated.line)])
        if memory.purged or is_own_burial(self.workspace, memory):
            return memory
        if memory.status is Status.SUPERSEDED and not state.counts:
            return memory
        if text_hash(memory.content) != digest:
            memory = self._intake.reword(batch, memory, content=prepared.memory.content)
        if state.counts and not self._would_undo_an_edit(memory, state):
            return batch.change(memory, Action.APPROVE, None, **self._as_approved(memory, stated))
        if memory.status not in LIVING:
            return batch.change(memory, Action.REPEAT, None, **self._intake.as_candidate(memory))
        return memory

    def _would_undo_an_edit(self, memory: Memory, state: SharedState) -> bool:
        """A file that has only been committed or trusted is no news against what the person has set."""
        row = self._known.get(state.id)
        if memory.status is not Status.ACTIVE or not (row and row.digest.startswith(state.wording)):
            return False
        return any(entry.action is Action.EDIT for entry in self.store.log.history(memory.key))

    def _create(self, batch: Batch, stated: Memory) -> Memory:
        if self.rows.holders_of(stated.id):  # A memory of another project has this id.
            stated = replace(stated, id=text_hash(f"{self.project.id} {stated.id} {stated.content}"))
        (taken,) = self._intake.store(batch, [self._intake.prepare_stated(stated)])
        return self.store.memories.get(taken.key)

    def _as_approved(self, memory: Memory, stated: Memory) -> dict[str, Any]:
        now = self.workspace.now()
        approved_at = min(stated.approved_at or now, now)
        if memory.status is Status.ACTIVE and memory.approved_at and memory.approved_at > approved_at:
            return {}  # The person has looked at it since.
        expires_at = stated.expires_at or self.workspace.settings.policy.lease_end(stated.type, approved_at)
        if memory.status is Status.ACTIVE and memory.reuse_count:
            expires_at = max(expires_at, memory.expires_at or expires_at)
        return {name: getattr(stated, name) for name in _DETAILS} | {
            "status": Status.ACTIVE,
            "superseded_by": None,
            "withdrawn": False,
            "previous_version": None,
            "revision_inferred": False,
            "approved_at": approved_at,
            "expires_at": expires_at,
            "source": memory.source or stated.source,
            "paths": stated.paths or memory.paths,
            "owner": stated.owner or memory.owner or self._author(stated),
        }

    def _author(self, stated: Memory) -> str:
        commit = blame(self.workspace.repo, stated.file or "").get(stated.line or 1)
        return self._provenance.code_owner(stated.paths) or (
            commit.author if commit else self.workspace.person
        )

    def _retire(self, batch: Batch, state: SharedState) -> Memory | None:
        memory = self._find(state.id)
        successor = self._find(state.successor) if state.successor else None
        if (
            memory is None
            or is_own_burial(self.workspace, memory)
            or (successor and successor.key == memory.key)
        ):
            return memory
        settled: dict[str, Any] = {"attention": None, "previous_version": None, "withdrawn": False}
        # A teammate's verdict stops us serving the memory. It does not reach into this person's own files.
        settled["stays_in_origin"] = not memory.is_condemned
        if state.counts and successor and successor.superseded_by != memory.id:
            replaced = {"status": Status.SUPERSEDED, "superseded_by": successor.id}
            return batch.change(memory, Action.SUPERSEDE, None, **replaced, **settled)
        if state.counts:
            return batch.change(memory, Action.BURY, status=Status.BURIED, superseded_by=None, **settled)
        if memory.status is Status.ACTIVE:
            return batch.change(memory, Action.REPORT, attention=Attention.REPORTED)
        if memory.status is Status.CANDIDATE and memory.file in (state.file.path, self._own_path(state)):
            return batch.change(memory, Action.EXPIRE, status=Status.EXPIRED)
        return memory

    def _own_path(self, state: SharedState) -> str:
        return self.folder.shared.files.get(state.id, state.file).path


def is_own_burial(workspace: Workspace, memory: Memory) -> bool:
    """Tell whether the person at this store laid the memory in the grave."""
    if memory.status not in (Status.BURIED, Status.SUPERSEDED) or memory.withdrawn:
        return False
    return is_own_verdict(workspace, memory)


def is_own_verdict(workspace: Workspace, memory: Memory) -> bool:
    """Tell whether the memory has its status from the person at this store, and not from a file or a sweep."""
    change = workspace.store.log.status_changes([memory.key]).get(memory.key)
    return change is not None and change.actor.via in (Via.APP, Via.CLI)


def _reason(state: SharedState) -> str:
    if not state.is_death:
        return f"shared in {state.file.path}"
    fate = "buried in" if state.file.memory.id == state.id else "superseded by"
    if state.counts:
        return f"{fate} {state.file.path}"
    return f"{fate} {state.file.path}, which is not {'trusted' if state.committed else 'committed'}"
