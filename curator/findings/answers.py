"""Findings about secrets in tracked files, changed by what the person has said of them."""

from collections.abc import Iterable
from dataclasses import replace

from curator.model.finding import Finding, Severity
from curator.model.memory import Memory

_CONFIRMED = "Holds a secret, as you have said; `memcurate apply` masks it. Replace it if it was ever shared"


def with_answers(findings: Iterable[Finding], answered: Iterable[Memory]) -> list[Finding]:
    """A value that is no secret has no finding, and a confirmed one is an error."""
    memories = {memory.id: memory for memory in answered}
    kept = []
    for finding in findings:
        memory = memories.get(finding.memory or "")
        if memory and finding.fingerprint in memory.confirmed_secrets:
            kept.append(replace(finding, rule="secret", severity=Severity.ERROR, message=_CONFIRMED))
        elif memory is None or finding.fingerprint not in memory.not_secrets:
            kept.append(finding)
    return kept
