"""What a memory asserts about a repository, and what can be wrong with that."""

from typing import NamedTuple

from curator.language.passage import Form, Mention, Passage
from curator.language.stance import Stance
from curator.model.finding import Concern, Severity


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


def claim_in(passage: Passage, mention: Mention, ref: str, name: str, key: str, detail: str = "") -> Claim:
    """Make a claim on `ref`, which stands within `mention`."""
    return Claim(ref, name, key, passage.line_of(mention, ref), mention.form, passage.stance(mention), detail)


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
