"""Who wrote a line, and which commit was current at a given time."""

from bisect import bisect_right
from datetime import UTC, datetime

from curator.model.finding import Commit
from curator.repo.repository import Repository


def blame(repo: Repository, path: str) -> dict[int, Commit]:
    """The commit of each committed line of a file as it is in the work tree, by line number."""
    # A user-wide blame.ignoreRevsFile fails in each repository that lacks the file.
    options = ("--porcelain", "--no-textconv", "--no-ignore-revs-file", "--encoding=UTF-8")
    result = repo.git.attempt("blame", *options, "--", path)
    details: dict[str, dict[str, str]] = {}
    commit_of_line: dict[int, str] = {}
    current: dict[str, str] | None = None
    for row in result.output.decode(errors="replace").split("\n"):
        if row.startswith("\t") or not row:
            current = None
        elif current is None:
            commit_id, _, number, *_ = row.split()
            commit_of_line[int(number)] = commit_id
            current = details.setdefault(commit_id, {})
        else:
            name, _, value = row.partition(" ")
            current[name] = value
    commits = {
        commit_id: Commit(
            commit_id,
            facts["summary"],
            facts["author"],
            datetime.fromtimestamp(int(facts["author-time"]), UTC),
        )
        for commit_id, facts in details.items()
        if commit_id.strip("0")
    }
    return {
        number: commits[commit_id] for number, commit_id in commit_of_line.items() if commit_id in commits
    }


class Timeline:
    """HEAD's first-parent history, for inferring a memory's revision from its date."""

    def __init__(self, repo: Repository) -> None:
        listing = repo.git.value("rev-list", "--first-parent", "--timestamp", "--reverse", "HEAD", "--") or ""
        rows = [row.split() for row in listing.splitlines()]
        self._commits = sorted(((int(time), commit_id) for time, commit_id in rows), key=lambda row: row[0])

    def commit_at(self, moment: datetime) -> str | None:
        index = bisect_right(self._commits, moment.timestamp(), key=lambda row: row[0])
        return self._commits[index - 1][1] if index else None
