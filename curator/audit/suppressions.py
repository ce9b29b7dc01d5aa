"""The named reasons for which a suspect reference is not reported, and those that several checks share."""

from typing import NamedTuple

from curator.audit.rules import Example
from curator.model.finding import Finding


class Suppression(NamedTuple):
    """An exception to the rules. `tests/audit/test_rules.py` finds each one and tries its example."""

    name: str
    reason: str
    example: Example


class Dropped(NamedTuple):
    """The record of a finding that a suppression held back."""

    suppression: Suppression
    file: str | None
    line: int | None
    memory: str | None
    ref: str | None

    @classmethod
    def of(cls, finding: Finding, suppression: Suppression) -> "Dropped":
        return cls(suppression, finding.file, finding.line, finding.memory, finding.ref)


WRITTEN_AFTER_THE_BREAK = Suppression(
    "written-after-the-break",
    "The reference was written after its namesake had gone, so it may mean something else.",
    Example("See `old/`.", {"src/old/a.py": "a"}, {"src/old/a.py": None}, written="after"),
)
IGNORED_BY_GIT = Suppression(
    "ignored-by-git",
    "Git ignores the path, so it may be generated or installed.",
    Example("See `src/api.py`.", {"src/api.py": "a"}, {"src/api.py": None, ".gitignore": "src/api.py"}),
)
BEHIND_A_LINK = Suppression(
    "behind-a-link",
    "The path lies in a submodule or a linked folder, whose files are not listed.",
    Example("See `lib/a.py`.", {"lib/a.py": "a"}, {"lib/a.py": None, "lib": "-> ../lib"}),
)
