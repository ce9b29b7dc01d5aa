"""The former place of names that are now in `curator.curation.apply`."""

from curator.curation.apply import Change, ChangeKind, Origin, find_changes

__all__ = ["Change", "ChangeKind", "Origin", "find_changes"]
