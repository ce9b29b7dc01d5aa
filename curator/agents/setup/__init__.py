"""Connecting clients and git to memcurate, by the smallest edit to their own settings."""

from curator.agents.setup.plan import TARGETS, Edit, Installation, installations, notes_on, plan

__all__ = ["TARGETS", "Edit", "Installation", "installations", "notes_on", "plan"]
