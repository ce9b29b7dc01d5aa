"""Defines a memory, and the records that belong to it."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class MemoryType(StrEnum):
    FACT = "fact"
    DECISION = "decision"
    CONSTRAINT = "constraint"
    BUG = "bug"
    PROCEDURE = "procedure"
    SUMMARY = "summary"
    OBSERVATION = "observation"
    PREFERENCE = "preference"


class Confidence(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class Status(StrEnum):
    CANDIDATE = "candidate"
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    BURIED = "buried"
    EXPIRED = "expired"


LIVING = (Status.CANDIDATE, Status.ACTIVE)
GRAVE = (Status.SUPERSEDED, Status.BURIED, Status.EXPIRED)

MAX_CONTENT_LENGTH = 1_000_000

GLOBAL_PROJECT = 1
"""Personal memories have this project id. They are served everywhere."""
UNASSIGNED_PROJECT = 2
"""Memories whose store names no project have this id. They are queued everywhere and served nowhere."""


class Attention(StrEnum):
    """This happened to a memory, and waits for a person's look."""

    VANISHED = "vanished"
    REPORTED = "reported"


@dataclass(slots=True, kw_only=True, unsafe_hash=True)
class Memory:
    """Treat a memory as a value, and change it with `replace`. Freezing it would triple the cost of making one."""

    id: str
    content: str
    key: int = 0
    """This is its row in the store, or 0. Two projects' tracked entries can share an id, but never a key."""
    title: str | None = None
    """This is its own title, or the headings above it in a file."""
    type: MemoryType = MemoryType.FACT
    status: Status = Status.CANDIDATE
    confidence: Confidence = Confidence.MEDIUM
    source: str | None = None
    """It first came from this program or file, such as `rekal` or `AGENTS.md`."""
    project: str | None = None
    project_id: int = UNASSIGNED_PROJECT
    repo_root: str | None = None
    branch: str | None = None
    scope: str | None = None
    tags: tuple[str, ...] = ()
    owner: str | None = None
    revision: str | None = None
    revision_inferred: bool = False
    paths: tuple[str, ...] = ()
    review_when: tuple[str, ...] = ()
    pinned: bool = False
    superseded_by: str | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    approved_at: datetime | None = None
    expires_at: datetime | None = None
    expiry_chosen: bool = False
    """A person set `expires_at`, so neither an approval nor a reuse moves it while it lies ahead."""
    reuse_count: int = 0
    tracked: bool = False
    """It is an entry of an instruction file that git tracks, so it is active without an approval or a lease."""
    file: str | None = None
    """It stands in this memory file. The path is relative to the repository when it is inside it."""
    line: int | None = None
    version: int = 0
    """The log refers to this wording by this id."""
    previous_version: int | None = None
    """An outside edit replaced this wording. It is kept until the new one has a verdict."""
    cluster: int | None = None
    """Near-duplicates share a cluster."""
    sightings: int = 1
    """Sources and transcripts hold this very text so many times."""
    asked_again: int = 0
    """It was saved, said or used again so many times while in the grave."""
    attention: Attention | None = None
    accepted: tuple[str, ...] = ()
    """These are the signatures of the warnings that its approver saw. `Finding.is_open` reads them."""
    put_back: bool = False
    """It was restored after it vanished from its origin, so apply writes it there again."""
    withdrawn: bool = False
    """It is buried only because the verdict that made it was undone, or its shared file is not checked out."""
    purged: bool = False
    stays_in_origin: bool = False
    """It is in the grave without this person's verdict on its text, as a near-copy or by a teammate's word."""
    confirmed_secrets: tuple[str, ...] = ()
    """The fingerprints of the values that the person has said are secrets."""
    not_secrets: tuple[str, ...] = ()
    """The fingerprints of the values that the person has said are no secrets."""
    proposed_by: str | None = None
    """It is a lesson that this agent drew from transcripts, with its model and the revision."""

    @property
    def is_global(self) -> bool:
        return self.project_id == GLOBAL_PROJECT

    @property
    def is_on_another_branch(self) -> bool:
        """It is a shared memory whose file this checkout does not have."""
        return self.withdrawn and self.stays_in_origin

    @property
    def is_condemned(self) -> bool:
        """A person has ruled that agents must not get it, so apply takes it out of its origins."""
        if self.withdrawn or self.stays_in_origin:
            return False
        return self.status in (Status.BURIED, Status.SUPERSEDED)


class Role(StrEnum):
    """This says who spoke, from the most to the least trusted."""

    HUMAN = "human"
    AGENT = "agent"
    TOOL = "tool"


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """This short quote is copied, because clients delete their transcripts."""

    quote: str
    role: Role
    event: str
    """This names the event in its client, so that a copied or reread transcript counts it once."""
    client: str | None = None
    model: str | None = None
    session: str | None = None
    at: datetime | None = None
    file: str | None = None
    line: int | None = None
    context: str | None = None
    """This is the turn before it, shortened."""
    after_tool_output: bool = False
    """The words repeat untrusted tool output that came before them."""


class Presence(StrEnum):
    PRESENT = "present"
    VANISHED = "vanished"
    REMOVED = "removed"
    """Apply removed it, and keeps what it removed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Occurrence:
    """An occurrence is a place outside the store where a memory stands."""

    memory_key: int
    source_id: int
    kind: str
    location: str
    key: str
    raw_hash: str
    presence: Presence = Presence.PRESENT
    file: str | None = None
    line: int | None = None
    access_count: int | None = None
    masked: bool = False
    """The origin holds a secret that our copy lacks."""
    note: str | None = None
    """The last scan remarked this of the source, for example that no client loads it."""


class Relation(StrEnum):
    DUPLICATE = "duplicate"
    CONTRADICTION = "contradiction"


def text_hash(text: str) -> str:
    """Hash a text so that a difference in white space does not count."""
    folded = " ".join(text.split())
    return hashlib.blake2b(folded.encode(errors="replace"), digest_size=8).hexdigest()


def entry_id(path: str, text: str) -> str:
    """Return the id of an entry in a tracked instruction file, which is the same on every machine and branch."""
    return text_hash(f"{path}\0{text}")
