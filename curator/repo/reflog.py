"""Which branch a checkout was on at a given time."""

import re
from bisect import bisect_right
from datetime import datetime

from curator.repo.repository import Repository

_ENTRY = re.compile(r"HEAD@\{(\d+)\} (?:checkout: moving from (\S+) to (\S+))?")
_DETACHED = re.compile(r"[0-9a-f]{7,64}|HEAD\W.*")


class BranchHistory:
    def __init__(self, repo: Repository) -> None:
        listing = (
            repo.git.value("log", "--walk-reflogs", "--date=unix", "--format=%gd %gs", "HEAD", "--") or ""
        )
        entries = [entry for line in reversed(listing.splitlines()) if (entry := _ENTRY.match(line))]
        moves = [entry for entry in entries if entry[2]]
        first = moves[0][2] if moves else repo.branch()
        self._since = (
            [(int(entries[0][1]), first), *((int(move[1]), move[3]) for move in moves)] if entries else []
        )

    def branch_at(self, moment: datetime) -> str | None:
        """None on a detached HEAD, and before the reflog begins."""
        index = bisect_right(self._since, moment.timestamp(), key=lambda row: row[0])
        branch = self._since[index - 1][1] if index else None
        return None if branch is None or _DETACHED.fullmatch(branch) else branch
