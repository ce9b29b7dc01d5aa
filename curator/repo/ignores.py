"""Which paths the repository's own ignore files leave out."""

import os
from collections.abc import Collection
from dataclasses import replace

from curator.repo.repository import Repository


def ignored(repo: Repository, paths: Collection[str]) -> set[str]:
    """Personal ignore rules do not count, so that every machine gets the same answer."""
    if not paths:
        return set()
    # check-ignore refuses the literal mode. A leading `./` keeps a name from being read as pathspec magic.
    git = replace(repo.git, environment={**repo.git.environment, "GIT_LITERAL_PATHSPECS": "0"})
    request = os.fsencode("".join(f"./{path}\0" for path in paths))
    options = ("--no-index", "--verbose", "-z", "--stdin")
    result = git.attempt("-c", f"core.excludesFile={os.devnull}", "check-ignore", *options, stdin=request)
    fields = os.fsdecode(result.output).split("\0")
    return {
        path.removeprefix("./")
        for source, pattern, path in zip(fields[0::4], fields[2::4], fields[3::4], strict=False)
        if source.endswith(".gitignore") and not pattern.startswith("!")
    }
