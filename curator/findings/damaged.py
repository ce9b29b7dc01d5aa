"""Instruction files that an accident has damaged, and the commits that did it."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from curator.audit.facts.history import History
from curator.audit.facts.texts import earlier_text
from curator.audit.facts.tree import basename, folder_of, is_within
from curator.audit.judging import commit_of, excerpt
from curator.audit.model import BreakingChange
from curator.audit.rules import Example, Rule
from curator.clients import is_instruction_file
from curator.clients.documents import agent_folders
from curator.errors import SourceError
from curator.findings.audited_files import InstructionFiles
from curator.model.finding import Concern, Finding, Severity
from curator.repo import history as git_history
from curator.repo.diffs import FileChange
from curator.text.decoding import split_lines
from curator.text.own_block import without_own_blocks
from curator.text.patterns import lazy

_MANY_RULES = "".join(f"- Rule {number} holds.\n" for number in range(20))
RULES = [
    Rule(
        "conflict-markers",
        Severity.ERROR,
        "A file holds the marks of a merge conflict. That is an error only in a shared memory's file.",
        reports=Example("<<<<<<< HEAD\nUse tabs.\n=======\nUse spaces.\n>>>>>>> topic", {}),
        spares="```\n<<<<<<< HEAD\nOurs\n=======\nTheirs\n>>>>>>> topic\n```",
    ),
    Rule(
        "unclosed-block",
        Severity.WARNING,
        "A code block or a comment is not closed, so the instructions after it are read as part of it.",
        reports=Example("```python\nx = 1\n\nBe brief.", {}),
        spares="```python\nx = 1\n```\n\nBe brief.",
    ),
    Rule(
        "flattened-link",
        Severity.WARNING,
        "A symbolic link became a plain file, which holds only the name of its target.",
        reports=Example("AGENTS.md", {"AGENTS.md": "Be brief."}, file="CLAUDE.md"),
        spares="@AGENTS.md",
    ),
    Rule(
        "gutted-file",
        Severity.WARNING,
        "A commit took most lines out of an instruction file, and neither moved nor rewrote them.",
        reports=Example("The rest is as before.", {"AGENTS.md": _MANY_RULES}, {"a.py": "a"}, written="with"),
        spares=Example("Be brief.", {"AGENTS.md": _MANY_RULES}, {"docs/a.md": _MANY_RULES}, written="with"),
    ),
]

_FEWEST_LOST = 10
_FEWEST_EMPTIED = 3
_SHARE_LOST = 0.6
_FEW_ADDED = 5
_RECENT_VERSIONS = 5
"""A file that has been edited this often since it was cut short is as its authors want it."""
_ONLY_A_PATH = lazy(r"[\w./\\-]{1,300}")
_PAGE_NAME = lazy(r"[\w-][\w.-]{0,100}\.md")


class Damage(NamedTuple):
    rule: str
    line: int | None
    message: str


class DamageFinder:
    """With a history that starts at a commit, it finds only what was damaged after that commit."""

    def __init__(self, files: InstructionFiles, history: History, paths: list[str]) -> None:
        self._files = files
        self._history = history
        self._snapshot = history.snapshot
        self._paths = paths

    def findings(self) -> Iterator[Finding]:
        yield from self._in_files()
        yield from self._unreadable()
        yield from self._dangling_folders()
        if not self._history.since:
            yield from self._links_checked_out_as_files()

    def _in_files(self) -> Iterator[Finding]:
        for path in self._paths:
            key = f"damage {path} {self._snapshot.files[path]}"
            try:
                if any(change.path == path for change in self._history.pending):
                    found = self._traced(path)
                else:
                    found = self._history.remember(key, partial(self._traced, path))
            except SourceError:
                continue  # It is reported as `unreadable-file`.
            for (rule, line, message), is_traced, commit in found:
                yield Finding(
                    rule=rule,
                    severity=Severity.WARNING,
                    concern=Concern.CONFLICT,
                    message=message,
                    file=path,
                    line=line,
                    broken_by=commit_of(self._history, commit),
                    changed_path=path if is_traced else None,
                    excerpt=excerpt(split_lines(self._files.text(path))[line - 1]) if line else None,
                )

    def _unreadable(self) -> Iterator[Finding]:
        """Report the files that could not be read so far, and the links that lead to none."""
        for failure in self._files.failures():
            path = failure.file or ""
            if breaking := self._lost_target(path):
                commit = commit_of(self._history, breaking.commit)
                yield replace(failure, broken_by=commit, changed_path=breaking.path)
            elif not self._history.since or self._since_the_base(path):
                yield failure

    def _dangling_folders(self) -> Iterator[Finding]:
        """A link such as `.claude/skills` is no text itself, but agents lose every text behind it."""
        for link in sorted(self._snapshot.links):
            is_for_agents = not agent_folders().isdisjoint(link.lower().split("/"))
            if not is_for_agents or link in self._files.unreadable or self._files.is_excluded(link):
                continue
            if breaking := self._lost_target(link):
                yield Finding(
                    rule="unreadable-file",
                    severity=Severity.WARNING,
                    concern=Concern.NOTICE,
                    message=f"{link} is a link to something that is gone. Mend or remove it.",
                    file=link,
                    broken_by=commit_of(self._history, breaking.commit),
                    changed_path=breaking.path,
                )

    def _lost_target(self, path: str) -> BreakingChange | None:
        """Return the change that took away what a link leads to, if it is one and that is gone."""
        target = self._snapshot.link_chain(path)[-1]
        if target == path or any(is_within(file, target) for file in self._snapshot.files):
            return None
        return self._history.deletion(target) if target in self._history.gone else None

    def _links_checked_out_as_files(self) -> Iterator[Finding]:
        """git does this where it may not make links, as is usual on Windows, and reports no change."""
        for link in sorted(self._snapshot.links & self._files.real_paths.keys()):
            on_disk = self._snapshot.repo.root / link
            if on_disk.is_file() and not on_disk.is_symlink():
                yield Finding(
                    rule="flattened-link",
                    severity=Severity.WARNING,
                    concern=Concern.CONFLICT,
                    message="This checkout has the link as a plain file. Turn on git's core.symlinks and restore it",
                    file=link,
                )

    def _traced(self, path: str) -> list[tuple[Damage, bool, str | None]]:
        """Return each damage, whether a change is known to have done it, and that change's commit."""
        traced = []
        for damage in self._in_text(path, self._files.text(path)):
            change = self._cause(path, damage.rule)
            if change or not self._history.since:
                traced.append((damage, change is not None, change.commit if change else None))
        if not traced and (gutting := self._gutting(path)):
            traced.append((gutting[0], True, gutting[1].commit))
        return traced

    def _cause(self, path: str, rule: str) -> FileChange | None:
        """Return the change after which the file had more damage of one kind than before."""

        def count(text: str) -> int:
            return sum(damage.rule == rule for damage in self._in_text(path, text))

        if rule == "flattened-link":  # As a link it had the same content.
            return next(iter(self._changes[path]), None)
        now = count(self._files.text(path))
        if self._history.since:
            change = self._since_the_base(path)
            if change is None or count(self._before(change)) >= now:
                return None
        for change in self._changes[path]:
            if count(self._after(change)) < now:
                break  # A merge did it, and the log lists no changes for a merge.
            if count(self._before(change)) < now:
                return change
        return self._since_the_base(path)

    def _in_text(self, path: str, text: str) -> Iterator[Damage]:
        from curator.text.damage import conflicts_in, open_blocks_in  # Imported late: they parse Markdown.

        if target := self._named_alone(path, text):
            message = (
                f"It holds only the name `{target}`: a link became a plain file, and agents read nothing more"
            )
            yield Damage("flattened-link", 1, message)
        for first, last, is_in_code in conflicts_in(text):
            if not is_in_code or self._came_from_a_merge(path, split_lines(text)[first - 1 : last]):
                yield Damage("conflict-markers", first, "A merge conflict was left unresolved here")
        for kind, first, last in open_blocks_in(text):
            what = "code block" if kind == "code" else "comment"
            message = f"This {what} is not closed, so all up to line {last} is read as part of it, and is not audited"
            yield Damage("unclosed-block", first, message)

    def _named_alone(self, path: str, text: str) -> str | None:
        name = text.strip()
        if not _ONLY_A_PATH.fullmatch(name):
            return None
        target = posixpath.normpath(posixpath.join(folder_of(path), name.replace("\\", "/")))
        return name if target in self._snapshot.files or is_instruction_file(target) else None

    def _came_from_a_merge(self, path: str, conflict: list[str]) -> bool:
        """An example is written together with its marks. One side of a real conflict was there before them."""
        marks = {line.strip() for line in (conflict[0], conflict[-1])}
        sides = _lines_of("".join(conflict[1:-1])) - {"======="}
        for change in self._changes[path]:
            before = _lines_of(self._before(change))
            if not marks <= before:
                was_merged_in = not marks <= _lines_of(self._after(change))
                return was_merged_in or not sides.isdisjoint(before)
        return False

    def _gutting(self, path: str) -> tuple[Damage, FileChange] | None:
        if self._files.is_record(path):
            return None  # A journal or a plan is cleared when its work is done.
        now = _lines_of(self._files.text(path))
        changes = self._changes[path][:_RECENT_VERSIONS]
        if base := self._since_the_base(path):
            changes = [base._replace(commit=changes[0].commit if len(changes) == 1 else None)]
        for change in changes:
            before = _lines_of(self._before(change))
            if not _is_cut_short(before, now) or not _is_cut_short(before, _lines_of(self._after(change))):
                continue
            lost = before - now - self._lines_elsewhere(change)
            if _is_most(lost, before, now) and not self._points_elsewhere(path, now - before):
                message = (
                    f"It lost {len(lost)} of its {len(before)} lines, which were neither moved nor rewritten"
                )
                return Damage("gutted-file", None, message), change
        return None

    def _lines_elsewhere(self, change: FileChange) -> set[str]:
        """Return the lines of all the instruction files, and of the pages that changed with this one."""
        history = self._history
        if change.commit:
            with_it = git_history.changes_in(self._snapshot.repo, change.commit)
            with_it = [one._replace(commit=change.commit) for one in with_it]
        else:
            with_it = history.changes_since(history.since) if history.since else history.pending
        pages = [self._after(one) for one in with_it if one.path.endswith((".md", ".mdc", ".mdx", ".txt"))]
        return set().union(*map(_lines_of, (*pages, *self._files.texts(self._files.paths).values())))

    def _points_elsewhere(self, path: str, added: set[str]) -> bool:
        """Tell whether the new lines send the reader to another page, which has taken this one's place."""
        names = {name for line in added for name in _PAGE_NAME.findall(line)}
        return any(basename(other) in names for other in self._snapshot.files if other != path)

    def _since_the_base(self, path: str) -> FileChange | None:
        changes = self._history.changes_since(self._history.since) if self._history.since else []
        return next((change for change in changes if change.path == path), None)

    @cached_property
    def _changes(self) -> dict[str, list[FileChange]]:
        """The changes to each file, newest first."""
        changes = defaultdict(list)
        for change in (*self._history.pending, *self._history.versions(self._paths)):
            changes[change.path].append(change)
        return changes

    def _before(self, change: FileChange) -> str:
        data = self._snapshot.objects.read(change.old) if change.old else None
        return earlier_text(self._history.cache, data)

    def _after(self, change: FileChange) -> str:
        return earlier_text(self._history.cache, self._history.content_after(change))


def _lines_of(text: str) -> set[str]:
    return {" ".join(line.split()) for line in without_own_blocks(split_lines(text))} - {""}


def _is_most(lost: set[str], before: set[str], after: set[str]) -> bool:
    return len(lost) >= max(_FEWEST_LOST if after else _FEWEST_EMPTIED, len(before) * _SHARE_LOST)


def _is_cut_short(before: set[str], after: set[str]) -> bool:
    """A person who shortens a file writes new lines. Wrapping it anew changes its lines and keeps its size."""
    is_smaller = sum(map(len, after)) < sum(map(len, before)) / 2
    return is_smaller and _is_most(before - after, before, after) and len(after - before) <= _FEW_ADDED
