"""What a memory asserts about a repository, and what can be wrong with that."""

from enum import StrEnum
from typing import NamedTuple

from curator.model.finding import Concern, Severity


class Stance(StrEnum):
    """What the words around a reference make of it."""

    STATES = "states"
    EXAMPLE = "example"
    """It may be made up, so only history can show it to be stale."""
    MAKES = "makes"
    """Something to be created or generated, or found at run time: it need not be there."""
    DENIES = "denies"
    """As in "there is no X"."""
    NONE = "none"
    """A prohibition, a piece of history, or about another repository."""


class Form(StrEnum):
    """How a reference is written."""

    SPAN = "span"
    LINK = "link"
    PROSE = "prose"
    COMMAND = "command"
    TREE = "tree"
    SNIPPET = "snippet"
    """In a code block that is not a shell session."""
    HEADER = "header"
    """A glob in the frontmatter."""


class Claim(NamedTuple):
    ref: str
    """The token as written."""
    name: str
    """The path, symbol, task or tool that it means."""
    key: str
    """A change can break the claim only if its check finds this among what the change touches."""
    line: int
    """Counted from 0 within its entry."""
    form: Form
    stance: Stance
    detail: str = ""
    """The check's own: a stated value, a task runner, a symbol's owner."""
    places: tuple[str, ...] = ()
    """The folders and files named around it, nearest first."""


class ClaimLocation(NamedTuple):
    """Where a claim is made."""

    file: str | None = None
    """A tracked instruction file, whose history dates the claim."""
    folder: str = ""
    revision: str | None = None
    """The commit at which a stored memory was true."""


class BreakingChange(NamedTuple):
    """The change after which a claim no longer held."""

    commit: str | None
    """None while it is not committed."""
    path: str


class Problem(NamedTuple):
    rule: str
    severity: Severity
    message: str
    loss: BreakingChange | None = None
    replacement: str | None = None
    fix: str | None = None
    concern: Concern = Concern.CONFLICT


def error_if(proven: bool) -> Severity:
    return Severity.ERROR if proven else Severity.WARNING
