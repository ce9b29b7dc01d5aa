"""What a memory asserts about a repository, and what can be wrong with that."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from curator.audit.suppressions import Suppression
from curator.language.passage import Form, Mention, Passage
from curator.language.stance import Stance
from curator.model.finding import Concern, Severity

D = TypeVar("D", covariant=True)
T = TypeVar("T")


class Claim(NamedTuple, Generic[D]):
    """One thing that a text says about the repository."""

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
    about: D
    """What only its own check needs to know, as that check's `Detail`, or None."""
    places: tuple[str, ...] = ()
    """The folders and files named around it, nearest first."""

    @property
    def detail(self) -> str:
        """`about` in a few words."""
        return "" if self.about is None else str(self.about)


def claim_in(passage: Passage, mention: Mention, ref: str, name: str, key: str, about: T) -> Claim[T]:
    """Make a claim on `ref`, which stands within `mention`."""
    return Claim(ref, name, key, passage.line_of(mention, ref), mention.form, passage.stance(mention), about)


class ClaimLocation(NamedTuple):
    """Where a claim is made."""

    file: str | None = None
    """A tracked instruction file, whose history dates the claim."""
    folder: str = ""
    revision: str | None = None
    """The commit at which a stored memory was true."""
    is_record: bool = False
    """This is true of a journal, plan or report."""
    is_on_request: bool = False
    """This is true of a skill, a sub-agent or a command, which is often installed from elsewhere."""


class BreakingChange(NamedTuple):
    """The change after which a claim no longer held."""

    commit: str | None
    """This is None while the change is not committed."""
    path: str


class Problem(NamedTuple):
    """What a check has found wrong with a claim."""

    rule: str
    severity: Severity
    """A check says ERROR if the reference names exactly one thing. `tiers` tries the other conditions."""
    message: str
    broken_by: BreakingChange | None = None
    replacement: str | None = None
    fix: str | None = None
    concern: Concern = Concern.CONFLICT
    held_at: Callable[[str], bool] = lambda _: True
    """This tells whether the claim was true at a commit before the break."""


Outcome = Problem | Suppression | None
"""A check's answer. None means that the claim holds, or that it cannot be checked."""


def error_if(proven: bool) -> Severity:
    return Severity.ERROR if proven else Severity.WARNING
