"""Fixes a stale reference by writing the new path or name that git recorded, and changes nothing else."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from curator.config import SHARED_MEMORIES
from curator.errors import CuratorError, RefusedError
from curator.model.finding import Finding
from curator.repo.repository import Repository
from curator.review.replacing import code_languages, fixed_line, fixed_text
from curator.text.decoding import Decoded, read_text, split_lines
from curator.text.files import is_inside, write_atomically

if TYPE_CHECKING:
    from curator.workspace import Workspace


@dataclass(slots=True)
class Fixes:
    fixed: list[Finding] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """Why some file or memory was left as it was."""
    waiting: str | None = None
    """This says what is fixed in the store, but not yet where agents read it."""


@dataclass(slots=True)
class FixPreview:
    diff: list[str] = field(default_factory=list)
    """The lines of a unified diff, with secrets masked."""
    refused: list[str] = field(default_factory=list)


def fix_file(repo: Repository, findings: Iterable[Finding]) -> list[Finding]:
    """Mend the lines of the findings' files in the work tree. Return the findings that were fixed."""
    by_file: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.fix and finding.file and finding.line:
            by_file[finding.file].append(finding)
    return [finding for file, listed in by_file.items() for finding in _fix_one_file(repo, file, listed)]


def fix_all(repo: Repository, db: Path | None, findings: list[Finding]) -> Fixes:
    """Files of the repository are edited. A stored memory is superseded by its fix, which keeps its status."""
    fixes = Fixes()
    in_files, stored = _by_place(repo, findings)
    for listed in in_files.values():
        with _noting_refusal(fixes):
            fixes.fixed += fix_file(repo, listed)
    if stored:
        from curator.ingest.outside_changes import open_workspace  # Imported late: files need no store.

        with open_workspace(repo.root, db) as workspace, _noting_refusal(fixes):
            _fix_stored(workspace, stored, fixes)
    return fixes


def preview_fixes(repo: Repository, db: Path | None, findings: list[Finding]) -> FixPreview:
    """Work out what `fix_all` would change, and change nothing."""
    from curator.findings.full import open_store

    preview = FixPreview()
    in_files, stored = _by_place(repo, findings)
    for file, listed in in_files.items():
        with _noting_refusal(preview):
            saved, text, _ = _mended(repo, file, listed)
            preview.diff += _diff(f"a/{file}", f"b/{file}", saved.text, text)
    if stored and (store := open_store(repo, db)):
        with closing(store):
            for memory in store.living():
                if memory.id in stored:
                    name, text = f"memory {memory.id}", fixed_text(memory.content, stored[memory.id])
                    preview.diff += _diff(name, name, memory.content, text)
    return preview


def _by_place(
    repo: Repository, findings: list[Finding]
) -> tuple[dict[str, list[Finding]], dict[str, list[Finding]]]:
    """Return the fixable findings in the repository's files by path, and those in stored memories by id."""
    in_files: dict[str, list[Finding]] = defaultdict(list)
    stored: dict[str, list[Finding]] = defaultdict(list)
    tracked = set(repo.tracked_files())
    for finding in findings:
        if not finding.fix:
            continue
        if finding.file and (finding.file in tracked or finding.file.startswith(f"{SHARED_MEMORIES}/")):
            in_files[finding.file].append(finding)
        elif finding.memory:
            stored[finding.memory].append(finding)
    return in_files, stored


def _diff(old_name: str, new_name: str, old: str, new: str) -> list[str]:
    from difflib import unified_diff

    from curator.text.redaction import redact

    before, after = ([line.rstrip("\r\n") for line in split_lines(redact(text))] for text in (old, new))
    return list(unified_diff(before, after, old_name, new_name, n=1, lineterm=""))


@contextmanager
def _noting_refusal(fixes: Fixes | FixPreview) -> Iterator[None]:
    try:
        yield
    except CuratorError as error:
        fixes.refused.append(str(error))


def _mended(repo: Repository, file: str, findings: list[Finding]) -> tuple[Decoded, str, list[Finding]]:
    """Return the file as it is saved, its mended text, and the findings that this text fixes."""
    path = repo.root / file
    if not is_inside(path, repo.root):
        raise RefusedError(f"{file} lies outside the repository", "Edit it by hand.")
    saved = read_text(path)
    lines = split_lines(saved.text)
    languages = code_languages(saved.text)
    by_line: dict[int, list[Finding]] = defaultdict(list)
    for finding in findings:
        index = (finding.line or 1) - 1
        if index < len(lines) and fixed_line(lines[index], [finding], languages.get(index)) != lines[index]:
            by_line[index].append(finding)
    for index, listed in by_line.items():
        lines[index] = fixed_line(lines[index], listed, languages.get(index))
    return saved, "".join(lines), [finding for listed in by_line.values() for finding in listed]


def _fix_one_file(repo: Repository, file: str, findings: list[Finding]) -> list[Finding]:
    saved, text, fixed = _mended(repo, file, findings)
    try:
        if fixed:
            write_atomically(repo.root / file, saved.encode(text))
    except UnicodeEncodeError:
        raise RefusedError(
            f"{file} is in {saved.encoding}, which cannot spell the new name", "Save it as UTF-8."
        ) from None
    except OSError as error:
        raise RefusedError(f"Cannot write {file}: {error.strerror}", "Check its permissions.") from None
    return fixed


def _fix_stored(workspace: "Workspace", stored: dict[str, list[Finding]], fixes: Fixes) -> None:
    """Fix stored memories in one batch, and say what their origins still lack."""
    from curator.review.mending import extent_of, fix_findings

    memories = []
    for memory_id in stored:
        with _noting_refusal(fixes):
            memories.append(workspace.find(memory_id))
    outcome = fix_findings(workspace, memories, {memory.key: stored[memory.id] for memory in memories})
    fixes.fixed += [finding for old in outcome.changed for finding in stored[old.id]]
    fixes.refused += [f"{memory.id} was left as it is: {why}." for memory, why in outcome.refused]
    fixes.refused += [
        f"An origin of {old.id} cannot take a new wording, so it keeps the old one. "
        f"`memcurate bury {old.id}` takes it out."
        for old in outcome.changed
        if old.stays_in_origin
    ]
    occurrences = workspace.store.origins.occurrences([old.key for old in outcome.changed])
    if any(occurrences[old.key] and not old.stays_in_origin for old in outcome.changed):
        fixes.waiting = (
            f"The fix of {extent_of(outcome)} waits for `memcurate apply`. "
            "Until then the agents' own files and stores have the old text."
        )
