"""When a reference was written, from the history of the instruction files."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import takewhile

from curator.audit.claims import BreakingChange, ClaimLocation
from curator.audit.facts.history import History, hash_of
from curator.audit.facts.texts import earlier_text
from curator.audit.facts.tree import folder_of
from curator.audit.facts.words import has_word, split_into_words, words_in
from curator.clients import is_instruction_file
from curator.repo import history
from curator.repo.diffs import FileChange

_MAX_RENAMES = 3
_RECENT_MILESTONES = 4
_LATER_VERSIONS = 3
_MAX_CHANGED_FILES = 2000
"""How far back the milestones go, since each file that has changed since one has to be read."""
_MAX_REVISIONS = 24
"""Stored memories name as many revisions as there are commits. Beyond these the milestones stand in."""


class ReferenceHistory:
    def __init__(self, past: History) -> None:
        self._past = past
        self._now = past.now
        self._texts: dict[str, str] = {}
        self._words: dict[str, set[str]] = {}
        self._revisions: dict[str, str | None] = {}

    def was_cited(self, ref: str, origin: ClaimLocation, loss: BreakingChange) -> bool:
        """Whether the reference was already written when it broke. A stored memory's date proves nothing."""
        if origin.file is None or self._past.since:
            return True
        return self._is_cited_at(self._past.before(loss), origin.file, ref)

    def came_with(self, ref: str, origin: ClaimLocation, loss: BreakingChange) -> bool:
        """Whether the breaking commit itself wrote the reference, and so most likely as a piece of history."""
        if origin.file is None or self.was_cited(ref, origin, loss):
            return False
        return loss.commit is None or self._is_cited_at(loss.commit, origin.file, ref)

    def starts(self, ref: str, origin: ClaimLocation) -> list[str]:
        """The commits at which a reference may have been true."""
        if self._past.since:
            return [self._past.since]
        if origin.file is None:
            revision = self._ancestor(origin.revision or "")
            return [revision, *self._milestones] if revision else self._milestones
        if not self._is_cited_at(self._past.head or "", origin.file, ref, remembered=False):
            return self._milestones[:_RECENT_MILESTONES]  # It is being written now.
        return self._past.remember(f"births {origin.file} {ref}", partial(self._births, ref, origin.file))

    def _is_cited_at(self, revision: str, file: str, ref: str, *, remembered: bool = True) -> bool:
        def look() -> bool:
            return any(self._names(text, ref) for text in self._instructions_at(revision, file))

        return self._past.remember(f"cited {revision} {file} {ref}", look) if remembered else look()

    def _instructions_at(self, revision: str, file: str) -> Iterator[str]:
        """The file as it then was, and those from which its text may have come since."""
        own = self._text(f"{revision}:{file}")
        yield own
        for other in self._paths:
            if not own or folder_of(other) in ("", folder_of(file)):
                yield self._text(f"{revision}:{other}")

    def _births(self, ref: str, file: str) -> list[str]:
        """The commits that first wrote a reference into this instruction file, and into any. Then some that
        kept it, since instructions may run ahead of the code."""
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
            data = None if "\n" in name else self._now.objects.read(name)
            self._texts[name] = earlier_text(self._past.cache, data)
        return self._texts[name]

    @cached_property
    def _paths(self) -> list[str]:
        """Every instruction file there has been, under any name."""
        paths = set(filter(is_instruction_file, (*self._now.tracked, *self._past.gone.files)))
        return self._past.remember(
            f"instructions {hash_of(sorted(paths))}", partial(self._with_old_names, paths)
        )

    def _with_old_names(self, paths: set[str]) -> list[str]:
        newest = paths
        for _ in range(_MAX_RENAMES):
            additions = {change.commit for change in self._past.versions(newest) if change.old is None}
            documents = (path for path in self._past.deleted_in(additions) if path.lower().endswith(".md"))
            moves = (
                (path, self._past.renames(self._past.deletion(path).commit).get(path)) for path in documents
            )
            newest = {old for old, new in moves if new in newest and old not in paths}
            paths = paths | newest
        return sorted(paths)

    @cached_property
    def _versions(self) -> list[FileChange]:
        """Oldest first."""
        return [change for change in reversed(self._past.versions(self._paths)) if change.new]

    def _ancestor(self, revision: str) -> str | None:
        if revision and revision not in self._revisions and len(self._revisions) < _MAX_REVISIONS:
            commit, head = history.known_commit(self._now.repo, revision), self._past.head
            is_ours = commit and head and history.is_ancestor(self._now.repo, commit, head)
            self._revisions[revision] = commit if is_ours else None
        return self._revisions.get(revision)

    @cached_property
    def _milestones(self) -> list[str]:
        """Ancestors at ever wider steps, where to look for what a memory of unknown age once meant."""
        head = self._past.head
        line = history.commits(self._now.repo, head, first_parent=True) if head else []
        steps, step = [], 1
        while step < len(line) - 1:
            steps.append(line[step])
            step += 1 + step // 2
        near = takewhile(
            lambda one: len(self._past.changes_since(one)) <= _MAX_CHANGED_FILES, steps + line[-1:]
        )
        return list(near) or steps[:1]
