"""Settings, and the folders where memcurate keeps its own files."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import platformdirs

from curator.errors import SettingsError
from curator.model.lifecycle import Policy

REPO_SETTINGS = ".memcurate/config.toml"
SHARED_MEMORIES = ".memcurate/memories"
CITATIONS_FILE = ".memcurate/citations.jsonl"

MAX_SETTINGS_BYTES = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Dismissal:
    """A false alarm that the audit leaves out. A field that is None fits any finding."""

    reason: str
    rule: str | None = None
    file: str | None = None
    ref: str | None = None
    memory: str | None = None


@dataclass(frozen=True, slots=True)
class AskSettings:
    """This says whom `ask` sends its jobs to. A repository can set none of it."""

    agent: str | None = None
    """This is a client's key or an endpoint's URL."""
    model: str | None = None
    max_tokens: int = 1_000_000
    timeout: int = 600
    """It waits so many seconds for one answer."""

    def overridden(
        self, agent: str | None, model: str | None, max_tokens: int | None, timeout: int | None
    ) -> "AskSettings":
        """Lay what is given over these settings. Another agent does not inherit this one's model."""
        inherited_model = self.model if agent in (None, self.agent) else None
        return AskSettings(
            agent or self.agent,
            model or inherited_model,
            max_tokens or self.max_tokens,
            timeout or self.timeout,
        )


@dataclass(frozen=True, slots=True)
class Settings:
    policy: Policy = field(default_factory=Policy)
    exclude: tuple[str, ...] = ()
    """These globs name instruction files that are not this repository's own, such as templates."""
    dismissals: tuple[Dismissal, ...] = ()
    include: tuple[str, ...] = field(default=(), kw_only=True)
    """These globs name further documents to audit."""
    rules: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """These rules have a chosen level: `error`, `warning` or `off`."""
    pedantic: bool = field(default=False, kw_only=True)
    """This turns on the rules whose warnings are mostly unwanted."""
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The person chose these keys for the app's commands."""
    ask: AskSettings = field(default_factory=AskSettings, repr=False)


def store_path(chosen: Path | None = None) -> Path:
    """Return the store named by `--db` or by `MEMCURATE_DB`, or else the user's own."""
    named = chosen or os.environ.get("MEMCURATE_DB")
    if named:
        return Path(named).expanduser().absolute()
    return data_folder() / "memory.db"


def data_folder() -> Path:
    return platformdirs.user_data_path("memcurate", appauthor=False)


def cache_folder() -> Path:
    return platformdirs.user_cache_path("memcurate", appauthor=False)


def user_settings_path() -> Path:
    return platformdirs.user_config_path("memcurate", appauthor=False) / "config.toml"


def load_settings(root: Path) -> Settings:
    """Read the user's settings, with those of the repository at `root` on top."""
    path = root / REPO_SETTINGS
    if not Path(os.path.realpath(path)).is_relative_to(root.resolve()):
        raise SettingsError(f"{path} links outside the repository", "Replace the link with a file.")
    return merge_settings(user_settings(), _read(path), str(path))


def user_settings() -> Settings:
    path = user_settings_path()
    return merge_settings(Settings(), _read(path), str(path))


def merge_settings(base: Settings, data: bytes, name: str) -> Settings:
    """Lay the settings file called `name` over `base`. Only the user's own file may set what is personal."""
    if not data:
        return base
    from curator.config.schema import parse_settings  # Imported late: most commits have no settings to read.

    try:
        file = parse_settings(_decode(data, name))
    except (ValueError, RecursionError) as error:
        problem = str(error).replace("`$.", "`")
        raise SettingsError(f"Cannot use the settings in {name}: {problem}", "Correct that file.") from None
    if file.keys and name != str(user_settings_path()):
        raise SettingsError(
            f"A repository cannot choose your keys, as {name} does", f"Move [keys] to {user_settings_path()}."
        )
    ask = base.ask
    if file.ask is not None:
        if name != str(user_settings_path()):
            raise SettingsError(
                f"A repository cannot choose where your text is sent, as {name} does",
                f"Move [ask] to {user_settings_path()}.",
            )
        ask = ask.overridden(file.ask.agent, file.ask.model, file.ask.max_tokens, file.ask.timeout)

    policy = replace(base.policy, lease_days={**base.policy.lease_days, **file.lifecycle.lease_days})
    if file.lifecycle.grace_days is not None:
        policy = replace(policy, grace_days=file.lifecycle.grace_days)
    dismissals = [
        Dismissal(one.reason, one.rule, one.file, one.ref, one.memory) for one in file.audit.dismiss
    ]
    return Settings(
        policy=policy,
        include=(*base.include, *file.audit.include),
        exclude=(*base.exclude, *file.audit.exclude),
        dismissals=(*base.dismissals, *dismissals),
        rules={**base.rules, **file.audit.rules},
        keys={**base.keys, **file.keys},
        ask=ask,
    )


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
        text = data.decode("utf-8-sig")  # TOML is UTF-8 by definition.
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise SettingsError(f"The settings in {name} are not in UTF-8", "Save that file as UTF-8.")
