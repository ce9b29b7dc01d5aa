"""What apply has taken out of the origins: which of it belongs to this checkout, and what took its place."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from curator.repo.repository import Repository
from curator.sources.base import Source, replacement_keys
from curator.store.apply_journal import ApplyJournal, JournalRow


class Checkout:
    """Tells which changes to tracked files can be undone in the work tree as it is checked out now."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo

    @cached_property
    def branch(self) -> str:
        """The name of the branch or, where none is checked out, of the commit."""
        return self.repo.branch() or self.repo.head() or ""

    def rows_here(self, rows: Iterable[JournalRow]) -> list[JournalRow]:
        """Leave out the rows of other worktrees, and take over those of a worktree that is gone."""
        kept = []
        for row in rows:
            location = str(self.repo.root / row.tracked_file) if row.tracked_file else row.location
            if row.location == location:
                kept.append(row)
            elif not Path(row.location).exists():
                kept.append(replace(row, location=location))
        return kept

    def is_on_this_branch(self, row: JournalRow) -> bool:
        """Rows of untracked origins have no branch, and neither do those of release 0.1.0."""
        return row.branch is None or row.branch == self.branch

    def has_branch_of(self, row: JournalRow) -> bool:
        return row.branch in self._branches

    def has_inherited(self, row: JournalRow) -> bool:
        """Whether a change that was made on another branch has passed from there to this one.

        It has if its own branch is gone or never committed it, while this history once had the text.
        """
        line = max((text.strip() for text in row.stash["cut"]["texts"]), key=len)
        git, file = self.repo.git, row.tracked_file or ""
        if self.has_branch_of(row):
            still_has_it = git.attempt("grep", "-qF", "-e", line, f"refs/heads/{row.branch}", "--", file)
            if still_has_it.status != 0:
                return False
        options = ("-1", "--root", "--no-textconv", "--format=%H")
        return bool(git.value("log", *options, f"-S{line}", "HEAD", "--", file))

    @cached_property
    def _branches(self) -> set[str]:
        listing = self.repo.git.value("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
        return set((listing or "").splitlines())


def rows_to_edit_with(journal: ApplyJournal, checkout: Checkout, source: Source) -> list[JournalRow]:
    """Return the rows that tell what is missing from a source, as it stands on this branch."""
    rows = journal.held_in(source.stash_scope)
    return [row for row in rows if checkout.is_on_this_branch(row) or not checkout.has_branch_of(row)]


class Chains:
    """A replacement can be replaced or removed in turn. The rows that tell of one place form a chain."""

    def __init__(self, rows: Iterable[JournalRow]) -> None:
        self._by_key: defaultdict[tuple[str, str], list[JournalRow]] = defaultdict(list)
        for row in rows:
            self._by_key[row.location, row.key].append(row)

    def after(self, row: JournalRow) -> Iterator[JournalRow]:
        """Yield the later rows of this row's place, oldest first."""
        for written in replacement_keys(row.stash):
            # In a file, an entry's key follows its text. In a store, it stays when the text changes.
            same_key = [
                one
                for one in self._by_key[row.location, row.key]
                if one.raw_hash == written or one.memory_key == row.successor_key
            ]
            later = [one for one in [*self._by_key[row.location, written], *same_key] if one.id > row.id]
            if later:
                yield later[0]
                yield from self.after(later[0])

    def keys_in_place_of(self, row: JournalRow) -> set[str]:
        """Return the keys under which the row's replacements have stood."""
        if not replacement_keys(row.stash):
            return set()
        chain = [row, *self.after(row)]
        return {row.key, *(key for one in chain for key in replacement_keys(one.stash))}
