"""Writing shared files: a memory, its successor, or its tombstone."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from curator.ingest.shared_files import is_own_verdict
from curator.model.memory import GRAVE, Attention, Memory, Status, text_hash
from curator.sources.shared.files import SharedFile, parse_shared, path_for, render_shared
from curator.sources.shared.folder import SharedFolder
from curator.store.project_identity import is_path
from curator.store.shared import SharedRows
from curator.text.file_changes import FileChange, StagedFiles
from curator.workspace import Workspace

_RANDOM_ID = re.compile(r"[0-9a-f][0-9a-f-]{15,63}")
_HOME_PATH = re.compile(r"(?<![\w.~/-])(?:/(?:home|Users)/|[A-Za-z]:[\\/]+Users[\\/]+)[\w.-]+")


class Obstacle(NamedTuple):
    cause: str
    remedy: str


class SharedFileWriter:
    """Works on a folder that has just been taken into the store."""

    def __init__(self, workspace: Workspace, staged: StagedFiles | None = None) -> None:
        """With `staged`, the files are changed there and not on the disk."""
        self.workspace = workspace
        self._staged = staged
        self.memories = workspace.store.memories
        self.folder = SharedFolder(workspace.repo)
        self._files = dict(self.folder.shared.files)
        self._rows = SharedRows(workspace.store.db, workspace.project.id).by_id()
        self._ids: dict[int, list[str]] = defaultdict(list)
        for row in self._rows.values():
            if row.memory_key:
                self._ids[row.memory_key].append(row.id)

    def obstacle(self, memory: Memory) -> Obstacle | None:
        if memory.tracked:
            return Obstacle(f"it stands in {memory.file}", "That file travels by git already.")
        if memory.is_global:
            return Obstacle(
                "it is personal", f"Move it here with `memcurate edit {memory.id} --project this`."
            )
        if memory.status is not Status.ACTIVE:
            return Obstacle(f"its status is {memory.status}", "Only approved memories are shared.")
        if memory.project_id != self.workspace.project.id:
            return Obstacle(f"it belongs to {memory.project}", "Share it from that repository.")
        if place := local_path_in(memory.content, self.workspace.repo.root):
            return Obstacle(f"it names {place}, a path on this machine", "Supersede it with a relative path.")
        file = self._file_for(memory)
        if problems := parse_shared({file.path: render_shared(file)}).findings:
            return Obstacle("its file could not be read back", f"{problems[0].message}.")
        return None

    def publish(self, memory: Memory) -> str:
        file = self._file_for(memory)
        self._write(file)
        own_ids = {file.memory.id, *self._ids[memory.key]}
        for other in list(self._files.values()):
            if not own_ids.isdisjoint(other.supersedes):
                self._write(replace(other, supersedes=tuple(sorted(set(other.supersedes) - own_ids))))
        self._ids[memory.key] = self._ids[memory.key] or [file.memory.id]
        return file.path

    def pending(self) -> list[Memory]:
        return [memory for memory in self.memories.get_many(list(self._ids)) if self._is_out_of_line(memory)]

    def settle(self, memory: Memory) -> None:
        if memory.status is Status.ACTIVE:
            self.publish(memory)
            return
        # The successor goes first, so that a crash between the two leaves this memory still pending.
        if (successor := self._last_successor(memory)) and not self.obstacle(successor):
            self.publish(successor)
        for file in self._files_of(memory):
            self._write(replace(file, memory=replace(file.memory, status=memory.status)))

    def _is_out_of_line(self, memory: Memory) -> bool:
        files = self._files_of(memory)
        if memory.status in (Status.BURIED, Status.SUPERSEDED):
            if memory.stays_in_origin:
                return False
            return any(not file.is_tombstone for file in files) and is_own_verdict(self.workspace, memory)
        successors = self.folder.shared.successors
        is_dead_there = any(file.is_tombstone or file.memory.id in successors for file in files)
        return is_dead_there and self._was_restored(memory) and not self.obstacle(memory)

    def _was_restored(self, memory: Memory) -> bool:
        change = self.workspace.store.log.status_changes([memory.key])[memory.key]
        return (
            memory.attention is not Attention.REPORTED
            and (change.before or {}).get("status") in GRAVE
            and is_own_verdict(self.workspace, memory)
        )

    def _files_of(self, memory: Memory) -> list[SharedFile]:
        return [self._files[shared_id] for shared_id in self._ids[memory.key] if shared_id in self._files]

    def _last_successor(self, memory: Memory) -> Memory | None:
        successors = self.memories.successors(self.workspace.view, memory.superseded_by)
        return successors[-1] if successors else None

    def _file_for(self, memory: Memory) -> SharedFile:
        shared_id, root = self._shared_id(memory), self.workspace.repo.root

        def portable(labels: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(label for label in labels if not is_path(label) and not local_path_in(label, root))

        stated = replace(
            memory,
            id=shared_id,
            title=None if local_path_in(memory.title or "", root) else memory.title,
            source=portable_source(memory),
            scope=next(iter(portable((memory.scope or "",))), None) or None,
            tags=portable(memory.tags),
            paths=portable(memory.paths),
            review_when=portable(memory.review_when),
        )
        earlier = self._files.get(shared_id)
        supersedes = {*self._replaced_by(memory), *(earlier.supersedes if earlier else ())}
        return SharedFile(
            earlier.path if earlier else path_for(shared_id), stated, 1, tuple(sorted(supersedes))
        )

    def _shared_id(self, memory: Memory) -> str:
        """Another program's id, such as `7`, could be a teammate's for something else."""
        if known := [file.memory.id for file in self._files_of(memory)] or self._ids[memory.key]:
            return known[0]
        return memory.id if _RANDOM_ID.fullmatch(memory.id) else text_hash(f"{memory.id} {memory.content}")

    def _replaced_by(self, memory: Memory) -> list[str]:
        """What it superseded, and through any wording that was never shared, what that superseded."""
        ids, seen, waiting = [], {memory.key}, [memory]
        while waiting:
            for old in self.memories.predecessors(waiting.pop()):
                if old.key not in seen and old.project_id == memory.project_id:
                    seen.add(old.key)
                    ids += self._ids[old.key] or [self._shared_id(old)]
                    waiting += [] if self._ids[old.key] else [old]
        return ids

    def _write(self, file: SharedFile) -> None:
        shared_id = file.memory.id
        earlier, row = self._files.get(shared_id), self._rows.get(shared_id)
        if earlier and render_shared(replace(file, edition=earlier.edition)) == render_shared(earlier):
            return
        edition = max(earlier.edition + 1 if earlier else 1, row.edition if row else 1)
        self._files[shared_id] = replace(file, edition=edition)
        if self._staged is None:
            self.folder.write(self._files[shared_id])
        else:
            path, data = self.workspace.repo.root / file.path, self.folder.encoded(self._files[shared_id])
            self._staged.stage(FileChange(path, self._staged.read(path), data))


def local_path_in(text: str, root: Path) -> str | None:
    """The first path in a text that means something only on this machine."""
    for folder in root, Path.home():
        if len(folder.parts) > 2 and re.search(rf"(?<![\w.]){re.escape(str(folder))}(?![\w-])", text):
            return str(folder)
    found = _HOME_PATH.search(text)
    return found.group() if found else None


def portable_source(memory: Memory) -> str | None:
    """Its source, without the folders or the server that it may name."""
    source = memory.source or ""
    if "://" in source:
        return "server"
    return PureWindowsPath(source).name if is_path(source) or source.startswith("~") else memory.source
