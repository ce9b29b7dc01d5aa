"""Tells which memories were deleted outside. What they cite is no conflict, since their agent has lost them."""

from curator.model.finding import Harm

GONE = "no longer loaded: the file is gone"
"""A source has this note while its file is missing."""

DELETED_KEYS = (
    "SELECT key FROM memories WHERE attention IS NOT NULL AND attention = 'vanished' UNION ALL "
    "SELECT o.memory_key FROM sources s CROSS JOIN occurrences o ON o.source_id = s.id "
    f"WHERE s.note = '{GONE}' AND o.presence = 'present' AND o.line AND NOT EXISTS ("
    "SELECT 1 FROM occurrences other JOIN sources ON sources.id = other.source_id "
    f"WHERE other.memory_key = o.memory_key AND other.presence = 'present' AND sources.note IS NOT '{GONE}')"
)
IS_MOOT_FINDING = f"harm IN ({Harm.CONFLICT:d}, {Harm.DOUBT:d}) AND memory_key IN ({DELETED_KEYS})"
"""This is a condition on a row of `findings`."""
