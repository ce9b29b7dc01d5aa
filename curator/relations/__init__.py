"""Duplicates and contradictions: shortlisted by rare terms, and decided on what differs."""

from curator.relations.findings import relation_findings

__all__ = ["relation_findings"]
