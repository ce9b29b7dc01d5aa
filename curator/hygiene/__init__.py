"""Finds what is wrong with a memory whatever the code says: secrets, planted orders, leftovers, load limits."""

from curator.hygiene.checks import check_file, check_memory
from curator.hygiene.hazards import bulk_hazard
from curator.hygiene.load import check_load

__all__ = ["bulk_hazard", "check_file", "check_load", "check_memory"]
