"""An entry is a memory as its source holds it."""

from dataclasses import dataclass
from datetime import datetime

from curator.model.memory import Confidence, MemoryType, text_hash


@dataclass(slots=True, kw_only=True)
class Entry:
    """This is one live record of a source. Its text is raw, and secrets are masked on the way into the store."""

    key: str
    """This is unique within the source: the record's own id, or a hash of the text where it has none."""
    content: str
    title: str | None = None
    type: MemoryType = MemoryType.FACT
    confidence: Confidence = Confidence.MEDIUM
    project: str | None = None
    """The source names it by a label, a folder, a remote URL or a hash of the folder's path."""
    is_global: bool = False
    branch: str | None = None
    scope: str | None = None
    tags: tuple[str, ...] = ()
    owner: str | None = None
    revision: str | None = None
    paths: tuple[str, ...] = ()
    review_when: tuple[str, ...] = ()
    created_at: datetime | None = None
    updated_at: datetime | None = None
    expires_at: datetime | None = None
    access_count: int | None = None
    line: int | None = None
    """Only the entries of a text file have a line."""
    known_secrets: frozenset[str] = frozenset()
    """The values that other lines of its file show to be secrets, such as those in a table's password column."""

    @property
    def raw_hash(self) -> str:
        """This hash tells whether the entry has changed since it was read."""
        return text_hash(self.content)
