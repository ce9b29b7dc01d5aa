"""Memories as files for people, agents and other programs.

This module imports nothing, because every verdict asks `written` which exports are outdated.
"""
