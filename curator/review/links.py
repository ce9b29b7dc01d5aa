"""Finds the links between the memories of a folder's topics, as the verdicts so far have left them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath

from curator.clients.file_kinds import is_document, is_index
from curator.model.memory import Memory
from curator.sources.files.topics import Link, Topic, dangling_links, link_name, links_in, topics_around
from curator.workspace import Workspace


@dataclass(frozen=True, slots=True)
class TopicLink:
    memory: Memory
    """This memory holds the link."""
    written: str
    link: Link | None
    """This is None where the memory only names the file, which no fix can turn into plain words."""

    @property
    def place(self) -> str:
        return f"{PurePath(self.memory.file or '').name}:{self.memory.line}"

    @property
    def is_index_line(self) -> bool:
        return (
            is_index(self.memory.file or "")
            and bool(self.link)
            and self.memory.content.startswith(self.written)
        )


def links_to(workspace: Workspace, project_id: int, files: Collection[str]) -> list[TopicLink]:
    """Return the links to these topics from the living memories of the other files in their folders."""
    found = []
    for folder in sorted({PurePath(file).parent for file in files}):
        topics = [Topic.read(workspace.repo.root / file) for file in files if PurePath(file).parent == folder]
        names = {name for topic in topics for name in topic.names}
        file_names = "|".join(re.escape(topic.path.name) for topic in topics)
        by_file_name = re.compile(rf"(?<![\w./-])(?:{file_names})")
        memories = workspace.store.memories
        beside = [one for one in memories.files(workspace.view, project_id) if PurePath(one).parent == folder]
        for memory in memories.in_files(workspace.view, project_id, set(beside) - set(files)):
            links = [one for one in links_in(memory.content) if link_name(one.target) in names]
            found += [TopicLink(memory, link.written, link) for link in dict.fromkeys(links)]
            if not links and (named := by_file_name.search(memory.content)):
                found.append(TopicLink(memory, named.group(), None))
    return found


def links_lost_with(workspace: Workspace, keys: Collection[int]) -> list[TopicLink]:
    """Return the links that would dangle if these memories were buried, since their files would go with them."""
    memories, buried = workspace.store.memories, set(keys)
    files: dict[int, set[str]] = {}
    for project_id, file in memories.files_of(buried):
        if is_document(file) and all(
            one.key in buried for one in memories.in_files(workspace.view, project_id, [file])
        ):
            files.setdefault(project_id, set()).add(file)
    links = (link for project_id, gone in files.items() for link in links_to(workspace, project_id, gone))
    return [link for link in links if link.memory.key not in buried]


def dangling_in(workspace: Workspace, memories: Iterable[Memory]) -> list[TopicLink]:
    """Return the links of these memories that lead to no topic of their folder."""
    by_folder: dict[Path, dict[Path, list[tuple[int, Link]]]] = {}
    found = []
    for memory in memories:
        links = dict.fromkeys(links_in(memory.content))
        if not (links and memory.file and is_document(memory.file)):
            continue
        # The file is asked, since a stored memory no longer shows that it was a code block.
        path = workspace.repo.root / memory.file
        if path.parent not in by_folder:
            by_folder[path.parent] = dangling_links(topics_around(path))
        dangling = {link for _, link in by_folder[path.parent].get(path, ())}
        found += [TopicLink(memory, link.written, link) for link in links if link in dangling]
    return found
