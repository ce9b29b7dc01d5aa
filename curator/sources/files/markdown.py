"""The kinds of Markdown memory file."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from curator.sources.base import SourceEdit, Stash
from curator.sources.files.markdown_file import MarkdownFile
from curator.sources.files.source import FileScope
from curator.text.file_changes import StagedFiles


class MarkdownSource(MarkdownFile):
    can_add = True

    def edit(
        self, held: Sequence[Stash], staged: StagedFiles | None = None
    ) -> AbstractContextManager[SourceEdit]:
        from curator.sources.files.markdown_edit import MarkdownEdit  # Imported late: a scan never writes.

        return nullcontext(MarkdownEdit(self, held, staged))


class GeminiMemory(MarkdownSource):
    kind = "gemini-memory"
    in_memory_folder = True


class KimiMemory(MarkdownSource):
    kind = "kimi-memory"


class SerenaMemory(MarkdownSource):
    kind = "serena"
    in_memory_folder = True


class ClineMemory(MarkdownSource):
    kind = "cline"
    in_memory_folder = True


class CodexMemory(MarkdownSource):
    kind = "codex-memory"
    read_only = "Codex generates this folder and would undo any edit; tell Codex to forget it"


def markdown_source(path: Path, belonging: FileScope) -> MarkdownSource:
    """The right kind for a file, told by the folders it lies in."""
    if ".serena" in path.parts:
        return SerenaMemory(path, belonging)
    if "memory-bank" in path.parts:
        return ClineMemory(path, belonging)
    return MarkdownSource(path, belonging)
