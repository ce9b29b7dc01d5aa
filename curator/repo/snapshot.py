"""The files that an audit judges: those of the index, or of the work tree."""

import hashlib
import os
import posixpath
import stat
from collections.abc import Iterable, Iterator
from functools import cached_property

from curator.repo.diffs import RAW, FileChange, parse_raw, renames
from curator.repo.objects import MAX_BLOB_BYTES, ObjectReader
from curator.repo.repository import Repository

_LINK_MODE = "120000"
_SUBMODULE_MODE = "160000"
_MAX_LINK_HOPS = 8
_FILES_WORTH_A_STATUS = 200
"""From this many on, finding which work files equal the index is quicker than unpacking them all."""


class Snapshot:
    """The index: exactly what a commit would hold."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.objects = ObjectReader(repo.git)
        self.links: set[str] = set()
        self.submodules: set[str] = set()
        self.tracked: dict[str, str] = {}
        """Each path's blob in the index."""
        self._not_checked_out: set[str] = set()
        for row in repo.git.fields("ls-files", "--stage", "-v", "-z"):
            facts, _, path = row.partition("\t")
            tag, mode, self.tracked[path], _ = facts.split(" ")
            if tag != "H":
                self._not_checked_out.add(path)
            if mode == _LINK_MODE:
                self.links.add(path)
            elif mode == _SUBMODULE_MODE:
                self.submodules.add(path)
        self.files = self.tracked
        """Each path with an id that changes whenever its content does."""

    def read(self, path: str) -> bytes | None:
        """None for what is absent, unreadable or over the size limit. A link gives its target's name."""
        blob = self.tracked.get(path)
        return self.objects.read(blob) if blob and path not in self.submodules else None

    def read_each(self, paths: list[str]) -> Iterator[bytes | None]:
        if len(paths) < _FILES_WORTH_A_STATUS:
            return map(self.read, paths)
        unsure = self._touched | self._not_checked_out | self.links
        return (self.read(path) if path in unsure else self._read_from_disk(path) for path in paths)

    def changes_since(self, commit: str) -> list[FileChange]:
        listing = self.repo.git.run("diff-index", "--cached", *RAW, commit, "--")
        return [FileChange(path, old, self.tracked.get(path)) for path, old, _, _ in parse_raw(listing)]

    def renames_since(self, commit: str) -> dict[str, str]:
        return renames(self.repo.git, "diff-index", "--cached", commit)

    def real_path(self, path: str) -> str | None:
        """The file that a path leads to; None when a link dangles or leaves the repository."""
        last = self.link_chain(path)[-1]
        return last if last in self.files and last not in self.links else None

    def link_chain(self, path: str) -> list[str]:
        """The path, and then each one to which its links lead."""
        chain = [path]
        while path in self.links and len(chain) < _MAX_LINK_HOPS:
            target = os.fsdecode(self.read(path) or b"")
            path = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
            chain.append(path)
        return chain

    def close(self) -> None:
        self.objects.close()

    @cached_property
    def _touched(self) -> set[str]:
        """The work files that may differ from the index."""
        # To compare a file git would run its clean filter, which is a command of the repository's choosing.
        names = self.repo.git.value("config", "--name-only", "--get-regexp", r"^filter\.") or ""
        no_filters = [part for name in names.splitlines() for part in ("-c", f"{name}=")]
        listing = ("diff-files", "--name-only", "-z", "--ignore-submodules")
        return set(self.repo.git.fields(*no_filters, *listing))

    def _read_from_disk(self, path: str) -> bytes | None:
        try:
            with open(f"{self.repo.root}/{path}", "rb", buffering=0) as file:  # noqa: PTH123 (a hot path)
                return file.readall() if os.fstat(file.fileno()).st_size <= MAX_BLOB_BYTES else None
        except OSError:
            return None


class WorkTree(Snapshot):
    """The files on disk, but for ignored ones, which differ from one machine to the next."""

    def __init__(self, repo: Repository) -> None:
        super().__init__(repo)
        self.files = dict(self.tracked)
        self._edited: set[str] = set()
        untracked = repo.git.fields("ls-files", "-z", "--others", "--exclude-standard")
        for path in (*self._touched, *untracked):
            self._take_from_disk(path.rstrip("/"))

    def read(self, path: str) -> bytes | None:
        if path not in self.files or path in self.submodules:
            return None
        if path in self.links and path in self._edited:
            return os.fsencode((self.repo.root / path).readlink())
        if path in self.links or (path in self._not_checked_out and path not in self._edited):
            return super().read(path)
        return self._read_from_disk(path)

    def changes_since(self, commit: str) -> list[FileChange]:
        staged = super().changes_since(commit)
        if not self._edited:
            return staged
        old = {path: self.tracked.get(path) for path in self._edited}
        old |= {change.path: change.old for change in staged}
        # A link that becomes a plain file keeps its blob.
        of_another_kind = {change.path for change in staged if change.old == change.new}
        changes = (FileChange(path, blob, self.files.get(path)) for path, blob in old.items())
        return [change for change in changes if change.old != change.new or change.path in of_another_kind]

    def _take_from_disk(self, path: str) -> None:
        self.links.discard(path)
        self.files.pop(path, None)
        if status := self._status(path):
            self.files[path] = f"{status.st_size}:{status.st_mtime_ns}"
            if stat.S_ISLNK(status.st_mode):
                self.links.add(path)
            elif stat.S_ISDIR(status.st_mode):
                self._take_folder(path)
            elif not stat.S_ISREG(status.st_mode):
                del self.files[path]
            elif path in self.tracked and (data := self._read_from_disk(path)) is not None:
                self.files[path] = _blob_id(data, like=self.tracked[path])
        if self.files.get(path) != self.tracked.get(path):
            self._edited.add(path)

    def _take_folder(self, path: str) -> None:
        if path in self.tracked:
            del self.files[path]
        else:
            self.submodules.add(path)  # git lists an untracked folder only when it is a repository.

    def _status(self, path: str) -> os.stat_result | None:
        """None also for a file behind a linked folder, which could lie anywhere."""
        full = self.repo.root / path
        try:
            return full.lstat() if full.parent.resolve() == full.parent else None
        except (OSError, RuntimeError):
            return None


def files_at(repo: Repository, commit: str, folder: str = ".") -> dict[str, str]:
    """Return the blob of each file in a folder of a commit. There are none if this clone lacks the commit."""
    listing = repo.git.attempt("ls-tree", "-r", "-z", commit, "--", folder).output
    rows = (row.partition("\t") for row in os.fsdecode(listing).split("\0")[:-1])
    return {path: facts.rpartition(" ")[2] for facts, _, path in rows}


def _blob_id(data: bytes, like: str) -> str:
    algorithm = "sha1" if len(like) == hashlib.sha1().digest_size * 2 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def parents_of(paths: Iterable[str]) -> set[str]:
    """Every folder above any of `paths`."""
    folders: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return folders
