"""Memories as files for people, agents and other programs. No scan takes one for new memory."""

from curator.exports.formats import FORMATS, Exported, export

__all__ = ["FORMATS", "Exported", "export"]
