"""Helpers for finding other programs' files. None of them raises."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from curator.ecosystems.folders import PACKAGE_FOLDERS
from curator.ecosystems.manifests import parse_json, parse_toml
from curator.errors import SourceError
from curator.text.decoding import read_text
from curator.text.files import is_inside


def at_home(name: str) -> Path:
    return Path.home() / name


def from_variable(variable: str, below: str = "") -> Path | None:
    return named_path(os.environ.get(variable), below)


def from_setting(file: Path | None, *keys: str, below: str = "") -> Path | None:
    """Return the path that a settings file holds under these nested keys."""
    return named_path(setting(file, *keys), below)


def setting(file: Path | None, *keys: str) -> object:
    """Return what a JSON or TOML file holds under these nested keys, or None if it cannot be read."""
    if file is None or not is_file(file):
        return None
    try:
        text = read_text(file).text
    except SourceError:
        return None
    if keys[-1] not in text:  # The commit hook asks, and few people set anything that it asks for.
        return None
    value: object = parse_toml(text) if file.suffix == ".toml" else parse_json(text)
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def first_setting(files: Iterable[Path | None], *keys: str) -> object:
    """Return the value from the first of the files that has one."""
    values = (setting(file, *keys) for file in files)
    return next((value for value in values if value is not None), None)


def strings_in(value: object) -> tuple[str, ...]:
    """Return the names in a setting that holds one name or a list of them."""
    values = value if isinstance(value, list) else [value]
    return tuple(one for one in values if isinstance(one, str) and _can_be_a_path(one))


def _can_be_a_path(text: str) -> bool:
    """JSON can spell a NUL or half of a character, and the system refuses a path with either."""
    try:
        return bool(text) and b"\0" not in os.fsencode(text)
    except UnicodeEncodeError:
        return False


def within(root: Path | None, path: Path | str | None) -> Path | None:
    """Return a path that a repository offers, unless it leads out of the repository."""
    if root is None or path is None or not _can_be_a_path(str(path)):
        return None
    return root / path if is_inside(root / path, root) else None


def is_file(path: Path) -> bool:
    """Unlike Path.is_file, also quiet about a folder that may not be entered."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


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


def markdown_below(folder: Path) -> list[Path]:
    return [path for path in files_below(folder) if path.suffix.lower() == ".md"]


def read_head(path: Path, size: int) -> bytes:
    """Return nothing for a file that cannot be read."""
    try:
        if not is_file(path):
            return b""
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""


def slug_of(folder: Path) -> str:
    """Return the name under which several clients file a working folder."""
    return re.sub(r"[^A-Za-z0-9]", "-", str(folder))


def sha256_of(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(folder)).hexdigest()


def named_path(value: object, below: str = "") -> Path | None:
    if not isinstance(value, str) or not _can_be_a_path(value):
        return None
    return Path(os.path.expanduser(value), below)  # noqa: PTH111  (Path's own raises for an unknown user.)
