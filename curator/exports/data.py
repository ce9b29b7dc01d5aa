"""The exports that are JSON."""

import json
from typing import Any

from curator.exports.selection import Selection
from curator.ingest.json_export import EXPORT_VERSION
from curator.model.memory import UNASSIGNED_PROJECT
from curator.model.times import format_time
from curator.review.records import memory_records
from curator.text.display import HIDDEN
from curator.text.own_block import EXPORT_MARK


def whole_json(selection: Selection) -> str:
    """Return every stored memory, one a line, with the fields of `list --json`."""
    memories = selection.everything
    records = memory_records(selection.workspace, [memory.key for memory in memories])
    by_id = {memory.id: memory for memory in memories}
    lines = []
    for record in records:
        memory = by_id[record["id"]]
        # `global` and `unassigned` are our words for having no project, not names to be read back.
        has_project = not memory.is_global and memory.project_id != UNASSIGNED_PROJECT
        lines.append(
            dump_json(
                record | {"project": memory.project if has_project else None, "is_global": memory.is_global}
            )
        )
    opening = dump_json({"format": "memcurate", "version": EXPORT_VERSION, "generator": EXPORT_MARK})[:-1]
    return f'{opening}, "memories": [\n' + ",\n".join(lines) + "\n]}\n"


def kimimemory(selection: Selection) -> str:
    document: dict[str, Any] = {"generator": EXPORT_MARK, "project": selection.workspace.project.name}
    for memory in selection.authorities():
        document.setdefault(f"{memory.type}s".replace("ys", "ies"), []).append(
            {
                "id": memory.id,
                "text": memory.content,
                "owner": memory.owner,
                "revision": memory.revision,
                "paths": memory.paths,
                "tags": memory.tags,
                "expires_at": memory.expires_at and format_time(memory.expires_at),
            }
        )
    return dump_json(document, indent=2) + "\n"


def dump_json(value: object, indent: int | None = None) -> str:
    """Hidden characters are escaped, so that they read back whole and do nothing on a terminal."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return HIDDEN.sub(lambda found: json.dumps(found.group())[1:-1].replace("\x7f", r"\u007f"), text)
