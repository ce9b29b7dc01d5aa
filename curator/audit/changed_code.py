"""Stored memories that are due for review because the code has changed since their revision."""

from collections.abc import Iterator

from curator.audit.extraction import LocatedClaim
from curator.audit.facts.code import definition_of
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.rules import Example, Rule
from curator.model.finding import Commit, Concern, Finding, Severity
from curator.model.memory import Memory
from curator.repo import history as git_history
from curator.text.display import count, one_line
from curator.text.globs import covers
from curator.text.patterns import lazy

_BEFORE = {"a.py": "def cart_total(): return 1\ndef cart_size(): return 1\n", "b.py": "pass"}
_AFTER = {"a.py": "def cart_total(): return 2\ndef cart_size(): return 1\n"}
RULES = [
    Rule(
        "review-due",
        Severity.WARNING,
        "A path in the memory's `review_when` differs from what it was at the memory's revision.",
        reports=Example("Totals are cents.", _BEFORE, _AFTER, memory={"review_when": ("a.py",)}),
        spares=Example("Totals are cents.", _BEFORE, _AFTER, memory={"review_when": ("b.py",)}),
    ),
    Rule(
        "changed-definition",
        Severity.WARNING,
        "A symbol that the memory cites is defined differently than at its revision.",
        reports=Example("`cart_total()` gives cents.", _BEFORE, _AFTER, memory={}),
        spares="`cart_size()` counts rows.",
    ),
]

_COMMIT_ID = lazy(r"[0-9a-f]{7,64}")


def due_findings(memory: Memory, claims: list[LocatedClaim], facts: RepoFacts) -> Iterator[Finding]:
    """Contents are compared, so a revision from another branch or before a rebase is as good as any."""
    revision = memory.revision or ""
    if not _COMMIT_ID.fullmatch(revision):
        return
    if memory.review_when and (changed := facts.cached(_watched_changes, revision, memory.review_when)):
        others = f" and {count(len(changed) - 1, 'other file')}" if len(changed) > 1 else ""
        yield _due(
            memory, "review-due", f"`{changed[0]}`{others} changed since {revision[:8]}", changed[0], facts
        )
    if not memory.revision_inferred:
        for name in dict.fromkeys(one.claim.name for one in claims if one.check == "symbols"):
            if path := facts.cached(_redefined_in, revision, name):
                message = f"The definition of `{name}` in `{path}` changed since {revision[:8]}"
                yield _due(memory, "changed-definition", message, path, facts)


def _watched_changes(facts: RepoFacts, revision: str, globs: tuple[str, ...]) -> list[str]:
    commit = facts.cached(_known, revision)
    changes = facts.history.changes_since(commit) if commit else []
    return [change.path for change in changes if any(covers(glob, change.path) for glob in globs)]


def _known(facts: RepoFacts, revision: str) -> str | None:
    return git_history.known_commit(facts.snapshot.repo, revision)


def _redefined_in(facts: RepoFacts, revision: str, name: str) -> str | None:
    path = facts.code.find(definition_of(name))
    if path is None:
        return None
    old, new = facts.snapshot.objects.read_at(revision, path), facts.snapshot.read(path)
    if old is None or new is None or old == new:
        return None
    before, after = (facts.code.source(path, data).definition(name) for data in (old, new))
    return path if before and after and before.split() != after.split() else None


def last_change(facts: RepoFacts, path: str) -> Commit | None:
    """Return the commit that last changed a file, or None if it has uncommitted changes."""
    if any(change.path == path for change in facts.history.pending):
        return None
    commit = next((change.commit for change in facts.history.versions([path])), None)
    return git_history.describe(facts.snapshot.repo, commit) if commit else None


def _due(memory: Memory, rule: str, message: str, path: str, facts: RepoFacts) -> Finding:
    return Finding(
        rule=rule,
        severity=Severity.WARNING,
        concern=Concern.DUE,
        message=message,
        file=memory.file,
        line=memory.line,
        memory=memory.id,
        broken_by=facts.cached(last_change, path),
        changed_path=path,
        excerpt=one_line(memory.content, 160),
    )
