"""Stored memories that are due for review because the code has changed since their revision."""

from collections.abc import Iterator

from curator.audit.extraction import LocatedClaim
from curator.audit.facts.code import definition_of
from curator.audit.facts.repo_facts import RepoFacts
from curator.model.finding import Commit, Concern, Finding, Severity
from curator.model.memory import Memory
from curator.repo import history
from curator.text.display import count, one_line
from curator.text.globs import covers
from curator.text.patterns import lazy

RULES = {
    "review-due": "A path in the memory's `review_when` differs from what it was at the memory's revision.",
    "changed-definition": "A symbol that the memory cites is defined differently than at its revision.",
}

_COMMIT_ID = lazy(r"[0-9a-f]{7,64}")


def due_findings(memory: Memory, citations: list[LocatedClaim], scene: RepoFacts) -> Iterator[Finding]:
    """Contents are compared, so a revision from another branch or before a rebase is as good as any."""
    revision = memory.revision or ""
    if not _COMMIT_ID.fullmatch(revision):
        return
    if memory.review_when and (changed := scene.once(_watched_changes, revision, memory.review_when)):
        others = f" and {count(len(changed) - 1, 'other file')}" * (len(changed) > 1)
        yield _due(
            memory, "review-due", f"`{changed[0]}`{others} changed since {revision[:8]}", changed[0], scene
        )
    if not memory.revision_inferred:
        for name in dict.fromkeys(one.claim.name for one in citations if one.check == "symbols"):
            if path := scene.once(_redefined_in, revision, name):
                message = f"The definition of `{name}` in `{path}` changed since {revision[:8]}"
                yield _due(memory, "changed-definition", message, path, scene)


def _watched_changes(scene: RepoFacts, revision: str, globs: tuple[str, ...]) -> list[str]:
    commit = scene.once(_known, revision)
    changes = scene.past.changes_since(commit) if commit else []
    return [change.path for change in changes if any(covers(glob, change.path) for glob in globs)]


def _known(scene: RepoFacts, revision: str) -> str | None:
    return history.known_commit(scene.now.repo, revision)


def _redefined_in(scene: RepoFacts, revision: str, name: str) -> str | None:
    path = scene.code.find(definition_of(name))
    if path is None:
        return None
    old, new = scene.now.objects.read_at(revision, path), scene.now.read(path)
    if old is None or new is None or old == new:
        return None
    before, after = (scene.code.source(path, data).definition(name) for data in (old, new))
    return path if before and after and before.split() != after.split() else None


def _last_change(scene: RepoFacts, path: str) -> Commit | None:
    if any(change.path == path for change in scene.past.pending):
        return None
    commit = next((change.commit for change in scene.past.versions([path])), None)
    return history.describe(scene.now.repo, commit) if commit else None


def _due(memory: Memory, rule: str, message: str, path: str, scene: RepoFacts) -> Finding:
    return Finding(
        rule=rule,
        severity=Severity.WARNING,
        concern=Concern.DUE,
        message=message,
        file=memory.file,
        line=memory.line,
        memory=memory.id,
        broken_by=scene.once(_last_change, path),
        changed_path=path,
        excerpt=one_line(memory.content, 160),
    )
