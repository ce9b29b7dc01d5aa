"""Serving: the store brought up to date with one checkout, and each memory judged as it goes out."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from curator.clients import is_instruction_file
from curator.ingest.outside_changes import sync_shared, take_inbox
from curator.meaning import Meaning
from curator.model.finding import Concern, Finding, Severity
from curator.model.lifecycle import is_past_lease
from curator.model.memory import Attention, Memory
from curator.repo.state import State, file_stamp, read_state
from curator.rules_version import rules_version
from curator.serving.checking import ServingCheck, ServingChecks, with_new_paths
from curator.store.rules import StoreRule
from curator.store.serving import Servable
from curator.store.shared import SharedRows
from curator.workspace import Workspace

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Item:
    memory: Memory
    checked: bool
    """What it names stands in the checkout. That says nothing of whether the statement is true."""
    cautions: tuple[str, ...]
    withheld: str | None
    """Why the agent must not be given it."""
    is_reworded: bool = False
    """A path that it cites has moved, and `memory` has the new one, unlike the store."""


class Serving:
    """One look at the checkout. Only what is asked for is audited, so a large store costs no more."""

    def __init__(self, workspace: Workspace, state: State | None = None) -> None:
        self.workspace = workspace
        self.state = state or read_state(workspace.repo)
        self.problems: list[Finding] = []
        self._checks = ServingChecks(workspace.repo, workspace.settings, self.state.fingerprint)
        self.catch_up()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._checks.close()

    def catch_up(self) -> None:
        take_inbox(self.workspace)
        self.problems = sync_shared(self.workspace)
        self._synced_at = self.workspace.store.log.last_id()
        self._mirror_instructions()

    def undisturbed(self, read: Callable[[], T]) -> T:
        """Return what `read` gives while the store's shared memories are this checkout's.

        Worktrees have one store, so an agent in another may have made them follow its files since `catch_up`.
        """
        store = self.workspace.store
        result = read()
        if not SharedRows(store.db, self.workspace.project.id).have_followed_since(self._synced_at):
            return result
        with store.transaction():
            self.catch_up()
            return read()

    @property
    def servable(self) -> Servable:
        workspace = self.workspace
        return Servable(workspace.store.db, workspace.view, workspace.settings.policy, workspace.now())

    def matches(self, text: str, limit: int, meaning: Meaning | None) -> dict[int, float]:
        """Return the score of the servable memories that best fit a text, the best first."""
        if meaning and text.strip():
            return meaning.closest(text, self.servable.keys(), limit)
        return self.servable.best_matches(text, limit)

    def items(self, keys: Sequence[int]) -> list[Item]:
        """For keys that `servable` gave. One that has had a verdict since is left out."""
        policy, at = self.workspace.settings.policy, self.workspace.now()
        stored = self.workspace.store.memories.get_many(keys)
        memories = [memory for memory in stored if policy.is_authority(memory, at, in_conflict=False)]
        rivals = self.servable.rivals(keys)
        checks = self._checks.of(memories)
        return [self._item(one, check, rivals[one.key]) for one, check in zip(memories, checks, strict=True)]

    def _item(self, memory: Memory, check: ServingCheck, rivals: list[str]) -> Item:
        served, moves = with_new_paths(memory, check.objections)
        objections = [one for one in check.objections if one not in moves]
        fatal = next((one for one in objections if one.is_proven or one.concern == Concern.RISK), None)
        cautions = [f"in doubt: {one.describe(memory)}" for one in objections[:1]]
        cautions += [f"approved as `{one.ref_in(memory)}`, which has moved" for one in moves[:1]]
        open_rivals = [rival for rival in rivals if _contradiction(rival).is_open(memory)]
        if open_rivals:
            cautions.append(f"contradicts {open_rivals[0]}")
        if is_past_lease(memory, self.workspace.now()):
            cautions.append("due for review")
        if memory.attention is Attention.REPORTED:
            cautions.append("reported as wrong")
        checked = check.confirmed and not any(one.concern == Concern.CONFLICT for one in objections)
        return Item(served, checked, tuple(cautions), fatal.describe(memory) if fatal else None, bool(moves))

    def _mirror_instructions(self) -> None:
        """Tracked entries are served as this checkout has them, whether or not a refresh has run."""
        workspace, db = self.workspace, self.workspace.store.db
        name, root = f"mirrored:{workspace.view.checkout_id}", workspace.repo.root
        # An instruction file can link to, or import, any other Markdown file.
        edited = [path for path in self.state.changed if path.endswith(".md") or is_instruction_file(path)]
        place = (
            self.state.head,
            [(path, file_stamp(root / path)) for path in edited],
            workspace.settings.exclude,
        )
        earlier = (db.get_meta(name) or "").split()
        if self._stamp(place) in earlier:
            return
        files = self._checks.checker.files
        texts = files.texts(files.paths)
        if self._stamp((texts, edited)) not in earlier:  # Most commits leave them alone.
            from curator.ingest.instructions import mirror_instructions

            mirror_instructions(workspace, texts)
        db.set_meta(name, f"{self._stamp(place)} {self._stamp((texts, edited))}")

    def _stamp(self, facts: object) -> str:
        """Also of what is mirrored, which a refresh on another branch may have changed."""
        digest = hashlib.sha256(ascii((rules_version(), facts, self.servable.checked_out_entries())).encode())
        return digest.hexdigest()[:16]


def _contradiction(other_id: str) -> Finding:
    return Finding(
        rule=StoreRule.CONTRADICTION,
        severity=Severity.WARNING,
        concern=Concern.CONTRADICTION,
        message="",
        other=other_id,
    )
