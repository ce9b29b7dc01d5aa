"""A rule of the audit, with the examples from which its tests and the manual are made."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from curator.model.finding import Severity


class Example(NamedTuple):
    """A text, and a repository of two commits to audit it in."""

    text: str
    before: Mapping[str, str]
    """The files of the first commit. A content such as `-> target` makes a symbolic link."""
    after: Mapping[str, str | None] = {}
    """What the second commit changes. None deletes a file."""
    file: str = "AGENTS.md"
    written: Literal["before", "with", "after"] = "before"
    """When the text was written, in relation to the second commit."""
    memory: Mapping[str, object] | None = None
    """If set, the text is a stored memory with these fields, and the first commit is its revision."""
    is_staged: bool = False
    """If true, the second commit is audited while it is staged."""


class Rule(NamedTuple):
    """One kind of finding. `tests/audit/test_rules.py` tries the examples of each."""

    name: str
    at_most: Severity
    purpose: str
    reports: Example
    spares: str | Example
    """Another text in the same repository, or a whole other example."""
