"""What differs between two states of a repository."""

import os
from collections.abc import Iterator
from sys import intern
from typing import NamedTuple

from curator.repo.git import Git

RAW = ("--raw", "-z", "--no-abbrev", "--no-renames")
PLAIN_PATCH = ("--patch", "--no-color", "--no-ext-diff", "--no-textconv")

_RENAME_LIMIT = "-l4000"


class FileChange(NamedTuple):
    path: str
    old: str | None
    """A blob's id; None where the file is not there."""
    new: str | None
    commit: str | None = None
    """None for a change that is not committed."""


def parse_raw(output: bytes) -> Iterator[FileChange]:
    """The changes in a diff made with RAW, or in a log made with RAW and `--format=%H`.

    An audit keeps the diffs since dozens of commits, which repeat their paths and ids, so these are interned.
    """
    commit = None
    fields = iter(os.fsdecode(output).split("\0"))
    for field in fields:
        field = field.lstrip("\n")
        if field.startswith(":"):
            _, _, old, new, _ = field.split(" ")
            yield FileChange(intern(next(fields, "")), _blob(old), _blob(new), commit)
        elif field:
            commit = field


def renames(git: Git, *comparison: str) -> dict[str, str]:
    """Old path to new, for a comparison such as `diff-tree A B`."""
    command, *sides = comparison
    # Likeness needs contents, which a partial clone may lack. Exact renames need only ids.
    for likeness in "-M", "-M100%":
        options = ("-r", "-z", "--name-status", "--diff-filter=R", likeness, _RENAME_LIMIT)
        result = git.attempt(command, *options, *sides, "--")
        if not result.status:
            fields = os.fsdecode(result.output).split("\0")
            return dict(zip(fields[1::3], fields[2::3], strict=False))
    return {}


def empty_tree(git: Git) -> str:
    """What a first commit is compared with."""
    return git.run("hash-object", "-t", "tree", "--stdin").decode().strip()


def _blob(object_id: str) -> str | None:
    return intern(object_id) if object_id.strip("0") else None
