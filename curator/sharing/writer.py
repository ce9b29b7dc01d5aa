"""Writing shared files: a memory, its successor, or its tombstone."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from curator.ingest.own_changes import detail_hashes, is_own_burial, is_own_withdrawal, unwritten_details
from curator.ingest.shared_states import digest_of
from curator.model.memory import Memory, Status, text_hash
from curator.sources.shared.files import FORMAT, SharedFile, parse_shared, path_for, render_shared
from curator.sources.shared.folder import SharedFolder
from curator.sources.shared.history import FolderHistory
from curator.sources.shared.watched import reviewed_states
from curator.store.project_identity import is_path
from curator.store.shared import SharedRow, SharedRows, Standing
from curator.text.display import one_line
from curator.text.file_changes import FileWrite, StagedFiles
from curator.text.redaction import redact
from curator.workspace import Workspace

_RANDOM_ID = re.compile(r"[0-9a-f][0-9a-f-]{15,63}")
_HOME_PATH = re.compile(r"(?<![\w.~/-])(?:/(?:home|Users)/|[A-Za-z]:[\\/]+Users[\\/]+)[\w.-]+")


class Obstacle(NamedTuple):
    cause: str
    remedy: str


@dataclass(frozen=True, slots=True)
class Rationale:
    """This is what a person adds to a shared file for its reviewers. What is None stays as the file has it."""

    title: str | None = None
    why: str | None = None
    links: tuple[str, ...] | None = None

    def added_to(self, file: SharedFile) -> SharedFile:
        if self.title is not None:
            file = replace(file, memory=replace(file.memory, title=redact(one_line(self.title)) or None))
        if self.why is not None:
            file = replace(file, why=redact(self.why.strip()) or None)
        if self.links is not None:
            file = replace(file, links=tuple(redact(one_line(one)) for one in self.links if one.strip()))
        return file


class SharedFileWriter:
    """Works on a folder that has just been taken into the store."""

    def __init__(self, workspace: Workspace, staged: StagedFiles | None = None) -> None:
        """With `staged`, the files are changed there and not on the disk."""
        self.workspace = workspace
        self._staged = staged
        self.memories = workspace.store.memories
        self.folder = SharedFolder(workspace.repo)
        self._files = dict(self.folder.shared.files)
        self._records = SharedRows(workspace.store.db, workspace.project.id)
        self._rows = self._records.by_id()
        self._ids: dict[int, list[str]] = defaultdict(list)
        for row in self._rows.values():
            if row.memory_key:
                self._ids[row.memory_key].append(row.id)

    def obstacle(self, memory: Memory, rationale: Rationale | None = None) -> Obstacle | None:
        if memory.tracked:
            return Obstacle(f"it stands in {memory.file}", "That file travels by git already.")
        if memory.is_global:
            return Obstacle(
                "it is personal", f"Move it here with `memcurate edit {memory.id} --project this`."
            )
        if memory.is_on_another_branch:
            return Obstacle("its file is on another branch", f"Run `memcurate restore {memory.id}` first.")
        if memory.status is not Status.ACTIVE:
            return Obstacle(f"its status is {memory.status}", "Only approved memories are shared.")
        if memory.project_id != self.workspace.project.id:
            return Obstacle(f"it belongs to {memory.project}", "Share it from that repository.")
        root = self.workspace.repo.root
        if place := local_path_in(memory.content, root):
            return Obstacle(f"it names {place}, a path on this machine", "Supersede it with a relative path.")
        rationale = rationale or Rationale()
        added = [rationale.title or "", rationale.why or "", *(rationale.links or ())]
        if place := local_path_in("\n".join(added), root):
            return Obstacle(f"what you add names {place}, a path on this machine", "Give a relative path.")
        file = rationale.added_to(SharedFile(path_for("new"), replace(memory, id="new"), format=FORMAT))
        if problems := parse_shared({file.path: render_shared(file)}).findings:
            return Obstacle("its file could not be read back", f"{problems[0].message}.")
        return None

    def publish(self, memory: Memory, rationale: Rationale | None = None) -> str:
        files = [self._file_for(memory, shared_id) for shared_id in self._shared_ids(memory)]
        own_ids = {*(file.memory.id for file in files), *self._ids[memory.key]}
        for file in files:
            self._write((rationale or Rationale()).added_to(file), memory)
        for other in list(self._files.values()):
            if not own_ids.isdisjoint(other.supersedes):
                self._write(replace(other, supersedes=tuple(sorted(set(other.supersedes) - own_ids))))
        self._ids[memory.key] = self._ids[memory.key] or [files[0].memory.id]
        return files[0].path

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
            self._write(replace(file, memory=replace(file.memory, status=memory.status)), memory)

    def _is_out_of_line(self, memory: Memory) -> bool:
        files = self._files_of(memory)
        rows = [self._rows[file.memory.id] for file in files]
        if memory.is_condemned or is_own_withdrawal(self.workspace, memory):
            successor = self._last_successor(memory)
            if successor and successor.is_on_another_branch:
                return False  # The supersession is written there.
            return any(
                not file.is_tombstone and row.standing is not Standing.RETIRED_ON_DEFAULT
                for file, row in zip(files, rows, strict=True)
            )
        if memory.status is not Status.ACTIVE or not rows:
            return False
        if all(row.standing.is_retired for row in rows):  # The person has restored it.
            is_changed = not self._retired_here.isdisjoint(row.id for row in rows)
        else:
            is_changed = any(
                row.standing is Standing.ACTIVE
                and unwritten_details(self.workspace, memory, row)
                and not file.is_tombstone
                and not self._file_for(memory, row.id).says_the_same_as(file)
                for file, row in zip(files, rows, strict=True)
            )
        return is_changed and not self.obstacle(memory)

    @cached_property
    def _retired_here(self) -> set[str]:
        return self.folder.shared.retired

    def _files_of(self, memory: Memory) -> list[SharedFile]:
        return [self._files[shared_id] for shared_id in self._ids[memory.key] if shared_id in self._files]

    def _last_successor(self, memory: Memory) -> Memory | None:
        successors = self.memories.successors(self.workspace.view, memory.superseded_by)
        return successors[-1] if successors else None

    def _file_for(self, memory: Memory, shared_id: str) -> SharedFile:
        """A file that is there gets only what the person has changed, so that a teammate's edit of it stays."""
        stated = replace(self._portable(memory), id=shared_id)
        earlier, row = self._files.get(shared_id), self._rows.get(shared_id)
        supersedes = tuple(sorted({*self._replaced_by(memory), *(earlier.supersedes if earlier else ())}))
        if earlier and row and not earlier.is_tombstone:
            changed = unwritten_details(self.workspace, memory, row)
            stated = replace(earlier.memory, **{name: getattr(stated, name) for name in changed})
        elif earlier:  # A restore brings back the reasons and sources that the tombstone replaced.
            earlier = FolderHistory(self.workspace.repo, "HEAD").last_living_file(earlier.path) or earlier
        file = replace(earlier or SharedFile(path_for(shared_id), stated), supersedes=supersedes)
        if not earlier or _review_of(stated) != _review_of(earlier.memory):
            file = replace(file, watched=reviewed_states(self.workspace.repo, stated))
        return replace(file, memory=stated)

    def _portable(self, memory: Memory) -> Memory:
        """Return the memory without the details that mean something only on this machine."""
        root = self.workspace.repo.root

        def portable(labels: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(label for label in labels if not is_path(label) and not local_path_in(label, root))

        return replace(
            memory,
            title=None if local_path_in(memory.title or "", root) else memory.title,
            source=portable_source(memory),
            scope=next(iter(portable((memory.scope or "",))), None) or None,
            tags=portable(memory.tags),
            paths=portable(memory.paths),
            review_when=portable(memory.review_when),
        )

    def _shared_ids(self, memory: Memory) -> list[str]:
        """Return the ids of the files to write. There are several if two people shared the same text."""
        files = self._files_of(memory)
        living = [file for file in files if file.memory.id not in self._retired_here]
        if known := [file.memory.id for file in living or files[:1]] or self._ids[memory.key][:1]:
            return known
        # Another program's id, such as `7`, could be a teammate's for something else.
        return [memory.id if _RANDOM_ID.fullmatch(memory.id) else text_hash(f"{memory.id} {memory.content}")]

    def _replaced_by(self, memory: Memory) -> list[str]:
        """What the person superseded with it, and through any wording that was never shared, what that superseded."""
        ids, seen, waiting = [], {memory.key}, [memory]
        while waiting:
            for old in self.memories.predecessors(waiting.pop()):
                is_ours = old.project_id == memory.project_id and is_own_burial(self.workspace, old)
                if old.key not in seen and is_ours:
                    seen.add(old.key)
                    ids += self._ids[old.key] or self._shared_ids(old)
                    waiting += [] if self._ids[old.key] else [old]
        return ids

    def _write(self, file: SharedFile, memory: Memory | None = None) -> None:
        """`memory` is the one whose state the file now has."""
        shared_id = file.memory.id
        earlier = self._files.get(shared_id)
        if earlier and earlier.says_the_same_as(file):
            return
        file = self._files[shared_id] = replace(file, format=FORMAT)
        if self._staged is not None:
            path = self.workspace.repo.root / file.path
            self._staged.stage(FileWrite(path, self._staged.read(path), self.folder.encoded(file)))
            return
        self.folder.write(file)
        if memory:
            self._record(file, memory)

    def _record(self, file: SharedFile, memory: Memory) -> None:
        """The person's changes are the file's from now on, and so follow the checkout."""
        shared_id = file.memory.id
        (as_read,) = parse_shared({file.path: render_shared(file)}).files.values()
        self._rows[shared_id] = self._rows.get(shared_id, SharedRow(shared_id, None))._replace(
            memory_key=memory.key,
            digest=digest_of(as_read),
            standing=Standing.RETIRED_ON_DISK if file.is_tombstone else Standing.ACTIVE,
            details=detail_hashes(self._portable(memory)),
        )
        with self.workspace.store.transaction():
            self._records.save(self._rows[shared_id])


def _review_of(memory: Memory) -> object:
    """This changes when a person approves the memory again, or changes what it watches."""
    return memory.approved_at, memory.revision, memory.review_when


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
