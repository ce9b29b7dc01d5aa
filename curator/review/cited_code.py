"""Finds the code that a memory cites, as the work tree has it now, to be read beside the memory."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from curator.errors import SourceError
from curator.language.paths import paths_in
from curator.model.finding import Finding
from curator.model.memory import Memory
from curator.repo.hunks import breaking_hunk
from curator.review.lists import open_findings
from curator.text.decoding import read_text, split_lines
from curator.text.files import is_inside
from curator.text.redaction import redact
from curator.workspace import Workspace

_CODE_SPAN = re.compile(r"`([^`\n]{1,200})`")
_NAME = re.compile(r"[A-Za-z_]\w{3,}")
_LINES_ABOVE, _LINES_BELOW = 1, 7
_MOST_PER_MEMORY = 3
_MOST_HUNKS = 20


@dataclass(frozen=True, slots=True)
class CodeExcerpt:
    path: str
    lines: dict[int, str]
    """This gives the masked text of each line by its number."""
    name: str | None
    """The memory quotes this name, and the excerpt is where the file first has it."""
    lacks_names: bool = False
    """The memory quotes names, and the file has none of them."""


@dataclass(frozen=True, slots=True)
class Citations:
    memory: Memory
    excerpts: list[CodeExcerpt] = field(default_factory=list)
    findings: list[tuple[Finding, str | None]] = field(default_factory=list)
    """Each comes with the masked lines of the diff that broke it, if git has them."""


def citations_of(workspace: Workspace, memories: Sequence[Memory]) -> list[Citations]:
    """A memory that names no file is looked for in the files that the others name, as in one document."""
    findings, code = open_findings(workspace, memories), _Code(workspace)
    own = {memory.key: code.files_cited(memory, findings[memory.key]) for memory in memories}
    shared = list(dict.fromkeys(path for paths in own.values() for path in paths))
    broken = [one for listed in findings.values() for one in listed if not one.fix][:_MOST_HUNKS]
    hunks = {finding: redact(hunk) for finding in broken if (hunk := breaking_hunk(workspace.repo, finding))}
    return [
        Citations(
            memory,
            list(code.excerpts(memory, own[memory.key], shared))[:_MOST_PER_MEMORY],
            [(finding, hunks.get(finding)) for finding in findings[memory.key]],
        )
        for memory in memories
    ]


class _Code:
    def __init__(self, workspace: Workspace) -> None:
        self._repo = workspace.repo
        self._lines = cache(self._read)

    @cached_property
    def _tracked(self) -> list[str]:
        return self._repo.tracked_files()

    def files_cited(self, memory: Memory, findings: Sequence[Finding]) -> list[str]:
        """A path may be cut short at its beginning, so long as only one tracked file ends so."""
        moved_to = [finding.replacement for finding in findings if finding.replacement]
        cited = [*paths_in(memory.content), *_CODE_SPAN.findall(memory.content), *moved_to, *memory.paths]
        files: list[str] = []
        for path in dict.fromkeys(one for one in cited if "." in one or "/" in one):
            fitting = [one for one in self._tracked if one == path or one.endswith(f"/{path}")]
            files += [path] if path in fitting else fitting if len(fitting) == 1 else []
        return list(dict.fromkeys(files))

    def excerpts(self, memory: Memory, own: list[str], shared: list[str]) -> Iterator[CodeExcerpt]:
        spans = (span for span in _CODE_SPAN.findall(memory.content) if "/" not in span)
        names = list(dict.fromkeys(name for span in spans for name in _NAME.findall(span)))
        for path in own:
            if self._lines(path):
                yield self._around_a_name(path, names) or replace(
                    self._excerpt(path, 0, None), lacks_names=bool(names)
                )
        if not own:
            # A plain word would be found in any file.
            telling = [name for name in names if not name[1:].islower() or "_" in name]
            prose = (".md", ".txt")
            found = (self._around_a_name(path, telling) for path in shared if not path.endswith(prose))
            yield from filter(None, found)

    def _around_a_name(self, path: str, names: list[str]) -> CodeExcerpt | None:
        for name in names:
            word = re.compile(rf"\b{name}\b")
            for position, line in enumerate(self._lines(path)):
                if name in line and word.search(line):
                    return self._excerpt(path, position, name)
        return None

    def _excerpt(self, path: str, position: int, name: str | None) -> CodeExcerpt:
        first = max(position - _LINES_ABOVE, 0)
        lines = self._lines(path)[first : position + _LINES_BELOW + 1]
        return CodeExcerpt(path, {at: line.rstrip("\r\n") for at, line in enumerate(lines, first + 1)}, name)

    def _read(self, path: str) -> list[str]:
        file = self._repo.root / path
        try:
            return split_lines(redact(read_text(file).text)) if is_inside(file, self._repo.root) else []
        except SourceError:
            return []
