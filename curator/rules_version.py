"""The one version of everything that is derived: cached claims, stored findings and served packets."""

import os
import zlib
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_PACKAGES_WITH_RULES = (
    *("audit", "clients", "ecosystems", "findings", "hygiene"),
    *("language", "model", "relations", "repo", "text"),
)


@cache
def rules_version() -> str:
    """Return a text that changes whenever the source of any rule does, also between releases.

    It follows the content of the files and not their dates, so two installations can share one cache.
    """
    return f"{checksum_of_rules(Path(__file__).parent):08x}-{has_parser()}"


@cache
def has_parser() -> bool:
    """Tell whether code can be parsed. Without the parser it is read by line, with other results."""
    return find_spec("ast_grep_py") is not None


def checksum_of_rules(package: Path) -> int:
    """Sum up the package's top-level modules, which hold its version, and the packages with rules."""
    checksum = 0
    for path in _sources(str(package), _PACKAGES_WITH_RULES):
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (The hook waits for this, and Path is slower.)
            checksum = zlib.crc32(file.readall(), checksum)
    return checksum


def _sources(folder: str, subfolders: tuple[str, ...] | None = None) -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.endswith(".py"):
            yield entry.path
        elif entry.is_dir() and entry.name != "__pycache__" and (not subfolders or entry.name in subfolders):
            yield from _sources(entry.path)
