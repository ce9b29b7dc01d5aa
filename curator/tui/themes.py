"""The app's two themes. Textual's own work too: every colour is a theme variable."""

import os

from textual.theme import Theme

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


def starting_theme() -> str:
    """Many terminals name their background's colour last in COLORFGBG, where 7 and 15 are white."""
    is_light = os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")
    return (LIGHT if is_light else DARK).name
