"""Writes what agents have said of the repository's own statements into it, so that a team pays only once."""

from dataclasses import replace

from curator.config import CITATIONS_FILE
from curator.errors import RefusedError
from curator.findings.full import MemoryChecker, shared_memories
from curator.model.opinion import TRUTH, Answerer, Opinion, encode_opinion
from curator.store.opinions import OpinionRows
from curator.text.files import is_inside, write_atomically
from curator.workspace import Workspace


def share_citations(workspace: Workspace) -> int:
    """Write the newest answer on each tracked entry and shared memory, and return their number.

    Answers about personal memories stay out, and those about a wording that is gone are dropped.
    """
    path = workspace.repo.root / CITATIONS_FILE
    if not is_inside(path, workspace.repo.root):
        raise RefusedError(f"{CITATIONS_FILE} links outside the repository", "Replace the link with a file.")
    stored = OpinionRows(workspace.store.db).of(workspace.project.id)
    with MemoryChecker(workspace.repo, workspace.settings) as checker:
        shared, _ = shared_memories(checker.files)
        public = {memory.id: memory for memory in (*shared, *checker.opinions.entries_judged(stored))}
        opinions = [
            one
            for one in checker.opinions.known(stored)
            if one.assessment.topic == TRUTH and one.memory in public and one.is_about(public[one.memory])
        ]
    if not opinions and not path.exists():
        raise RefusedError(
            "No agent has verified a tracked file or a shared memory yet", "Run `memcurate ask verify` first."
        )
    # A fixed order scatters new lines, so that two branches seldom conflict.
    opinions.sort(key=lambda one: (one.file or "", one.memory))
    write_atomically(path, "".join(f"{encode_opinion(_without_address(one))}\n" for one in opinions).encode())
    return len(opinions)


def _without_address(opinion: Opinion) -> Opinion:
    """An endpoint's URL may name a private host."""
    if "://" not in opinion.answerer.agent:
        return opinion
    return replace(opinion, answerer=Answerer("an endpoint", opinion.answerer.model))
