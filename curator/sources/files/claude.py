"""Claude Code's auto-memory: topic files, and an index of them that is loaded at the start of a session."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from curator.errors import SourceError
from curator.model.entry import Entry
from curator.sources.base import SourceEdit, Stash, file_fingerprint
from curator.sources.files.claude_index import INDEX, IndexFile, index_beside, pointer_in, target_of
from curator.sources.files.markdown import MarkdownSource
from curator.sources.files.source import FileScope
from curator.text.decoding import read_text, split_lines
from curator.text.file_changes import StagedFiles
from curator.text.markdown import Block, BlockKind, Document
from curator.text.redaction import redact

_RATIONALE = re.compile(r"\*{0,2}(?:Why|How to apply)(?::\*{0,2}|\*{2}:)", re.IGNORECASE)


class _ClaudeMemory(MarkdownSource):
    kind = "claude-memory"
    in_memory_folder = True

    @property
    def stash_scope(self) -> str:
        return f"{self.path.parent}{os.sep}"


class ClaudeIndex(_ClaudeMemory, IndexFile):
    def fingerprint(self) -> str | None:
        return file_fingerprint(self.path, self.path.parent)

    def edit(
        self, held: Sequence[Stash], staged: StagedFiles | None = None
    ) -> AbstractContextManager[SourceEdit]:
        from curator.sources.files.claude_edit import IndexEdit  # Imported late: a scan never writes.

        return nullcontext(IndexEdit(self, held, staged))


class ClaudeTopic(_ClaudeMemory):
    @property
    def index(self) -> Path:
        return index_beside(self.path)

    def entries_of(self, document: Document, text: str) -> Iterator[Entry]:
        title = self._title()
        if text:
            # The whole text is masked, since the body may show that a word of the header is a secret.
            length = document.frontmatter.line_count
            self.header = "".join(split_lines(redact(text))[:length]) if length else ""
        for entry in super().entries_of(document, text):
            entry.title = entry.title or title
            yield entry

    def blocks(self, document: Document) -> list[Block]:
        """The "Why" and "How to apply" paragraphs belong to the statement above them."""
        blocks: list[Block] = []
        for previous, block in zip([None, *document.blocks], document.blocks, strict=False):
            follows_text = previous is not None and previous.kind is BlockKind.PARAGRAPH
            if follows_text and _is_rationale(block) and not blocks[-1].parents:
                above = blocks[-1]
                gap = "\n" * (block.span[0] - above.span[1] + 1)
                blocks[-1] = replace(
                    above, text=above.text + gap + block.text, span=(above.span[0], block.span[1])
                )
            elif block.kind is not BlockKind.HEADING:
                blocks.append(block)
        return blocks

    def edit(
        self, held: Sequence[Stash], staged: StagedFiles | None = None
    ) -> AbstractContextManager[SourceEdit]:
        from curator.sources.files.claude_edit import TopicEdit

        return nullcontext(TopicEdit(self, held, staged))

    def pointer(self, line: str) -> re.Match[str] | None:
        """The parts of an index line, if it points to this file."""
        return pointer_in(line) if target_of(line) == self.path.name else None

    def _title(self) -> str | None:
        try:
            lines = split_lines(read_text(self.index).text)
        except SourceError:
            return None
        found = next(filter(None, map(self.pointer, lines)), None)
        return (found["name"] + found["hook"]).strip() if found else None


def claude_source(path: Path, belonging: FileScope) -> MarkdownSource:
    is_index = path.name.lower() == INDEX.lower()
    return ClaudeIndex(path, belonging) if is_index else ClaudeTopic(path, belonging)


def _is_rationale(block: Block) -> bool:
    return block.kind is BlockKind.PARAGRAPH and not block.parents and bool(_RATIONALE.match(block.text))
