"""Whether a stored memory is about this repository at all."""

from dataclasses import replace

from curator.audit.claims import Claim
from curator.audit.extraction import LocatedClaim
from curator.audit.facts.repo_facts import RepoFacts
from curator.language.paths import has_extension
from curator.language.stance import Stance, is_placeholder
from curator.model.finding import Concern, Finding, Severity
from curator.model.memory import GLOBAL_PROJECT, UNASSIGNED_PROJECT, Memory
from curator.text.display import one_line

RULES = {
    "another-repository": "A memory cites several paths, and none of them was ever here.",
    "belongs-to-project": "A global memory cites paths, and all of them are this repository's.",
}

_SEVERAL = 3


def adjust_for_project(
    memory: Memory, citations: list[LocatedClaim], findings: list[Finding], scene: RepoFacts
) -> list[Finding]:
    """The findings as they stand once it is asked which repository the memory speaks of."""
    paths = list({one.claim.name for one in citations if one.check == "paths" and _is_specific(one.claim)})
    if memory.project_id in (GLOBAL_PROJECT, UNASSIGNED_PROJECT):
        # It may be true of another project, so only what history shows here is worth a word.
        kept = [replace(finding, severity=Severity.WARNING) for finding in findings if finding.changed_path]
        if memory.is_global and paths and all(path in scene.files for path in paths):
            message = f"Global, but `{min(paths)}` is a path of this repository: move it to this project?"
            kept.append(_notice(memory, "belongs-to-project", message, Concern.NOTICE))
        return kept
    is_foreign = len(paths) >= _SEVERAL and not any(
        scene.files.ending_in(path) or scene.past.gone.ending_in(path) for path in paths
    )
    if is_foreign and not scene.past.is_incomplete:
        message = f"None of its {len(paths)} paths was ever here: is it about another repository?"
        return [_notice(memory, "another-repository", message, Concern.CONFLICT)]
    return findings


def _is_specific(claim: Claim) -> bool:
    name = claim.name
    is_path = (
        "/" in name and (has_extension(name) or claim.ref.endswith("/")) and not claim.ref.startswith("/")
    )
    return is_path and claim.stance in (Stance.STATES, Stance.EXAMPLE) and not is_placeholder(name)


def _notice(memory: Memory, rule: str, message: str, concern: Concern) -> Finding:
    return Finding(
        rule=rule,
        severity=Severity.WARNING,
        concern=concern,
        message=message,
        file=memory.file,
        line=memory.line,
        memory=memory.id,
        excerpt=one_line(memory.content, 160),
    )
