"""Fixes a stale reference by writing the new path or name that git recorded, and changes nothing else."""

import re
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
from curator.review.spelling import spelled
from curator.text.decoding import Decoded, read_text, split_lines
from curator.text.files import is_inside, write_atomically

if TYPE_CHECKING:
    from curator.workspace import Workspace

# What may not touch a token, for it to be the whole of a path, a name or a task.
_EDGES = {
    "moved-path": (r"(?<![A-Za-z0-9_./-])", r"(?![A-Za-z0-9_*-]|[./][A-Za-z0-9_*])"),
    "renamed-task": (r"(?<=[ ,])", r"(?![A-Za-z0-9_-]|[.:/][A-Za-z0-9_])"),
    "renamed-symbol": (r"(?<![A-Za-z0-9_/])", r"(?![A-Za-z0-9_/]|\.[a-z]{1,3}\b(?!\())"),
}
_AFTER_A_RUNNER = re.compile(
    r"\b(?:p?npm|yarn|bun|make|just|task|run|tox|nox|poe|rake|rails|composer)\s[^`#]*$"
)
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]*")


@dataclass(slots=True)
class Fixes:
    fixed: list[Finding] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """Why some file or memory was left as it was."""


@dataclass(slots=True)
class FixPreview:
    diff: list[str] = field(default_factory=list)
    """The lines of a unified diff, with secrets masked."""
    refused: list[str] = field(default_factory=list)


def fixed_text(text: str, findings: Iterable[Finding]) -> str:
    """Return the text with each fixable finding's token replaced."""
    listed, lines = list(findings), split_lines(text)
    languages = _code_languages(text)
    return "".join(_fixed_line(line, listed, languages.get(index)) for index, line in enumerate(lines))


def _code_languages(text: str) -> dict[int, str]:
    """Return the language of the code block that each line stands in, by the line's index."""
    from curator.text.markdown import BlockKind, parse_markdown  # Imported late: most audits fix nothing.

    blocks = [block for block in parse_markdown(text).blocks if block.kind is BlockKind.CODE]
    return {index: block.language for block in blocks for index in range(*block.span)}


def _fixed_line(text: str, findings: list[Finding], language: str | None) -> str:
    fixable = {
        finding.ref: finding for finding in findings if finding.ref and finding.fix and finding.rule in _EDGES
    }
    if not fixable:
        return text
    tokens = sorted(fixable, key=len, reverse=True)
    pattern = "|".join(re.escape(token).join(_EDGES[fixable[token].rule]) for token in tokens)

    def rewrite(found: re.Match[str]) -> str:
        finding = fixable[found.group()]
        if not finding.fix or not _is_the_reference(found, finding):
            return found.group()
        before, after = text[: found.start()], text[found.end() :]
        return spelled(finding.fix, before, after, language) or found.group()

    return re.sub(pattern, rewrite, text)


def fix_file(repo: Repository, findings: Iterable[Finding]) -> list[Finding]:
    """Mend the lines of the findings' files in the work tree. Return the findings that were fixed."""
    by_file: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.fix and finding.file and finding.line:
            by_file[finding.file].append(finding)
    return [finding for file, listed in by_file.items() for finding in _fix_one_file(repo, file, listed)]


def fix_all(repo: Repository, db: Path | None, findings: list[Finding]) -> Fixes:
    """Files of the repository are edited. A stored memory is superseded by its mended wording."""
    fixes = Fixes()
    in_files, stored = _by_place(repo, findings)
    for listed in in_files.values():
        with _noting_refusal(fixes):
            fixes.fixed += fix_file(repo, listed)
    if stored:
        from curator.workspace import Workspace  # Imported late: files need no store.

        with Workspace.open(repo.root, db) as workspace:
            for memory_id, listed in stored.items():
                with _noting_refusal(fixes):
                    fixes.refused += _supersede(workspace, memory_id, listed)
                    fixes.fixed += listed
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


def _is_the_reference(found: re.Match[str], finding: Finding) -> bool:
    """A task or symbol may also be an ordinary word of the sentence."""
    before = found.string[max(0, found.start() - 200) : found.start()].rpartition("\n")[2]
    if finding.rule == "renamed-task":
        return _AFTER_A_RUNNER.search(before) is not None
    is_quoted = before.count("`") % 2 == 1
    is_called = found.string.startswith("(", found.end())
    if is_quoted or is_called or before.endswith(" cd "):
        return True
    return not _PLAIN_WORD.fullmatch(found.group())


def _mended(repo: Repository, file: str, findings: list[Finding]) -> tuple[Decoded, str, list[Finding]]:
    """Return the file as it is saved, its mended text, and the findings that this text fixes."""
    path = repo.root / file
    if not is_inside(path, repo.root):
        raise RefusedError(f"{file} lies outside the repository", "Edit it by hand.")
    saved = read_text(path)
    lines = split_lines(saved.text)
    languages = _code_languages(saved.text)
    by_line: dict[int, list[Finding]] = defaultdict(list)
    for finding in findings:
        index = (finding.line or 1) - 1
        if index < len(lines) and _fixed_line(lines[index], [finding], languages.get(index)) != lines[index]:
            by_line[index].append(finding)
    for index, listed in by_line.items():
        lines[index] = _fixed_line(lines[index], listed, languages.get(index))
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


def _supersede(workspace: "Workspace", memory_id: str, findings: list[Finding]) -> list[str]:
    """Return a note if an origin keeps the old wording."""
    from curator.review import verdicts

    memory = workspace.find(memory_id)
    reason = "; ".join(dict.fromkeys(finding.message for finding in findings))
    outcome = verdicts.mend(workspace, memory.key, fixed_text(memory.content, findings), reason)
    return [
        f"An origin of {old.id} cannot take a new wording, so it keeps the old one. "
        f"`memcurate bury {old.id}` takes it out."
        for old in outcome.changed
        if old.stays_in_origin
    ]
