"""The exports that are one Markdown file, or one block in it."""

from itertools import groupby

from curator.exports.marks import bullet, managed
from curator.exports.selection import Selection
from curator.model.memory import Memory, MemoryType, Status
from curator.sharing.writer import portable_source
from curator.store.shared import SharedRows, Standing
from curator.text.display import one_line
from curator.text.own_block import AGENTS_HEADING, AGENTS_NOTICE, MARK_COMMENT, shared_ids_comment

_HEADINGS = {MemoryType.SUMMARY: "Summaries", MemoryType.BUG: "Known bugs"}


def memory_md(selection: Selection) -> str:
    sections = _sections(selection.authorities(), "##", with_provenance=True)
    return _document(f"Memory of {one_line(selection.workspace.project.name)}", sections)


def agents_block(selection: Selection) -> str:
    """Return the block for a file that is not ours, which therefore gets no export mark."""
    memories, workspace = selection.authorities(), selection.workspace
    keys = {memory.key for memory in memories}
    rows = SharedRows(workspace.store.db, workspace.project.id).by_id().values()
    shared = [row.id for row in rows if row.memory_key in keys and row.standing is Standing.ACTIVE]
    parts = [AGENTS_HEADING, AGENTS_NOTICE, *_sections(memories, "###", with_provenance=False)]
    if shared:  # By this the audit tells, with no store, that the block holds a retired memory.
        parts.append(shared_ids_comment(shared))
    return managed("\n\n".join(parts))


def constraints(selection: Selection) -> str:
    """Return the rules, the known bugs, and each memory that corrected another, beside what it corrected."""
    corrections, rules = {}, []
    for memory in selection.authorities():
        if errors := _errors_corrected_by(selection, memory):
            was = [f"  - No longer true: {bullet(one_line(error.content))[2:]}" for error in errors]
            corrections[memory.key] = "\n".join([bullet(memory.content), *was])
        elif memory.type in (MemoryType.CONSTRAINT, MemoryType.BUG) or _is_correction(selection, memory):
            rules.append(memory)
    selection.served = [memory.key for memory in rules] + list(corrections)
    sections = _sections(rules, "##", with_provenance=True)
    if corrections:
        sections.append("## Corrections\n\n" + "\n".join(corrections.values()))
    return _document(f"Constraints of {one_line(selection.workspace.project.name)}", sections)


def _is_correction(selection: Selection, memory: Memory) -> bool:
    """Whether it was learnt in a session, from a person's word or from a command that failed."""
    return any(one.session for one in selection.workspace.store.evidence.of([memory.key])[memory.key])


def _errors_corrected_by(selection: Selection, memory: Memory) -> list[Memory]:
    """Return what the memory superseded, except for its own near-duplicates, which were not wrong."""
    return [
        old
        for old in selection.workspace.store.memories.predecessors(memory)
        if old.status is Status.SUPERSEDED
        and old.project_id == memory.project_id
        and selection.admits(old)
        and not (old.cluster and old.cluster == memory.cluster)
    ]


def _document(title: str, sections: list[str]) -> str:
    return managed("\n\n".join([MARK_COMMENT, f"# {title}", *sections]))


def _sections(memories: list[Memory], level: str, *, with_provenance: bool) -> list[str]:
    sections = []
    for heading, group in groupby(memories, _heading):
        lines = [bullet(memory.content + _footnote(memory, with_provenance)) for memory in group]
        sections.append(f"{level} {heading}\n\n" + "\n".join(lines))
    return sections


def _heading(memory: Memory) -> str:
    return "Pinned" if memory.pinned else _HEADINGS.get(memory.type, f"{memory.type.capitalize()}s")


def _footnote(memory: Memory, with_provenance: bool) -> str:
    """The footnote stands on a line of its own, so that the lines above stay the memory's very text."""
    unnamed = [path for path in memory.paths if path not in memory.content]
    facts = [f"applies to {', '.join(unnamed)}"] if unnamed else []
    if with_provenance:
        facts += [f"id {memory.id}", f"from {portable_source(memory)}", f"owner {memory.owner}"]
        if memory.revision:
            facts.append(f"rev {memory.revision[:8]}")
    return f"\n({one_line('; '.join(facts))})" if facts else ""
