"""How slow use cases tell a front end where they are."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Takes what is being done, how much of it is done, and the total if that is known."""


def quietly(task: str, done: int, total: int | None) -> None:
    """The Progress of a caller that shows none."""
