"""Handing the terminal to the person's own editor."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from textual.app import App, SuspendNotSupported

from curator.errors import CuratorError
from curator.text.decoding import read_text

_TAKE_PLUS_LINE = {"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "hx", "joe"}


def edit_file(app: App[Any], path: Path, line: int | None = None) -> None:
    named = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    remedy = "Set EDITOR to your editor's command."
    try:
        command = shlex.split(named, posix=os.name != "nt") or [named]
    except ValueError as error:
        raise CuratorError(f"Cannot run {named}: {error}", remedy) from None
    if line and Path(command[0]).stem in _TAKE_PLUS_LINE:
        command.append(f"+{line}")
    try:
        with app.suspend():
            problem = _run([*command, str(path)])  # Raising in here would leave the app suspended.
    except SuspendNotSupported:
        problem = "this terminal cannot be handed over"
    if problem:
        raise CuratorError(f"Cannot edit with {named}: {problem}", remedy)


def edit_text(app: App[Any], text: str) -> str:
    with tempfile.TemporaryDirectory(prefix="memcurate-") as folder:
        path = Path(folder) / "memory.md"
        path.write_text(f"{text}\n", encoding="utf-8")
        edit_file(app, path)
        return read_text(path).text.replace("\r\n", "\n").strip()


def _run(command: list[str]) -> str | None:
    try:
        status = subprocess.run(command, check=False).returncode
    except OSError as error:
        return error.strerror
    return f"it exited with status {status}" if status else None
