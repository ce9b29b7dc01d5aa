"""Takes what was mined into the store: new candidates, evidence for old ones, and undone prompts."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from curator.ingest.intake import Intake, retract
from curator.ingest.mining.reuse import ReuseFinder
from curator.ingest.renewal import Renewer
from curator.model.entry import Entry
from curator.model.memory import Confidence, Memory, Role, Status, text_hash
from curator.repo.history import known_commit
from curator.repo.reflog import BranchHistory
from curator.store.batch import Batch
from curator.store.mentions import Mentions
from curator.transcripts.folders import ProjectFolders, checkout_of
from curator.transcripts.mining_result import MinedText, MiningResult
from curator.workspace import Workspace

_CONFIDENCES = (Confidence.LOW, Confidence.MEDIUM, Confidence.HIGH)


class MinedIntake:
    def __init__(self, workspace: Workspace, folders: ProjectFolders) -> None:
        self.workspace = workspace
        self.store = workspace.store
        self.folders = folders
        self._mentions = Mentions(workspace.store.db, workspace.view)
        self._intake = Intake(workspace)
        self._renewer = Renewer(workspace)
        self._reuse = ReuseFinder(workspace, self._renewer)
        self._is_mirrored = False
        self._commits: dict[str, str | None] = {}

    def prepare(self, harvests: Sequence[MiningResult]) -> None:
        """Tracked instruction files are mirrored first, so that a write to one texts its entry."""
        if self._is_mirrored or not any(harvest.written_to_file for harvest in harvests):
            return
        # Imported late: few scans meet such a write.
        from curator.findings.full import instruction_files
        from curator.ingest.instructions import mirror_instructions

        mirror_instructions(self.workspace, instruction_files(self.workspace.repo, self.workspace.settings))
        self._is_mirrored = True

    def take(self, batch: Batch, harvest: MiningResult, *, is_named: bool) -> tuple[int, int]:
        """Return how many quotes were kept, and how many of them made a new memory."""
        if harvest.undone:
            retract(self.workspace, harvest.undone)
        texts = [*harvest.said, *harvest.procedures, *harvest.saved_by_tool]
        if not texts and not harvest.written_to_file:
            return 0, 0
        # They are known by event and not by text, since the person may have reworded the memory since.
        known = self._mentions.known_events([mined.evidence.event for mined in texts])
        texts = [mined for mined in texts if mined.evidence.event not in known]
        new = sum(self._propose(batch, mined, is_named) for mined in texts)
        return len(texts) + sum(map(self._link, harvest.written_to_file)), new

    def renew(self, batch: Batch, harvests: Sequence[MiningResult]) -> None:
        self._reuse.report(batch, harvests)

    def _propose(self, batch: Batch, mined: MinedText, is_named: bool) -> bool:
        """Store a mined text or add it as evidence, and tell whether it made a new memory."""
        elsewhere = self._other_checkout(mined) if is_named else None
        key = None if elsewhere else self.memory_saying(mined.text)
        if key is None:
            prepared = self._intake.draft(self.entry_for(mined, elsewhere), mined.evidence.client)
            ((key, is_new),) = self._intake.store(batch, [prepared])
            if is_new:
                self._intake.add_evidence(self.store.memories.get(key), mined.evidence)
                return True
        if mined.evidence.role is not Role.HUMAN:
            self._intake.add_evidence(self.store.memories.get(key), mined.evidence)
        elif self._renewer.reused(batch, key, mined.evidence.event, mined.evidence.at, mined.evidence):
            self._raise_confidence(batch, self.store.memories.get(key), mined)
        return False

    def _link(self, mined: MinedText) -> bool:
        """A file's entries come in by its own source. One that has been edited away since is not revived."""
        key = self.memory_saying(mined.text)
        return key is not None and self._intake.add_evidence(self.store.memories.get(key), mined.evidence)

    def memory_saying(self, text: str) -> int | None:
        """A capital and a full stop are ours, so a memory without them is the same one."""
        bare = text.rstrip(".。")
        spellings = (text, bare, bare[:1].lower() + bare[1:], text[:1].lower() + text[1:])
        hashes = list(map(text_hash, spellings))
        found = self._mentions.by_text(hashes)
        return next((found[digest] for digest in hashes if digest in found), None)

    def _raise_confidence(self, batch: Batch, memory: Memory, mined: MinedText) -> None:
        """Raise it by one step for each further session in which the person said it."""
        if memory.status is not Status.CANDIDATE or memory.confidence is Confidence.HIGH:
            return
        quotes = self.store.evidence.of([memory.key])[memory.key]
        sessions = {quote.session for quote in quotes if quote.role is Role.HUMAN}
        further_sessions = max(len(sessions) - 1, 0)
        earned = _CONFIDENCES.index(mined.confidence) + further_sessions
        step = max(earned, _CONFIDENCES.index(memory.confidence))
        batch.change(memory, confidence=_CONFIDENCES[min(step, len(_CONFIDENCES) - 1)])

    def _other_checkout(self, mined: MinedText) -> Path | None:
        """A named transcript counts for this repository, unless it ran in another one on this machine."""
        folder = mined.setting.folder
        if not folder or self.folders.ran(mined.setting) or not os.path.isdir(folder):  # noqa: PTH112 - Never raises.
            return None
        return checkout_of(Path(folder))

    def entry_for(self, mined: MinedText, elsewhere: Path | None = None) -> Entry:
        setting, at = mined.setting, mined.evidence.at
        branch = None if setting.branch == "HEAD" else setting.branch
        if not branch and at and self._ran_in_this_checkout(setting.folder):
            branch = self._branches.branch_at(at)
        return Entry(
            key=mined.evidence.event,
            content=mined.text,
            type=mined.type,
            confidence=mined.confidence,
            project=str(elsewhere or self.workspace.repo.root),
            branch=branch,
            revision=setting.commit if elsewhere else self._full_id(setting.commit),
            created_at=at and min(at, self.workspace.now()),
        )

    def _ran_in_this_checkout(self, folder: str | None) -> bool:
        return folder is None or Path(folder).is_relative_to(self.workspace.repo.root)

    def _full_id(self, commit: str | None) -> str | None:
        """Return None for a commit that this clone lacks, as after a rebase. The revision is then inferred."""
        if not commit:
            return None
        if commit not in self._commits:
            self._commits[commit] = known_commit(self.workspace.repo, commit)
        return self._commits[commit]

    @cached_property
    def _branches(self) -> BranchHistory:
        return BranchHistory(self.workspace.repo)
