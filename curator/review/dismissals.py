"""Dismissals that one sitting can take back. They stand in settings files, of which the log knows nothing."""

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
    memory: Memory
    path: Path
    before: bytes | None
    after: bytes | None
    follows: object
    """The verdict that undo would have taken back at the time."""


class Dismissals:
    def __init__(self) -> None:
        self._made: list[_Dismissed] = []

    def add(self, workspace: Workspace, memory: Memory, finding: Finding, reason: str) -> Path:
        """Returns the settings file written."""
        from curator.findings.dismiss import dismiss  # Imported late: after the first paint.

        root = workspace.repo.root
        files = [user_settings_path(), *([root / REPO_SETTINGS] * is_inside(root / REPO_SETTINGS, root))]
        before = {file: _bytes_of(file) for file in files}
        path = dismiss(workspace.repo, finding, reason)
        self._made.append(_Dismissed(memory, path, before[path], _bytes_of(path), _last_verdict(workspace)))
        _audit_again(workspace, memory)
        return path

    def take_back(self, workspace: Workspace) -> Memory | None:
        """The memory whose alarm is raised again. None where a verdict of the log is the next to undo."""
        if not self._made or self._made[-1].follows != _last_verdict(workspace):
            return None
        last = self._made.pop()
        if _bytes_of(last.path) != last.after:
            cause = f"{home_relative(str(last.path))} has changed since that dismissal"
            raise RefusedError(cause, "Remove the dismissal there.")
        if last.before is None:
            last.path.unlink()
        else:
            write_atomically(last.path, last.before)
        _audit_again(workspace, last.memory)
        return last.memory


def _bytes_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _last_verdict(workspace: Workspace) -> object:
    return workspace.store.log.last_undoable(workspace.project.id)


def _audit_again(workspace: Workspace, memory: Memory) -> None:
    from curator.ingest.refresh import look_up

    workspace.reload()
    look_up(workspace, [memory.id], audited=True)
