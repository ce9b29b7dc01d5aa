"""Records the files that a shared memory watches by their content, which a squash or a rebase leaves as it is."""

import os
from collections.abc import Iterable, Mapping, Sequence

from curator.config import SHARED_MEMORIES
from curator.model.memory import Memory, text_hash
from curator.repo.history import known_commit
from curator.repo.repository import Repository
from curator.repo.snapshot import Snapshot, WorkTree, files_at
from curator.text.globs import covered_by


def watched_among(globs: Sequence[str], paths: Iterable[str]) -> list[str]:
    """Shared files are never watched: writing down a review would make it due again."""
    return [path for path in covered_by(globs, paths) if not path.startswith(f"{SHARED_MEMORIES}/")]


def digest_at(repo: Repository, commit: str, globs: Sequence[str]) -> str:
    files = files_at(repo, commit)
    return _digest({path: files[path] for path in watched_among(globs, files)})


def digest_in(snapshot: Snapshot, globs: Sequence[str], *, with_untracked: bool = False) -> str:
    """Return the digest that the watched files would have if they were committed as the snapshot has them."""
    watched = watched_among(globs, snapshot.files)
    blobs = {path: snapshot.files[path] for path in watched if with_untracked or path in snapshot.tracked}
    edited = [
        path
        for path, blob in blobs.items()
        if blob != snapshot.tracked.get(path)
        and path not in snapshot.links | snapshot.submodules
        and "\n" not in path
    ]
    if edited:  # Only git knows which line ends it would commit.
        request = os.fsencode("".join(f"./{path}\n" for path in edited))
        hashed = snapshot.repo.git.attempt("hash-object", "--stdin-paths", stdin=request)
        blobs.update(zip(edited, hashed.output.decode().split(), strict=False))
    return _digest(blobs)


def reviewed_states(repo: Repository, memory: Memory) -> tuple[str, ...]:
    """Return the digests of the watched files that count as seen by whoever approved the memory.

    Uncommitted work may or may not go into the same commit as the memory, so each outcome counts.
    """
    globs = memory.review_when
    if not globs:
        return ()
    committed = digest_at(repo, "HEAD", globs)
    approved_at = known_commit(repo, memory.revision or "")
    if approved_at and (approved := digest_at(repo, approved_at, globs)) != committed:
        return (approved,)  # It is due already, and sharing it is no review.
    index, work_tree = Snapshot(repo), WorkTree(repo)
    uncommitted = (
        digest_in(index, globs),
        digest_in(work_tree, globs),
        digest_in(work_tree, globs, with_untracked=True),
    )
    return tuple(dict.fromkeys((committed, *uncommitted)))


def _digest(blobs: Mapping[str, str]) -> str:
    return text_hash(ascii(sorted(blobs.items())))
