"""Memories that a team keeps in git."""
