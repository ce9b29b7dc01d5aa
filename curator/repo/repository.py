"""One checkout of a git repository: what it is, and where it stands."""

import getpass
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from curator.errors import NotARepositoryError, OutsideRepositoryError
from curator.repo.git import Git

_COMMIT_ID = re.compile(r"[0-9a-fA-F]{7,64}")
_REMOTE = re.compile(r"(?:[a-z+]+://(?:[^/]*@)?([^/:]+)(?::\d+)?/|[^/@:]+@([^/:]+):)(.+?)(?:\.git)?/?")


@dataclass(frozen=True, slots=True)
class Repository:
    """Holds nothing that can change: each method asks git again."""

    root: Path
    git_dir: Path
    common_dir: Path
    """Shared by all of the repository's worktrees."""
    git: Git
    in_commit_hook: bool = False

    @classmethod
    def open(cls, folder: Path) -> "Repository":
        remedy = "Run memcurate inside a git repository, or name one with --repo."
        if not folder.is_dir():
            raise NotARepositoryError(f"{folder} is not a folder", remedy)
        found = Git(folder).attempt("rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir")
        if found.status:
            if "dubious ownership" in found.errors:
                cause = f"git does not trust {folder.absolute()}, which another user owns"
                raise NotARepositoryError(cause, "Add it to git's safe.directory setting.")
            raise OutsideRepositoryError(f"{folder.absolute()} is not in a git work tree", remedy)
        lines = os.fsdecode(found.output).splitlines()
        root, git_dir, common_dir = ((folder / line).resolve() for line in lines)
        index = _hook_index(root, git_dir)
        git = Git(
            root, _without_own_filters(root, common_dir) | ({"GIT_INDEX_FILE": str(index)} if index else {})
        )
        return cls(root, git_dir, common_dir, git, in_commit_hook=index is not None)

    @property
    def main_root(self) -> Path:
        """The first worktree, after which the project is named."""
        return self.common_dir.parent if self.common_dir.name == ".git" else self.root

    def head(self) -> str | None:
        """None before the first commit."""
        return self.git.value("rev-parse", "--quiet", "--verify", "HEAD")

    def branch(self) -> str | None:
        return self.git.value("symbolic-ref", "--quiet", "--short", "HEAD")

    def remote(self) -> str | None:
        """The `origin` remote, as `normal_remote` spells it."""
        url = self.git.value("config", "--get", "remote.origin.url")
        return normal_remote(url) if url else None

    def first_commits(self) -> list[str]:
        """They tell a repository that was moved from a new one."""
        return (self.git.value("rev-list", "--max-parents=0", "HEAD", "--") or "").split()

    def person(self) -> str:
        """Who is giving verdicts here."""
        name = self.git.value("config", "--get", "user.name")
        if name is None:
            with suppress(OSError, KeyError):
                name = getpass.getuser()
        return (name or "unknown").encode(errors="replace").decode()

    def person_aliases(self) -> list[str]:
        """The ways in which blame and CODEOWNERS may name that person."""
        names = [self.person()]
        if email := self.git.value("config", "--get", "user.email"):
            names += [email, "@" + email.partition("@")[0].rpartition("+")[2]]
        if handle := self.git.value("config", "--get", "github.user"):
            names.append(f"@{handle}")
        return names

    def worktrees(self) -> list[Path]:
        listing = os.fsdecode(self.git.run("worktree", "list", "--porcelain")).splitlines()
        return [Path(line.removeprefix("worktree ")) for line in listing if line.startswith("worktree ")]

    def tracked_files(self) -> list[str]:
        return list(dict.fromkeys(self.git.fields("ls-files", "-z")))

    def untracked_files(self) -> list[str]:
        """Also the ignored ones, but an ignored folder only as its name with a final `/`."""
        others = ("ls-files", "-z", "--others", "--exclude-standard")
        return self.git.fields(*others) + self.git.fields(*others, "--ignored", "--directory")

    def tracks(self, path: Path) -> bool:
        return path.is_relative_to(self.root) and bool(self.git.value("ls-files", "--", str(path)))

    def commits_since(self, revision: str) -> int | None:
        """How far HEAD has moved on from a commit; None if this clone lacks it."""
        if not _COMMIT_ID.fullmatch(revision):
            return None
        distance = self.git.value("rev-list", "--count", f"{revision}..HEAD", "--")
        return int(distance) if distance else None


def normal_remote(url: str) -> str | None:
    """`host/owner/name` from any spelling of a remote URL, without credentials; None for a local path."""
    found = _REMOTE.fullmatch(url.strip())
    return f"{found[1] or found[2]}/{found[3].lstrip('/')}".lower() if found else None


def _without_own_filters(root: Path, common_dir: Path) -> dict[str, str]:
    """Variables that turn off the filters of the repository's own config, which `status` and `blame` would run.

    A clone brings no config, but an unpacked archive does.
    """
    with suppress(OSError):
        if not re.search(rb"(?i)filter|include|worktreeconfig", (common_dir / "config").read_bytes()):
            return {}
    listed = Git(root).attempt(
        "config", "--null", "--show-scope", "--name-only", "--get-regexp", r"^filter\."
    )
    fields = os.fsdecode(listed.output).split("\0")
    names = [
        name
        for scope, name in zip(fields[0::2], fields[1::2], strict=False)
        if scope in ("local", "worktree")
    ]
    variables = {"GIT_CONFIG_COUNT": str(len(names))} if names else {}
    for number, name in enumerate(names):
        variables |= {f"GIT_CONFIG_KEY_{number}": name, f"GIT_CONFIG_VALUE_{number}": ""}
    return variables


def _hook_index(root: Path, git_dir: Path) -> Path | None:
    """The index that git's commit hook was given, if the commit is in this checkout."""
    if not (named := os.environ.get("GIT_INDEX_FILE")):
        return None
    index = Path(named).resolve()
    return index if index.parent == git_dir or Path.cwd().resolve() == root else None
