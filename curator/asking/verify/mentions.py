"""Looks up the paths and names that a statement mentions, for an agent that has no tools to do so."""

import posixpath
import re
from collections import Counter, defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from curator.audit.facts.words import is_compound, words_in
from curator.findings.opinions.citations import CitableFiles
from curator.repo.snapshot import parents_of
from curator.text.display import count

_PATH_LIKE = re.compile(r"(?<![\w:/.@$~<{*-])[\w.@-]*\w(?:/[\w.@-]*|\.[A-Za-z]{1,10}\b)+", re.ASCII)
_MOST_NAMESAKES = 3
_MOST_FOLDERS = 3
_MOST_CHILDREN = 60
_MOST_NOT_FOUND = 15


class Mentioned(NamedTuple):
    files: list[str]
    folders: list[dict[str, Any]]
    not_found: list[str]


class MentionLookup:
    def __init__(self, files: CitableFiles) -> None:
        self._files = files

    def of(self, text: str, folder: str) -> Mentioned:
        """`folder` is the one that the statement's file stands in."""
        files, folders, missing = [], [], []
        for name in dict.fromkeys(one.removeprefix("./").rstrip("./") for one in _PATH_LIKE.findall(text)):
            paths = self._paths_for(name, folder)
            files += [path for path in paths if path not in self._folders]
            folders += [path for path in paths if path in self._folders]
            missing += [] if paths else [name]
        missing += sorted(filter(is_compound, words_in(text.encode(errors="replace"))))
        not_found = [name for name in missing[: 10 * _MOST_NOT_FOUND] if not self._stands_anywhere(name)]
        listings = [self._listing(path) for path in list(dict.fromkeys(folders))[:_MOST_FOLDERS]]
        return Mentioned(files, listings, not_found[:_MOST_NOT_FOUND])

    def _paths_for(self, name: str, folder: str) -> list[str]:
        candidates = self._by_last_name.get(posixpath.basename(name), [])
        for exact in (posixpath.normpath(posixpath.join(folder, name)), name):
            if exact in candidates:
                return [exact]
        ending_so = [path for path in candidates if path.endswith(f"/{name}")]
        return sorted(ending_so, key=lambda path: (not path.startswith(folder), len(path)))[:_MOST_NAMESAKES]

    def _stands_anywhere(self, name: str) -> bool:
        return name in self._all_paths or bool(self._files.holding(name))

    def _listing(self, folder: str) -> dict[str, Any]:
        below = [path[len(folder) + 1 :] for path in self._files.matching(folder)]
        sizes = Counter(path.partition("/")[0] for path in below if "/" in path)
        children = [f"{name}/ ({count(size, 'file')})" for name, size in sizes.items()]
        children += [path for path in below if "/" not in path]
        if len(children) > _MOST_CHILDREN:
            children[_MOST_CHILDREN:] = [f"and {len(children) - _MOST_CHILDREN} more"]
        return {"path": folder, "files_below": len(below), "holds": children}

    @cached_property
    def _all_paths(self) -> str:
        return "\n".join(self._files.tracked)

    @cached_property
    def _folders(self) -> set[str]:
        return parents_of(self._files.tracked)

    @cached_property
    def _by_last_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in (*self._files.tracked, *sorted(self._folders)):
            paths[posixpath.basename(path)].append(path)
        return paths
