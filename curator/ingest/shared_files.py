"""Makes the store's shared memories follow the checkout.

The result depends on the checkout and on the person's own verdicts, never on which branches were seen before.
"""

from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

from curator.ingest.intake import Intake
from curator.ingest.own_changes import (
    DETAILS,
    SHARED_IN,
    before_any_file,
    came_from_a_file,
    detail_hashes,
    is_own_burial,
    is_own_withdrawal,
    own_fields,
    unwritten_details,
)
from curator.ingest.provenance import ProvenanceResolver
from curator.ingest.shared_matching import MemoryMatcher
from curator.ingest.shared_states import Holds, Retired, read_states
from curator.model.finding import Commit
from curator.model.history import Action, Actor, Via
from curator.model.memory import LIVING, Attention, Memory, Status, text_hash
from curator.repo.history import last_commit_on_any_branch
from curator.repo.provenance import blame
from curator.sources.shared.files import SharedFile, path_for
from curator.sources.shared.folder import SharedFolder
from curator.sources.shared.history import FolderHistory
from curator.store.batch import Batch
from curator.store.shared import SharedRow, SharedRows, Standing
from curator.text.redaction import redact
from curator.workspace import Workspace

_IN_THE_CHECKOUT: dict[str, Any] = {"superseded_by": None, "withdrawn": False, "stays_in_origin": False}
_LEASE = ("approved_at", "expires_at", "expiry_chosen")


