"""Questions to a repository's history. Those about many commits answer newest first."""

import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime

from curator.errors import CuratorError
from curator.model.finding import Commit
from curator.repo.diffs import PLAIN_PATCH, RAW, FileChange, parse_raw, renames
from curator.repo.repository import Repository

_COMMIT_ID = re.compile(r"[0-9a-f]{7,64}")
# The plumbing's defaults, whatever the user's settings say.
_LOG = ("-c", "log.follow=false", "-c", "log.showRoot=true", "log", "--no-notes", "--no-relative")


def deletions(repo: Repository, span: str) -> dict[str, str]:
    """Each path that a commit in `span` deleted or moved away, with the last commit that did."""
    found: dict[str, str] = {}
    output = repo.git.attempt(*_LOG, *RAW, "--diff-filter=D", "--format=%H", span, "--").output
    for change in parse_raw(output):
        found.setdefault(change.path, change.commit or "")
    return found


def versions(repo: Repository, span: str, paths: Iterable[str]) -> list[FileChange]:
    """Every change to any of `paths` in `span`."""
    if not (request := _request(span, paths)):
        return []
    return list(parse_raw(repo.git.attempt(*_LOG, *RAW, "--format=%H", "--stdin", stdin=request).output))


def removed_lines(repo: Repository, span: str, paths: Iterable[str]) -> set[str]:
    """The lines that commits in `span` took out of any of `paths`."""
    if not (request := _request(span, paths)):
        return set()
    options = (*PLAIN_PATCH, "--unified=0", "--no-renames", "--format=", "--stdin")
    patch = repo.git.attempt(*_LOG, *options, stdin=request).output.decode(errors="replace")
    return {line[1:] for line in patch.split("\n") if line.startswith("-") and not line.startswith("---")}


def last_commit_on_any_branch(repo: Repository, path: str) -> str | None:
    """Return a commit that changed the file, also one on a branch that was deleted lately."""
    return repo.git.value("rev-list", "-1", "--all", "--reflog", "--full-history", "--", path)


def changes_in(repo: Repository, commit: str) -> list[FileChange]:
    return list(parse_raw(repo.git.attempt("diff-tree", "-r", "--root", *RAW, commit, "--").output))


def renames_in(repo: Repository, commit: str) -> dict[str, str]:
    return renames(repo.git, "diff-tree", "--no-commit-id", commit)


def describe(repo: Repository, commit_id: str) -> Commit:
    output = repo.git.run(*_LOG, "-1", "--encoding=UTF-8", "--format=%at%x00%an%x00%s", commit_id, "--")
    time, author, subject = output.decode(errors="replace").rstrip("\n").split("\0", 2)
    return Commit(commit_id, subject, author, datetime.fromtimestamp(int(time or 0), UTC))


def commits(repo: Repository, span: str, *, first_parent: bool = False) -> list[str]:
    options = ["--first-parent"] if first_parent else []
    return (repo.git.value("rev-list", *options, span, "--") or "").split()


def known_commit(repo: Repository, revision: str) -> str | None:
    """The full id of a commit that a memory names, if this clone has it."""
    if not _COMMIT_ID.fullmatch(revision.lower()):
        return None
    return repo.git.value("rev-parse", "--quiet", "--verify", f"{revision}^{{commit}}")


def is_ancestor(repo: Repository, commit: str, descendant: str) -> bool:
    return not repo.git.attempt("merge-base", "--is-ancestor", commit, descendant).status


def fork_point(repo: Repository, revision: str) -> str:
    """Where HEAD left the revision that the user named."""
    commit = repo.git.value("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if commit is None:
        raise CuratorError(f"{revision} is not a commit in this clone", "Fetch it, or check its spelling.")
    # A shallow clone may not reach back to the fork.
    return repo.git.value("merge-base", commit, "HEAD") or commit


def merged_heads(repo: Repository) -> list[str]:
    """The other parents of the merge that is being committed."""
    # A clean merge runs its hook before it writes MERGE_HEAD, and names the heads in the environment.
    heads = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    merge_head = repo.git_dir / "MERGE_HEAD"
    if merge_head.is_file():
        heads += merge_head.read_text(errors="replace").split()
    return [commit for head in dict.fromkeys(heads) if (commit := known_commit(repo, head))]


def shallow_boundary(repo: Repository) -> str:
    """Empty in a clone with all its commits; otherwise it changes whenever the clone is deepened."""
    shallow = repo.common_dir / "shallow"
    return shallow.read_text(errors="replace") if shallow.is_file() else ""


def is_partial(repo: Repository) -> bool:
    """Whether the clone was made without some of its files' old contents."""
    return any((repo.common_dir / "objects" / "pack").glob("*.promisor"))


def _request(span: str, paths: Iterable[str]) -> bytes:
    # On standard input, since a monorepo has more manifests than a command line holds.
    names = [path for path in paths if "\n" not in path]
    return os.fsencode("\n".join([span, "--", *names, ""])) if names else b""
