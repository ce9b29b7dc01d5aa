"""Whether a source is still in its place."""

import os


def is_gone(location: str) -> bool:
    """Whether a source's file no longer exists. A link to nothing is still there, and so is any server."""
    return "://" not in location and not os.path.lexists(location)
