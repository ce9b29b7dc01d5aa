"""The few lines of a diff that show how a memory was broken."""

import re
from functools import cached_property

from curator.model.finding import Finding
from curator.repo import history
from curator.repo.diffs import PLAIN_PATCH, renames
from curator.repo.repository import Repository

MAX_LINES = 12
_LINES_BEFORE = 3


def breaking_hunk(repo: Repository, finding: Finding) -> str | None:
    """Unified-diff lines, as the repository has them: mask and escape them before showing them."""
    commit, path = finding.broken_by, finding.changed_path
    if commit is None or path is None:
        return None
    if finding.rule == "moved-path":
        return f"-{path}\n+{history.renames_in(repo, commit.id).get(path, finding.replacement)}"
    options = (*PLAIN_PATCH, "--root", "--no-commit-id", "--unified=2")
    patch = repo.git.attempt("diff-tree", *options, commit.id, "--", path).output.decode(errors="replace")
    if finding.rule == "deleted-path":
        return f"--- a/{path}\n+++ /dev/null" if patch else None
    if not (hunks := _hunks_in(patch)):
        return None
    (header, *lines), index = _changed_line_naming(finding.ref, hunks)
    start = max(0, index - _LINES_BEFORE)
    return "\n".join([header, *lines[start : start + MAX_LINES - 1]])


class ChangedLines:
    """Finds lines in the difference between a commit and the work tree, or the index if `staged` is set."""

    def __init__(self, repo: Repository, base: str, *, staged: bool) -> None:
        self._repo = repo
        self._comparison = ("--cached", base) if staged else (base,)
        self._hunks: dict[str, list[list[str]]] = {}

    def place_of(self, path: str, ref: str | None) -> tuple[str, int]:
        """Return the file and the line, as they are now, at which `ref` was changed, or else anything was."""
        if path in self._moves:
            return self._moves[path], 1
        if path not in self._hunks:
            options = (*PLAIN_PATCH, "--unified=1", *self._comparison, "--", path)
            patch = self._repo.git.attempt("diff-index", *options).output
            self._hunks[path] = _hunks_in(patch.decode(errors="replace"))
        if not self._hunks[path]:
            return path, 1
        (header, *lines), index = _changed_line_naming(ref, self._hunks[path])
        first = int(re.findall(r"\+(\d+)", header)[0])
        is_there_now = [line.startswith((" ", "+")) for line in lines]
        # A removed line has no number any more, so it gets that of the next line, or else of the last one.
        return path, max(1, first + min(sum(is_there_now[:index]), sum(is_there_now) - 1))

    @cached_property
    def _moves(self) -> dict[str, str]:
        return renames(self._repo.git, "diff-index", *self._comparison)


def _hunks_in(patch: str) -> list[list[str]]:
    """Return the lines of each hunk, its header first. Only a line feed ends a line for git."""
    hunks = re.split(r"^(?=@@ )", patch, flags=re.MULTILINE)[1:]
    return [re.split(r"\r?\n", hunk.rstrip("\r\n")) for hunk in hunks]


def _changed_line_naming(ref: str | None, hunks: list[list[str]]) -> tuple[list[str], int]:
    """Return a hunk and the line's index below its header. If no changed line names `ref`, it is the first."""
    changed = [
        (hunk, index, line)
        for hunk in hunks
        for index, line in enumerate(hunk[1:])
        if line.startswith(("-", "+"))
    ]
    for word in sorted(re.findall(r"[\w.-]+", ref or ""), key=len, reverse=True):
        for hunk, index, line in changed:
            if word.rpartition(".")[2] in line:
                return hunk, index
    return changed[0][:2]
