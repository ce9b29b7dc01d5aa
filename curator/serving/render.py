"""Writes out a served memory so that nothing in its text can pass for a heading or another item."""

from typing import Any

from curator.model.times import format_time
from curator.serving.items import Item
from curator.text.display import one_line, visible

HEADLINE_LENGTH = 160
_LABEL_LENGTH = 60
_CAUTION_LENGTH = 200


def in_full(item: Item) -> str:
    text = visible(item.memory.content).replace("\n", "\n  ")
    gap = "\n  " if "\n" in text else " "
    return f"- [{item.memory.id}] {_lead(item)}{text}{gap}({provenance(item)})"


def headline(item: Item) -> str:
    text = one_line(item.memory.content, HEADLINE_LENGTH)
    return f"- [{item.memory.id}] {_lead(item)}{text} ({provenance(item)})"


def withheld_line(item: Item) -> str:
    return f"- [{item.memory.id}] {one_line(item.withheld or '', _CAUTION_LENGTH)}"


def provenance(item: Item) -> str:
    memory = item.memory
    revision = one_line(memory.revision)[:8] if memory.revision else "none"
    facts = [
        f"personal {memory.type}" if memory.is_global else memory.type,
        f"from {one_line(memory.source or '', _LABEL_LENGTH)}",
        f"rev ~{revision}" if memory.revision_inferred else f"rev {revision}",
        f"owner {one_line(memory.owner or '', _LABEL_LENGTH)}",
        "references checked" if item.checked else "stated intent",
        *(one_line(caution, _CAUTION_LENGTH) for caution in item.cautions),
    ]
    return "; ".join(facts)


def as_json(item: Item) -> dict[str, Any]:
    memory = item.memory
    if item.withheld:
        return {"id": memory.id, "reason": item.withheld}
    return {
        **{name: getattr(memory, name) for name in ("id", "type", "title", "content", "source", "revision")},
        **{name: getattr(memory, name) for name in ("owner", "paths", "pinned", "confidence", "project")},
        "expires_at": memory.expires_at and format_time(memory.expires_at),
        "basis": "checked" if item.checked else "stated",
        "cautions": item.cautions,
    }


def _lead(item: Item) -> str:
    """An entry of a file may make no sense without the heading above it, such as "Never"."""
    memory = item.memory
    heading = (memory.title or "").rpartition(" › ")[2]
    return f"{one_line(heading, _LABEL_LENGTH)}: " if heading and heading not in memory.content else ""
