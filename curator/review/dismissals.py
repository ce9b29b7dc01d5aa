"""Dismissals that one sitting can take back. They stand in settings files, of which the log knows nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from curator.config import REPO_SETTINGS, user_settings_path
from curator.errors import RefusedError
from curator.model.finding import Finding
from curator.model.memory import Memory
from curator.text.display import home_relative
from curator.text.files import is_inside, write_atomically
from curator.workspace import Workspace


@dataclass(frozen=True, slots=True)
class _Dismissed:
    memories: list[Memory]
    before: dict[Path, bytes | None]
    after: dict[Path, bytes | None]
    follows: object
    """The verdict that undo would have taken back at the time."""


class Dismissals:
    def __init__(self) -> None:
        self._made: list[_Dismissed] = []

    def add(self, workspace: Workspace, memory: Memory, finding: Finding, reason: str) -> Path:
        """Dismiss one alarm, and return the settings file that was written."""
        return self.add_all(workspace, [(memory, finding)], reason)[0]

    def add_all(
        self, workspace: Workspace, alarms: Sequence[tuple[Memory, Finding]], reason: str
    ) -> list[Path]:
        """Dismiss alarms so that one undo takes them all back, and return the settings files that were written."""
        from curator.findings.dismiss import dismiss  # Imported late: after the first paint.

        root = workspace.repo.root
        files = [user_settings_path(), *([root / REPO_SETTINGS] * is_inside(root / REPO_SETTINGS, root))]
        before = {file: _bytes_of(file) for file in files}
        paths = list(dict.fromkeys(dismiss(workspace.repo, finding, reason) for _, finding in alarms))
        memories = list(dict.fromkeys(memory for memory, _ in alarms))
        after = {path: _bytes_of(path) for path in paths}
        self._made.append(_Dismissed(memories, before, after, _last_verdict(workspace)))
        _audit_again(workspace, memories)
        return paths

    def take_back(self, workspace: Workspace) -> Memory | None:
        """Return a memory whose alarm is raised again, or None if a verdict of the log is the next to undo."""
        if not self._made or self._made[-1].follows != _last_verdict(workspace):
            return None
        last = self._made.pop()
        for path, written in last.after.items():
            if _bytes_of(path) != written:
                cause = f"{home_relative(str(path))} has changed since that dismissal"
                raise RefusedError(cause, "Remove the dismissal there.")
        for path in last.after:
            if (earlier := last.before[path]) is None:
                path.unlink()
            else:
                write_atomically(path, earlier)
        _audit_again(workspace, last.memories)
        return last.memories[0]


def _bytes_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _last_verdict(workspace: Workspace) -> object:
    return workspace.store.log.last_undoable(workspace.project.id)


def _audit_again(workspace: Workspace, memories: Sequence[Memory]) -> None:
    from curator.ingest.refresh import look_up

    workspace.reload()
    look_up(workspace, [memory.id for memory in memories], audited=True)
