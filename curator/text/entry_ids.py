"""The id of an entry in a tracked instruction file."""

from curator.model.memory import entry_id
from curator.text.redaction import masked_for_id


def tracked_id(path: str, text: str) -> str:
    """Return the id for an entry's raw text. It is the same on every machine and branch, and in every release."""
    return entry_id(path, masked_for_id(text))
