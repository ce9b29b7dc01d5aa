"""Works out what a checkout says of each shared id. It needs nothing from the store but what this person wrote."""

from collections.abc import Mapping
from typing import NamedTuple

from curator.model.memory import text_hash
from curator.sources.shared.files import Shared, SharedFile, render_shared
from curator.sources.shared.folder import SharedFolder
from curator.sources.shared.history import retired_on_default
from curator.store.shared import SharedRow, Standing


class Holds(NamedTuple):
    """The checkout has the memory's file, and nothing retires it."""

    file: SharedFile
    is_committed: bool
    is_binding: bool
    """The file counts as an approval."""


class Retired(NamedTuple):
    """A tombstone or a successor retires the memory."""

    id: str
    standing: Standing
    shared: Shared
    """This state of the folder says so."""
    tip: str
    """The history of this commit shows who did it."""

    @property
    def successor(self) -> str | None:
        file = self.shared.successors.get(self.id)
        return file.memory.id if file else None

    @property
    def path(self) -> str:
        return (self.shared.successors.get(self.id) or self.shared.files[self.id]).path


def digest_of(file: SharedFile) -> str:
    return text_hash(render_shared(file))


def read_states(
    folder: SharedFolder, rows: Mapping[str, SharedRow], *, is_trusted: bool
) -> tuple[list[Holds], list[Retired]]:
    """An id that is in neither list is absent from this checkout."""
    on_disk, at_head = folder.shared, folder.at_head
    retired_at_head, living_at_head = at_head.retired, at_head.living
    retired = {}
    for shared_id in on_disk.retired:
        standing = Standing.RETIRED_ON_BRANCH if shared_id in retired_at_head else Standing.RETIRED_ON_DISK
        retired[shared_id] = Retired(shared_id, standing, on_disk, "HEAD")
    # A file that cannot be read, as in the middle of a merge, says what it said when it was committed.
    broken = {finding.file for finding in on_disk.findings}
    files = {shared_id: file for shared_id, file in living_at_head.items() if file.path in broken}
    holding, own_work = {}, set()
    for shared_id, file in (files | on_disk.living).items():
        committed = living_at_head.get(shared_id)
        if committed and committed.says_the_same_as(file):
            holding[shared_id] = Holds(file, is_committed=True, is_binding=is_trusted)
        elif shared_id in rows and rows[shared_id].digest == digest_of(file):
            holding[shared_id] = Holds(file, is_committed=False, is_binding=is_trusted)
            own_work.add(shared_id)
        elif committed and committed.memory.content == file.memory.content:
            holding[shared_id] = Holds(committed, is_committed=True, is_binding=is_trusted)
        else:  # Anything on this machine may have written it, an agent too.
            holding[shared_id] = Holds(file, is_committed=False, is_binding=False)
    for shared_id, (tip, shared) in retired_on_default(folder.repo).items():
        if shared_id not in own_work:
            retired[shared_id] = Retired(shared_id, Standing.RETIRED_ON_DEFAULT, shared, tip)
    return (
        [holding[shared_id] for shared_id in sorted(holding.keys() - retired.keys())],
        [retired[shared_id] for shared_id in sorted(retired)],
    )
