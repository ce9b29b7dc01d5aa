"""Settings, and the folders where memcurate keeps its own files."""

import os
import tomllib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import platformdirs

from curator.errors import SettingsError
from curator.model.lifecycle import Policy
from curator.model.memory import MemoryType

REPO_SETTINGS = ".memcurate/config.toml"
SHARED_MEMORIES = ".memcurate/memories"

MAX_SETTINGS_BYTES = 1024 * 1024
_MAX_DAYS = 36_500


@dataclass(frozen=True, slots=True)
class Dismissal:
    """A false alarm that the audit leaves out. A field that is None fits any finding."""

    reason: str
    rule: str | None = None
    file: str | None = None
    ref: str | None = None
    memory: str | None = None


@dataclass(frozen=True, slots=True)
class Settings:
    policy: Policy = field(default_factory=Policy)
    exclude: tuple[str, ...] = ()
    """Globs of instruction files that are not this repository's own, such as templates."""
    dismissals: tuple[Dismissal, ...] = ()


def store_path(chosen: Path | None = None) -> Path:
    """The store named by `--db`, by `MEMCURATE_DB`, or the user's own."""
    named = chosen or os.environ.get("MEMCURATE_DB")
    if named:
        return Path(named).expanduser().absolute()
    return platformdirs.user_data_path("memcurate", appauthor=False) / "memory.db"


def cache_folder() -> Path:
    return platformdirs.user_cache_path("memcurate", appauthor=False)


def user_settings_path() -> Path:
    return platformdirs.user_config_path("memcurate", appauthor=False) / "config.toml"


def load_settings(root: Path) -> Settings:
    """The user's settings, with those of the repository at `root` on top."""
    path = root / REPO_SETTINGS
    if not Path(os.path.realpath(path)).is_relative_to(root.resolve()):
        raise SettingsError(f"{path} links outside the repository", "Replace the link with a file.")
    return merge_settings(user_settings(), _read(path), str(path))


def user_settings() -> Settings:
    path = user_settings_path()
    return merge_settings(Settings(), _read(path), str(path))


def merge_settings(base: Settings, data: bytes, name: str) -> Settings:
    """`base` with one settings file laid over it."""
    try:
        table = _table(tomllib.loads(_decode(data, name)), "the file", {"lifecycle", "audit"})
        audit = _table(table.get("audit", {}), "audit", {"exclude", "dismiss"})
        return Settings(
            policy=_policy(base.policy, table.get("lifecycle", {})),
            exclude=base.exclude + tuple(_text(glob, "exclude") for glob in _list(audit, "exclude")),
            dismissals=base.dismissals + tuple(map(_dismissal, _list(audit, "dismiss"))),
        )
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"Cannot use the settings in {name}: {error}", "Correct that file.") from None


def _read(path: Path) -> bytes:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return file.read(MAX_SETTINGS_BYTES + 1)
        if path.is_symlink() and not path.exists():
            raise SettingsError(f"{path} is a link to nothing", "Mend or remove the link.")
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}", "Check its permissions.") from None
    return b""


def _decode(data: bytes, name: str) -> str:
    if len(data) > MAX_SETTINGS_BYTES:
        raise SettingsError(f"{name} is over the limit of {MAX_SETTINGS_BYTES >> 20} MiB", "Shorten it.")
    with suppress(UnicodeError):
        text = data.decode("utf-16" if data[:2] in (BOM_UTF16_LE, BOM_UTF16_BE) else "utf-8-sig")
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise SettingsError(f"The settings in {name} are not in UTF-8", "Save that file as UTF-8.")


def _policy(base: Policy, value: object) -> Policy:
    lifecycle = _table(value, "lifecycle", {"lease_days", "grace_days"})
    leases = _table(lifecycle.get("lease_days", {}), "lease_days", set(MemoryType))
    return replace(
        base,
        lease_days={**base.lease_days, **{MemoryType(key): _days(days, key) for key, days in leases.items()}},
        grace_days=_days(lifecycle.get("grace_days", base.grace_days), "grace_days"),
    )


def _dismissal(value: object) -> Dismissal:
    table = _table(value, "audit.dismiss", {"reason", "rule", "file", "ref", "memory"})
    if not table.get("reason") or len(table) == 1:
        raise ValueError("each audit.dismiss needs a reason, and a rule, file, ref or memory")
    return Dismissal(**{key: _text(text, key) for key, text in table.items()})


def _table(value: object, name: str, known: set[str]) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a table")
    if unknown := sorted(value.keys() - known):
        raise ValueError(f"{name} has no setting {unknown[0]!r}, only {', '.join(sorted(known))}")
    return value


def _list(table: Mapping[str, Any], key: str) -> list[object]:
    value = table.get(key, [])
    if not isinstance(value, list):
        raise ValueError(f"{key} must be a list")
    return value


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{name} must be text")
    return value


def _days(value: object, name: str) -> int:
    if type(value) is not int or not 0 <= value <= _MAX_DAYS:
        raise ValueError(f"{name} must be a whole number of days up to {_MAX_DAYS:,}, without quotes")
    return value
