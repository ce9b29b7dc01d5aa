"""Adapters for the released ways to ask whether a client loads a file."""

from pathlib import Path

from curator.clients.loading import Loading


def project_note(root: Path, name: str) -> str | None:
    return Loading(root).why_not_loaded(root / name)


def user_note(path: Path) -> str | None:
    return Loading(Path.cwd() / ".git").why_not_loaded(path)
