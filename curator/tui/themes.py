"""The app's two themes. Textual's own work too: every colour is a theme variable."""

import os
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from textual.theme import Theme

from curator.config import user_settings_path

DARK = Theme(
    name="memcurate-dark",
    primary="#6ea8fe",
    secondary="#5f7fbf",
    accent="#c39bff",
    success="#5fce8e",
    warning="#f0b849",
    error="#ff6b72",
    foreground="#dfe3ee",
    background="#14161d",
    surface="#1b1e28",
    panel="#232735",
)
LIGHT = Theme(
    name="memcurate-light",
    primary="#2f6fe0",
    secondary="#4a69a8",
    accent="#9450f0",
    success="#189a52",
    warning="#d08400",
    error="#e5343f",
    foreground="#1f2430",
    background="#fbfbfd",
    surface="#f1f2f6",
    panel="#e4e7ef",
    dark=False,
)


def starting_theme(known: Container[str]) -> str:
    """Return the theme named in the environment, or the last one chosen, or one that suits the terminal."""
    for name in os.environ.get("TEXTUAL_THEME", ""), _last_chosen():
        if name in known:
            return name
    # Many terminals name their background's colour last in COLORFGBG, where 7 and 15 are white.
    is_light = os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")
    return (LIGHT if is_light else DARK).name


def remember(name: str) -> None:
    _choice_file().parent.mkdir(parents=True, exist_ok=True)
    _choice_file().write_text(f"{name}\n", encoding="utf-8")


def _last_chosen() -> str:
    with suppress(OSError, UnicodeError):
        return _choice_file().read_text(encoding="utf-8").strip()
    return ""


def _choice_file() -> Path:
    """The choice has a file of its own, because the store is opened only after the first paint."""
    return user_settings_path().with_name("theme")
