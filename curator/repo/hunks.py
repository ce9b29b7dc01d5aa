"""The few lines of a diff that show how a memory was broken."""

import re

from curator.model.finding import Finding
from curator.repo import history
from curator.repo.diffs import PLAIN_PATCH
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
    hunks = [hunk.splitlines() for hunk in re.split(r"^(?=@@ )", patch, flags=re.MULTILINE)[1:]]
    for word in sorted(re.findall(r"[\w.-]+", finding.ref or ""), key=len, reverse=True):
        for header, *lines in hunks:
            for index, line in enumerate(lines):
                if line.startswith(("-", "+")) and word.rpartition(".")[2] in line:
                    start = max(0, index - _LINES_BEFORE)
                    return "\n".join([header, *lines[start : start + MAX_LINES - 1]])
    return "\n".join(hunks[0][:MAX_LINES]) if hunks else None
