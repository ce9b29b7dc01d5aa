"""Finds the stored memory that each shared file stands for."""

from collections.abc import Callable, Mapping, Sequence

from curator.ingest.own_changes import came_from_a_file, is_own_burial
from curator.ingest.shared_states import Holds
from curator.model.memory import LIVING, Memory, text_hash
from curator.sources.shared.files import SharedFile
from curator.store.shared import SharedRow, SharedRows, Standing
from curator.workspace import Workspace


class MemoryMatcher:
    """Files with the same text are one memory, and so are a file and a memory that the person had already."""

    def __init__(self, workspace: Workspace, rows: Mapping[str, SharedRow]) -> None:
        self._workspace = workspace
        self._memories = workspace.store.memories
        self._rows = rows
        self._matched: dict[str, Memory] = {}
        self._taken: set[int] = set()

    def match(
        self, holding: Sequence[Holds], create: Callable[[SharedFile], Memory]
    ) -> list[tuple[Memory, list[Holds]]]:
        """Return each memory with its files. The first of them speaks for it, the same one in every clone."""
        by_text: dict[str, list[Holds]] = {}
        for state in sorted(holding, key=lambda one: not one.is_binding):
            memory = self.memory_of(state.file.memory.id)
            is_buried = memory is not None and is_own_burial(self._workspace, memory)
            # A burial holds for its id whatever the text becomes, and must not spread to that text.
            group = f"buried {state.file.memory.id}" if is_buried else text_hash(state.file.memory.content)
            by_text.setdefault(group, []).append(state)
        twins = self._memories.by_text(list(by_text))
        found: dict[str, Memory] = {}
        for digest, states in by_text.items():
            if memory := self._own_memory(states, twins.get((self._workspace.project.id, digest))):
                found[digest] = memory
                self._taken.add(memory.key)
        for digest, states in by_text.items():
            if digest not in found:
                twin = self._living_twin(twins.get((self._workspace.project.id, digest)))
                found[digest] = twin or create(states[0].file)
                self._taken.add(found[digest].key)
            self._matched |= {state.file.memory.id: found[digest] for state in states}
        return [(found[digest], states) for digest, states in by_text.items()]

    def memory_of(self, shared_id: str) -> Memory | None:
        """Look in this project only, since a repository has no say over the memories of any other."""
        if shared_id in self._matched:
            return self._matched[shared_id]
        return self.linked(shared_id) or self._holder(shared_id)

    def is_taken(self, memory: Memory) -> bool:
        """Tell whether a file that holds stands for this memory."""
        return memory.key in self._taken

    def row_for(self, shared_id: str, memory: Memory | None) -> SharedRow:
        """Return what is recorded of the id. What was recorded of it with another memory does not carry over."""
        key = memory.key if memory else None
        row = self._rows.get(shared_id) or SharedRow(shared_id, None)
        if key is not None and row.memory_key != key:
            return row._replace(memory_key=key, standing=Standing.ABSENT, details={})
        return row

    def _own_memory(self, states: Sequence[Holds], twin_key: int | None) -> Memory | None:
        """Return the person's burial of these files or their text, or else the memory that has one of their ids."""
        ids = [state.file.memory.id for state in states]
        known = [self.memory_of(ids[0]), *self._memories.get_many([twin_key] if twin_key else [])]
        for memory in known:
            if memory and is_own_burial(self._workspace, memory):
                return memory
        for shared_id in ids:
            linked = self.linked(shared_id)
            is_borrowed = linked and linked.id != shared_id and not self._was_made_for(shared_id, linked)
            for memory in self._holder(shared_id), None if is_borrowed else linked:
                if memory and not self.is_taken(memory):
                    return memory
        return None

    def _was_made_for(self, shared_id: str, memory: Memory) -> bool:
        """Tell whether the person shared it under that id, or it came from that file and needed another id."""
        if memory.id in self._rows:
            return False
        return bool(self._rows[shared_id].digest) or came_from_a_file(self._workspace, memory)

    def _living_twin(self, key: int | None) -> Memory | None:
        twins = self._memories.get_many([key] if key else [])
        unshared = (one for one in twins if one.id not in self._rows and not self.is_taken(one))
        return next((one for one in unshared if one.status in LIVING), None)

    def linked(self, shared_id: str) -> Memory | None:
        """Return the memory that the id stood for when a checkout was last read."""
        row = self._rows.get(shared_id)
        return self._in_project(self._memories.get_many([row.memory_key] if row and row.memory_key else []))

    def _holder(self, shared_id: str) -> Memory | None:
        workspace = self._workspace
        return self._in_project(SharedRows(workspace.store.db, workspace.project.id).holders_of(shared_id))

    def _in_project(self, memories: Sequence[Memory]) -> Memory | None:
        project_id = self._workspace.project.id
        return next((one for one in memories if one.project_id == project_id and not one.tracked), None)
