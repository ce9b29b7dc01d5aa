"""A memory, and the records that hang on it."""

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
"""The project id of personal memories, which are served everywhere."""
UNASSIGNED_PROJECT = 2
"""The project id of memories whose store names no project: queued everywhere, served nowhere."""


class Attention(StrEnum):
    """Something that happened to a memory and waits for a person's look."""

    VANISHED = "vanished"
    REPORTED = "reported"


@dataclass(slots=True, kw_only=True, unsafe_hash=True)
class Memory:
    """A value: change it with `replace`. It is not frozen only because that triples the cost of making one."""

    id: str
    content: str
    key: int = 0
    """The row in the store; 0 when not stored. Two projects' tracked entries can share an id, never a key."""
    title: str | None = None
    """Its own title, or the headings above it in a file."""
    type: MemoryType = MemoryType.FACT
    status: Status = Status.CANDIDATE
    confidence: Confidence = Confidence.MEDIUM
    source: str | None = None
    """The program or file it first came from, such as `rekal` or `AGENTS.md`."""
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
    reuse_count: int = 0
    tracked: bool = False
    """An entry of an instruction file that git tracks: active without approval, and without a lease."""
    file: str | None = None
    """The memory file it stands in, relative to the repository when inside it."""
    line: int | None = None
    version: int = 0
    """The id under which the log refers to this wording."""
    previous_version: int | None = None
    """The wording that an outside edit replaced, until the new one has a verdict."""
    cluster: int | None = None
    """Shared by near-duplicates."""
    sightings: int = 1
    """How many times sources and transcripts hold this very text."""
    asked_again: int = 0
    """How often it was saved, said or used again while in the grave."""
    attention: Attention | None = None
    accepted: tuple[str, ...] = ()
    """The signatures of the warnings that its approver saw, which no longer queue it."""
    put_back: bool = False
    """Restored after it vanished from its origin, so apply writes it there again."""
    withdrawn: bool = False
    """Buried only because the verdict that made it was undone."""
    purged: bool = False
    stays_in_origin: bool = False
    """It is in the grave without this person's verdict on its text, as a near-copy or by a teammate's word."""
    confirmed_secrets: tuple[str, ...] = ()
    """The fingerprints of the values that the person has said are secrets."""
    not_secrets: tuple[str, ...] = ()
    """The fingerprints of the values that the person has said are no secrets."""

    @property
    def is_global(self) -> bool:
        return self.project_id == GLOBAL_PROJECT

    @property
    def is_condemned(self) -> bool:
        """A person has ruled that agents must not get it, so apply takes it out of its origins."""
        if self.withdrawn or self.stays_in_origin:
            return False
        return self.status in (Status.BURIED, Status.SUPERSEDED)


class Role(StrEnum):
    """Who spoke, from most to least trusted."""

    HUMAN = "human"
    AGENT = "agent"
    TOOL = "tool"


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """A short quote, copied because clients delete their transcripts."""

    quote: str
    role: Role
    event: str
    """Names the event in its client, so that a copied or reread transcript counts it once."""
    client: str | None = None
    model: str | None = None
    session: str | None = None
    at: datetime | None = None
    file: str | None = None
    line: int | None = None
    context: str | None = None
    """The turn before it, shortened."""
    after_tool_output: bool = False
    """The words repeat untrusted tool output that came before them."""


class Presence(StrEnum):
    PRESENT = "present"
    VANISHED = "vanished"
    REMOVED = "removed"
    """By apply, which keeps what it removed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Occurrence:
    """Where a memory stands outside the store."""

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
    """What the last scan remarked of the source, such as that no client loads it."""


class Relation(StrEnum):
    DUPLICATE = "duplicate"
    CONTRADICTION = "contradiction"


def text_hash(text: str) -> str:
    """Equal for texts that differ only in white space."""
    folded = " ".join(text.split())
    return hashlib.blake2b(folded.encode(errors="replace"), digest_size=8).hexdigest()


def entry_id(path: str, text: str) -> str:
    """The id of an entry in a tracked instruction file: the same on every machine and branch."""
    return text_hash(f"{path}\0{text}")
