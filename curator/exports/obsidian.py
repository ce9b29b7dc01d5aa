"""An Obsidian vault: a note for each memory, path and owner, linked to one another."""

import re
from collections import defaultdict
from collections.abc import Iterable

from curator.exports.marks import managed, plain
from curator.exports.selection import Selection
from curator.model.memory import Memory, Status, text_hash
from curator.model.times import format_time
from curator.text.display import one_line
from curator.text.header import write_header
from curator.text.own_block import EXPORT_MARK

_UNSAFE_IN_NAME = re.compile(r"[^\w@+-]+")
_UNSAFE_IN_LINK = re.compile(r"[\[\]|#^<>`]")
_NAME_LENGTH = 50
_LABEL_LENGTH = 80


def vault(selection: Selection) -> dict[str, str]:
    """Return the vault's notes by path. It holds the approved memories, and those that they superseded."""
    memories = [one for one in selection.everything if one.status in (Status.ACTIVE, Status.SUPERSEDED)]
    by_id = {memory.id: memory for memory in memories}
    predecessors: dict[str | None, list[Memory]] = defaultdict(list)
    topics: dict[tuple[str, str], list[Memory]] = defaultdict(list)
    for memory in memories:
        predecessors[memory.superseded_by].append(memory)
        for topic in _topics(memory):
            topics[topic].append(memory)
    notes = {
        f"{_place(one)}.md": _memory_note(one, by_id.get(one.superseded_by or ""), predecessors[one.id])
        for one in memories
    }
    for (folder, name), members in topics.items():
        notes[f"{_topic_place(folder, name)}.md"] = _list_note(name, map(_memory_link, members))
    active = [_memory_link(memory) for memory in memories if memory.status is Status.ACTIVE]
    return notes | {"Index.md": _list_note(f"Memory of {selection.workspace.project.name}", active)}


def _memory_note(memory: Memory, successor: Memory | None, predecessors: list[Memory]) -> str:
    header = write_header(
        {
            "generator": EXPORT_MARK,
            **{
                name: getattr(memory, name)
                for name in ("id", "type", "status", "project", "source", "revision")
            },
            "expires": format_time(memory.expires_at) if memory.expires_at else None,
            "tags": [_UNSAFE_IN_NAME.sub("-", tag) for tag in memory.tags] or None,
        }
    )
    links = [
        *(
            f"- {folder[:-1].capitalize()}: {_link(_topic_place(folder, name), name)}"
            for folder, name in _topics(memory)
        ),
        *(f"- Supersedes: {_memory_link(old)}" for old in predecessors),
        *([f"- Superseded by: {_memory_link(successor)}"] if successor else []),
    ]
    return header + managed("\n".join([_literal(memory.content), "", *links]))


def _list_note(title: str, links: Iterable[str]) -> str:
    lines = [f"# {_label(title)}", "", *(f"- {link}" for link in links)]
    return write_header({"generator": EXPORT_MARK}) + managed("\n".join(lines))


def _literal(text: str) -> str:
    """The text is fenced, since Obsidian would hide comments, load remote images and hand code blocks to plugins."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}text\n{plain(text)}\n{fence}"


def _topics(memory: Memory) -> list[tuple[str, str]]:
    owner = memory.owner or ""
    if owner.startswith("@"):
        owners = owner.split()
    elif owner:
        owners = [owner]
    else:
        owners = []
    return [*(("paths", path) for path in memory.paths), *(("owners", name) for name in owners)]


def _place(memory: Memory) -> str:
    return f"memories/{_note_name(memory.title or memory.content, memory.id)}"


def _topic_place(folder: str, name: str) -> str:
    return f"{folder}/{_note_name(name, name)}"


def _note_name(words: str, identity: str) -> str:
    """The name is readable in the graph, and distinct even on a file system that ignores case."""
    return f"{_UNSAFE_IN_NAME.sub(' ', words[:_NAME_LENGTH]).strip()} {text_hash(identity)[:8]}".lstrip()


def _memory_link(memory: Memory) -> str:
    return _link(_place(memory), memory.content)


def _link(place: str, text: str) -> str:
    return f"[[{place}|{_label(text)}]]"


def _label(text: str) -> str:
    return _UNSAFE_IN_LINK.sub("", one_line(text, _LABEL_LENGTH))
