"""Checks the proposals of a `tidy` job. Pairs become links, and the others become warnings."""

from dataclasses import replace
from typing import Annotated, Literal

import msgspec

from curator.asking.coverage import Coverage
from curator.asking.jobs import ParsedAnswer, shown
from curator.asking.recording import OpinionRecorder, home_of, remark, unchanged_memory
from curator.asking.tidy.drafts import TIDIED, subject_of
from curator.asking.tidy.job import MEMORIES_IN_A_JOB, SentMemory
from curator.errors import RefusedError
from curator.model.memory import Memory, Relation
from curator.model.opinion import Assessment
from curator.store import relations
from curator.store.jobs import JobRows
from curator.workspace import Workspace

_LINKS_TO_OLDER = 3
_REASON_LENGTH = 300


class Proposal(msgspec.Struct):
    kind: Literal["duplicate", "contradiction", "leftover", "planted", "rewrite"]
    ids: Annotated[list[str], msgspec.Meta(max_length=MEMORIES_IN_A_JOB)]
    reason: str
    text: str | None = None


def take_proposals(workspace: Workspace, reply: ParsedAnswer[Proposal]) -> None:
    sent = msgspec.convert(reply.ticket, dict[str, SentMemory])
    coverage, taker = Coverage(sent, reply.receipt), _ProposalTaker(workspace, reply, sent)
    # Contradictions come last, so that a pair which is called both stays opposed.
    for proposal in sorted(reply.items, key=lambda one: one.kind == "contradiction"):
        try:
            memories = taker.take(proposal)
        except RefusedError as error:
            reply.receipt.refuse(f"{proposal.kind} {shown(' '.join(proposal.ids))}", str(error))
            coverage.refuse(proposal.ids)
        else:
            reply.receipt.taken[proposal.kind] += 1
            reply.receipt.to_review.append(remark(proposal.kind, memories, proposal.reason))
            coverage.take(proposal.ids)
    read = {memory_id for memory_id in coverage.settled() if sent[memory_id].is_judged}
    taker.save(read)
    reply.receipt.taken["memories read"] = len(read)


class _ProposalTaker:
    def __init__(
        self, workspace: Workspace, reply: ParsedAnswer[Proposal], sent: dict[str, SentMemory]
    ) -> None:
        self._workspace = workspace
        self._everywhere = replace(workspace, view=replace(workspace.view, all_projects=True))
        self._answerer = reply.answerer
        self._revision = workspace.repo.head()
        self._sent = sent
        self._recorder = OpinionRecorder(workspace, reply.answerer)
        self._links: list[tuple[int, int, Relation, str]] = []

    def take(self, proposal: Proposal) -> list[Memory]:
        """Note one proposal, and return its memories. Raise RefusedError if it does not check."""
        memories = list(map(self._memory, dict.fromkeys(proposal.ids)))
        if not memories:
            raise RefusedError("It names no memory", "Give `ids` from the job.")
        if not proposal.reason.strip():
            raise RefusedError("It gives no reason", "Say why in a sentence.")
        if proposal.kind in tuple(Relation):
            self._relate(Relation(proposal.kind), memories, proposal.reason)
        else:
            self._assess(Assessment(proposal.kind), memories, proposal)
        return memories

    def save(self, read: set[str]) -> None:
        workspace, db = self._workspace, self._workspace.store.db
        self._recorder.save()
        with workspace.store.transaction():
            for link in self._links:
                relations.add_agents_link(db, *link, self._answerer.byline(self._revision))
            for memory_id, sent in self._sent.items():
                if memory_id in read:
                    rows = JobRows(db, home_of(workspace, sent.project_id))
                    subjects = [subject_of(memory_id, sent.digest)]
                    rows.mark_asked(TIDIED, subjects, self._answerer, self._revision, workspace.now())

    def _memory(self, memory_id: str) -> Memory:
        sent = self._sent.get(memory_id)
        if sent is None:
            raise RefusedError(f"This job has no memory {shown(memory_id)}", "Copy the id from the job.")
        memory = unchanged_memory(self._everywhere, sent.key, sent.digest)
        if memory is None:
            raise RefusedError(f"{memory_id} has changed since it was sent", "Ask for the open jobs again.")
        return memory

    def _relate(self, relation: Relation, memories: list[Memory], reason: str) -> None:
        if len(memories) == 1:
            raise RefusedError(f"A {relation} takes two memories", "Give both ids.")
        if relation is Relation.CONTRADICTION and len(memories) > 2:
            raise RefusedError("A contradiction is between two memories", "Give each pair by itself.")
        if len({home_of(self._workspace, one.project_id) for one in memories if not one.is_global}) > 1:
            raise RefusedError("They belong to different projects", "Compare only within a project.")
        why = f"{self._answerer} says: {shown(reason, _REASON_LENGTH)}"
        keys = sorted(memory.key for memory in memories)
        # Several links each keep a group together when one of it goes. All pairs would be too many warnings.
        for place, key in enumerate(keys):
            self._links += [(key, older, relation, why) for older in keys[:place][-_LINKS_TO_OLDER:]]

    def _assess(self, assessment: Assessment, memories: list[Memory], proposal: Proposal) -> None:
        if assessment is Assessment.REWRITE and len(memories) > 1:
            raise RefusedError("A rewrite is of one memory", "Give each by itself.")
        # What is left of a memory without its finished or planted part can be offered too.
        rewrite = proposal.text if len(memories) == 1 else None
        if rewrite and not self._sent[memories[0].id].is_whole:
            raise RefusedError("Only the start of that memory was sent", "Leave the `text` out.")
        for memory in memories:
            self._recorder.add(memory, assessment, proposal.reason, rewrite)
