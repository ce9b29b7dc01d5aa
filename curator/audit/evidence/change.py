"""What a change touches, so that only the claims it can break are judged."""

import re
from functools import cached_property

from curator.audit.evidence.source import is_readable, is_source
from curator.audit.evidence.tree import basename
from curator.audit.evidence.words import words_in
from curator.audit.patterns import lazy
from curator.repo.diffs import FileChange
from curator.repo.snapshot import Snapshot, parents_of

_COMMENT = lazy(rb"\s*(?:#(?!\[)|//|/?\*|--\s)")
_TRAILING_COMMENT = lazy(rb"[ \t](?:#|//)[ \t].*")
_DEFINED = lazy(
    rb"""\b(?:def|fn|fun|func|function|class|struct|enum|trait|interface|type|module|const|static|val|let|var)
        \s+(?:\([^()\n]{0,80}\)\s*|self\.)?(\w+)
    | ^[ \t]*(?:[\w<>\[\].,?*&]{1,60}[ \t]){0,5}(\w+)(?:\([^()\n]{0,300}\)[^;\n]{0,80}[{:]|\(|,?)[ \t]*$""",
    re.VERBOSE | re.MULTILINE,
)
_ASSIGNED = lazy(
    rb"""\b(\w+)["']?(?::[ \t]?[\w&\[\]]{1,30})?[ \t]*(?::?=|:)[ \t]*(?:[-\d"']|[Tt]rue|[Ff]alse)"""
)


class Change:
    def __init__(self, now: Snapshot, base: str) -> None:
        self._now = now
        self.files = now.changes_since(base)
        self._contents: dict[FileChange, tuple[bytes, bytes]] = {}

    @cached_property
    def deleted(self) -> list[str]:
        return [change.path for change in self.files if change.new is None]

    @cached_property
    def vanished_names(self) -> set[str]:
        """The last parts of the files that it deletes, and of the folders that it empties."""
        emptied = parents_of(self.deleted) - parents_of(self._now.files) if self.deleted else set()
        return {basename(path) for path in (*self.deleted, *emptied)}

    @cached_property
    def new_names(self) -> set[str]:
        added = [change.path for change in self.files if change.old is None]
        return {basename(path) for path in added}

    @cached_property
    def code_words(self) -> set[str]:
        """The words that leave a file's code, or whose definition or value changes."""
        words: set[str] = set()
        for change in self.files:
            if is_source(change.path):
                old, new = self._lines(change)
                removed, added = b"\n".join(old - new), b"\n".join(new - old)
                if leaving := words_in(removed):
                    kept = b"\n".join(line for line in new if not _COMMENT.match(line))
                    words |= leaving - words_in(_TRAILING_COMMENT.sub(b"", kept))
                    words.update(word.decode() for word in _ASSIGNED.findall(removed))
                words.update(b"".join(found).decode() for found in _DEFINED.findall(removed + b"\n" + added))
        return words

    def removed_text(self, changes: list[FileChange]) -> str:
        """The lines that some of its files lose."""
        lines = (line for old, new in map(self._lines, changes) for line in old - new)
        return b"\n".join(lines).decode(errors="replace")

    def contents(self, change: FileChange) -> tuple[bytes, bytes]:
        """A file before and after. Bundles and binary files count as empty."""
        if change not in self._contents:
            old = self._now.objects.read(change.old) if change.old else None
            new = self._now.read(change.path) if change.new else None
            before, after = (data if data and is_readable(data) else b"" for data in (old, new))
            self._contents[change] = before, after
        return self._contents[change]

    def _lines(self, change: FileChange) -> tuple[set[bytes], set[bytes]]:
        before, after = self.contents(change)
        return set(before.splitlines()), set(after.splitlines())