class Sync:
    def __init__(self, workspace: Workspace, folder: SharedFolder) -> None:
        self.workspace = workspace
        self.store = workspace.store
        self.folder = folder
        self.rows = SharedRows(self.store.db, workspace.project.id)
        self._is_trusted = workspace.is_trusted()
        self._intake = Intake(workspace)
        self._provenance = ProvenanceResolver(workspace.repo)
        self._history = cache(partial(FolderHistory, workspace.repo))

    def run(self) -> None:
        holding, retired = read_states(self.folder, self.rows.by_id(), is_trusted=self._is_trusted)
        with self.store.transaction():
            known = self.rows.by_id()
            self.rows.forget_positions()
            matcher = MemoryMatcher(self.workspace, known)
            followed: dict[str, SharedRow] = {}
            for memory, states in matcher.match(holding, self._create):
                ids = [state.file.memory.id for state in states]
                row = self._follow(memory, states[0], matcher.row_for(ids[0], memory))
                for shared_id, state in zip(ids, states, strict=True):
                    own = matcher.row_for(shared_id, memory)
                    revision = own.revision or (self._head if state.is_committed else None)
                    followed[shared_id] = own._replace(
                        standing=row.standing, details=row.details, revision=revision
                    )
            followed |= {state.id: self._retire(state, matcher) for state in retired}
            spoken_for = {row.memory_key for row in followed.values()}
            for row in known.values():
                if row.memory_key not in spoken_for and (absent := matcher.linked(row.id)):
                    row = self._leave_out(absent, row, known)
                followed.setdefault(row.id, row)
            for row in followed.values():
                if row != known.get(row.id):
                    self.rows.save(row)

    def _follow(self, memory: Memory, state: Holds, row: SharedRow) -> SharedRow:
        """Give the memory what its file says, but for the details that the person has changed and not applied."""
        workspace, stated = self.workspace, state.file.memory
        if not memory.purged:
            self.store.memories.set_positions([(memory.key, stated.file, stated.line)])
        is_undone = is_own_withdrawal(workspace, memory) and not row.standing.is_retired
        if is_undone or is_own_burial(workspace, memory):
            return row._replace(standing=Standing.ACTIVE)
        with_details = self._with_defaults(stated)
        fields = {name: getattr(with_details, name) for name in DETAILS} | _IN_THE_CHECKOUT
        fields |= self._wording_and_approval(memory, state)
        if not state.is_binding:  # Only the person gives it a lease.
            fields = {name: value for name, value in fields.items() if name not in _LEASE}
        lease_end = fields.get("expires_at", memory.expires_at)
        if memory.status is Status.EXPIRED and lease_end == memory.expires_at and "content" not in fields:
            return row  # It was swept, and nobody has renewed it.
        if row.standing is Standing.DISPUTED and memory.attention is Attention.REPORTED:
            fields["attention"] = None
        unwritten = {
            name
            for name in unwritten_details(workspace, memory, row)
            if getattr(memory, name) != getattr(with_details, name)
        }
        fields = {name: value for name, value in fields.items() if name not in unwritten}
        with self._batch(f"{SHARED_IN} {stated.file}") as batch:
            fields = self._with_earlier_version(memory, fields)
            memory = batch.change(memory, _action(memory, fields), None, **fields)
        stated_hashes = detail_hashes(with_details)
        details = detail_hashes(memory) | {name: stated_hashes[name] for name in unwritten}
        standing = Standing.ACTIVE if memory.status is Status.ACTIVE else Standing.CANDIDATE
        return row._replace(standing=standing, details=details)

    def _wording_and_approval(self, memory: Memory, state: Holds) -> dict[str, Any]:
        """An approval binds to the exact text, so it goes with that text and returns with it."""
        text = self._intake.prepare_stated(state.file.memory).memory.content
        is_reworded = all(
            text_hash(text) != text_hash(one) for one in (memory.content, redact(memory.content))
        )
        fields: dict[str, Any] = {
            "status": Status.ACTIVE,
            "previous_version": None,
            "revision_inferred": False,
        }
        if state.is_binding and not is_reworded:
            return fields
        own = own_fields(self.workspace, memory, text if is_reworded else memory.content)
        if is_reworded:
            fields |= {"content": text, "accepted": own.get("accepted", ())}
        if state.is_binding:
            return fields
        if own.get("status") is Status.ACTIVE:
            return fields | {"pinned": own.get("pinned", memory.pinned)}
        replaced = memory.previous_version or (memory.version if is_reworded else None)
        return fields | {"status": Status.CANDIDATE, "pinned": False, "previous_version": replaced}

    def _with_defaults(self, stated: Memory) -> Memory:
        """Fill in what a handwritten file leaves out, from the repository, so that every clone agrees."""
        paths = stated.paths or self._provenance.cited_paths(stated.content)
        owner = stated.owner or self._provenance.code_owner(paths)
        commit = None
        if not (owner and stated.approved_at):
            commit = blame(self.workspace.repo, stated.file or "").get(stated.line or 1)
        now = self.workspace.now()
        approved_at = min(stated.approved_at or (commit.date if commit else now), now)
        return replace(
            stated,
            paths=paths,
            owner=owner or (commit.author if commit else self.workspace.person),
            approved_at=approved_at,
            expires_at=stated.expires_at
            or self.workspace.settings.policy.lease_end(stated.type, approved_at),
        )

    def _with_earlier_version(self, memory: Memory, fields: dict[str, Any]) -> dict[str, Any]:
        """Return to a wording by its version, so that a verdict which was given on it can still be undone."""
        wording = (fields.get("title", memory.title), fields.get("content", memory.content))
        if wording != (memory.title, memory.content) and (
            version := self.store.log.version_with(memory.key, *wording)
        ):
            return fields | {"version": version}
        return fields

    def _retire(self, state: Retired, matcher: MemoryMatcher) -> SharedRow:
        memory = matcher.memory_of(state.id)
        row = matcher.row_for(state.id, memory)
        if state.standing is not Standing.RETIRED_ON_DISK:
            row = row._replace(revision=row.revision or self._head)
        if memory and (matcher.is_taken(memory) or is_own_burial(self.workspace, memory)):
            return row._replace(standing=state.standing)
        if memory and row.standing.is_retired and memory.status in LIVING:
            return row  # The person has restored it, and apply is yet to write that.
        if memory and not self._is_trusted and not memory.withdrawn and self._is_approved_here(memory):
            return self._dispute(memory, state, row)
        successor = matcher.memory_of(state.successor) if state.successor else None
        successor_id = successor.id if successor else state.successor
        if memory and row.standing is state.standing and memory.superseded_by == successor_id:
            return row
        commit, last_file = self._history(state.tip).retirement(state.shared, state.id)
        if state.standing is Standing.RETIRED_ON_DISK:
            commit, last_file = None, self.folder.at_head.living.get(state.id)
        if last_file:  # The grave shows the memory as it last stood, whichever wordings this store has seen.
            memory = memory or self._create(last_file)
            last_state = Holds(last_file, is_committed=True, is_binding=self._is_trusted)
            row = self._follow(
                memory, last_state, row._replace(memory_key=memory.key, standing=state.standing)
            )
        if memory:
            status = Status.SUPERSEDED if successor_id else Status.BURIED
            with self._batch(commit.subject if commit else _reason(state), commit) as batch:
                # A teammate's verdict stops us serving the memory. It does not reach into this person's own files.
                batch.change(
                    self.store.memories.get(memory.key),
                    Action.SUPERSEDE if successor_id else Action.BURY,
                    status=status,
                    superseded_by=successor_id,
                    withdrawn=False,
                    stays_in_origin=True,
                )
        return row._replace(standing=state.standing)

    def _is_approved_here(self, memory: Memory) -> bool:
        return own_fields(self.workspace, memory, memory.content).get("status") is Status.ACTIVE

    def _dispute(self, memory: Memory, state: Retired, row: SharedRow) -> SharedRow:
        if row.standing is not Standing.DISPUTED:
            with self._batch(f"{_reason(state)}, which is not trusted") as batch:
                fields = _IN_THE_CHECKOUT | {"status": Status.ACTIVE, "attention": Attention.REPORTED}
                batch.change(memory, Action.REPORT, None, **fields)
        return row._replace(standing=Standing.DISPUTED)

    def _leave_out(self, memory: Memory, row: SharedRow, known: dict[str, SharedRow]) -> SharedRow:
        """Withdraw a memory whose file is not here, unless it is the person's own whatever the files say."""
        memory = self.store.memories.get(memory.key)
        if row.standing is Standing.ABSENT or memory.withdrawn or is_own_burial(self.workspace, memory):
            return row._replace(standing=Standing.ABSENT)
        was_shared_here = any(
            one.memory_key == memory.key and (one.digest or one.id == memory.id) for one in known.values()
        )
        revision = row.revision or last_commit_on_any_branch(self.workspace.repo, path_for(row.id))
        with self._batch("its shared file is not in this checkout") as batch:
            if (was_shared_here and revision) or came_from_a_file(self.workspace, memory):
                fields = {"superseded_by": None, "withdrawn": True, "stays_in_origin": True}
                batch.change(memory, Action.VANISH, None, status=Status.BURIED, **fields)
                return row._replace(standing=Standing.ABSENT, revision=revision)
            memory = batch.change(memory, Action.VANISH, None, **before_any_file(self.workspace, memory))
        standing = Standing.NEVER_COMMITTED if was_shared_here else Standing.ABSENT
        return row._replace(standing=standing, details={})

    def _create(self, file: SharedFile) -> Memory:
        stated = file.memory
        if self.rows.holders_of(stated.id):  # A memory of another project has this id.
            stated = replace(
                stated, id=text_hash(f"{self.workspace.project.id} {stated.id} {stated.content}")
            )
        with self._batch(f"{SHARED_IN} {file.path}") as batch:
            candidate = self._intake.prepare_stated(stated).memory
            (key,) = batch.create([candidate], placed_in=self.workspace.project.id)
        return self.store.memories.get(key)

    def _batch(self, reason: str, commit: Commit | None = None) -> AbstractContextManager[Batch]:
        project_id = self.workspace.project.id
        if commit:
            actor, at = Actor(commit.author, Via.GIT, project_id, commit.id), commit.date
        else:
            actor, at = Actor("memcurate", Via.GIT, project_id), self.workspace.now()
        return self.store.batch(actor, Action.PROPOSE, at, reason)

    @cached_property
    def _head(self) -> str | None:
        return self.workspace.repo.head()


def _action(memory: Memory, fields: dict[str, Any]) -> Action:
    if "content" in fields:
        return Action.REWRITE
    if memory.status not in LIVING:
        return Action.RESTORE
    if memory.status is Status.CANDIDATE and fields["status"] is Status.ACTIVE:
        return Action.APPROVE
    return Action.EDIT


def _reason(state: Retired) -> str:
    return f"{'superseded by' if state.successor else 'buried in'} {state.path}"
