"""A set of paths, searchable by how they end."""

import fnmatch
from collections.abc import Collection
from functools import cached_property
from itertools import islice

from curator.repo.snapshot import parents_of
from curator.text import globs

_ENOUGH_MATCHES = 50


class Tree:
    def __init__(self, files: Collection[str]) -> None:
        self.files = files
        self._matches: dict[str, list[str]] = {}

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    @cached_property
    def folders(self) -> set[str]:
        return parents_of(self.files)

    def named(self, name: str) -> list[str]:
        """Return the files and folders whose last part is `name`."""
        return self.by_name.get(name, [])

    def ending_in(self, tail: str) -> list[str]:
        """Return the files and folders whose last parts are `tail`, which may be a glob."""
        if tail not in self._matches:
            if globs.is_glob(tail):
                found = [path for choice in globs.expand_braces(tail) for path in self._fitting(choice)]
            else:
                found = [path for path in self.named(basename(tail)) if f"/{path}".endswith(f"/{tail}")]
            self._matches[tail] = found
        return self._matches[tail]

    def with_stem(self, tail: str) -> list[str]:
        """Return the files that end in `tail` and an extension, as an import would name them."""
        found = self._by_stem.get(basename(tail), [])
        return [path for path in found if f"/{path.rpartition('.')[0]}".endswith(f"/{tail}")]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in (*self.files, *sorted(self.folders)):
            index.setdefault(path.rpartition("/")[2], []).append(path)
        return index

    @cached_property
    def by_first_part(self) -> dict[str, list[str]]:
        """The files and folders with a dot in their name, by what stands before the first one."""
        index: dict[str, list[str]] = {}
        for name, paths in self.by_name.items():
            if "." in name:
                index.setdefault(name.lstrip(".").partition(".")[0], []).extend(paths)
        return index

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name, paths in self.by_name.items():
            index.setdefault(name.rpartition(".")[0], []).extend(paths)
        return index

    def _fitting(self, pattern: str) -> list[str]:
        if not globs.is_glob(pattern):
            return self.ending_in(pattern)
        # Matching is slow, so it is tried only on paths with a fitting name and the literal parts.
        paths = [
            path for name in fnmatch.filter(self.by_name, basename(pattern)) for path in self.by_name[name]
        ]
        for literal in [] if "[" in pattern else pattern.replace("?", "*").split("*"):
            paths = [path for path in paths if literal.strip("/") in path] if literal.strip("/") else paths
        fitting = (path for path in paths if globs.matches(f"**/{pattern}", path))
        return list(islice(fitting, _ENOUGH_MATCHES))


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def upwards(folder: str) -> list[str]:
    """Return a folder and those above it, ending with the root, which is empty."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:length]) for length in range(len(parts), -1, -1)]
