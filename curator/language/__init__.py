"""Reads text: its sentences, what they mention, and whether they assert or deny it."""
