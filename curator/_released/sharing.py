"""Adapts the released names from the time when the store kept the newest edition of each shared file."""

from dataclasses import dataclass

from curator.model.memory import text_hash
from curator.repo.history import is_ancestor
from curator.repo.repository import Repository
from curator.sources.shared.files import SharedFile, render_shared


@dataclass(frozen=True, slots=True)
class Word:
    id: str
    file: SharedFile
    successor: str | None
    edition: int
    committed: bool
    trusted: bool

    @property
    def is_death(self) -> bool:
        return self.successor is not None or self.file.is_tombstone

    @property
    def counts(self) -> bool:
        return self.committed and self.trusted

    @property
    def wording(self) -> str:
        return text_hash(f"{self.successor} {render_shared(self.file)}")

    @property
    def digest(self) -> str:
        return f"{self.wording} {self.committed:d}{self.trusted:d}"


def folder_id(repo: Repository, folder: str) -> str | None:
    return repo.git.value("rev-parse", "--quiet", "--verify", f"HEAD:{folder}")


def is_behind_head(repo: Repository, revision: str) -> bool:
    return is_ancestor(repo, revision, "HEAD")
