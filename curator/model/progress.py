"""Lets a slow use case tell a front end how far it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""It takes what is being done, how much of it is done, and the total if that is known."""


def quietly(task: str, done: int, total: int | None) -> None:
    """Ignore the progress, for a caller that shows none."""
