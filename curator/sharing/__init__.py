"""This package writes the memories that a team keeps in git."""
