"""What came before the files being judged. An uncommitted change counts as the newest commit."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

from curator.audit.cache import AuditCache, CacheSection
from curator.audit.facts.tree import Tree, basename, is_within
from curator.audit.facts.words import plain_names, text_of
from curator.audit.model import BreakingChange
from curator.repo import history as git_history
from curator.repo.diffs import FileChange
from curator.repo.snapshot import Snapshot

T = TypeVar("T")

_MAX_MOVES = 30
_MOST = 0.7


class Fact(NamedTuple):
    """Something that is true of some versions of a file."""

    key: str
    """This tells it from every other fact."""
    word: str
    """Only a change to a line with this word, in any letter case, can end it. Empty if any line can."""
    holds: Callable[[str, bytes], bool]
    """This is called with the file's path and content."""


class History:
    """All of HEAD's history, or with `since` only what came after that commit."""

    def __init__(
        self, snapshot: Snapshot, head: str | None, cache: AuditCache, since: str | None = None
    ) -> None:
        self.snapshot = snapshot
        self.head = head
        self.since = since
        self._repo = snapshot.repo
        self.cache = cache
        self._changes: dict[str, list[FileChange]] = {}
        self._versions: dict[tuple[str, ...], list[FileChange]] = {}
        self._read = lru_cache(maxsize=16)(snapshot.objects.read)

    @cached_property
    def pending(self) -> list[FileChange]:
        return self.changes_since(self.head) if self.head else []

    @cached_property
    def is_incomplete(self) -> bool:
        return bool(git_history.shallow_boundary(self._repo))

    @cached_property
    def gone(self) -> Tree:
        """Every file that was deleted or moved away. Some may be back."""
        return Tree(self._deletions)

    def remember(self, key: str, find: Callable[[], T]) -> T:
        """Return what `find` gives, which is JSON and must stay true as commits are added."""
        facts = self._section.setdefault("facts", {})
        if key not in facts:
            facts[key] = find()
        found: T = facts[key]
        return found

    def changes_since(self, commit: str) -> list[FileChange]:
        if commit not in self._changes:
            self._changes[commit] = self.snapshot.changes_since(commit)
        return self._changes[commit]

    def deletion(self, path: str) -> BreakingChange:
        """Return the change that took away one of `gone`'s files, or the last file of one of its folders."""
        if path not in self._deletions:
            path = next(file for file in self._deletions if is_within(file, path))
        return BreakingChange(self._deletions[path], path)

    def last_deletion(self, paths: Collection[str]) -> tuple[str, BreakingChange]:
        """Return the one of `gone`'s files and folders that went last, with the change that took it."""
        return next(
            (path, BreakingChange(commit, file))
            for file, commit in self._deletions.items()
            for path in paths
            if is_within(file, path)
        )

    def renames(self, commit: str | None) -> dict[str, str]:
        if commit is None:
            return self._pending_renames
        return self.remember(f"renames {commit}", lambda: git_history.renames_in(self._repo, commit))

    def successor(self, path: str, files: Tree) -> str | None:
        """Return where git's recorded renames have taken a file or folder."""
        last = [path, *(new for _, _, new in self.moves(path, files))][-1]
        return last if last in files else None

    def moves(self, path: str, files: Tree) -> Iterator[tuple[BreakingChange, str, str]]:
        """Yield each move of a file or folder that is gone, oldest first, with the old and the new path."""
        for _ in range(_MAX_MOVES):
            if path in files or path not in self.gone:
                return
            breaking = self.deletion(path)
            moves = self.renames(breaking.commit)
            moved = moves.get(path) if breaking.path == path else self._moved_folder(path, breaking, moves)
            if moved is None or (breaking.path == path and self._pairs_empty_files(breaking, moved)):
                return
            yield breaking, path, moved
            path = moved

    def last_break(
        self, paths: Collection[str], fact: Fact, after: str | None = None
    ) -> BreakingChange | None:
        """Return the newest change to any of `paths` that ended a fact."""
        if breaking := self._first_break([change for change in self.pending if change.path in paths], fact):
            return breaking
        state = hash_of(
            [fact.key, after or "", *(f"{path} {self._committed(path)}" for path in sorted(paths))]
        )
        found = self.remember(f"loss {state}", lambda: self._first_break(self.versions(paths, after), fact))
        return BreakingChange(*found) if found else None

    def versions(self, paths: Collection[str], after: str | None = None) -> list[FileChange]:
        if not (span := self._span(self.since or after)):
            return []
        request = (span, *sorted(paths))
        if request not in self._versions:
            self._versions[request] = git_history.versions(self._repo, span, paths)
        return self._versions[request]

    def dropped_names(self, kind: str, manifests: Collection[str]) -> set[str]:
        """Return the plain names on every line that was ever taken out of the files of one kind."""
        known = self._section.setdefault(f"dropped {kind}", {"head": None, "names": []})
        if span := self._span(known["head"] or self.since):
            names = plain_names("\n".join(git_history.removed_lines(self._repo, span, manifests)))
            known.update(head=self.head, names=sorted(names.union(known["names"])))
        edited = (change.old for change in self.pending if change.old and change.path in manifests)
        return set(known["names"]).union(
            *(plain_names(text_of(self.snapshot.objects.read(old))) for old in edited)
        )

    def before(self, breaking: BreakingChange) -> str:
        return f"{breaking.commit}^" if breaking.commit else self.head or ""

    def deleted_in(self, commits: Collection[str | None]) -> list[str]:
        return [path for path, commit in self._deletions.items() if commit in commits]

    def around(self, breaking: BreakingChange) -> tuple[bytes, bytes]:
        """Return the changed file's content before and after."""
        before = self.snapshot.objects.read_at(self.before(breaking), breaking.path)
        path = (
            self.renames(breaking.commit).get(breaking.path, breaking.path)
            if breaking.path in self.gone
            else breaking.path
        )
        after = (
            self.snapshot.objects.read_at(breaking.commit, path)
            if breaking.commit
            else self.snapshot.read(path)
        )
        return before or b"", after or b""

    def existed_before(self, path: str, breaking: BreakingChange) -> bool:
        return self.existed_at(path, self.before(breaking))

    def existed_after(self, path: str, breaking: BreakingChange) -> bool:
        return self.existed_at(path, breaking.commit) if breaking.commit else path in self.snapshot.files

    def existed_at(self, path: str, revision: str) -> bool:
        return self.remember(
            f"existed {revision} {path}", lambda: self.snapshot.objects.read_at(revision, path) is not None
        )

    @cached_property
    def _section(self) -> CacheSection:
        if self.since or not self.head:
            return {}
        section = self.cache.section("history")
        boundary = hash_of([git_history.shallow_boundary(self._repo)])
        last = section.get("head")
        has_grown = last == self.head or (last and git_history.is_ancestor(self._repo, last, self.head))
        if not has_grown or section["boundary"] != boundary:
            section.clear()
        section.update(head=self.head, boundary=boundary)
        return section

    @cached_property
    def _deletions(self) -> dict[str, Any]:
        """Each path with its deleting commit, newest first."""
        known = self._section.setdefault("deleted", {"head": None, "paths": {}})
        if span := self._span(known["head"] or self.since):
            known.update(
                head=self.head, paths=_newest_first(git_history.deletions(self._repo, span), known["paths"])
            )
        uncommitted = dict.fromkeys(change.path for change in self.pending if change.new is None)
        return _newest_first(uncommitted, known["paths"])

    @cached_property
    def _pending_renames(self) -> dict[str, str]:
        return self.snapshot.renames_since(self.head) if self.head else {}

    @cached_property
    def _pending_old(self) -> dict[str, str | None]:
        return {change.path: change.old for change in self.pending}

    def _committed(self, path: str) -> str | None:
        return self._pending_old.get(path, self.snapshot.files.get(path))

    def _span(self, after: str | None) -> str | None:
        if self.head in (None, after):
            return None
        return f"{after}..{self.head}" if after else self.head

    def _first_break(self, changes: list[FileChange], fact: Fact) -> BreakingChange | None:
        for change in changes:
            old = self._read(change.old) if change.old else None
            if old is None or not (lines := _lines_with(old, fact.word)):
                continue
            new = self.content_after(change)
            if change.new and (new is None or lines <= _lines_with(new, fact.word)):
                continue  # Spares parsing the many versions that leave those lines alone.
            if fact.holds(change.path, old) and not (new and fact.holds(change.path, new)):
                return BreakingChange(change.commit, change.path)
        return None

    def content_after(self, change: FileChange) -> bytes | None:
        if change.new is None:
            return None
        return self._read(change.new) if change.commit else self.snapshot.read(change.path)

    def _pairs_empty_files(self, breaking: BreakingChange, moved: str) -> bool:
        """Git takes any empty file for the successor of any other."""
        if basename(moved) == basename(breaking.path):
            return False
        content = self.snapshot.objects.read_at(self.before(breaking), breaking.path)
        return content is not None and not content.strip()

    def _moved_folder(self, folder: str, breaking: BreakingChange, moves: dict[str, str]) -> str | None:
        """Return the one folder to which most of its last files went, keeping their names."""
        files = [
            path for path, by in self._deletions.items() if by == breaking.commit and is_within(path, folder)
        ]
        tails = ((moves.get(path, ""), path[len(folder) :]) for path in files)
        targets = [new.removesuffix(tail) for new, tail in tails if new.endswith(tail)]
        best = max(sorted(set(targets)), key=targets.count, default=None)
        return best if best and targets.count(best) >= len(files) * _MOST else None


def hash_of(parts: list[str]) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=10).hexdigest()


def _newest_first(newer: dict[str, Any], older: dict[str, Any]) -> dict[str, Any]:
    return {**newer, **older, **newer} if newer else older


def _lines_with(data: bytes, word: str) -> set[bytes]:
    if not word:
        return {data}
    text, wanted, lines = data.lower(), word.lower().encode(), set()
    found = text.find(wanted)
    while found >= 0:
        end = text.find(b"\n", found) % (len(text) + 1)
        lines.add(data[text.rfind(b"\n", 0, found) + 1 : end])
        found = text.find(wanted, end)
    return lines
