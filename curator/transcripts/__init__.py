"""Reads agents' transcripts as one stream of events, and mines it for memories."""
