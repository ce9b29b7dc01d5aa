"""Whether git's record of a move leaves exactly one place that a path can now mean."""

from collections import Counter

from curator.audit.facts.history import History
from curator.audit.facts.tree import Tree, basename, is_within
from curator.audit.model import BreakingChange
from curator.repo import history as git_history

_SHARE_KEPT = 0.75
"""Git pairs files that are half alike, as two that were made from one template are."""


def has_one_successor(path: str, files: Tree, history: History) -> bool:
    """Tell whether every move of a file or folder took all of it to one place."""
    return all(
        _is_the_same_file(breaking, new, history)
        if breaking.path == old
        else _moved_whole(old, new, files, history)
        for breaking, old, new in history.moves(path, files)
    )


def _is_the_same_file(breaking: BreakingChange, new: str, history: History) -> bool:
    before, after = map(_lines, history.around(breaking))
    if not before:
        return False
    keeps_its_name = basename(new) == basename(breaking.path)
    if not keeps_its_name and (before & after).total() < before.total() * _SHARE_KEPT:
        return False
    return not _has_a_twin(breaking, new, history, among_namesakes=keeps_its_name)


def _has_a_twin(breaking: BreakingChange, new: str, history: History, *, among_namesakes: bool) -> bool:
    """Git pairs identical files at will, though it prefers those of the same name."""
    changes = (
        git_history.changes_in(history.snapshot.repo, breaking.commit) if breaking.commit else history.pending
    )
    rivals = [one for one in changes if not among_namesakes or basename(one.path) == basename(new)]
    deleted = {one.path: one.old for one in rivals if one.new is None}
    added = {one.path: one.new for one in rivals if one.old is None}
    return any(
        list(blobs.values()).count(blobs.get(path)) > 1
        for blobs, path in ((deleted, breaking.path), (added, new))
    )


def _moved_whole(old: str, new: str, files: Tree, history: History) -> bool:
    """Tell whether no file of the folder lives on outside its successor."""
    home = history.successor(new, files) or new
    successors = (history.successor(path, files) for path in history.gone.files if is_within(path, old))
    return all(successor is None or is_within(successor, home) for successor in successors)


def _lines(data: bytes) -> Counter[bytes]:
    return Counter(filter(None, map(bytes.strip, data.splitlines())))
