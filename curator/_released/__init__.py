"""Thin adapters for names of release 0.1.0 whose code was merged away. Only `_moved.py` leads here."""
