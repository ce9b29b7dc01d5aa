"""Finds a repository's transcripts, and recognises one by its content."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from curator.errors import SourceError
from curator.transcripts.folders import ProjectFolders
from curator.transcripts.lines import open_transcript, read_lines
from curator.transcripts.readers.base import Transcript, TranscriptReader
from curator.transcripts.readers.claude_code import ClaudeCode
from curator.transcripts.readers.codex import Codex
from curator.transcripts.readers.copilot_cli import CopilotCli
from curator.transcripts.readers.gemini_cli import GeminiCli
from curator.transcripts.readers.kimi_cli import KimiCli
from curator.transcripts.readers.kimi_code import KimiCode
from curator.transcripts.readers.opencode import OpenCodeDatabase, OpenCodeFiles
from curator.transcripts.readers.specstory import SpecStory
from curator.transcripts.records import parse_record

READERS: tuple[type[TranscriptReader], ...] = (
    KimiCode,
    KimiCli,
    Codex,
    CopilotCli,
    GeminiCli,
    ClaudeCode,
    OpenCodeDatabase,
    OpenCodeFiles,
    SpecStory,
)

_SESSION_IN_DATABASE = re.compile(r"(.+)#[\w-]*")
_SIDE_FILES = (
    *("state.json", "meta.json", "*.meta.json", "sessions-index.json", "session_index.jsonl"),
    *("history.jsonl", "logs.json", "user-history/*", "tool-results/*"),
    *("storage/message/*/*", "storage/part/*/*", "storage/project/*", "storage/session_diff/*"),
    *("session-state/*/plan.md", "session-state/*/*.db", "session-state/*/checkpoints/*"),
    "rewind-file-snapshots/*",
)
"""Clients keep indexes, copies of prompts and tools' output beside their transcripts."""
_HEAD_LINES = 40
_HEAD_BYTES = 64 * 1024


def find_transcripts(project: ProjectFolders) -> Iterator[Transcript]:
    """Yield every session that may be the project's. `TranscriptReader.belongs_to` has the last word."""
    for reader in READERS:
        yield from reader.find(project)


def working_folders() -> set[str]:
    """Return where the sessions ran that `find_transcripts` passes over unopened, and perhaps others."""
    return {folder for reader in READERS for folder in reader.working_folders() if folder}


def split_folder(files: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """Return the transcripts among a folder's files, and the files that no client keeps beside them."""
    files = list(files)
    wanted = [file for file in files if not _is_side_file(file)]
    recognised = {file: is_transcript(file) for file in wanted}
    transcripts = [file for file in wanted if recognised[file]]
    return transcripts, [file for file in wanted if not recognised[file]] if transcripts else files


def _is_side_file(file: Path) -> bool:
    if file.name.startswith("context") and file.suffix == ".jsonl":  # Kimi CLI's second copy of a session
        return file.with_name("wire.jsonl").exists()
    return any(map(file.match, _SIDE_FILES))


def transcripts_in(path: Path) -> Iterable[Transcript]:
    """Return the sessions in a file that a person named, or raise SourceError."""
    if reader := reader_for(path):
        return reader.sessions_in(path)
    raise SourceError(
        f"{path} is not a transcript in a known format", "See docs/transcripts.md for the formats."
    )


def file_of(location: str) -> Path:
    """A session in a database is located as `<database>#<session>`."""
    database = _SESSION_IN_DATABASE.fullmatch(location)
    return Path(database[1] if database and not os.path.lexists(location) else location)


def reader_at(location: str) -> TranscriptReader:
    """Open a session that was read before, and may have been compressed since. Raises SourceError."""
    for path in (Path(location), Path(f"{location}.zst")):
        if path.is_file() and (reader := reader_for(path)):
            return reader(str(path))
    if file_of(location) != Path(location):
        return OpenCodeDatabase(location)
    raise SourceError(f"{location} is no longer a transcript", "Restore it, or scan again.")


def is_transcript(path: Path) -> bool:
    try:
        return reader_for(path) is not None
    except (SourceError, ValueError):  # A path with a NUL in it is a ValueError.
        return False


def reader_for(path: Path) -> type[TranscriptReader] | None:
    """Return the reader of a file's format, if there is one. An unreadable file raises SourceError."""
    lines = _first_lines(path)
    head = b"".join(lines)
    records = [record for line in lines if line.startswith(b"{") and (record := parse_record(line))]
    reader = next((reader for reader in READERS if reader.recognises(head, records)), None)
    if reader is OpenCodeDatabase and not OpenCodeDatabase.has_sessions(path):
        return None
    return reader


def _first_lines(path: Path) -> list[bytes]:
    lines: list[bytes] = []
    with open_transcript(path, _HEAD_BYTES) as file:
        for line, _ in read_lines(file):
            lines.append(line)
            if len(lines) == _HEAD_LINES or sum(map(len, lines)) > _HEAD_BYTES:
                break
    return lines
