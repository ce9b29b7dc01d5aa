"""Reading git's objects through one long-lived `cat-file`."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from curator.errors import GitError
from curator.repo.git import Git

MAX_BLOB_BYTES = 16 * 1024 * 1024

# So few ids fit any pipe's buffer: writing them never waits on git, which may be waiting on us.
_BATCH = 48


class ObjectReader:
    """Answers None for what is absent, as in a partial clone, and for what is too large."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._process: Any = None
        self._present: set[str] | None = None
        """The ids that a partial clone has, once it is known to be one."""

    def read(self, object_id: str) -> bytes | None:
        return self._ask([object_id])[0]

    def read_each(self, object_ids: Iterable[str]) -> Iterator[bytes | None]:
        waiting = iter(object_ids)
        while batch := list(islice(waiting, _BATCH)):
            yield from self._ask(batch)

    def read_at(self, revision: str, path: str) -> bytes | None:
        """A file as a commit has it."""
        return None if "\n" in path else self.read(f"{revision}:{path}")

    def close(self) -> None:
        if self._process is not None:
            self._process.communicate()
            self._process = None

    def _ask(self, names: list[str]) -> list[bytes | None]:
        if self._present is None:
            try:
                return self._exchange(names)
            except (BrokenPipeError, EOFError):
                self._process = None
                self._present = self._list_partial_clone()
        ids = [
            self._git.value("rev-parse", "--quiet", "--verify", name) if ":" in name else name
            for name in names
        ]
        wanted = [one for one in ids if one and one in self._present]
        found = dict(zip(wanted, self._exchange(wanted), strict=True)) if wanted else {}
        return [found.get(one or "") for one in ids]

    def _list_partial_clone(self) -> set[str]:
        """git dies at an object that it may not fetch, so in a partial clone it is asked for no other."""
        if not self._git.value("config", "--get-regexp", r"\.promisor$|^extensions\.partialclone$"):
            raise GitError(f"git cannot read the objects of {self._git.folder}", "Check it with `git fsck`.")
        listing = self._git.run(
            "cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)"
        )
        return set(listing.decode().split())

    def _exchange(self, names: list[str]) -> list[bytes | None]:
        if self._process is None:
            self._process = self._git.start("cat-file", "--batch")
        self._process.stdin.write(os.fsencode("\n".join(names) + "\n"))
        self._process.stdin.flush()
        return [self._answer() for _ in names]

    def _answer(self) -> bytes | None:
        output = self._process.stdout
        if not (header := output.readline()):
            raise EOFError
        *_, last = header.split()
        if not last.isdigit():
            return None
        if (size := int(last)) > MAX_BLOB_BYTES:
            for start in range(0, size + 1, MAX_BLOB_BYTES):
                output.read(min(MAX_BLOB_BYTES, size + 1 - start))
            return None
        data: bytes = output.read(size)
        output.read(1)
        return data
