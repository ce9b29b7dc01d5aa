"""The store as the audit sees it: read-only, and absent without harm."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from curator.config import Settings, store_path
from curator.findings.answers import with_answers
from curator.model.finding import Concern, Finding, Severity
from curator.model.memory import LIVING, UNASSIGNED_PROJECT, Memory
from curator.model.opinion import Opinion
from curator.model.times import now
from curator.repo.repository import Repository
from curator.store.apply_journal import ApplyJournal
from curator.store.deleted import DELETED_KEYS
from curator.store.opinions import OpinionRows
from curator.store.project_identity import find_project, view_of
from curator.store.rules import StoreRule, standing_keys
from curator.store.shared import keys_stated_by_files
from curator.store.store import Store
from curator.store.view import View
from curator.text.display import count


@dataclass(frozen=True, slots=True)
class StoredMemories:
    """Leaves out shared memories and the entries of tracked files, which the audit reads for itself."""

    store: Store
    view: View

    @classmethod
    def open(cls, repo: Repository, db: Path | None) -> "StoredMemories | None":
        """None where there is no store."""
        store = Store.open_to_read(store_path(db))
        if store is None:
            return None
        project = find_project(store, repo) or store.projects.get(UNASSIGNED_PROJECT)
        return cls(store, view_of(store, project, store.checkouts.find(str(repo.root)) or 0))

    def close(self) -> None:
        self.store.close()

    def living(self) -> list[Memory]:
        """The candidate and active memories of this project, with the global and unassigned ones."""
        return [memory for page in self.store.memories.pages(self._living_keys()) for memory in page]

    def active_mentioning(self, phrases: Collection[str]) -> list[Memory]:
        """At least the active memories that hold one of these phrases, found through the index."""
        keys = self.store.memories.living_among(
            self.view, self.store.search.mentioning(phrases) - self._shared - self._deleted
        )
        return [memory for memory in self.store.memories.get_many(keys) if not memory.tracked]

    def active_watching(self) -> list[Memory]:
        shared = self._shared
        return [one for one in self.store.memories.watching(self.view.project_id) if one.key not in shared]

    def opinions(self, memory_ids: Collection[str] | None = None) -> list[Opinion]:
        return OpinionRows(self.store.db).of(self.view.project_id, memory_ids)

    def standing_findings(self, settings: Settings) -> list[Finding]:
        """Ended leases, contradictions, duplicates and the rest that follows from the store alone."""
        # Imported late: a staged audit has no use for it.
        from curator.findings.open import standing_findings

        at = now()
        concerned = self.store.memories.living_among(self.view, standing_keys(self.store.db, self.view, at))
        findings, shared = [], self._shared
        for page in self.store.memories.pages(concerned):
            by_key = {memory.key: memory for memory in page}
            standing = standing_findings(self.store, self.view, page, at)
            findings += [
                finding
                for key, finding in standing
                # A shared memory's lease is read from its file.
                if finding.is_open(by_key[key])
                and not (key in shared and finding.rule == StoreRule.LEASE_ENDED)
            ]
        return findings + self._duplicates()

    def with_answers(self, findings: list[Finding]) -> list[Finding]:
        """Apply what the person has said of the secrets in this project's tracked files."""
        if not any(finding.fingerprint for finding in findings):
            return findings
        answered = self.store.memories.with_answers_on_secrets()
        return with_answers(findings, (one for one in answered if one.project_id == self.view.project_id))

    @property
    def _deleted(self) -> set[int]:
        return set(self.store.db.column(DELETED_KEYS))

    def _living_keys(self) -> list[int]:
        left_out = self._shared | self._deleted
        return [
            key for key in self.store.memories.keys(self.view, LIVING, tracked=False) if key not in left_out
        ]

    @property
    def _shared(self) -> set[int]:
        return keys_stated_by_files(self.store.db)

    def _duplicates(self) -> list[Finding]:
        """One finding for each cluster."""
        findings = []
        # A replacement that apply wrote into a tracked file is no duplicate of the entry that it became.
        written = {
            one.successor_key for one in ApplyJournal(self.store.db).of_view(self.view) if one.tracked_file
        }
        for key, other, size in self.store.memories.living_clusters(self.view):
            if key in written and size == 2:
                continue
            memory = self.store.memories.get(key)
            findings.append(
                Finding(
                    rule="duplicate",
                    severity=Severity.WARNING,
                    concern=Concern.NOTICE,
                    message=f"{count(size - 1, 'other memory', 'other memories')} with the same meaning",
                    file=memory.file,
                    line=memory.line,
                    memory=memory.id,
                    excerpt=memory.content.partition("\n")[0],
                    other=self.store.memories.get(other).id,
                )
            )
        return findings
