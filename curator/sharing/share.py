"""Sharing memories with a team through git: what goes out, what comes in, and on whose word."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from curator.errors import RefusedError
from curator.ingest.outside_changes import sync_shared as sync_shared
from curator.model.finding import Finding
from curator.model.memory import Memory
from curator.sources.shared.folder import SharedFolder
from curator.store.shared import SharedRows
from curator.store.trust import record_trust
from curator.text.file_changes import FileWrite, StagedFiles
from curator.workspace import Workspace

if TYPE_CHECKING:
    from curator.sharing.writer import Rationale, SharedFileWriter
    from curator.sources.shared.files import SharedFile


def set_trust(workspace: Workspace, trusted: bool) -> list[Finding]:
    """Let committed shared memories count as approved; or make candidates of those that only did so."""
    with workspace.store.transaction():
        record_trust(workspace.store, workspace.project.id, workspace.repo, trusted)
    workspace.reload()
    return sync_shared(workspace)


def shared_memories(workspace: Workspace) -> list[Memory]:
    """The stored memories that have a shared file on any branch seen so far."""
    rows = SharedRows(workspace.store.db, workspace.project.id).by_id().values()
    return workspace.store.memories.get_many(sorted({row.memory_key for row in rows if row.memory_key}))


def share(workspace: Workspace, keys: Sequence[int], rationale: "Rationale | None" = None) -> list[str]:
    """Write approved memories to the shared folder, all or none, and return their files."""
    writer = _writer(workspace)
    memories = workspace.store.memories.get_many(list(dict.fromkeys(keys)))
    for memory in memories:
        if obstacle := writer.obstacle(memory, rationale):
            raise RefusedError(f"{memory.id} cannot be shared: {obstacle.cause}", obstacle.remedy)
    paths = [writer.publish(memory, rationale) for memory in memories]
    sync_shared(workspace)
    return paths


def unexplained(workspace: Workspace, paths: Sequence[str]) -> list[str]:
    """Return those of these shared files that do not say why their memory holds."""
    files = SharedFolder(workspace.repo).shared.files.values()
    return [file.path for file in files if file.path in paths and not file.why]


def shared_file_of(workspace: Workspace, memory: Memory) -> "SharedFile | None":
    """Return the memory's file in this checkout, which has its reasons and sources."""
    rows = SharedRows(workspace.store.db, workspace.project.id).by_id().values()
    files = (
        SharedFolder(workspace.repo).shared.files.get(row.id) for row in rows if row.memory_key == memory.key
    )
    return next(filter(None, files), None)


def pending_tombstones(workspace: Workspace) -> list[Memory]:
    """The memories whose shared file does not yet tell of a burial, a supersession, a restore or an edit."""
    return _writer(workspace, insist=False).pending() if SharedFolder(workspace.repo).exists() else []


def write_tombstones(workspace: Workspace, memories: Sequence[Memory]) -> None:
    """Bring these memories' files into line, and share the successors that may be shared."""
    if memories:
        _settle(_writer(workspace), memories)
        sync_shared(workspace)


def tombstone_changes(workspace: Workspace, memories: Sequence[Memory]) -> list[FileWrite]:
    """Return what `write_tombstones` would do to the shared files, without doing it."""
    staged = StagedFiles()
    _settle(_writer(workspace, staged), memories)
    return staged.changes


def _settle(writer: "SharedFileWriter", memories: Sequence[Memory]) -> None:
    chosen = {memory.key for memory in memories}
    for memory in writer.pending():
        if memory.key in chosen:
            writer.settle(memory)


def _writer(
    workspace: Workspace, staged: StagedFiles | None = None, *, insist: bool = True
) -> "SharedFileWriter":
    from curator.sharing.writer import SharedFileWriter  # Imported late: most commands share nothing.

    sync_shared(workspace, insist=insist)
    return SharedFileWriter(workspace, staged)
