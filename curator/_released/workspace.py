"""Adapts the released `Workspace`, which took in the inbox by itself."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

from curator import workspace
from curator.ingest.outside_changes import take_inbox
from curator.model.history import Action, Via
from curator.store.batch import Batch


class Workspace(workspace.Workspace):
    @classmethod
    def open(cls, folder: Path | None = None, db: Path | None = None, via: Via = Via.CLI) -> Self:
        opened = super().open(folder, db, via)
        opened.take_inbox()
        return opened

    def take_inbox(self) -> None:
        take_inbox(self)

    def observation(self, action: Action, reason: str | None = None) -> AbstractContextManager[Batch]:
        return self.system_batch(action, reason)
