"""Warns that a shared memory needs a look: what it watches has changed, its lease has ended, or its paths are gone.

All of it is read from the files, so that it reaches whoever makes the change, and CI.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from curator.audit import changed_code
from curator.audit.extraction import LocatedClaim
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.rules import Example, Rule
from curator.ecosystems.owners import CodeOwners
from curator.model.finding import Commit, Concern, Finding, Severity
from curator.model.lifecycle import is_past_lease
from curator.model.memory import Memory
from curator.model.times import now
from curator.repo import history as git_history
from curator.sources.shared.files import SharedFile, path_for
from curator.sources.shared.watched import digest_in, watched_among
from curator.text.display import count, one_line, relative_time
from curator.text.globs import covered_by, is_glob

_GOVERNING = {path_for("a"): "---\npaths: [pay]\n---\nTotals are cents.", "pay/a.py": "a", "pay/b.py": "b"}
RULES = [
    Rule(
        "governed-path-gone",
        Severity.WARNING,
        "No file is left under one of the `paths` or `review_when` of a shared memory.",
        reports=Example("Totals are cents.", _GOVERNING, {"pay/a.py": None, "pay/b.py": None}),
        spares=Example("Totals are cents.", _GOVERNING, {"pay/a.py": None}),
    ),
]


class Triggers:
    def __init__(self, facts: RepoFacts) -> None:
        self._facts = facts
        self._repo = facts.snapshot.repo

    def due(self, file: SharedFile, memory: Memory, claims: list[LocatedClaim]) -> Iterator[Finding]:
        """Compare the code with what it was at the last review. `memory` is the file's, or its stored copy."""
        yield from self._gone(memory)
        if not memory.review_when and not any(one.check == "symbols" for one in claims):
            return
        reviewed = replace(memory, revision=self._revision_in_this_clone(file, memory))
        found = list(changed_code.due_findings(reviewed, claims, self._facts))
        if file.watched and memory.review_when == file.memory.review_when:
            # The commits only help to name the change. The content decides.
            named = [one for one in found if one.rule == "review-due"]
            found = [one for one in found if one not in named]
            if not self._is_as_reviewed(file):
                found += named or [_unnamed_change(memory)]
        yield from (self._with_owner(finding, memory) for finding in found)

    def set_off_by(self, file: SharedFile, edited: Collection[str]) -> Iterator[Finding]:
        """Find what a change to these paths sets off. One that holds the memory's new review sets off nothing."""
        memory, snapshot = file.memory, self._facts.snapshot
        if deleted := [path for path in edited if path not in snapshot.files]:
            yield from self._gone(memory, deleted)
        if not memory.review_when:
            return
        is_touched = bool(watched_among(memory.review_when, edited))
        if file.path not in edited:
            # A return to the reviewed content needs no review, if the file says which content that was.
            if is_touched and not (
                len(file.watched) == 1 and self._is_as_reviewed(file, with_untracked=True)
            ):
                yield from self.watched_change(memory, edited)
        elif file.watched and not self._is_as_reviewed(file):
            unnamed = self._with_owner(_unnamed_change(memory), memory)
            yield from self.watched_change(memory, edited) if is_touched else [unnamed]

    def watched_change(self, memory: Memory, edited: Collection[str]) -> Iterator[Finding]:
        if touched := sorted(watched_among(memory.review_when, edited)):
            others = f" and {count(len(touched) - 1, 'other file')}" if len(touched) > 1 else ""
            message = f"It watches `{touched[0]}`{others}, which this change touches"
            commit = self._last_commit(touched[0])
            finding = _due(memory, "review-due", message, changed_path=touched[0], broken_by=commit)
            yield self._with_owner(finding, memory)

    def ended_lease(self, memory: Memory) -> Iterator[Finding]:
        if memory.expires_at and is_past_lease(memory, at := now()):
            message = f"Its lease ended {relative_time(memory.expires_at, at)}"
            yield self._with_owner(_due(memory, "lease-ended", message), memory)

    def _is_as_reviewed(self, file: SharedFile, *, with_untracked: bool = False) -> bool:
        digest = digest_in(self._facts.snapshot, file.memory.review_when, with_untracked=with_untracked)
        return digest in file.watched

    def _gone(self, memory: Memory, deleted: Collection[str] | None = None) -> Iterator[Finding]:
        """`deleted` defaults to all that history has lost. A path that the text names is audited as a reference."""
        files = self._facts.files
        for glob in dict.fromkeys((*memory.paths, *memory.review_when)):
            if glob in memory.content or glob in files or covered_by([glob], files.files):
                continue
            lost = covered_by([glob], self._facts.history.gone.files if deleted is None else deleted)
            if lost := sorted(lost):
                successor = None if is_glob(glob) else self._facts.history.successor(glob.strip("/"), files)
                fate = f"has moved to `{successor}`" if successor else "is gone"
                finding = _due(
                    memory,
                    "governed-path-gone",
                    f"`{glob}`, which it {'governs' if glob in memory.paths else 'watches'}, {fate}",
                    ref=glob,
                    replacement=successor,
                    changed_path=lost[0],
                    broken_by=self._last_commit(lost[0]),
                )
                yield self._with_owner(finding, memory)

    def _revision_in_this_clone(self, file: SharedFile, memory: Memory) -> str | None:
        """A squash or a rebase drops the commit that the file names. The commit that brought the file stands in."""
        if self._facts.cached(_is_known, memory.revision or ""):
            return memory.revision
        return next((change.commit for change in self._facts.history.versions([file.path])), None)

    def _last_commit(self, path: str) -> Commit | None:
        return self._facts.cached(changed_code.last_change, path)

    def _with_owner(self, finding: Finding, memory: Memory) -> Finding:
        paths = (*memory.paths, finding.changed_path or memory.file or "")
        owner = memory.owner or self._code_owners.of_any(paths)
        return replace(finding, message=f"{finding.message}. Owner: {owner}") if owner else finding

    @cached_property
    def _code_owners(self) -> CodeOwners:
        return CodeOwners(self._repo.root, self._repo.remote())


def _is_known(facts: RepoFacts, revision: str) -> bool:
    return git_history.known_commit(facts.snapshot.repo, revision) is not None


def _unnamed_change(memory: Memory) -> Finding:
    watched = ", ".join(f"`{glob}`" for glob in memory.review_when)
    return _due(memory, "review-due", f"{watched} changed since its last review")


def _due(memory: Memory, rule: str, message: str, **more: Any) -> Finding:
    return Finding(
        rule=rule,
        severity=Severity.WARNING,
        concern=Concern.DUE,
        message=message,
        file=memory.file,
        line=memory.line,
        memory=memory.id,
        excerpt=one_line(memory.content, 160),
        **more,
    )
