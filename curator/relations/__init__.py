"""Finds duplicates and contradictions. Pairs are shortlisted by rare terms, and judged on what differs."""

from curator.relations.findings import relation_findings

__all__ = ["relation_findings"]
