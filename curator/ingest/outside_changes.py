"""Notices what reached the store's inbox or the shared folder from outside, and takes it in.

Nearly every command asks, and nearly always nothing has changed. So the code that takes changes in is imported late.
"""

from pathlib import Path

from curator.model.finding import Finding
from curator.model.history import Via
from curator.sources.shared.folder import SharedFolder
from curator.store.shared import SharedRows
from curator.workspace import Workspace


def open_workspace(folder: Path | None = None, db: Path | None = None, via: Via = Via.CLI) -> Workspace:
    """Open the repository and the store, and take in what other programs have proposed."""
    workspace = Workspace.open(folder, db, via)
    take_inbox(workspace)
    return workspace


def take_inbox(workspace: Workspace) -> None:
    """Take in the rows that other programs wrote. A process that stays open calls this before it reads."""
    if workspace.store.inbox.needs_work():
        from curator.ingest.inbox import empty_inbox

        empty_inbox(workspace)


def sync_shared(workspace: Workspace, *, insist: bool = False) -> list[Finding]:
    """Make the shared memories follow this checkout, and return a finding for each file that is broken.

    Unless it must `insist`, an app gives way to one in another worktree, or the two would take turns for ever.
    """
    folder = SharedFolder(workspace.repo)
    rows = SharedRows(workspace.store.db, workspace.project.id)
    if not folder.exists() and not rows.exist():
        return []
    stamp = f"{folder.stamp()} {workspace.is_trusted()} {rows.last_verdict()}"
    is_app, checkout_id = workspace.via is Via.APP, workspace.view.checkout_id
    if stamp == rows.stamp or (is_app and not insist and stamp == rows.app_stamps().get(str(checkout_id))):
        return []
    from curator.ingest.shared_files import Sync

    with workspace.store.transaction():
        Sync(workspace, folder).run()
        # A folder with a broken file gets no stamp, so that each command reads it again and can report the file.
        rows.set_stamp(None if folder.shared.findings else stamp)
        rows.note_app(checkout_id, rows.stamp if is_app else None)
    return folder.shared.findings
