"""Procedures as skills, which clients load when they are needed."""

import re
import unicodedata

from curator.exports.marks import managed, plain
from curator.exports.selection import Selection
from curator.model.memory import Memory, MemoryType, text_hash
from curator.text.display import one_line
from curator.text.header import write_header
from curator.text.own_block import EXPORT_MARK

_NAME_WORDS = 6
_NAME_LENGTH = 48
_DESCRIPTION_LENGTH = 200


def skills(selection: Selection) -> dict[str, str]:
    procedures = selection.authorities(MemoryType.PROCEDURE)
    return {f"{_name(memory)}/SKILL.md": _skill(memory) for memory in procedures}


def _skill(memory: Memory) -> str:
    summary = f"{memory.title}: {memory.content}" if memory.title else memory.content
    description = plain(one_line(summary, _DESCRIPTION_LENGTH))
    header = write_header({"name": _name(memory), "description": description})
    # The mark is a YAML comment, which every client's check of the fields lets through.
    return header.replace("\n", f"\n# {EXPORT_MARK}\n", 1) + "\n" + managed(plain(memory.content))


def _name(memory: Memory) -> str:
    """The format demands lower-case ASCII words and hyphens. A hash makes each memory's name distinct."""
    text = unicodedata.normalize("NFKD", (memory.title or memory.content)[:200])
    words = re.findall(r"[a-z0-9]+", text.encode("ascii", "ignore").decode().lower())[:_NAME_WORDS]
    return f"{'-'.join(words)[:_NAME_LENGTH].strip('-') or 'procedure'}-{text_hash(memory.id)[:8]}"
