"""Where a checkout stands, from a single call to git."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from curator.repo.repository import Repository

_STATUS = (
    *("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-z"),
    *("--no-renames", "--untracked-files=all", "--ignore-submodules"),
)
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


@dataclass(frozen=True, slots=True)
class State:
    head: str | None
    branch: str | None
    changed: tuple[str, ...]
    """What differs from HEAD, with the untracked files that are not ignored."""
    fingerprint: str
    """Changes whenever HEAD or an uncommitted file does."""


def read_state(repo: Repository) -> State:
    facts: dict[str, str] = {}
    changed = []
    for row in repo.git.fields(*_STATUS):
        if row.startswith("#"):
            name, _, value = row[2:].partition(" ")
            facts[name] = value
        else:
            changed.append(row.split(" ", _FIELDS_BEFORE_PATH[row[0]])[-1])
    head, branch = facts["branch.oid"], facts["branch.head"]
    stamps = [(name, file_stamp(repo.root / name)) for name in sorted(changed)]
    return State(
        head=None if head == "(initial)" else head,
        branch=None if branch == "(detached)" else branch,
        changed=tuple(changed),
        fingerprint=hashlib.sha256(ascii((head, stamps)).encode()).hexdigest()[:16],
    )


def git_stamp(repo: Repository) -> object:
    """Changes when git stages, commits or checks out anything. It costs no call to git."""
    return file_stamp(repo.git_dir / "index"), head_stamp(repo)


def head_stamp(repo: Repository) -> object:
    """Changes with each commit and each switch of branch."""
    return [file_stamp(repo.git_dir / name) for name in ("HEAD", "logs/HEAD")]


def file_stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.lstat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def hooks_folder(repo: Repository) -> Path:
    return repo.root / (repo.git.value("rev-parse", "--git-path", "hooks") or repo.common_dir / "hooks")
