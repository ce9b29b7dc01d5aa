"""Packs the memories that no agent has tidied into jobs, each with those that it must be compared with."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from curator.asking.jobs import Draft, Request
from curator.asking.recording import home_of
from curator.asking.targets import targeted
from curator.asking.tidy.job import MEMORIES_IN_A_JOB, TidyJob
from curator.asking.tidy.shortlist import Shortlist, reading_order
from curator.model.memory import LIVING, Confidence, Memory, text_hash
from curator.store.jobs import JobRows
from curator.store.mined import MinedCandidates
from curator.workspace import Workspace

TIDIED = "tidy"
"""Under this kind the store lists the wordings that an agent has judged."""


def subject_of(memory_id: str, digest: str) -> str:
    return text_hash(f"{memory_id} {digest}")


def draft_jobs(workspace: Workspace, request: Request) -> Iterator[Draft]:
    """A project that fits in one job is sent whole, and small projects share a job."""
    shared = TidyJob()
    for pool, waiting in _projects(workspace, request):
        whole = TidyJob(waiting, pool) if len(pool) <= MEMORIES_IN_A_JOB else None
        if whole is None or not TidyJob().has_room_for(whole):
            yield from _shortlisted(Shortlist(workspace, pool), waiting)
        elif shared.has_room_for(whole):
            shared.add(whole)
        else:
            yield shared.draft()
            shared = whole
    if shared.judged:
        yield shared.draft()


def _projects(workspace: Workspace, request: Request) -> Iterator[tuple[list[Memory], list[Memory]]]:
    """Yield, for each project, all that its memories are compared with, and those of them that wait for a look."""
    stored, db, here = workspace.store.memories, workspace.store.db, workspace.project.id
    named = {memory.key: home_of(workspace, memory.project_id) for memory in targeted(workspace, request)}
    view = replace(workspace.view, all_projects=any(home != here for home in named.values()))
    # The queue leaves out the rules' weak guesses, so they are sent only if the person names them.
    guesses = set(MinedCandidates(db, view).unreviewed())
    if request.targets or request.keys is not None:
        guesses -= named.keys()
    groups = {here: stored.get_many(stored.keys(workspace.view, LIVING))}
    for home in sorted(set(named.values()) - {here}):
        groups[home] = stored.get_many(stored.living_among(view, stored.of_project(home)))
        groups[home] += [memory for memory in groups[here] if memory.is_global]
    for home, memories in groups.items():
        pool = [one for one in memories if one.key not in guesses or one.confidence is not Confidence.LOW]
        tidied = JobRows(db, home).asked(TIDIED)
        waiting = [
            memory
            for memory in sorted(pool, key=reading_order)
            if named.get(memory.key) == home
            and subject_of(memory.id, text_hash(memory.content)) not in tidied
        ]
        if waiting:
            yield pool, waiting


def _shortlisted(shortlist: Shortlist, waiting: Sequence[Memory]) -> Iterator[Draft]:
    """Fill each job around one subject, so that its memories serve as each other's comparisons."""
    left = {memory.key: memory for memory in waiting}
    job = TidyJob()
    while left:
        additions = {
            key: sum(other.key not in job.memories for other in shortlist.of(memory))
            for key, memory in job.memories.items()
            if key in left
        }
        cheapest = left[min(additions, key=additions.__getitem__) if additions else next(iter(left))]
        part = TidyJob([cheapest], shortlist.of(cheapest))
        if job.judged and not job.has_room_for(part):
            yield job.draft()
            job = TidyJob()
        else:
            job.add(part)
            del left[cheapest.key]
    yield job.draft()
