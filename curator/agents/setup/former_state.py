"""Remembers what a settings file held that taking our entries out again would not leave.

Removal drops the containers, and the file, that it leaves empty. That is right only if setup made them.
The record holds just the difference, such as `"hooks": {}`, because these files hold API keys.
"""

import hashlib
import json
from dataclasses import astuple, dataclass
from difflib import SequenceMatcher
from os.path import commonprefix
from pathlib import Path
from typing import Self

import platformdirs

from curator.text.files import write_atomically


@dataclass(frozen=True, slots=True)
class FormerState:
    bare_digest: str
    """The digest of the text that removing our entries would give, as long as nobody edits the file."""
    patches: list[tuple[int, int, str]]
    """Each is a range of that text, with what stood there before setup."""

    @classmethod
    def between(cls, bare: str, original: str) -> Self:
        start = len(commonprefix([bare, original]))  # noqa: RUF071
        shared_end = len(commonprefix([bare[start:][::-1], original[start:][::-1]]))  # noqa: RUF071
        old, new = bare[start : len(bare) - shared_end], original[start : len(original) - shared_end]
        patches = [
            (start + old_start, start + old_end, new[new_start:new_end])
            for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
            if tag != "equal"
        ]
        return cls(_digest(bare), patches)

    def restore(self, bare: str) -> str | None:
        """Return the text from before setup, or None if the file has been edited since."""
        if _digest(bare) != self.bare_digest:
            return None
        for start, end, text in reversed(self.patches):
            bare = bare[:start] + text + bare[end:]
        return bare


def recall(settings_file: Path) -> FormerState | None:
    try:
        return FormerState(*json.loads(_record_of(settings_file).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def remember(settings_file: Path, state: FormerState | None) -> None:
    record = _record_of(settings_file)
    if state is None:
        record.unlink(missing_ok=True)
    else:
        write_atomically(record, json.dumps(astuple(state)).encode(), 0o600)


def _record_of(settings_file: Path) -> Path:
    folder = platformdirs.user_data_path("memcurate", appauthor=False) / "setup"
    return folder / f"{_digest(str(settings_file.resolve()))[:16]}.json"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()
