"""What git knows of the shared folder: its files at a commit, and who retired a memory."""

from collections.abc import Iterable
from contextlib import closing
from functools import cached_property
from typing import NamedTuple

from curator.config import SHARED_MEMORIES
from curator.errors import SourceError
from curator.model.finding import Commit
from curator.repo import history
from curator.repo.branches import default_tips
from curator.repo.diffs import FileChange
from curator.repo.objects import ObjectReader
from curator.repo.repository import Repository
from curator.repo.snapshot import files_at
from curator.sources.shared.files import Shared, SharedFile, is_shared_file, parse_shared
from curator.text.decoding import decode


class Retirement(NamedTuple):
    commit: Commit | None
    """This commit retired the memory. It is None if history does not show one."""
    last_file: SharedFile | None
    """This is the memory's file as it last stood, if this clone has it."""


class SharedChanges(NamedTuple):
    """This is what a range of commits does to the memories that hold."""

    added: list[SharedFile]
    changed: list[tuple[SharedFile, SharedFile]]
    """Each pair is a file before and after."""
    retired: list[tuple[SharedFile, SharedFile | None]]
    """Each pair is a file as it was, and its successor's. A file that was deleted counts as retired."""


def shared_at(repo: Repository, commit: str) -> Shared:
    files = files_at(repo, commit, SHARED_MEMORIES)
    paths = list(filter(is_shared_file, files))
    with closing(ObjectReader(repo.git)) as objects:
        return _parsed(zip(paths, objects.read_each(files[path] for path in paths), strict=True))


def changes_between(before: Shared, after: Shared) -> SharedChanges:
    """Compare two states of the folder. `shared_at` gives a commit's, and `SharedFolder.shared` the work tree's."""
    old, new = before.living, after.living
    return SharedChanges(
        added=[file for shared_id, file in new.items() if shared_id not in old],
        changed=[
            (old[shared_id], file)
            for shared_id, file in new.items()
            if shared_id in old and not file.says_the_same_as(old[shared_id])
        ],
        retired=[
            (file, after.successors.get(shared_id)) for shared_id, file in old.items() if shared_id not in new
        ],
    )


def retired_on_default(repo: Repository) -> dict[str, tuple[str, Shared]]:
    """Return the ids that the default branch has retired, each with a commit of it and the files there.

    Its local and remote copies are read as if they were merged, so that a burial counts once it is fetched, and a
    restore before it is pushed.
    """
    tips = {tip: shared_at(repo, tip) for tip in default_tips(repo)}
    retired = {shared_id: (tip, shared) for tip, shared in tips.items() for shared_id in shared.retired}
    disputed = {one for one in retired if any(one not in shared.retired for shared in tips.values())}
    if disputed and (fork := repo.git.value("merge-base", *tips)):
        for restored in disputed & shared_at(repo, fork).retired:
            del retired[restored]
    return retired


class FolderHistory:
    """The commits that changed the shared folder, up to one commit."""

    def __init__(self, repo: Repository, tip: str) -> None:
        self._repo = repo
        self._tip = tip

    def retirement(self, shared: Shared, shared_id: str) -> Retirement:
        """`shared` is a state of the folder in which this id is retired."""
        own, successor = shared.files.get(shared_id), shared.successors.get(shared_id)
        if own and own.is_tombstone:
            for change in self._changes.get(own.path, ()):
                if last_file := self._living_file(own.path, change.old):
                    return Retirement(self._commit(change), last_file)
            return Retirement(None, None)
        arrivals = self._changes.get(successor.path, ()) if successor else ()
        return Retirement(self._commit(arrivals[-1]) if arrivals else None, own)

    def last_living_file(self, path: str) -> SharedFile | None:
        blobs = (blob for change in self._changes.get(path, ()) for blob in (change.new, change.old))
        return next(filter(None, (self._living_file(path, blob) for blob in blobs)), None)

    @cached_property
    def _changes(self) -> dict[str, list[FileChange]]:
        """The changes of each file, the newest first."""
        by_path: dict[str, list[FileChange]] = {}
        for change in history.versions(self._repo, self._tip, [SHARED_MEMORIES]):
            by_path.setdefault(change.path, []).append(change)
        return by_path

    def _commit(self, change: FileChange) -> Commit:
        return history.describe(self._repo, change.commit or self._tip)

    def _living_file(self, path: str, blob: str | None) -> SharedFile | None:
        if blob is None:
            return None
        with closing(ObjectReader(self._repo.git)) as objects:
            files = _parsed([(path, objects.read(blob))]).files.values()
        return next((file for file in files if not file.is_tombstone), None)


def _parsed(blobs: Iterable[tuple[str, bytes | None]]) -> Shared:
    texts = {}
    for path, data in blobs:
        try:
            if data is not None:
                texts[path] = decode(data).text
        except SourceError:  # Where that file is checked out, it is reported.
            continue
    return parse_shared(texts)
