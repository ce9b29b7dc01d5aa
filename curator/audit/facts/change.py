"""What a change touches, so that only the claims it can break are judged.

Each set is kept narrow: the store is searched for its members, and a common word is in thousands of memories.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from curator.audit.facts.code_file import is_readable, is_source, is_test, language_of
from curator.audit.facts.tree import basename
from curator.audit.facts.words import is_compound, lines_with, words_in
from curator.repo.diffs import FileChange
from curator.repo.snapshot import Snapshot, parents_of
from curator.text.patterns import lazy

_COMMENT = lazy(rb"\s*(?:#(?!\[)|//|/?\*|--\s)")
_TRAILING_COMMENT = lazy(rb"[ \t](?:#|//)[ \t].*")
_DEFINED = lazy(
    rb"""^[ \t]*(?:@?\w+(?:\(\w+\))?[ ]){0,4}(?:def\w*|fn|fun|func|function|class|struct|enum|trait|interface|type
          |module|record|protocol|actor|object|typealias)
        [ ](?:\([^()\n]{0,80}\)[ ]|(?:\w+(?:\.|::))+)?(\w+)
    | ^[ \t]*(?:public|internal|protected|private)[ ](?:[\w<>\[\].,?]{1,60}[ ]){1,4}(\w+)(?:\(|[ ]\{[ ]get)
    | ^(?:\w+[ ]){0,2}(?:const|static|val|let|var)[ ](\w+)
    | ^[ \t]*(?:[\w<>\[\].,?*&]{1,60}[ ]){0,4}(?!(?:if|for|while|switch|catch|function)\b)(\w+)
        \([^()\n]{0,300}\)[^;=\n]{0,80}\{[ \t\r]*$
    | ^[ \t]+([A-Z]\w+)(?:,|[ ]=[ ].*)[ \t\r]*$""",
    re.VERBOSE | re.MULTILINE,
)
_TOKENS = [lazy(rb"\w++(?:-\w++)*+"), lazy(rb"@?\w++(?:[-.:/]\w++)++")]
_ONE_LINE_ENUM = lazy(rb"\benum [\w ]{1,80}\{([^{}\n]{1,300})\}")
_ASSIGNED = lazy(
    rb"""\b(\w++)["']?(?::[ \t]?[\w&\[\]]{1,30})?[ \t]*(?::?=|:)[ \t]*(?:[-\d"']|[Tt]rue|[Ff]alse)"""
)


class CodeChange:
    def __init__(self, snapshot: Snapshot, base: str) -> None:
        self._snapshot = snapshot
        self.files = snapshot.changes_since(base)
        self._contents: dict[FileChange, tuple[bytes, bytes]] = {}

    @cached_property
    def vanished(self) -> set[str]:
        """The files that it deletes, and the folders that it empties."""
        deleted = {change.path for change in self.files if change.new is None}
        return deleted | (parents_of(deleted) - parents_of(self._snapshot.files)) if deleted else deleted

    @cached_property
    def appeared(self) -> set[str]:
        """The files that it adds, and the folders that only they fill."""
        added = {change.path for change in self.files if change.old is None}
        if not added:
            return added
        return added | (parents_of(added) - parents_of(self._snapshot.files.keys() - added))

    @cached_property
    def vanished_names(self) -> set[str]:
        return set(map(basename, self.vanished))

    @cached_property
    def arrivals(self) -> set[str]:
        """The files and folders that it adds, by each ending of their paths, and the names that it defines."""
        names = (_defined(added_lines) for path, _, added_lines, _ in self._edits if language_of(path))
        endings = ("/".join(path.split("/")[-parts:]) for path in self.appeared for parts in (1, 2))
        return self.appeared.union(endings, *names)

    @cached_property
    def code_words(self) -> set[str]:
        """The names that leave a file's code, or whose definition or value changes."""
        words: set[str] = set()
        for path, removed, added, after in self._edits:
            leaving = set(filter(is_compound, words_in(removed) - words_in(_without_comments(added))))
            if leaving and not is_test(path):
                text = after.decode(errors="replace")
                words.update(word for word in leaving if not _is_in_code(word, text))
                # It may be left in a docstring, which cannot be told from code without parsing.
                words.update(filter(str.isupper, leaving))
            words.update(filter(is_compound, (word.decode() for word in _ASSIGNED.findall(removed))))
            if language_of(path) or leaving:
                defined = _defined(removed)
                words.update(filter(is_compound, defined))
                if not is_test(path):
                    words |= defined - _defined(added)
        return words

    @cached_property
    def lost_tokens(self) -> set[str]:
        """The words, with or without what hyphens, dots and slashes join to them, that leave a file's code."""
        lost: set[bytes] = set()
        for path, removed, added, _ in self._edits:
            if removed and not is_test(path):
                lost |= _tokens(removed) - _tokens(_without_comments(added))
        return {token.decode() for token in lost}

    def removed_code(self) -> Iterator[str]:
        """For each source file, the lines that it loses."""
        return (removed.decode(errors="replace") for path, removed, _, _ in self._edits if language_of(path))

    def contents(self, change: FileChange) -> tuple[bytes, bytes]:
        """A file before and after. Bundles and binary files count as empty."""
        if change not in self._contents:
            old = self._snapshot.objects.read(change.old) if change.old else None
            new = self._snapshot.read(change.path) if change.new else None
            before, after = (data if data and is_readable(data) else b"" for data in (old, new))
            self._contents[change] = before, after
        return self._contents[change]

    @cached_property
    def _edits(self) -> list[tuple[str, bytes, bytes, bytes]]:
        """Each source file's path, the lines it loses, those it gains, and all it then has."""
        edits = []
        for change in self.files:
            if is_source(change.path):
                before, after = self.contents(change)
                old, new = set(before.split(b"\n")), set(after.split(b"\n"))
                edits.append((change.path, b"\n".join(old - new), b"\n".join(new - old), after))
        return edits


def _defined(lines: bytes) -> set[str]:
    names = {b"".join(found).decode() for found in _DEFINED.findall(lines)}
    return names.union(*map(words_in, _ONE_LINE_ENUM.findall(lines))) if b"enum " in lines else names


def _tokens(lines: bytes) -> set[bytes]:
    return {token for pattern in _TOKENS for token in pattern.findall(lines)}


def _is_in_code(word: str, text: str) -> bool:
    return any(
        _without_comments(f"{before}{word}".encode()).endswith(word.encode())
        for before, _ in lines_with(text, word)
    )


def _without_comments(lines: bytes) -> bytes:
    return _TRAILING_COMMENT.sub(
        b"", b"\n".join(line for line in lines.split(b"\n") if not _COMMENT.match(line))
    )
