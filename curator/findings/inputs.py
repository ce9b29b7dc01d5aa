"""Tells which stored memories an edit can touch, so that only those are audited again.

Each memory's findings have inputs, such as a name that it cites. Each changed file changes some inputs. The
two sides err towards too many, since a needless audit costs only time. An input is kept as a checksum, so
that the store holds no words from uncommitted files.
"""

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from curator.audit.checkers import LAST_RESORT, names
from curator.audit.extraction import LocatedClaim
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code_file import is_source, language_of
from curator.audit.facts.tree import basename
from curator.audit.facts.words import longest_word, words_in
from curator.ecosystems.versions import may_declare
from curator.model.memory import Memory
from curator.repo import history
from curator.repo.diffs import FileChange
from curator.repo.snapshot import Snapshot
from curator.text.globs import is_glob

ANY_CHANGE = 0
LAYOUT = 1
"""This changes with a commit, a new or deleted file, and an edit of anything but code and Markdown."""

_CHECKS_OF_CODE = {"symbols", "constants", "variables", "parameters"}
_CHECKS_OF_LAYOUT = {"tasks", "managers", "versions", "dependencies", "branches", "modules", "brace_lists"}
_MOST_SOURCES = 500
"""When more source files than this differ, reading them is no quicker than auditing everything."""


class CheckoutState(NamedTuple):
    """What must be kept of an audited checkout to tell later what has changed. It can be stored as JSON."""

    head: str
    uncommitted: dict[str, tuple[str | None, list[int]]]
    """Each file that differs from HEAD, with its content's id and its inputs. git keeps no copy of it."""


def inputs_of(memory: Memory, claims: Iterable[LocatedClaim], *, is_settled: bool) -> set[int]:
    """A memory is settled if the repository bears out all its claims, and nothing is found against it."""
    inputs = {one for claim in claims for one in _inputs_of_claim(claim)}
    inputs.update(map(_input_of_path, memory.paths))
    if memory.review_when:
        inputs.add(ANY_CHANGE)
    if not is_settled:
        inputs.add(LAYOUT)
    return inputs


def state_of(snapshot: Snapshot, head: str | None, earlier: CheckoutState | None) -> CheckoutState | None:
    """Return None where there is no commit yet, or too much is uncommitted."""
    if head is None or _is_too_large(change := CodeChange(snapshot, head)):
        return None
    known = earlier.uncommitted if earlier and earlier.head == head else {}
    uncommitted = {}
    for file in change.files:
        if file.path in known and known[file.path][0] == file.new:
            uncommitted[file.path] = known[file.path]
        else:
            uncommitted[file.path] = file.new, sorted(set(_inputs_of_file(change, file)))
    return CheckoutState(head, uncommitted)


def changed_inputs(snapshot: Snapshot, earlier: CheckoutState, now: CheckoutState) -> set[int] | None:
    """Return the inputs that may differ between two states, or None if all may."""
    changed = {ANY_CHANGE}
    for state, other in (earlier, now), (now, earlier):
        for path, (content, inputs) in state.uncommitted.items():
            is_same = path in other.uncommitted and other.uncommitted[path][0] == content
            if not is_same or earlier.head != now.head:
                changed.update(inputs)
    if earlier.head != now.head:
        if not history.known_commit(snapshot.repo, earlier.head):
            return None
        if _is_too_large(change := CodeChange(snapshot, earlier.head)):
            return None
        changed.update([LAYOUT], *(_inputs_of_file(change, file) for file in change.files))
    return changed


def _inputs_of_claim(located: LocatedClaim) -> Iterator[int]:
    check, claim, _ = located
    word = longest_word(claim.name)
    if check == "paths":
        yield _input_of_path(claim.name)
    elif check == LAST_RESORT:
        yield from map(_input_of_word, names.words_sought(claim.name))
    elif word and check in _CHECKS_OF_CODE:
        yield _input_of_word(word)
    elif word and check in _CHECKS_OF_LAYOUT:
        yield from (LAYOUT, _input_of_word(word))
    else:
        yield ANY_CHANGE


def _inputs_of_file(change: CodeChange, file: FileChange) -> Iterator[int]:
    path = file.path
    yield _input_of_path(path)
    is_code = language_of(path) and not may_declare(basename(path))
    if file.old is None or file.new is None:
        yield LAYOUT
        yield from map(_input_of_path, path.split("/"))
        yield from map(_input_of_word, words_in(path.encode(errors="replace")))
    elif not is_code and not path.endswith(".md"):
        yield LAYOUT
    if is_source(path):
        # All its words count, since an edit also changes what the lines around it define.
        yield from map(_input_of_word, words_in(b"\n".join(change.contents(file))))


def _input_of_path(path: str) -> int:
    """A text may shorten a path and leave out its extension, so only the start of its last part counts."""
    name = basename(path.rstrip("/"))
    return LAYOUT if is_glob(name) else _input_of_word(f"/{name.partition('.')[0]}")


def _input_of_word(word: str) -> int:
    return zlib.crc32(word.lower().encode(errors="replace"))


def _is_too_large(change: CodeChange) -> bool:
    return sum(is_source(file.path) for file in change.files) > _MOST_SOURCES
