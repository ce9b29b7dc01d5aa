"""What a job is, and what each kind of job must provide."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from curator.model.opinion import Answerer
from curator.text.display import one_line
from curator.text.redaction import redact
from curator.workspace import Workspace

ItemT = TypeVar("ItemT")

KINDS = ("verify", "learn", "tidy")


@dataclass(frozen=True, slots=True)
class Request:
    """What the person wants asked."""

    kind: str
    targets: Sequence[str] = ()
    """Each is an id, `FILE`, `FILE:LINE` or a part of a filter. With none, the kind chooses."""
    since: str | None = None
    all_projects: bool = False
    again: bool = False
    """If this is set, what has been answered is asked about as well."""
    keys: Sequence[int] | None = None
    """The app names memories by their keys, in place of targets."""


@dataclass(frozen=True, slots=True)
class Job:
    """This is all that an agent needs in order to answer. Its input is masked."""

    id: str
    kind: str
    instructions: str
    input: dict[str, Any]
    schema: dict[str, Any]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


class Draft(NamedTuple):
    """A job as its kind makes it."""

    input: dict[str, Any]
    ticket: Any
    """This JSON is stored, and handed back with the answer. It names what was asked about by ids and hashes, and
    holds no text. The job's id is its hash."""


class Refusal(NamedTuple):
    subject: str
    """This names the part of the answer, such as a statement's id or `lessons[2]`."""
    reason: str
    """This is a sentence from which the agent can mend its answer."""


@dataclass(slots=True)
class Receipt:
    """What became of one answer."""

    job: str
    taken: Counter[str] = field(default_factory=Counter)
    """This counts what was kept by its outcome, such as `holds` or `lessons`."""
    to_review: list[str] = field(default_factory=list)
    """Each is a line on something that now waits for the person, such as a false statement."""
    refused: list[Refusal] = field(default_factory=list)

    def refuse(self, subject: str, reason: str) -> None:
        self.refused.append(Refusal(subject, reason))


def shown(text: str, length: int = 80) -> str:
    """Make an agent's words fit to stand in a receipt."""
    return one_line(redact(text), length)


def tally(receipts: Sequence[Receipt]) -> str:
    """Return a line such as `false: 1, holds: 11, refused: 0`."""
    taken = sum((receipt.taken for receipt in receipts), Counter[str]())
    refused = sum(len(receipt.refused) for receipt in receipts)
    return ", ".join(
        f"{outcome}: {number:,}" for outcome, number in [*sorted(taken.items()), ("refused", refused)]
    )


@dataclass(frozen=True, slots=True)
class ParsedAnswer(Generic[ItemT]):
    """The well-formed part of an answer. It is untrusted, and not yet masked."""

    ticket: Any
    items: list[ItemT]
    answerer: Answerer
    receipt: Receipt
    """It holds a refusal for each malformed item already. The kind adds what it takes and refuses."""


@dataclass(frozen=True, slots=True, kw_only=True)
class JobKind(Generic[ItemT]):
    """Each kind has a module of its own name in this package, in which `KIND` is one of these."""

    instructions: str
    material: str
    """This tells the person what the jobs hold, before they agree to send them."""
    answer_field: str
    """An answer is an object with this one list, such as `results`."""
    item: type[ItemT]
    """This msgspec struct describes an item of that list. The job's schema is made from it."""
    drafts: Callable[[Workspace, Request], Iterator[Draft]]
    """It yields the open jobs, the most useful first, and leaves out what has been answered."""
    take: Callable[[Workspace, ParsedAnswer[ItemT]], None]
    """It checks each item, keeps those that pass, and fills in the receipt."""
    options: frozenset[str] = frozenset()
    """These are the fields of a `Request` that it heeds, among `targets`, `since`, `all_projects` and `again`."""
    reads_files: bool = False
    """If this is set, a client that can be confined to a copy of the tracked files may read it."""
