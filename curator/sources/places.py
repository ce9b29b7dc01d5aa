"""Helpers for finding other programs' files. None of them raises."""

import json
import os
import tomllib
from pathlib import Path

from curator.ecosystems.folders import PACKAGE_FOLDERS
from curator.errors import SourceError
from curator.text.decoding import read_text
from curator.text.files import is_inside


def at_home(name: str) -> Path:
    return Path.home() / name


def from_variable(variable: str, below: str = "") -> Path | None:
    return _named_path(os.environ.get(variable), below)


def from_setting(file: Path | None, *keys: str, below: str = "") -> Path | None:
    """The path that a JSON or TOML file holds under these nested keys."""
    if file is None or not is_file(file):
        return None
    try:
        text = read_text(file).text
        value = tomllib.loads(text) if file.suffix == ".toml" else json.loads(text)
        for key in keys:
            value = value[key]
    except (SourceError, ValueError, LookupError, TypeError, RecursionError):
        return None
    return _named_path(value, below)


def within(root: Path, path: Path | str | None) -> Path | None:
    """A path that a repository offers, unless it leads out of the repository."""
    return root / path if path and is_inside(root / path, root) else None


def is_file(path: Path) -> bool:
    """Unlike Path.is_file, also quiet about a folder that may not be entered."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def is_gone(location: str) -> bool:
    """Whether a source's file no longer exists. A link to nothing is still there, and so is any server."""
    return "://" not in location and not os.path.lexists(location)


def children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def files_below(folder: Path) -> list[Path]:
    """Enters no link, no other checkout and no installed package."""
    found = []
    for parent, folders, names in os.walk(folder):
        if parent != str(folder) and ".git" in (*folders, *names):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name != ".git" and name not in PACKAGE_FOLDERS)
        found += [Path(parent, name) for name in sorted(names)]
    return found


def _named_path(value: object, below: str) -> Path | None:
    if not isinstance(value, str) or not value or "\0" in value:
        return None
    return Path(os.path.expanduser(value), below)  # noqa: PTH111  (Path's own raises for an unknown user.)
