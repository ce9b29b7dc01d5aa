"""Which memories an export holds."""

from dataclasses import dataclass
from functools import cached_property

from curator.ingest.outside_changes import sync_shared
from curator.model.memory import Memory, MemoryType, Status
from curator.serving.items import Serving
from curator.sharing.writer import local_path_in
from curator.workspace import Workspace

_TYPE_ORDER = (
    *(MemoryType.CONSTRAINT, MemoryType.DECISION, MemoryType.PREFERENCE, MemoryType.PROCEDURE),
    *(MemoryType.BUG, MemoryType.FACT, MemoryType.SUMMARY, MemoryType.OBSERVATION),
)


@dataclass
class Selection:
    """Entries of tracked files are never among them: those are in the repository already."""

    workspace: Workspace
    personal: bool
    """Whether agents' files may hold global memories and local paths, although they may get committed."""
    withheld: int = 0
    private: int = 0
    served: list[int] | None = None
    """The keys of the authorities that were asked for; None in an export that is not for agents."""

    def authorities(self, kind: MemoryType | None = None) -> list[Memory]:
        """What agents may rely on right now: the pinned, then by type, oldest first so that diffs stay small."""
        with Serving(self.workspace) as serving:
            stored = (one for one in serving.servable.outlines() if not one.tracked)
            items = serving.items([one.key for one in stored if kind in (None, one.type)])
        sound = [item.memory for item in items if not (item.withheld or item.is_reworded)]
        chosen = [memory for memory in sound if self.admits(memory)]
        self.withheld, self.private = len(items) - len(sound), len(sound) - len(chosen)
        self.served = [memory.key for memory in chosen]
        return sorted(chosen, key=lambda one: (not one.pinned, _TYPE_ORDER.index(one.type), one.key))

    @cached_property
    def everything(self) -> list[Memory]:
        """All that this project sees, whatever its status."""
        sync_shared(self.workspace)
        memories = self.workspace.store.memories
        keys = sorted(memories.keys(self.workspace.view, list(Status), tracked=False))
        return [one for page in memories.pages(keys) for one in page if not (one.purged or one.withdrawn)]

    def admits(self, memory: Memory) -> bool:
        text = f"{memory.title or ''}\n{memory.content}"
        return self.personal or not (memory.is_global or local_path_in(text, self.workspace.repo.root))
