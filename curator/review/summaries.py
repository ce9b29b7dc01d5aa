"""Shows and corrects a topic's index line and description. The files change on apply."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from curator.clients.file_kinds import is_document
from curator.errors import RefusedError
from curator.model.finding import Concern, Finding
from curator.model.memory import Memory
from curator.sources.files.claude_index import target_of
from curator.sources.files.topics import (
    SummaryPart,
    Topic,
    links_in,
    summary_line_with,
    summary_text,
    without_links,
)
from curator.store.batch import Batch
from curator.store.summaries import Corrections
from curator.text.redaction import redact
from curator.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Summary:
    part: SummaryPart
    line: str
    """This is the whole line as it will stand after apply. It is not masked."""

    @property
    def label(self) -> str:
        return "Index" if self.part is SummaryPart.INDEX_LINE else "About"

    @property
    def text(self) -> str:
        return redact(summary_text(self.line, self.part))


def summaries_of(workspace: Workspace, file: str, topic: Topic | None = None) -> list[Summary]:
    topic = topic or Topic.read(workspace.repo.root / file)
    lines = {part: topic.summary_line(part) for part in SummaryPart}
    for correction in Corrections(workspace.store.db).pending(workspace.project.id):
        if correction.file == file:
            lines[SummaryPart(correction.part)] = correction.lines[1]
    return [Summary(part, line) for part, line in lines.items() if line]


def correctable_summaries(workspace: Workspace, memory: Memory) -> list[Summary]:
    """Return the summaries of a memory's topic. The store keeps no line with a secret, so it cannot correct one."""
    if memory.file is None or memory.tracked or not is_document(memory.file):
        return []
    return [one for one in summaries_of(workspace, memory.file) if redact(one.line) == one.line]


def stale_references(
    workspace: Workspace, summaries: Mapping[Memory, Sequence[Summary]]
) -> dict[int, list[Finding]]:
    """Audit each topic's summaries as the text of the memory that they come with. The result is by its key."""
    from curator.findings.full import audit_memories  # Imported late: the first card needs no audit.

    drafts = [
        replace(
            memory, content="\n\n".join(without_links(one.text, set(links_in(one.text))) for one in lines)
        )
        for memory, lines in summaries.items()
        if lines
    ]
    findings = audit_memories(workspace.repo, workspace.settings, drafts)
    stale = [finding for finding in findings if finding.concern is Concern.CONFLICT and finding.ref]
    return {memory.key: [one for one in stale if one.memory == memory.id] for memory in summaries}


def check_summary(memory: Memory, part: SummaryPart, text: str) -> None:
    if not text.strip() or len(text.splitlines()) > 1:
        raise RefusedError(f"The {part} must be one line of text", "Write what the topic is about.")
    name = (memory.file or "").replace("\\", "/").rpartition("/")[2]
    if part is SummaryPart.INDEX_LINE and target_of(f"- {text}") != name:
        raise RefusedError("The index line must link to its topic", f"Begin it with [a title]({name}).")


def correct(workspace: Workspace, batch: Batch, memory: Memory, texts: Mapping[SummaryPart, str]) -> int:
    """Record new texts for the summaries of a memory's topic, and return how many of them differ."""
    corrected = 0
    for summary in correctable_summaries(workspace, memory):
        text = redact(texts.get(summary.part, summary.text).strip())
        if text != summary.text:
            check_summary(memory, summary.part, text)
            line = summary_line_with(summary.line, summary.part, text)
            Corrections(batch.db).add(batch, memory.key, memory.file or "", summary.part, summary.line, line)
            corrected += 1
    return corrected
