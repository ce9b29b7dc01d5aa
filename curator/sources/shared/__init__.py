"""The memory files that a team shares through git: their format and their folder."""
