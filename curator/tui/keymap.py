"""The keys that the person chose in `[keys]`, in place of the default ones."""

from collections.abc import Mapping

from textual.keys import format_key

from curator.config import user_settings_path
from curator.errors import SettingsError

chosen: dict[str, str] = {}
"""The chosen keys by the command's name. They are global because every hint on screen must show them."""


def shown(key: str) -> str:
    """Return a key as a person reads it, such as `/` for Textual's `slash`."""
    if key == "enter":  # Not every terminal font has Textual's sign for it.
        return key
    return format_key(key)


def choose(wanted: Mapping[str, str], defaults: Mapping[str, str]) -> None:
    """Take the wanted keys, unless they name an unknown command or give one key to two commands."""
    remedy = f"Correct [keys] in {user_settings_path()}."
    tidied = {name: keys.replace(" ", "") for name, keys in wanted.items()}
    for name, keys in tidied.items():
        if name not in defaults:
            raise SettingsError(
                f"The app has no command {name!r}, only {', '.join(sorted(defaults))}", remedy
            )
        if "" in keys.split(","):
            raise SettingsError(f"The command {name} has an empty key; a comma is written `comma`", remedy)
    owners: dict[str, str] = {}
    for name, keys in {**defaults, **tidied}.items():
        for key in filter(None, keys.split(",")):
            owner = owners.setdefault(shown(key), name)
            if owner != name:
                raise SettingsError(f"The key {shown(key)} would run both {owner} and {name}", remedy)
    chosen.clear()
    chosen.update(tidied)
