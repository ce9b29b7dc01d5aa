"""Decides which working folders belong to a repository."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from curator.config.own_runs import is_job_folder
from curator.transcripts.events import Setting


class ProjectFolders:
    """A repository's worktrees and everything below them, but for other repositories nested there."""

    def __init__(
        self, roots: Iterable[Path], remotes: Collection[str] = (), alone: Iterable[Path] = ()
    ) -> None:
        """The folders in `alone` count by themselves, without what lies below them."""
        self._trees = list(roots)
        self.roots = list(dict.fromkeys([*self._trees, *alone]))
        self.remotes = remotes
        self._verdicts: dict[str, bool] = {}

    def __contains__(self, folder: str | None) -> bool:
        if not folder or "\0" in folder or is_job_folder(folder):
            return False
        if folder not in self._verdicts:
            self._verdicts[folder] = Path(folder).is_absolute() and self._holds(
                Path(os.path.realpath(folder))
            )
        return self._verdicts[folder]

    def _holds(self, folder: Path) -> bool:
        if folder in self.roots:
            return True
        for above in (folder, *folder.parents):
            if above in self._trees or os.path.lexists(above / ".git"):
                return above in self._trees
        return False

    def ran(self, setting: Setting) -> bool:
        """The remote also finds the sessions of another clone, or of a worktree that is gone."""
        return setting.remote in self.remotes or setting.folder in self


def checkout_of(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), None)


def entries(folder: Path | str) -> list[os.DirEntry[str]]:
    """Return what a folder holds, by name, or nothing when it is missing or closed to us."""
    try:
        with os.scandir(folder) as listing:
            return sorted(listing, key=lambda entry: entry.name)
    except OSError:
        return []


def files_in(folder: Path | str, *endings: str) -> list[str]:
    return [entry.path for entry in entries(folder) if entry.name.endswith(endings)]
