"""Finds the statements worth remembering in what a person typed."""
