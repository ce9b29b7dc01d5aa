"""The marks that tell what memcurate exported from what people and agents wrote around it."""

import json
from collections.abc import Sequence
from typing import Any

from curator.text.decoding import split_lines
from curator.text.patterns import lazy

MANAGED_START = "<!-- memcurate:start -->"
MANAGED_END = "<!-- memcurate:end -->"
"""What stands between these two lines is our own export. It is audited, and never read back as memory."""
AGENTS_HEADING = "## Approved memory"
AGENTS_NOTICE = (
    "Written by `memcurate export agents-md`. Change these in memcurate; add notes outside this block."
)

EXPORT_MARK = "memcurate:export"
"""Says that an export made the file. It counts only in the places where an export puts it."""
MARK_COMMENT = f"<!-- {EXPORT_MARK} -->"

_HEADER_MARKS = (f"# {EXPORT_MARK}", f'generator: "{EXPORT_MARK}"', f"generator: {EXPORT_MARK}")
_JSON_MARK = lazy(rf'\s*\{{(?:\s*"\w+"\s*:\s*(?:"[^"\\]*"|\d+)\s*,)*?\s*"\w+"\s*:\s*"{EXPORT_MARK}"')
_RECORD_FIELDS = {"id", "text", "owner", "revision", "paths", "tags", "expires_at"}
_OWN_FIELDS = ("generator", "seal", "project")
_SHARED_IDS = lazy(r"<!-- memcurate:shared ([\w. -]*)-->")
_NO_STATEMENT = lazy(r"<!-- memcurate:|Written by `memcurate |\((?:applies to|id) .*\)$|- No longer true: ")
_OPENING_FENCE = lazy(r" {0,3}(`{3,}(?!.*`)|~{3,})")


def block_marks(lines: Sequence[str]) -> list[tuple[int, str]]:
    """Return the index and the text of each start and end mark. One in a code sample is no mark."""
    marks: list[tuple[int, str]] = []
    if not any("memcurate:" in line for line in lines):
        return marks
    in_our_block = False
    index = 0
    while index < len(lines):
        line = lines[index]
        is_indented_code = line.startswith(("    ", "\t"))
        if line.strip() in (MANAGED_START, MANAGED_END) and not is_indented_code:
            marks.append((index, line.strip()))
            in_our_block = line.strip() == MANAGED_START
        elif not in_our_block:  # A memory may hold half a fence, which must not hide our end mark.
            index = _end_of_fence(lines, index)
        index += 1
    return marks


def without_own_blocks(lines: Sequence[str]) -> list[str]:
    """Return the lines with those of our blocks emptied, so that the others keep their numbers."""
    kept = list(lines)
    start = None
    for index, mark in block_marks(lines):
        if mark == MANAGED_START:
            start = index
        elif start is not None:
            kept[start : index + 1] = [""] * (index + 1 - start)
            start = None
    return kept


def exported_lines(lines: Sequence[str]) -> list[str]:
    """Return the headings and memories in our blocks. Every other line is emptied, so that they keep their numbers."""
    return [
        "" if outside or _NO_STATEMENT.match(line.strip()) else line.rstrip()
        for line, outside in zip(lines, without_own_blocks(lines), strict=True)
    ]


def shared_ids_comment(ids: Sequence[str]) -> str:
    """Return the line by which a block says which shared memories it holds."""
    return f"<!-- memcurate:shared {' '.join(ids)} -->"


def shared_ids_in(lines: Sequence[str]) -> set[str]:
    return {one for line in lines if (found := _SHARED_IDS.match(line)) for one in found[1].split()}


def own_header_length(lines: Sequence[str]) -> int:
    """Return the number of lines in the front matter if an export wrote it, and otherwise 0."""
    if not lines or lines[0].strip() != "---":
        return 0
    is_marked = False
    for index, line in enumerate(lines[1:], 1):
        if line.strip() == "---":
            return index + 1 if is_marked else 0
        if line.rstrip() in _HEADER_MARKS:
            is_marked = True
    return 0


def has_export_mark(text: str) -> bool:
    """Whether an export made this file. Others may have written in it since."""
    if EXPORT_MARK not in text:
        return False
    if _JSON_MARK.match(text):
        return True
    lines = split_lines(text)
    if lines[0].rstrip() == MARK_COMMENT or own_header_length(lines):
        return True
    inside = (line for line, kept in zip(lines, without_own_blocks(lines), strict=True) if not kept)
    return any(line.strip() == MARK_COMMENT for line in inside)


def is_only_export(text: str) -> bool:
    """Whether an export made this file, and nobody has written anything around what it wrote."""
    if not has_export_mark(text):
        return False
    if _JSON_MARK.match(text):
        return not _has_additions(text)
    lines = split_lines(text)
    if lines[0].rstrip() == MARK_COMMENT and not block_marks(lines):
        return True  # Without its block marks, our text cannot be told from anyone else's.
    around = without_own_blocks(lines)[own_header_length(lines) :]
    return not "".join(around).strip()


def is_exported_record(value: object) -> bool:
    """Whether an item of a `kimimemory` export has the fields that we give a memory."""
    return isinstance(value, dict) and value.keys() == _RECORD_FIELDS


def split_kimimemory(document: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Divide a `kimimemory` export into what we wrote and what others have added."""
    ours: dict[str, Any] = {}
    theirs: dict[str, Any] = {}
    for name, value in document.items():
        if name in _OWN_FIELDS:
            ours[name] = value
        elif isinstance(value, list) and value:
            for item in value:
                part = ours if is_exported_record(item) else theirs
                part.setdefault(name, []).append(item)
        else:
            theirs[name] = value
    return ours, theirs


def _has_additions(text: str) -> bool:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return True  # The file's reader will say what is wrong with it.
    is_kimimemory = "generator" in document and "format" not in document
    return is_kimimemory and bool(split_kimimemory(document)[1])


def _end_of_fence(lines: Sequence[str], index: int) -> int:
    """Return the line that closes a fence which opens at `index`, or else `index` itself."""
    opening = _OPENING_FENCE.match(lines[index])
    if opening is None:
        return index
    fence = opening[1]
    for later in range(index + 1, len(lines)):
        line = lines[later].strip()
        if line.startswith(fence) and not line.strip(fence[0]):
            return later
    return index
