"""The preview of an apply: a rehearsal of every write, and the diffs that it gives."""

import difflib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from curator.apply.changes import ChangeKind, Origin
from curator.apply.preparing import EditPreparer, resume
from curator.errors import RefusedError
from curator.sources.base import Source
from curator.store.apply_journal import HELD, JournalRow
from curator.text.decoding import decode, split_lines
from curator.text.display import home_relative
from curator.text.file_changes import FileWrite, StagedFiles
from curator.text.redaction import passwords_apart, redact

_CONTEXT_LINES = 3
_FIRST_UNSAVED_ID = 1 << 62


class Rehearsal:
    """Makes the changes in memory, one origin after another, since two origins can share a file."""

    def __init__(self) -> None:
        self.files = StagedFiles()
        self._taken: list[JournalRow] = []
        self._closed: set[int] = set()

    def edit(self, origin: Origin, source: Source, journal_rows: Sequence[JournalRow]) -> None:
        """Give the origin its `files`, and each change that would be refused its `problem`."""
        source.check_writable()
        held = [row for row in journal_rows if row.id not in self._closed]
        held += [row for row in self._taken if row.location.startswith(source.stash_scope)]
        changes = origin.changes
        if origin.interrupted:
            with source.edit([row.stash for row in held], self.files) as edit:
                resume(edit, origin, held)
                self.stage(origin, edit.file_changes())
            # Some of them may have been made already. Those are not refused, but found to be done.
            changes = [replace(change) for change in changes]
        with EditPreparer(origin, source, held, self.files).prepare(changes) as prepared:
            self.stage(origin, prepared.files)
        self._closed |= {row.id for change in changes if not change.problem for row in change.rows_undone}
        for row in prepared.rows:
            if row.stash and row.state != ChangeKind.RESTORE:
                self._taken.append(replace(row, id=_FIRST_UNSAVED_ID + len(self._taken), state=HELD))

    def stage(self, origin: Origin, changes: Sequence[FileWrite]) -> None:
        for change in changes:
            change.check()
        for change in changes:
            self.files.stage(change)
        origin.files = [*origin.files, *changes]


def require_as_previewed(changes: Sequence[FileWrite], previewed: Sequence[FileWrite]) -> None:
    """Raise RefusedError if a write would add or remove anything that its preview did not show.

    An agent may have edited other lines of the file since the preview, and that alone stops nothing.
    """
    for change in changes:
        shown = [one for one in previewed if one.path == change.path]
        removed = sum((_lines(one.before) - _lines(one.after) for one in shown), Counter[bytes]())
        added = sum((_lines(one.after) - _lines(one.before) for one in shown), Counter[bytes]())
        before, after = _lines(change.before), _lines(change.after)
        deletes_unseen = change.after is None and all(one.after is not None for one in shown)
        if deletes_unseen or not before - after <= removed or not after - before <= added:
            cause = f"{change.path} has changed since the preview, and the write would now differ from it"
            raise RefusedError(cause, "Run apply again.")


def unified_diff(change: FileWrite, root: Path) -> Iterator[str]:
    """Yield the lines of a file's diff without their line ends, and with any secret in them masked."""
    name = change.path.relative_to(root).as_posix() if change.path.is_relative_to(root) else None
    name = name or home_relative(str(change.path))
    yield f"--- {'/dev/null' if change.before is None else name}"
    yield f"+++ {'/dev/null' if change.after is None else name}"
    before, after = (decode(data or b"").text for data in (change.before, change.after))
    known = passwords_apart(before) | passwords_apart(after)
    old, new = split_lines(redact(before, known)), split_lines(redact(after, known))
    matcher = difflib.SequenceMatcher(None, split_lines(before), split_lines(after))
    for hunk in matcher.get_grouped_opcodes(_CONTEXT_LINES):
        yield f"@@ -{_span(hunk[0][1], hunk[-1][2])} +{_span(hunk[0][3], hunk[-1][4])} @@"
        for tag, old_start, old_end, new_start, new_end in hunk:
            yield from _marked(" " if tag == "equal" else "-", old[old_start:old_end])
            if tag != "equal":
                yield from _marked("+", new[new_start:new_end])


def _span(start: int, end: int) -> str:
    """An empty span is named after the line above it."""
    return f"{start + 1 if end > start else start},{end - start}"


def _marked(sign: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield sign + line.rstrip("\r\n")
        if not line.endswith(("\r", "\n")):
            yield "\\ No newline at end of file"


def _lines(data: bytes | None) -> Counter[bytes]:
    return Counter(line for line in (data or b"").splitlines() if line.strip())
