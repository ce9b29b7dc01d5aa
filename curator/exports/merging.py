"""Putting an export into a file, while all that others wrote in that file stays."""

import json
from pathlib import Path
from typing import Any

from curator.errors import RefusedError
from curator.exports.data import dump_json
from curator.exports.seals import Authorship, Sealer, has_seal
from curator.text.decoding import Decoded, split_lines
from curator.text.own_block import (
    MANAGED_END,
    MANAGED_START,
    block_marks,
    has_export_mark,
    own_header_length,
    split_kimimemory,
)

_EMPTY_BLOCK = f"{MANAGED_START}\n{MANAGED_END}\n"
_CAUSES = {
    Authorship.EDITED: "was edited after memcurate wrote it",
    Authorship.OTHER_PROJECT: "was written for another repository",
    Authorship.UNKNOWN: "was edited, or written for another repository",
}
_BLOCK_REMEDY = (
    "Move what you want to keep out of the block and delete the rest between its start and end marks, "
    "or name another place."
)
_FILE_REMEDY = "Move it, or name another place."


class NotOursError(RefusedError):
    """The file holds an export, but not one that this project may replace."""

    def __init__(self, path: Path, authorship: Authorship, remedy: str) -> None:
        super().__init__(f"The export in {path} {_CAUSES[authorship]}", remedy)
        self.authorship = authorship


class MarkdownExportFile:
    """A file that may hold our block and, above it, our front matter."""

    def __init__(self, file: Decoded, name: str) -> None:
        self._file = file
        self._name = name
        self._lines = split_lines(file.text)
        self._header_end = own_header_length(self._lines)
        marks = block_marks(self._lines)
        if [mark for _, mark in marks] not in ([], [MANAGED_START, MANAGED_END]):
            cause = f"The marks of memcurate's block in {name} are not one pair"
            raise RefusedError(cause, f"Leave one {MANAGED_START} and one {MANAGED_END}, or none.")
        self._block = slice(marks[0][0], marks[1][0] + 1) if marks else None

    @property
    def is_export(self) -> bool:
        """Whether an export made the file, or its block has been emptied to take one."""
        if self._block is None:
            return False
        return has_export_mark(self._file.text) or self._own_text().split() == _EMPTY_BLOCK.split()

    @property
    def is_sealed(self) -> bool:
        return has_seal(self._own_text())

    def require_ours(self, sealer: Sealer) -> None:
        """Raise NotOursError unless this project may replace the block and the front matter."""
        authorship = sealer.author_of_markdown(self._own_text())
        if authorship is not Authorship.OURS:
            remedy = _FILE_REMEDY if self._header_end else _BLOCK_REMEDY
            raise NotOursError(Path(self._name), authorship, remedy)

    def with_export(self, export: str) -> str:
        """Return the file's text with the export in place of the last one, or else at its end."""
        header, start, rest = export.replace("\n", self._file.newline).partition(MANAGED_START)
        block = start + rest
        if self._block is None:
            return self._with_appended(header + block)
        above = "".join(self._lines[self._header_end : self._block.start])
        below = "".join(self._lines[self._block.stop :])
        if self._header_end or above.strip():
            header = header.rstrip() + self._file.newline if header else ""
        return header + above + block + below

    def without_export(self) -> str | None:
        """Return what others wrote, around an empty block that a later export can fill; None if nothing."""
        rest = self.with_export(_EMPTY_BLOCK)
        return None if rest.split() == _EMPTY_BLOCK.split() else rest

    def _own_text(self) -> str:
        block = self._lines[self._block] if self._block else []
        return "".join(line.rstrip("\r\n") + "\n" for line in [*self._lines[: self._header_end], *block])

    def _with_appended(self, export: str) -> str:
        text = self._file.text
        if text:
            line_breaks = 1 if text.endswith(("\n", "\r")) else 2
            text += self._file.newline * line_breaks
        text += export
        if len(block_marks(split_lines(text))) != 2:
            raise RefusedError(f"{self._name} has a code block that is never closed", "Close it.")
        return text


def foreign_file_error(path: Path) -> RefusedError:
    return RefusedError(f"{path} exists, and is not an export of memcurate's", _FILE_REMEDY)


def merged_json(export: str, file: Decoded, path: Path, sealer: Sealer) -> str:
    """Return a JSON export with its seal, and with what others added to the `kimimemory` export in the file."""
    theirs = _additions(file, path, sealer) if file.text else {}
    document = json.loads(export)
    seal = sealer.json_seal(document)
    if "format" in document:
        if theirs:
            raise NotOursError(path, Authorship.EDITED, _FILE_REMEDY)
        # This format has one memory a line, which dumping the document again would undo.
        return export.replace(', "memories": [', f', "seal": "{seal}", "memories": [', 1)
    document = {"generator": document["generator"], "seal": seal} | document
    for name, value in theirs.items():
        if name not in document:
            document[name] = value
        elif isinstance(value, list):
            document[name] += value
        else:
            raise NotOursError(path, Authorship.EDITED, _FILE_REMEDY)
    return (dump_json(document, indent=2) + "\n").replace("\n", file.newline)


def _additions(file: Decoded, path: Path, sealer: Sealer) -> dict[str, Any]:
    if not has_export_mark(file.text):
        raise foreign_file_error(path)
    try:
        document = json.loads(file.text)
    except (ValueError, RecursionError):
        raise NotOursError(path, Authorship.EDITED, _FILE_REMEDY) from None
    ours, theirs = (document, {}) if "format" in document else split_kimimemory(document)
    authorship = sealer.author_of_json(ours)
    if authorship is not Authorship.OURS:
        raise NotOursError(path, authorship, _FILE_REMEDY)
    return theirs
