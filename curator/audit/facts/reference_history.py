"""When a reference was written, from the history of the instruction files."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import takewhile

from curator.audit.facts.history import History, hash_of
from curator.audit.facts.texts import earlier_text
from curator.audit.facts.tree import folder_of
from curator.audit.facts.words import has_word, split_into_words, words_in
from curator.audit.model import BreakingChange, ClaimLocation
from curator.clients import is_instruction_file
from curator.repo import history as git_history
from curator.repo.diffs import FileChange
from curator.text.decoding import split_lines
from curator.text.patterns import lazy

_MAX_RENAMES = 3
_RECENT_MILESTONES = 4
_LATER_VERSIONS = 3
_MAX_CHANGED_FILES = 2000
"""How far back the milestones go, since each file that has changed since one has to be read."""
_MAX_REVISIONS = 24
"""Stored memories name as many revisions as there are commits. Beyond these the milestones stand in."""
_LAYOUT = lazy(r"^[\s>|`]*(?:[-*+]+|\d+[.)])\s|[\s\u2500-\u257f]+")
"""A line is not reworded by a change to its bullet, its spacing or the branches of its diagram."""


class ReferenceHistory:
    def __init__(self, history: History) -> None:
        self._history = history
        self._snapshot = history.snapshot
        self._texts: dict[str, str] = {}
        self._words: dict[str, set[str]] = {}
        self._lines: dict[str, set[str]] = {}
        self._own_versions: dict[tuple[str, str], list[FileChange]] = {}
        self._revisions: dict[str, str | None] = {}

    def was_cited(self, ref: str, location: ClaimLocation, breaking: BreakingChange) -> bool:
        """Tell whether the reference was already written when it broke. A stored memory's date proves nothing."""
        if location.file is None or self._history.since:
            return True
        return self._is_cited_at(self._history.before(breaking), location.file, ref)

    def came_with(self, ref: str, location: ClaimLocation, breaking: BreakingChange) -> bool:
        """Tell whether the breaking change itself wrote the reference, or these words around it."""
        if location.file is None or self._is_cited_at(self._history.before(breaking), location.file, ref):
            return False
        return breaking.commit is None or self._is_cited_at(breaking.commit, location.file, ref)

    def line_written_in(self, line: str, file: str, breaking: BreakingChange) -> str | None:
        """Return the commit that gave a line its wording, or None if it did not read so before the break."""
        wording, before = _LAYOUT.sub("", line), self._history.before(breaking)

        def find() -> str | None:
            for holder in self._files_at(before, file):
                if wording in self._lines_of(f"{before}:{holder}"):
                    versions = self._versions_of(holder, before)
                    kept = list(takewhile(lambda one: wording in self._lines_of(one.new or ""), versions))
                    return kept[-1].commit if kept else before
            return None

        return self._history.remember(f"line {before} {file} {hash_of([wording])}", find) if before else None

    def starts(self, ref: str, location: ClaimLocation) -> list[str]:
        """Return the commits at which a reference may have been true."""
        if self._history.since:
            return [self._history.since]
        if location.file is None:
            revision = self._ancestor(location.revision or "")
            return [revision, *self._milestones] if revision else self._milestones
        if not self._is_cited_at(self._history.head or "", location.file, ref, remembered=False):
            return self._milestones[:_RECENT_MILESTONES]  # It is being written now.
        return self._history.remember(
            f"births {location.file} {ref}", partial(self._first_written_in, ref, location.file)
        )

    def _is_cited_at(self, revision: str, file: str, ref: str, *, remembered: bool = True) -> bool:
        def look() -> bool:
            texts = (self._text(f"{revision}:{path}") for path in self._files_at(revision, file))
            return any(self._names(text, ref) for text in texts)

        key = f"cited {revision} {file} {hash_of([ref])}"
        return self._history.remember(key, look) if remembered else look()

    def _files_at(self, revision: str, file: str) -> Iterator[str]:
        """Yield the file, and then those from which its text may have come since that revision."""
        yield file
        is_new = not self._text(f"{revision}:{file}")
        yield from (other for other in self._paths if is_new or folder_of(other) in ("", folder_of(file)))

    def _versions_of(self, file: str, revision: str) -> list[FileChange]:
        if (file, revision) not in self._own_versions:
            self._own_versions[file, revision] = git_history.versions(self._snapshot.repo, revision, [file])
        return self._own_versions[file, revision]

    def _lines_of(self, name: str) -> set[str]:
        if name not in self._lines:
            self._lines[name] = {_LAYOUT.sub("", line) for line in split_lines(self._text(name))}
        return self._lines[name]

    def _first_written_in(self, ref: str, file: str) -> list[str]:
        """Return the commits that first wrote a reference into this instruction file, and into any.

        Some later commits that kept it follow, since instructions may run ahead of the code.
        """
        found: list[str] = []
        for change in self._versions:
            if (change.path == file or not found) and self._names(self._text(change.new or ""), ref):
                found.insert(0, change.commit or "")
                if change.path == file:
                    break
        own = [change for change in self._versions if change.path == file]
        samples = own[:: -(len(own) // _LATER_VERSIONS + 1)]
        kept = (change.commit or "" for change in samples if self._names(self._text(change.new or ""), ref))
        return list(dict.fromkeys([*found, *kept]))

    def _names(self, text: str, ref: str) -> bool:
        """Each text is asked about every reference, so its words are gathered once instead of searched for."""
        if text not in self._words:
            self._words[text] = words_in(text.encode(errors="replace"))
        parts = split_into_words(ref.encode(errors="replace"))
        return self._words[text].issuperset(parts) and (parts == [ref] or has_word(text, ref))

    def _text(self, name: str) -> str:
        if name not in self._texts:
            data = None if "\n" in name else self._snapshot.objects.read(name)
            self._texts[name] = earlier_text(self._history.cache, data)
        return self._texts[name]

    @cached_property
    def _paths(self) -> list[str]:
        """Every instruction file there has been, under any name."""
        paths = set(filter(is_instruction_file, (*self._snapshot.tracked, *self._history.gone.files)))
        return self._history.remember(
            f"instructions {hash_of(sorted(paths))}", partial(self._with_old_names, paths)
        )

    def _with_old_names(self, paths: set[str]) -> list[str]:
        newest = paths
        for _ in range(_MAX_RENAMES):
            additions = {change.commit for change in self._history.versions(newest) if change.old is None}
            documents = (path for path in self._history.deleted_in(additions) if path.lower().endswith(".md"))
            moves = (
                (path, self._history.renames(self._history.deletion(path).commit).get(path))
                for path in documents
            )
            newest = {old for old, new in moves if new in newest and old not in paths}
            paths = paths | newest
        return sorted(paths)

    @cached_property
    def _versions(self) -> list[FileChange]:
        """Every version of every instruction file, oldest first."""
        return [change for change in reversed(self._history.versions(self._paths)) if change.new]

    def _ancestor(self, revision: str) -> str | None:
        if revision and revision not in self._revisions and len(self._revisions) < _MAX_REVISIONS:
            commit, head = git_history.known_commit(self._snapshot.repo, revision), self._history.head
            is_ours = commit and head and git_history.is_ancestor(self._snapshot.repo, commit, head)
            self._revisions[revision] = commit if is_ours else None
        return self._revisions.get(revision)

    @cached_property
    def _milestones(self) -> list[str]:
        """Ancestors at ever wider steps, where to look for what a memory of unknown age once meant."""
        head = self._history.head
        line = git_history.commits(self._snapshot.repo, head, first_parent=True) if head else []
        steps, step = [], 1
        while step < len(line) - 1:
            steps.append(line[step])
            step += 1 + step // 2
        near = takewhile(
            lambda one: len(self._history.changes_since(one)) <= _MAX_CHANGED_FILES, steps + line[-1:]
        )
        return list(near) or steps[:1]
